"""The one way to write a file: whole or not at all, and no more readable than its inputs."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from deadpan.errors import DeadpanError

Inputs = Iterable[str | os.PathLike[str]]
"""The files and folders that an output is made from, with `-` for standard input."""


def check_destination(path: Path, *, force: bool, inputs: Inputs = ()) -> None:
    """Refuse a path that cannot or should not be written, before any work is done for it."""
    for given in (Path(each) for each in inputs if each != "-"):
        if given.is_dir() and given.resolve() in path.resolve().parents:
            raise DeadpanError(
                f"{path} is inside the input, {given}, and would be read with it the next time. "
                "Choose a place outside it."
            )
        if given.exists() and path.exists() and path.samefile(given):
            raise DeadpanError(f"{path} is the input, which is never overwritten. Choose another.")
    if path.is_dir():
        raise DeadpanError(f"{path} is a folder. Give a file's name.")
    if path.exists() and not path.is_file():
        raise DeadpanError(f"{path} is not a regular file. Choose another.")
    if path.exists() and not force:
        raise DeadpanError(f"{path} exists. Pass --force to replace it.")
    try:
        TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise DeadpanError(
            f"Cannot write in {path.parent}: {error.strerror}. Choose another folder."
        ) from error


@contextmanager
def replacing(path: Path, *, inputs: Inputs = ()) -> Iterator[Path]:
    """A private file to write, which becomes `path` if the block ends without an error."""
    with TemporaryDirectory(prefix=".deadpan-", dir=path.resolve().parent) as folder:
        draft = Path(folder, path.name)
        yield draft
        publish(draft, path, inputs=inputs)


def publish(draft: Path, path: Path, *, inputs: Inputs = ()) -> None:
    """Give a finished draft, on the same disk, the name `path` in one step."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    if path.exists():
        draft.chmod(stat.S_IMODE(path.stat().st_mode))
    restrict(draft, inputs)
    draft.replace(path.resolve())


def restrict(path: Path, inputs: Inputs) -> None:
    """Close a file or folder to those who may not read every input. A pipe is its owner's alone."""
    closed = 0
    for given in inputs:
        if given == "-" or not Path(given).exists():
            closed |= stat.S_IRWXG | stat.S_IRWXO
            continue
        # A private folder guards an input too, and an output only if that is also inside it.
        folders = set(Path(given).resolve().parents) - set(path.resolve().parents)
        needs = {Path(given): stat.S_IROTH} | dict.fromkeys(folders, stat.S_IXOTH)
        for guard, right in needs.items():
            status = guard.stat()
            if not status.st_mode & right:
                closed |= stat.S_IRWXO
                if not status.st_mode & (right << 3) or status.st_gid != path.stat().st_gid:
                    closed |= stat.S_IRWXG
    with suppress(PermissionError):  # a disk that keeps no permissions, such as a memory stick
        path.chmod(stat.S_IMODE(path.stat().st_mode) & ~closed)
