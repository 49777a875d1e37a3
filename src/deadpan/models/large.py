"""The `large` detector, which ships as a kit and is built in the user's cache on first use.

A build's folder is named by its fingerprint, so a release never takes another's for its own.
"""

import errno
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from deadpan.cache import cache_folder
from deadpan.errors import DeadpanError, require_extra
from deadpan.models import hub
from deadpan.models.folder import BUNDLED, LARGE, MANIFEST, NETWORK, RANKER, ModelFolder, file_hash
from deadpan.models.kit import build, built_manifest, finish, write_network
from deadpan.models.manifest import KitManifest

KIT = BUNDLED / LARGE

_NOT_BUILT = (
    "The large model is not built on this machine, and a worker does not fetch it. Run "
    "'deadpan download large' there, or name a folder made by 'deadpan download large -o DIR'."
)


class _Cached(ModelFolder):
    def __reduce__(self) -> tuple[object, ...]:
        """On another machine, the cache lies elsewhere."""
        return _found, (self.path, self.manifest)


def cached_large(encoder: Path | None = None) -> ModelFolder:
    """The build in the cache. If it is missing or damaged, one process makes it and others wait.

    `encoder` is a local copy of the encoder's file, or its folder, to use in place of the hub's.
    """
    folder = _in_cache(built_manifest(_kit()))
    if _is_whole(folder):
        return folder
    models = folder.path.parent
    with explaining_disk_errors(models, "set DEADPAN_CACHE to another folder"), _alone_in(models):
        if not _is_whole(folder):
            work = models / "unfinished"
            hub.tell(f"Building the large model in {folder.path}. This is done once.")
            build_large(work / "model", work / "encoder", encoder)
            shutil.rmtree(folder.path, ignore_errors=True)
            (work / "model").rename(folder.path)
            shutil.rmtree(work)
    return folder


def already_built() -> ModelFolder:
    """The build in the cache, for a worker: a hundred of them must not each fetch the encoder."""
    folder = _in_cache(built_manifest(_kit()))
    return _found(folder.path, folder.manifest)


def build_large(draft: Path, downloads: Path, encoder: Path | None) -> None:
    """Build the folder `draft`. Any download goes to `downloads`, which the caller removes.

    If the build fails the draft goes, and a whole download stays for the next try.
    """
    kit = _kit()
    source = kit.checked(KitManifest).source
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        _require_room(draft, _built_size(kit))
        if encoder:
            require_extra(LARGE, "safetensors")
            build(kit, encoder / source.file if encoder.is_dir() else encoder, draft)
            return
        if network := _cached_network(kit):
            shutil.copyfile(network, draft / NETWORK)
        else:
            write_network(kit, _encoder_file(kit, downloads), draft / NETWORK)
        finish(kit, draft)
    except BaseException:
        shutil.rmtree(draft, ignore_errors=True)
        raise


@contextmanager
def explaining_disk_errors(folder: Path, remedy: str) -> Iterator[None]:
    """Turns a full or unwritable disk into an error that says how to choose another."""
    try:
        yield
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        fix = f"Free some space, or {remedy}" if full else f"Check that you can, or {remedy}"
        cause = error.strerror or error
        raise DeadpanError(f"Cannot write the large model in {folder} ({cause}). {fix}.") from error


def _kit() -> ModelFolder:
    return ModelFolder.open(KIT, "kit", {})


def _builds() -> Path:
    return cache_folder().absolute() / "models"


def _in_cache(manifest: dict[str, Any]) -> ModelFolder:
    fingerprint = ModelFolder(KIT, manifest).fingerprint
    return _Cached(_builds() / f"{LARGE}-{fingerprint}", manifest)


def _found(path: Path, manifest: dict[str, Any]) -> ModelFolder:
    for folder in (_Cached(path, manifest), _in_cache(manifest)):
        if (folder.path / MANIFEST).is_file():
            return folder
    raise DeadpanError(_NOT_BUILT)


def _is_whole(wanted: ModelFolder) -> bool:
    """A cache is not safe from programs that tidy it, nor from a power cut."""
    try:
        found = ModelFolder.open(wanted.path, "detector", {})
        ranker = ModelFolder.open(wanted.path / RANKER, "commonsense", {})
        return found.manifest == wanted.manifest and all(
            file_hash(folder.path / name) == sha256
            for folder in (found, ranker)
            for name, sha256 in folder.manifest["files"].items()
        )
    except (DeadpanError, OSError):
        return False


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        hub.tell("Waiting for another process that is building the large model.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _cached_network(kit: ModelFolder) -> Path | None:
    """Any build's network that is this kit's too, as when a release changes only the threshold."""
    wanted = kit.checked(KitManifest).builds[NETWORK]
    networks = _builds().glob(f"{LARGE}-*/{NETWORK}")
    return next((network for network in networks if file_hash(network) == wanted), None)


def _encoder_file(kit: ModelFolder, downloads: Path) -> Path:
    require_extra(LARGE, "huggingface_hub", "safetensors")
    source = kit.checked(KitManifest).source
    if found := hub.at_hand(source, downloads):
        return found
    shutil.rmtree(downloads, ignore_errors=True)  # a killed download leaves its part behind
    downloads.mkdir()
    _require_room(downloads, source.size + _built_size(kit))
    return hub.download(source, downloads)


def _built_size(kit: ModelFolder) -> int:
    """Roughly, in bytes: the encoder's floats become int8."""
    return kit.checked(KitManifest).source.size // 4


def _require_room(folder: Path, size: int) -> None:
    if (free := shutil.disk_usage(folder).free) < size:
        sizes = f"it needs {size / 1e6:,.0f} MB, and {free / 1e6:,.0f} MB are free"
        raise OSError(errno.ENOSPC, sizes)
