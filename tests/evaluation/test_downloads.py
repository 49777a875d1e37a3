import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from deadpan import DeadpanError
from deadpan.evaluation import downloads

CONTENT = b"text,label\nOh good,1\n"
WHOLE, CUT, CUT_UNANNOUNCED = (CONTENT, len(CONTENT)), (CONTENT[:5], len(CONTENT)), (b"text", None)


@pytest.fixture
def answers(tmp_path, monkeypatch):
    """What a server on loopback has yet to send: each a body and its announced length."""
    waiting = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body, length = waiting.pop(0)
            self.send_response(200)
            if length:
                self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/a.csv"
        source = {"url": url, "sha256": hashlib.sha256(CONTENT).hexdigest()}
        monkeypatch.setitem(downloads.SOURCES, "set/a.csv", source)
        monkeypatch.setattr(downloads, "_PAUSE_SECONDS", 0)
        monkeypatch.setenv("DEADPAN_DATA", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield waiting
        server.shutdown()


def test_a_cut_download_is_tried_again_and_then_kept(answers):
    answers += [CUT, CUT_UNANNOUNCED, WHOLE]
    assert downloads.benchmark_file("set/a.csv").read_bytes() == CONTENT
    assert answers == []
    assert downloads.benchmark_file("set/a.csv").read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("answer", "cause"), [(CUT, "IncompleteRead"), (CUT_UNANNOUNCED, "not the published file")]
)
def test_a_download_that_keeps_failing_says_so_and_leaves_nothing(answers, tmp_path, answer, cause):
    answers += [answer] * 3
    with pytest.raises(DeadpanError, match=f"Could not download .*{cause}.*DEADPAN_DATA"):
        downloads.benchmark_file("set/a.csv")
    assert list(tmp_path.iterdir()) == []


def test_a_changed_file_is_refused_and_left_alone(answers, tmp_path):
    path = tmp_path / "set" / "a.csv"
    path.parent.mkdir()
    path.write_bytes(b"mine")
    with pytest.raises(DeadpanError, match="not the published file"):
        downloads.benchmark_file("set/a.csv")
    assert path.read_bytes() == b"mine"
