"""A model hub on loopback, which serves one file and can be made to fail."""

import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.tiny_kit import SOURCE

_PATH = "/{repository}/resolve/{revision}/{file}".format(**SOURCE)


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub = self.server
        hub.requests.append(self.command)
        self.send_response(200 if self.path == _PATH else 404)
        self.send_header("X-Repo-Commit", SOURCE["revision"])
        self.send_header("ETag", f'"{hashlib.sha256(hub.content).hexdigest()}"')
        self.send_header("Content-Length", str(len(hub.content)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.server.content[: self.server.cut_at])

    def log_message(self, *_):
        pass


@contextmanager
def serving(content):
    """The hub: its `url`, its `requests` by method, its `content` and where that is `cut_at`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as hub:
        hub.url = f"http://127.0.0.1:{hub.server_port}"
        hub.requests, hub.content, hub.cut_at = [], content, None
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield hub
        finally:
            hub.shutdown()
