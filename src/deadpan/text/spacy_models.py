"""spaCy's English models, fetched from conda-forge on first use. No conda is needed."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs
from filelock import FileLock

from deadpan.errors import DeadpanError

_TRIES = 3


def spacy_model(name: str, version: str) -> Path:
    """The folder of a model such as ("en_core_web_sm", "3.8.0"), for `spacy.load`."""
    prefix = platformdirs.user_cache_path("deadpan") / "spacy" / f"{name}-{version}"
    if not prefix.exists():
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{prefix}.lock"):
            if not prefix.exists():  # another process may have fetched it meanwhile
                _fetch(name, version, prefix)
    config = next(prefix.glob(f"**/{name}-{version}/config.cfg"), None)
    if config is None:
        raise DeadpanError(f"{prefix} is damaged. Delete it, and it is fetched again.")
    return config.parent


def _fetch(name: str, version: str, prefix: Path) -> None:
    for _ in range(_TRIES):
        # A thread of its own, since the caller's may be running an event loop, as a notebook's is.
        with TemporaryDirectory(dir=prefix.parent) as work, ThreadPoolExecutor(1) as thread:
            draft = Path(work) / prefix.name
            download = _download(f"spacy-model-{name} =={version}", draft)
            if (error := thread.submit(asyncio.run, download).exception()) is None:
                draft.replace(prefix)
                return
    raise DeadpanError(
        f"Could not fetch {name} {version} from conda-forge in {_TRIES} tries ({error}). "
        "Connect to the internet once; it is kept for later runs."
    ) from error


async def _download(spec: str, folder: Path) -> None:
    from rattler import Gateway
    from rattler.networking import Client
    from rattler.package_streaming import download_and_extract

    found = await Gateway().query(["conda-forge"], ["noarch"], [spec], recursive=False)
    record = max((r for records in found for r in records), key=lambda r: r.build_number)
    await download_and_extract(Client(), record.url, folder, record.sha256)
