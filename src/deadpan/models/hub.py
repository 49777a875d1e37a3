"""Getting a kit's encoder from the Hugging Face hub. Needs the `large` extra."""

import errno
import logging
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deadpan.errors import DeadpanError
from deadpan.models.kit import is_source
from deadpan.models.manifest import Source


def at_hand(source: Source, folder: Path) -> Path | None:
    """The file, if an earlier `download` left it in `folder` or the hub's own cache has it."""
    from huggingface_hub import try_to_load_from_cache

    cached = try_to_load_from_cache(source.repository, source.file, revision=source.revision)
    places = [folder / source.file, *([Path(cached)] if isinstance(cached, str) else [])]
    return next((place for place in places if is_source(place, source)), None)


def download(source: Source, folder: Path) -> Path:
    """Fetch the file into `folder`, and not the hub's cache, where it would stay for ever."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    url = hf_hub_url(source.repository, source.file, revision=source.revision)
    try:
        with _without_warnings():
            get_hf_file_metadata(url)  # unlike a download, this fails at once with no network
            tell(
                f"Fetching {source.repository} ({source.size / 1e9:.1f} GB) from the Hugging Face "
                "hub. It is deleted once the model is built."
            )
            hf_hub_download(
                source.repository,
                source.file,
                revision=source.revision,
                local_dir=folder,
                force_download=True,
            )
    except Exception as error:  # the hub's client lets its HTTP library's own errors through
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        cause = str(error).strip().partition("\n")[0][:120].rstrip(". ") or type(error).__name__
        raise _not_fetched(url, cause) from error
    if not is_source(folder / source.file, source):
        shutil.rmtree(folder)
        raise _not_fetched(url, "what arrived is not the published file")
    return folder / source.file


def tell(message: str) -> None:
    """A line on standard error, where the progress bar is too: a long wait must be explained."""
    print(message, file=sys.stderr)


def _not_fetched(url: str, cause: str) -> DeadpanError:
    return DeadpanError(
        f"Could not fetch {url} ({cause}). Check the connection and try again, or get that file "
        "another way and run: deadpan download large --encoder FILE"
    )


@contextmanager
def _without_warnings() -> Iterator[None]:
    """The client logs each retry, and a failure is to be one line."""
    log = logging.getLogger("huggingface_hub")
    level = log.level
    if level == logging.WARNING:  # any other level is the user's choice
        log.setLevel(logging.ERROR)
    try:
        yield
    finally:
        log.setLevel(level)
