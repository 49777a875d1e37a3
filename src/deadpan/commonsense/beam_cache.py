"""What COMET has generated, kept on disk. Prompts are stored only as hashes."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import platformdirs

from deadpan.commonsense.relations import Answer
from deadpan.errors import DeadpanError

FORMAT = 1
_WAIT_SECONDS = 60


class BeamCache:
    """The beams for each prompt of one model. Threads and processes may share it."""

    def __init__(self, fingerprint: str) -> None:
        root = os.environ.get("DEADPAN_CACHE") or platformdirs.user_cache_path("deadpan")
        self.path = Path(root) / f"comet-{FORMAT}" / f"{fingerprint}.sqlite3"

    def read(self, prompts: Iterable[str]) -> dict[str, list[Answer]]:
        """The beams of those prompts that have been seen."""
        found = {}
        with self._opened() as database:
            for prompt in prompts:
                query = database.execute("SELECT beams FROM answers WHERE key = ?", [_key(prompt)])
                if row := query.fetchone():
                    found[prompt] = [(text, chance) for text, chance in json.loads(row[0])]
        return found

    def write(self, beams: Mapping[str, list[Answer]]) -> None:
        """Keep the beams of each prompt."""
        rows = [(_key(prompt), json.dumps(found)) for prompt, found in beams.items()]
        with self._opened() as database:
            database.executemany("INSERT OR IGNORE INTO answers VALUES (?, ?)", rows)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, _WAIT_SECONDS)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS answers (key PRIMARY KEY, beams)")
                yield database
        except (OSError, sqlite3.Error) as error:
            raise DeadpanError(
                f"Cannot use the cache {self.path} ({error}). "
                "Delete it, or set DEADPAN_CACHE to a folder that you can write in."
            ) from error


def _key(prompt: str) -> bytes:
    return hashlib.sha256(prompt.encode()).digest()
