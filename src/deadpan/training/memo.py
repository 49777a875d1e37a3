"""Parses and commonsense answers, kept on disk for every later run and process."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import platformdirs
from tqdm import tqdm

Forms = Sequence[str]

_CHUNK = 256


def cache_folder() -> Path:
    """`DEADPAN_CACHE`, or Deadpan's folder in the user's cache."""
    folder = Path(os.environ.get("DEADPAN_CACHE") or platformdirs.user_cache_path("deadpan"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def remembered(
    kind: str, passages: Sequence[Forms], compute: Callable[[list[Forms]], Iterable[Any]]
) -> list[Any]:
    """`compute`'s JSON value for each passage. `kind` names all else that the values depend on.

    Passages are stored as hashes only.
    """
    keys = [hashlib.sha256(json.dumps([kind, *forms]).encode()).digest() for forms in passages]
    path = cache_folder() / "features-1.sqlite3"
    with closing(sqlite3.connect(path, timeout=600)) as store:
        store.execute("CREATE TABLE IF NOT EXISTS memo (key BLOB PRIMARY KEY, value TEXT)")
        query = "SELECT key, value FROM memo WHERE key = ?"
        known = dict(row for key in keys for row in store.execute(query, [key]).fetchall())
        missing = {
            key: forms for key, forms in zip(keys, passages, strict=True) if key not in known
        }
        order = list(missing)
        starts = range(0, len(order), _CHUNK)
        for start in tqdm(starts, kind.split()[0], leave=False, disable=None if order else True):
            chunk = order[start : start + _CHUNK]
            values = map(json.dumps, compute([missing[key] for key in chunk]))
            new = dict(zip(chunk, values, strict=True))
            with store:
                store.executemany("INSERT OR IGNORE INTO memo VALUES (?, ?)", new.items())
            known |= new
    return [json.loads(known[key]) for key in keys]
