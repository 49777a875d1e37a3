"""`load_commonsense`: from what `--commonsense` was given to a model."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from deadpan.commonsense.checkpoints import CONFIG, hub_folder
from deadpan.commonsense.comet import Comet
from deadpan.commonsense.ranker import Ranker
from deadpan.commonsense.relations import Answer, CommonsenseModel
from deadpan.errors import DeadpanError
from deadpan.models.folder import MANIFEST, ModelName

COMET = "mismayil/comet-bart-ai2"
AAAI = "aaai:"
"""Before a checkpoint's name, asks for the prompt of the AAAI paper's checkpoint: no [GEN]."""

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


class LoadedModel(CommonsenseModel, Protocol):
    """A commonsense model that can say which one it is.

    Attributes:
        name: what to call it in a table.
        fingerprint: a short hash that differs between models that could answer differently.
    """

    name: str
    fingerprint: str

    def answers_many(
        self, texts: Sequence[Sequence[str]], relations: Sequence[str], top: int
    ) -> list[dict[str, list[Answer]]]:
        """`answers` for each text's words, in order, batched where that is faster."""


class _NamedRanker(Ranker):
    def __init__(self, model: ModelName) -> None:
        super().__init__(model)
        self.name = "bundled ranker" if model == "default" else f"ranker ({os.fspath(model)})"
        self.fingerprint = self.folder.fingerprint


def load_commonsense(name: ModelName = "default") -> LoadedModel:
    """`default` (the bundled ranker), `comet`, a hub name, or a ranker's or COMET's folder."""
    if name == "default":
        return _NamedRanker(name)
    aaai = isinstance(name, str) and name.startswith(AAAI)
    given = os.fspath(name).removeprefix(AAAI * aaai)
    path = Path(os.path.expanduser(given))  # noqa: PTH111 - Path's raises for an unknown user
    if isinstance(name, str) and (given == "comet" or _could_be_on_hub(given)):
        given = COMET if given == "comet" else given
        path = hub_folder(given)
    elif (path / MANIFEST).is_file() and not aaai:
        return _NamedRanker(path)
    elif not (given and (path / CONFIG).is_file()):
        problem = "holds no commonsense model" if path.is_dir() else "is not a folder"
        raise DeadpanError(
            f"'{given}' {problem}. Give default, comet, a hub name (OWNER/NAME), or the folder "
            f"of a ranker ({MANIFEST}) or of a COMET checkpoint ({CONFIG})."
        )
    return Comet(path, f"COMET-BART ({AAAI * aaai}{given})", gen=not aaai)


def _could_be_on_hub(name: str) -> bool:
    """`models/comte` is a mistyped path, not a hub name, where there is a folder `models`."""
    return bool(_HUB_NAME.fullmatch(name)) and not Path(name).parent.is_dir()
