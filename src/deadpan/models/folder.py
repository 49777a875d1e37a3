"""A model is a folder: a manifest, a network and a tokenizer. Nothing in it is pickled."""

import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from deadpan.errors import DeadpanError
from deadpan.models.manifest import FORMAT, Manifest

M = TypeVar("M", bound=Manifest)

BUNDLED = Path(__file__).with_name("bundled")
MANIFEST = "manifest.json"
NETWORK = "model.onnx"
TOKENIZER = "tokenizer.json"
LARGE = "large"
"""The detector that is built on first use. Its bundled folder is a kit."""

RANKER = "ranker"
"""The folder, inside a model's, that holds its copy of the commonsense ranker."""

ModelName = str | os.PathLike[str]
"""A bundled model's name, or the path of a model folder."""


@dataclass(frozen=True)
class ModelFolder:
    """An opened folder whose format this release can read."""

    path: Path
    manifest: dict[str, Any]

    @classmethod
    def open(cls, model: ModelName, kind: str, bundled: Mapping[str, str]) -> "ModelFolder":
        """Open a model of one `kind`. `bundled` maps the names users give to bundled folders."""
        named = isinstance(model, str) and model in bundled
        path = BUNDLED / bundled[str(model)] if named else Path(model).expanduser()
        if not (path / MANIFEST).is_file():
            raise DeadpanError(
                f"'{model}' is not a {kind} model. Give one of the bundled names "
                f"({', '.join(bundled)}) or a folder that holds {MANIFEST}."
            )
        try:
            manifest = json.loads((path / MANIFEST).read_bytes())
            version, its_kind = int(manifest["format"]), manifest["kind"]
        except (ValueError, KeyError, TypeError) as error:
            raise DeadpanError(f"{path / MANIFEST} is damaged. Copy the folder again.") from error
        if version > FORMAT:
            raise DeadpanError(
                f"{path} has format {version}, and this release reads up to {FORMAT}. "
                "Upgrade Deadpan."
            )
        if its_kind != kind:
            raise DeadpanError(f"{path} holds a {its_kind} model. Give a {kind} model here.")
        return cls(path, manifest)

    def __reduce__(self) -> tuple[object, ...]:
        """On another machine, the bundled models lie elsewhere."""
        bundled = self.path.parent == BUNDLED
        return _at, (self.path.name if bundled else self.path.resolve(), self.manifest)

    def checked(self, kind: type[M]) -> M:
        """The manifest as one of the types in `models.manifest`."""
        try:
            return msgspec.convert(self.manifest, kind)
        except msgspec.ValidationError as error:
            raise DeadpanError(
                f"{self.path / MANIFEST} is damaged ({error}). Copy the folder again."
            ) from error

    @property
    def fingerprint(self) -> str:
        """Changes whenever the model's answers could: the manifest holds every file's hash."""
        return _sha256(json.dumps(self.manifest, sort_keys=True).encode())[:16]

    def read(self, name: str) -> bytes:
        """The bytes of one of the folder's files, checked against the manifest."""
        path = self.path / name
        content = path.read_bytes() if path.is_file() else b""
        if _sha256(content) != self.manifest["files"].get(name):
            raise DeadpanError(f"{path} is missing or damaged. Copy the model folder again.")
        return content


def write_folder(path: Path, manifest: Mapping[str, Any], files: Mapping[str, bytes]) -> None:
    """Write a model folder. The manifest goes last, so a folder that has one is whole."""
    path.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (path / name).write_bytes(content)
    hashes = {name: _sha256(content) for name, content in files.items()}
    write_manifest(path, {"format": FORMAT, **manifest, "files": hashes})


def write_manifest(path: Path, manifest: Mapping[str, Any]) -> None:
    """Replace the manifest of the folder at `path`."""
    (path / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")


def copy_ranker(ranker: ModelFolder, model: Path) -> None:
    """Put a ranker into a model's folder, so that the folder stands alone."""
    (model / RANKER).mkdir(parents=True, exist_ok=True)
    for name in (*ranker.manifest["files"], MANIFEST):
        shutil.copyfile(ranker.path / name, model / RANKER / name)


def file_hash(path: Path) -> str:
    """The SHA-256 of a file of any size."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _at(place: str | Path, manifest: dict[str, Any]) -> ModelFolder:
    return ModelFolder(place if isinstance(place, Path) else BUNDLED / place, manifest)


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
