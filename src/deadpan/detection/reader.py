"""One passage through the commonsense model and the network."""

from collections.abc import Sequence
from typing import NamedTuple

from deadpan.commonsense.ranker import Ranker
from deadpan.detection.augment import added_words, effect_and_reaction
from deadpan.errors import DeadpanError
from deadpan.models.folder import ModelFolder
from deadpan.models.runner import Runner


class Reading(NamedTuple):
    """A network's view of a passage. The lists cover its words, then the `added` ones."""

    logit: float
    weights: list[float]
    masks: list[float] | None = None
    heads: list[int] | None = None
    added: Sequence[str] = ()
    effect: str | None = None
    reaction: str | None = None


class Reader:
    """Runs a detector folder: with or without augmentation, with or without a graph."""

    def __init__(self, folder: ModelFolder) -> None:
        self._runner = Runner(folder)
        ranker = folder.manifest["commonsense"]
        self._ranker = Ranker(folder.path / ranker["path"]) if ranker else None
        if self._ranker and ranker.get("fingerprint") not in (
            None,
            self._ranker.folder.fingerprint,
        ):
            raise DeadpanError(
                f"{self._ranker.folder.path} is not the ranker that {folder.path} was trained "
                "with. Copy the model folder again."
            )
        self._outputs = ["logit", "weights"]
        if folder.manifest["architecture"] == "sd-aprr-contextual":
            self._outputs += ["masks", "heads"]

    def read(self, forms: Sequence[str]) -> Reading:
        """The uncalibrated reading of one passage's word forms."""
        effect, reaction = (
            effect_and_reaction(self._ranker, forms) if self._ranker else (None, None)
        )
        added = added_words(effect, reaction)
        outputs = self._runner.run([*forms, *added], self._outputs)
        logit, weights, *graph = (output.tolist() for output in outputs)
        masks, heads = graph or (None, None)
        return Reading(logit, weights, masks, heads, added, effect, reaction)
