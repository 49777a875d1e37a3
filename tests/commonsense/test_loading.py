import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from deadpan import DeadpanError
from deadpan.commonsense.loading import COMET, load_commonsense
from deadpan.models.folder import BUNDLED

COMMIT = "a" * 40
FILES = {
    "config.json": b'{"model_type": "bart"}',
    "tokenizer.json": b"{}",
    "model.safetensors": b"weights",
    "pytorch_model.bin": b"the same weights",
}


class Hub(BaseHTTPRequestHandler):
    """The two routes of the hub that a download uses, with one model."""

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def do_HEAD(self):
        listing = {"id": COMET, "siblings": [{"rfilename": name} for name in FILES]}
        routes = {f"/{COMET}/resolve/main/{name}": body for name, body in FILES.items()}
        routes[f"/api/models/{COMET}"] = json.dumps(listing).encode()
        body = routes.get(self.path, b"")
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", f'"{body.hex()[:40]}"')
        self.end_headers()
        return body

    def log_message(self, *_):
        pass


def test_a_hub_checkpoint_is_fetched_once_and_a_wrong_name_is_refused(tmp_path):
    def python(*arguments):
        return subprocess.run(
            [sys.executable, *arguments], env=env, capture_output=True, text=True, timeout=60
        )

    fetch = f"from deadpan.commonsense.checkpoints import *; print(hub_folder({COMET!r}))"
    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        env = {k: v for k, v in os.environ.items() if not k.startswith("HF_")} | {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(tmp_path),
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "no_proxy": "127.0.0.1",
        }
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        online = python("-c", fetch)
        hub.shutdown()
    folder = tmp_path / online.stdout.strip()
    assert {path.name for path in folder.iterdir()} == FILES.keys() - {"pytorch_model.bin"}
    assert python("-c", fetch).stdout == online.stdout

    wrong = python("-m", "deadpan", "infer", "I ran", "--commonsense", "modles/comet")
    assert wrong.returncode == 2
    assert "'modles/comet' is no folder, and the Hugging Face hub did not supply" in wrong.stderr


def test_a_ranker_by_name_or_folder(tmp_path):
    bundled = load_commonsense("default")
    copy = load_commonsense(shutil.copytree(BUNDLED / "ranker", tmp_path / "copy"))
    assert (bundled.name, bundled.fingerprint) == ("bundled ranker", copy.fingerprint)
    texts = [["i", "ran"], ["i", "slept"]]
    assert copy.answers_many(texts, ["xNeed"], 2) == [
        bundled.answers(forms, ["xNeed"], 2) for forms in texts
    ]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("comte", "not a folder"),
        ("./gone/comet", "not a folder"),
        ("models/comte", "not a folder"),
        ("~no-such-user/comet", "not a folder"),
        ("models", "holds no commonsense model"),
        ("", "holds no commonsense model"),
        ("models/bert", "is a bert model"),
        (str(BUNDLED / "fast"), "holds a detector model"),
    ],
)
def test_a_wrong_folder_is_refused_without_the_hub(name, message, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models/bert").mkdir(parents=True)
    (tmp_path / "models/bert/config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(DeadpanError, match=message):
        load_commonsense(name)


def test_comet_without_the_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    with pytest.raises(DeadpanError, match=rf"{COMET}.*pip install '\.\[train\]'"):
        load_commonsense("comet")
