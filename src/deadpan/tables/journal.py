"""`Journal`: the folder beside an output in which a job keeps its results until it is complete.

lock            held while a job runs; the system releases it if the process dies
job.json        the format version, and the input, model and options that the results are for
results.jsonl   one line per finished row
draft/          the output while it is being written
published       size and time of the finished draft, to tell it from another program's file
"""

import json
import os
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from deadpan.errors import DeadpanError
from deadpan.tables.destination import Inputs, publish
from deadpan.tables.table import Row

FORMAT = 1
_SECONDS_BETWEEN_SYNCS = 2


class Journal:
    """The saved work for one output. Entering it takes the lock."""

    def __init__(self, output: Path) -> None:
        self.folder = output.with_name(f"{output.name}.deadpan")
        self._output = output
        self._lock = FileLock(self.folder / "lock", blocking=False)
        self._job = self.folder / "job.json"
        self._results = self.folder / "results.jsonl"
        self._drafts = self.folder / "draft"
        self._published = self.folder / "published"

    def __enter__(self) -> "Journal":
        try:
            self.folder.mkdir(mode=0o700, exist_ok=True)
            self._lock.acquire()
        except Timeout as error:
            raise DeadpanError(
                f"Another job is writing {self._output}. Wait for it, or choose another output."
            ) from error
        except OSError as error:
            raise DeadpanError(
                f"Cannot write in {self._output.parent}: {error.strerror}. Choose another output."
            ) from error
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self._drafts, ignore_errors=True)
        if not self._job.exists():
            self._published.unlink(missing_ok=True)
            with suppress(OSError):  # Windows cannot delete a lock while it is held
                Path(self._lock.lock_file).unlink()
        self._lock.release()
        with suppress(OSError):
            self.folder.rmdir()

    def changes(self, job: Mapping[str, object]) -> list[str]:
        """The names of the settings in which the saved work, if there is any, is not for `job`."""
        if not (self._job.exists() and self._results.exists() and self._results.stat().st_size):
            self.discard()
            return []
        try:
            saved = json.loads(self._job.read_bytes())
            if saved["format"] == FORMAT:
                return [key for key, value in job.items() if saved["job"].get(key) != value]
        except (ValueError, KeyError, TypeError):
            pass
        return ["format of saved work"]

    def resume(self, job: Mapping[str, object]) -> int:
        """Drop a last line that was cut short, and count the rows that are done."""
        if not self._job.exists():
            self._results.write_bytes(b"")
            self._job.write_text(json.dumps({"format": FORMAT, "job": job}), encoding="utf-8")
            _sync(self._job)
        done = size = 0
        with self._results.open("r+b") as lines:
            for line in lines:
                if not line.endswith(b"]\n") or b"\0" in line:  # a power cut can leave zeros
                    break
                done, size = done + 1, size + len(line)
            lines.truncate(size)
        return done

    def results(self) -> Iterator[Row]:
        """The saved results, in order."""
        with self._results.open("rb") as lines:
            yield from map(json.loads, lines)

    @contextmanager
    def appending(self) -> Iterator[Callable[[Row], None]]:
        """A function that saves one more row's results: with the system at once, on disk soon."""
        with self._results.open("ab") as lines:
            synced = time.monotonic()

            def append(result: Row) -> None:
                nonlocal synced
                lines.write(f"{json.dumps(result)}\n".encode())
                lines.flush()
                if time.monotonic() - synced > _SECONDS_BETWEEN_SYNCS:
                    os.fsync(lines.fileno())
                    synced = time.monotonic()

            yield append

    def draft(self) -> Path:
        """Where to write the output, clear of what an interrupted write left."""
        shutil.rmtree(self._drafts, ignore_errors=True)
        self._drafts.mkdir()
        return self._drafts / "output"

    def publish(self, draft: Path, inputs: Inputs) -> None:
        """Give the finished draft the output's name in one step, and drop the saved work."""
        self._published.write_text(_stamp(draft))
        publish(draft, self._output, inputs=inputs)
        self.discard()

    def output_is_foreign(self) -> bool:
        """Whether there is a file under the output's name that this job did not put there."""
        if not self._output.exists():
            return False
        return not self._published.exists() or self._published.read_text() != _stamp(self._output)

    def discard(self) -> None:
        """Delete the saved results."""
        for path in self._job, self._results:
            path.unlink(missing_ok=True)


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}"


def _sync(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())
