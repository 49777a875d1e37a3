"""Benchmark files, found under `DEADPAN_DATA` or downloaded from a pinned commit."""

import hashlib
import json
import os
import urllib.request
from pathlib import Path

import platformdirs

from deadpan.errors import DeadpanError

SOURCES = json.loads(Path(__file__).with_name("sources.json").read_text(encoding="utf-8"))


def benchmark_file(name: str) -> Path:
    """The path of one original benchmark file, checked against its published bytes."""
    source = SOURCES[name]
    folder = os.environ.get("DEADPAN_DATA") or platformdirs.user_cache_path("deadpan") / "data"
    path = Path(folder) / name
    content = path.read_bytes() if path.exists() else _download(source["url"], path)
    if hashlib.sha256(content).hexdigest() != source["sha256"]:
        raise DeadpanError(f"{path} is not the published file. Replace it with {source['url']}")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return path


def _download(url: str, path: Path) -> bytes:
    try:
        with urllib.request.urlopen(url, timeout=30) as response:
            return bytes(response.read())
    except OSError as error:
        raise DeadpanError(
            f"Could not download {url} ({error}). Save it as {path}, "
            "or set DEADPAN_DATA to a folder that holds the benchmarks."
        ) from error
