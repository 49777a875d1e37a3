"""The disk cache: parses and models' answers, kept for every later run and process."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import platformdirs
from rich.console import Console
from rich.progress import track

from deadpan.errors import DeadpanError

T = TypeVar("T")


def cache_folder() -> Path:
    """`DEADPAN_CACHE`, or Deadpan's folder in the user's cache."""
    return Path(os.environ.get("DEADPAN_CACHE") or platformdirs.user_cache_path("deadpan"))


def remembered(
    kind: str,
    inputs: Sequence[T],
    compute: Callable[[list[T]], Iterable[Any]],
    *,
    batch_size: int = 256,
    folder: Path | None = None,
    progress: str | None = None,
) -> list[Any]:
    """`compute`'s value for each input, as JSON gives it back. Needs the `train` extra.

    Inputs that are not in the cache are computed shortest first, and each batch is kept as it
    ends, so an interrupted job resumes. The inputs themselves are stored only as hashes.

    Args:
        kind: names everything else that the values depend on, such as the model.
        folder: where to keep the values, in place of the user's cache.
        progress: the title of a progress bar, shown on a terminal.
    """
    folder = folder or cache_folder() / "answers"
    keys = [hashlib.sha256(json.dumps([kind, item]).encode()).hexdigest() for item in inputs]
    by_key = dict(zip(keys, inputs, strict=True))
    with _opened(folder) as store:
        known = {key: value for key in by_key if (value := store.get(key)) is not None}
    missing = [key for key in by_key if key not in known]
    missing.sort(key=lambda key: (len(json.dumps(by_key[key])), key))
    batches = [missing[start : start + batch_size] for start in range(0, len(missing), batch_size)]
    for batch in _with_progress(batches, progress):
        values = map(json.dumps, compute([by_key[key] for key in batch]))
        with_keys = dict(zip(batch, values, strict=True))
        with _opened(folder) as store, store.transact(retry=True):
            for key, value in with_keys.items():
                store.add(key, value)
        known |= with_keys
    return [json.loads(known[key]) for key in keys]


@contextmanager
def _opened(folder: Path) -> Iterator[Any]:
    """Keys and values are plain strings, so nothing is pickled."""
    from diskcache import Cache

    try:
        with Cache(folder, eviction_policy="none") as store:
            yield store
    except (OSError, sqlite3.Error) as error:
        raise DeadpanError(
            f"Cannot use the cache {folder} ({error}). "
            "Delete it, or set DEADPAN_CACHE to a folder that you can write in."
        ) from error


def _with_progress(batches: Sequence[T], title: str | None) -> Iterable[T]:
    console = Console(stderr=True)
    if title and batches and console.is_terminal:
        return track(batches, title, console=console, transient=True)
    return batches
