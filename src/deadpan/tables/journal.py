"""`Journal`: the folder beside an output in which a job keeps its results until it is complete.

lock            held while a job runs; the system releases it if the process dies
job.json        the format version, and the input, model and options that the results are for
results.jsonl   one line per finished row: a hash of the text that was read, then its results
draft/          the output while it is being written
published       size and time of the finished draft, to tell it from another program's file

Results quote the texts, so only the owner may open any of this.
"""

import json
import os
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from deadpan.errors import DeadpanError
from deadpan.tables.destination import Inputs, publish
from deadpan.tables.table import Row

FORMAT = 2
VERSION = "version of Deadpan"
"""The setting under which every format keeps the version that wrote it."""

_SECONDS_BETWEEN_SYNCS = 2


class Journal:
    """The saved work for one output. Entering it takes the lock; then `resume` or `start` it."""

    _lines: IO[bytes]

    def __init__(self, output: Path) -> None:
        from filelock import FileLock  # slow to import, and most commands write no file

        self.folder = output.with_name(f"{output.name}.deadpan")
        self._output = output
        self._lock = FileLock(self.folder / "lock", mode=0o600, blocking=False)
        self._job = self.folder / "job.json"
        self._results = self.folder / "results.jsonl"
        self._drafts = self.folder / "draft"
        self._published = self.folder / "published"
        self._open_files = ExitStack()
        self._synced = time.monotonic()

    def __enter__(self) -> "Journal":
        try:
            self.folder.mkdir(mode=0o700, exist_ok=True)
            with suppress(PermissionError):  # a disk that keeps no permissions
                self.folder.chmod(0o700)
            self._lock.acquire()
        except TimeoutError as error:
            raise DeadpanError(
                f"Another job is writing {self._output}. Wait for it, or choose another output."
            ) from error
        except OSError as error:
            raise DeadpanError(
                f"Cannot write in {self._output.parent}: {error.strerror}. Choose another output."
            ) from error
        return self

    def __exit__(self, *_: object) -> None:
        self._close()
        shutil.rmtree(self._drafts, ignore_errors=True)
        if not self._job.exists():
            self._published.unlink(missing_ok=True)
            with suppress(OSError):  # Windows cannot delete a lock while it is held
                Path(self._lock.lock_file).unlink()
        self._lock.release()
        with suppress(OSError):
            self.folder.rmdir()

    def saved_job(self) -> dict[str, object] | None:
        """The settings of the saved work, if there is any. Of another format, only `VERSION`."""
        if not (self._job.exists() and self._results.exists() and self._results.stat().st_size):
            self.discard()
            return None
        try:
            saved = json.loads(self._job.read_bytes())
            job = dict(saved["job"])
            return job if saved["format"] == FORMAT else {VERSION: job[VERSION]}
        except (ValueError, KeyError, TypeError):
            return {}

    def resume(self, job: Mapping[str, object], keys: Iterable[str]) -> int:
        """Count the rows that are done, and drop the results from the first that is not.

        A row is done if its line is whole, and holds the row's own key.
        """
        if not self._job.exists():
            _write_privately(self._results, "")
            _write_privately(self._job, json.dumps({"format": FORMAT, "job": job}))
        self._lines = self._open_files.enter_context(self._results.open("r+b"))
        done = size = 0
        for line, key in zip(self._lines, keys, strict=False):
            whole = line.endswith(b"]\n") and b"\0" not in line  # a power cut can leave zeros
            if not (whole and line.startswith(f'["{key}"'.encode())):
                break
            done, size = done + 1, size + len(line)
        self._lines.seek(size)
        self._lines.truncate()
        return done

    def start(self) -> None:
        """For a job that cannot be resumed: the results go to a file that has no name."""
        self._lines = self._open_files.enter_context(TemporaryFile(dir=self.folder))  # noqa: SIM115

    def results(self) -> Iterator[tuple[str, Row]]:
        """Each saved key and its results, in order. Read them all before appending more."""
        self._lines.seek(0)
        for key, *result in map(json.loads, self._lines):
            yield key, result

    def append(self, key: str, result: Row) -> None:
        """Save one more row's results: with the system at once, and on disk soon."""
        self._lines.write(f"{json.dumps([key, *result])}\n".encode())
        self._lines.flush()
        if time.monotonic() - self._synced > _SECONDS_BETWEEN_SYNCS:
            os.fsync(self._lines.fileno())
            self._synced = time.monotonic()

    def draft(self) -> Path:
        """Where to write the output, clear of what an interrupted write left."""
        shutil.rmtree(self._drafts, ignore_errors=True)
        self._drafts.mkdir(mode=0o700)
        return self._drafts / "output"

    def publish(self, draft: Path, inputs: Inputs) -> None:
        """Give the finished draft the output's name in one step, and drop the saved work."""
        _write_privately(self._published, _stamp(draft))
        publish(draft, self._output, inputs=inputs)
        self.discard()

    def output_is_foreign(self) -> bool:
        """Whether there is a file under the output's name that this job did not put there."""
        if not self._output.exists():
            return False
        return not self._published.exists() or self._published.read_text() != _stamp(self._output)

    def discard(self) -> None:
        """Delete the saved results."""
        self._close()  # Windows cannot delete an open file
        for path in self._job, self._results:
            path.unlink(missing_ok=True)

    def _close(self) -> None:
        with suppress(OSError):  # a full disk, which `append` has already reported
            self._open_files.close()


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}"


def _write_privately(path: Path, text: str) -> None:
    path.touch(mode=0o600)
    with path.open("w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
