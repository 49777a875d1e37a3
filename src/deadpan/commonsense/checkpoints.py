"""The files of a COMET checkpoint, in a folder or on the Hugging Face hub. Needs no PyTorch."""

import hashlib
import json
from pathlib import Path

from deadpan.errors import DeadpanError, require_extra

CONFIG = "config.json"
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_VOCABULARIES = ("tokenizer.json", "vocab.json")
_SMALL_FILES = (
    CONFIG, "generation_config.json", *_VOCABULARIES, "merges.txt", "added_tokens.json",
    "special_tokens_map.json", "tokenizer_config.json",
)  # fmt: skip
_HUB_TIMEOUT = 5


def checkpoint_hash(folder: Path) -> str:
    """One hash over all that decides a checkpoint's answers. Refuses a folder that is none."""
    _check_bart(folder / CONFIG, str(folder))
    for needed in (_WEIGHTS, _VOCABULARIES):
        if not _present(folder, needed):
            raise DeadpanError(f"{folder} has no {' or '.join(needed)}. Copy the checkpoint again.")
    total = hashlib.sha256()
    for path in [_present(folder, _WEIGHTS)[0], *_present(folder, _SMALL_FILES)]:
        with path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()


def hub_folder(name: str) -> Path:
    """The folder of a hub checkpoint. Once it is downloaded, the hub is not asked again."""
    try:
        require_extra("train", "huggingface_hub", "torch", "transformers")
    except DeadpanError as error:
        raise DeadpanError(f"'{name}' is no folder, so it is read as a hub name. {error}") from None
    try:
        return _downloaded(name) or _download(name)
    except DeadpanError:
        raise
    except Exception as error:  # the hub's client lets its HTTP library's own errors through
        cause = str(error).strip().partition("\n")[0][:120].rstrip(". ")
        raise DeadpanError(
            f"'{name}' is no folder, and the Hugging Face hub did not supply it ({cause}). "
            "Check the name and the connection, or give the folder of a downloaded checkpoint."
        ) from error


def _downloaded(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, CONFIG)
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    return folder if _present(folder, _WEIGHTS) and _present(folder, _VOCABULARIES) else None


def _download(name: str) -> Path:
    """The weights come last: a wrong name costs little, and a folder that has them is whole."""
    from huggingface_hub import hf_hub_download, model_info

    # Unlike a download, this is not retried, so a mistyped name fails at once when offline.
    offered = {file.rfilename for file in model_info(name, timeout=_HUB_TIMEOUT).siblings or ()}
    config = Path(hf_hub_download(name, CONFIG))
    _check_bart(config, name)
    weights = [file for file in _WEIGHTS if file in offered][:1]
    for file in [*(file for file in _SMALL_FILES[1:] if file in offered), *weights]:
        hf_hub_download(name, file)
    return config.parent


def _check_bart(config: Path, name: str) -> None:
    try:
        kind = json.loads(config.read_bytes())["model_type"]
    except (ValueError, KeyError, TypeError) as error:
        raise DeadpanError(f"{config} is damaged. Copy the checkpoint again.") from error
    if kind != "bart":
        raise DeadpanError(f"{name} is a {kind} model. Give a COMET-ATOMIC-2020 BART checkpoint.")


def _present(folder: Path, names: tuple[str, ...]) -> list[Path]:
    return [folder / name for name in names if (folder / name).is_file()]
