"""spaCy's English models, fetched from conda-forge on first use. No conda is needed."""

import asyncio
from pathlib import Path

import platformdirs

from deadpan.errors import DeadpanError


def spacy_model(name: str, version: str) -> Path:
    """The folder of a model such as ("en_core_web_sm", "3.8.0"), for `spacy.load`."""
    cache = platformdirs.user_cache_path("deadpan") / "spacy"
    prefix = cache / f"{name}-{version}"
    pattern = f"**/{name}-{version}/config.cfg"
    if not any(prefix.glob(pattern)):
        try:
            asyncio.run(_install(f"spacy-model-{name} =={version}", prefix))
        except Exception as error:  # rattler's errors share no base class
            raise DeadpanError(
                f"Could not fetch {name} {version} from conda-forge ({error}). "
                "Connect to the internet once; it is kept for later runs."
            ) from error
    return next(prefix.glob(pattern)).parent


async def _install(spec: str, prefix: Path) -> None:
    from rattler import Gateway
    from rattler.networking import Client
    from rattler.package_streaming import download_and_extract

    found = await Gateway().query(["conda-forge"], ["noarch"], [spec], recursive=False)
    record = max((r for records in found for r in records), key=lambda r: r.build_number)
    partial = prefix.with_name(f"{prefix.name}.part")
    await download_and_extract(Client(), record.url, partial, record.sha256)
    partial.replace(prefix)
