"""Writing a small file whole, or not at all."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from deadpan.errors import DeadpanError


def require_writable(path: Path) -> None:
    """Refuse now what `save_whole` would fail at after the work."""
    if path.exists() and not path.is_file():
        raise DeadpanError(f"{path} is not a regular file. Choose another name.")
    try:
        TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise DeadpanError(
            f"Cannot write in {path.parent}: {error.strerror}. Choose another folder."
        ) from error


def save_whole(path: Path, content: bytes) -> None:
    """Write a draft to the disk, then put it in the file's place."""
    target = path.resolve()
    with TemporaryDirectory(prefix=".deadpan-", dir=target.parent) as folder:
        draft = Path(folder, "draft")
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
