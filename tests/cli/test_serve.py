import json
import os
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from typer.testing import CliRunner

from benchmarks.serving import serving
from deadpan import Detector
from deadpan.cli import app
from tests.browser import until
from tests.server.client import JSON, Client, answer


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_sigterm_finishes_the_work_in_flight_and_leaves_no_text_behind(tmp_path):
    texts = [f"Private words, number {n}" for n in range(30)]
    body = json.dumps({"texts": texts}).encode()
    with serving("--model", "fast", TMPDIR=str(tmp_path)) as (process, port):
        service = Client(port)
        assert service.send("POST", "/page/files?name=Private.txt", "Private words").status == 200
        assert service.post("/v1/detect", texts="Private words").status == 422
        assert list(tmp_path.glob("deadpan-*"))
        connection = service.announce("/v1/detect", len(body))
        until(lambda: service.metric("deadpan_requests_in_flight") == 1)
        process.terminate()
        until(lambda: is_closed(port))
        connection.send(body)
        expected = [verdict.to_dict() for verdict in Detector.load("fast").detect_many(texts)]
        assert answer(connection).json == {"results": expected}
        assert process.wait(30) == 0
        assert process.stdout.read() == ""
    assert not list(tmp_path.glob("deadpan-*"))


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_sigterm_stops_it_in_time_whatever_its_clients_do(tmp_path):
    long = " ".join(f"Part {n} is lost." for n in range(5_000))
    with serving("--stop-within", "3", TMPDIR=str(tmp_path)) as (process, port):
        service = Client(port)
        service.send("POST", "/page/files?name=Private.txt", "Private words")
        with service.not_reading(), closing(service.connect()) as busy:
            busy.request("POST", "/v1/detect", json.dumps({"texts": [long]}), JSON)
            stalled = service.announce("/v1/detect", 100)
            until(lambda: service.metric("deadpan_requests_in_flight") == 2)
            process.terminate()
            assert process.wait(10) == 0
            assert answer(stalled).status == 503
        assert "Traceback" not in process.stdout.read()
    assert not list(tmp_path.glob("deadpan-*"))


def is_closed(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


def test_the_key_comes_from_the_environment():
    with serving("--model", "fast", DEADPAN_API_KEY="sesame\n") as (_, port):
        assert Client(port).get("/metrics").status == 401
        keyed = {"Authorization": "Bearer sesame", "Host": "proxy.test"}
        assert Client(port).get("/metrics", **keyed).status == 200


def test_the_writer_is_the_services_own_and_holds_no_verdict_up():
    worded, free, asked = "How very modern of it.", threading.Event(), []

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            free.wait(30)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": worded}}]}).encode())

    with HTTPServer(("127.0.0.1", 0), Model) as model, ThreadPoolExecutor() as threads:
        url = f"http://127.0.0.1:{model.server_port}"
        options = "--model", "fast", "--workers", "1", "--writer", url, "--writer-model", "wit"
        with serving(*options) as (_, port):
            service, model.timeout = Client(port), 30
            assert service.post("/v1/reply", texts=["I missed my train"], writer=url).status == 422
            threads.submit(model.handle_request)
            reply = threads.submit(service.post, "/v1/reply", texts=["I missed my train"])
            until(lambda: asked)
            assert service.post("/v1/detect", texts=["Hello"]).status == 200
            assert not reply.done()
            free.set()
            assert reply.result().json["results"][0]["reply"] == worded
    assert asked[0]["model"] == "wit"


def refusal(*arguments, key=None):
    result = CliRunner().invoke(app, ["serve", *arguments], env={"DEADPAN_API_KEY": key})
    assert result.exit_code == 2
    return result.stderr


def test_beyond_loopback_needs_a_key_or_the_flag(monkeypatch):
    def unbound(*_, **__):
        raise OSError(0, "the test lets nothing be bound")

    monkeypatch.setattr(socket, "create_server", unbound)
    everywhere = "--host", "0.0.0.0"
    assert "Set DEADPAN_API_KEY" in refusal(*everywhere)
    assert "is empty" in refusal(*everywhere, key="")
    assert "lets nothing be bound" in refusal(*everywhere, key="sesame")
    assert "lets nothing be bound" in refusal(*everywhere, "--allow-unauthenticated")
    assert "127.0.0.1, port 8000" in refusal()


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"port {port}" in refusal("--port", port)
