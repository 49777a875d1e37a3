"""Benchmark files, found under `DEADPAN_DATA` or downloaded from a pinned commit."""

import hashlib
import json
import os
import time
import urllib.request
from http.client import HTTPException
from pathlib import Path

import platformdirs

from deadpan.errors import DeadpanError
from deadpan.tables.destination import replacing

SOURCES = json.loads(Path(__file__).with_name("sources.json").read_text(encoding="utf-8"))

_TRIES = 3
_PAUSE_SECONDS = 1.0


def benchmark_file(name: str) -> Path:
    """The path of one original benchmark file, checked against its published bytes."""
    url, sha256 = SOURCES[name]["url"], SOURCES[name]["sha256"]
    folder = os.environ.get("DEADPAN_DATA") or platformdirs.user_cache_path("deadpan") / "data"
    path = Path(folder) / name
    if not path.exists():
        _download(url, sha256, path)
    elif hashlib.sha256(path.read_bytes()).hexdigest() != sha256:
        raise DeadpanError(f"{path} is not the published file. Replace it with {url}")
    return path


def _download(url: str, sha256: str, path: Path) -> None:
    """Only a whole file is kept. A cut one raises an error, or else fails the hash."""
    for attempt in range(_TRIES):
        time.sleep(attempt * _PAUSE_SECONDS)
        try:
            with urllib.request.urlopen(url, timeout=30) as response:
                content = response.read()
        except (OSError, HTTPException) as error:
            problem = str(error)
            continue
        if hashlib.sha256(content).hexdigest() == sha256:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as draft:
                draft.write_bytes(content)
            return
        problem = "what arrived is not the published file"
    raise DeadpanError(
        f"Could not download {url} in {_TRIES} tries ({problem}). Save it as {path}, "
        "or set DEADPAN_DATA to a folder that holds the benchmarks."
    )
