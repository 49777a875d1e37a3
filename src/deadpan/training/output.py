"""The model folder that training writes. An old model stays until the new one is whole."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from deadpan.errors import DeadpanError
from deadpan.evaluation.datasets import Example
from deadpan.models.folder import MANIFEST, NETWORK, RANKER, ModelFolder

WORK, DRAFT = ".deadpan-unfinished", "model"
"""The folder inside the output that holds the work, and the one inside that for the new model."""


def check_output(output: Path, *, force: bool) -> None:
    """Refuse a place where a model would overwrite something."""
    if output.exists() and not output.is_dir():
        raise DeadpanError(f"{output} is a file. Give -o a folder.")
    if (output / MANIFEST).exists():
        ModelFolder.open(output, "detector", {})
        if not force:
            raise DeadpanError(f"{output} holds a model. Pass --force to replace it.")
    elif not (output / WORK).is_dir() and any(output.glob("*")):
        raise DeadpanError(f"{output} holds other files. Give -o a new or empty folder.")


@contextmanager
def working_in(output: Path) -> Iterator[Path]:
    """The work folder. Its `DRAFT` becomes the model, unless the block fails: then it stays."""
    work = output / WORK
    work.mkdir(parents=True, exist_ok=True)
    lock = FileLock(work / "lock", blocking=False)
    try:
        lock.acquire()
    except Timeout as error:
        raise DeadpanError(
            f"Another run is writing a model in {output}. Wait, or give another -o."
        ) from error
    try:
        yield work
        _publish(work / DRAFT, output)
    finally:
        lock.release()
    shutil.rmtree(work)


def data_hash(examples: Iterable[Example]) -> str:
    """A short hash of rows and their order."""
    return hashlib.sha256(ascii([tuple(row) for row in examples]).encode()).hexdigest()[:16]


def _publish(draft: Path, output: Path) -> None:
    """The manifest goes first and comes last, so a broken folder never passes for whole."""
    for name in (MANIFEST, NETWORK, "model.safetensors"):
        (output / name).unlink(missing_ok=True)
    shutil.rmtree(output / RANKER, ignore_errors=True)
    for path in sorted(draft.iterdir(), key=lambda path: path.name == MANIFEST):
        path.replace(output / path.name)
