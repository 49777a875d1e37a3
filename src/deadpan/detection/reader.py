"""One passage through the commonsense model and the network."""

from collections.abc import Sequence
from typing import NamedTuple

from deadpan.detection.attribution import weigh
from deadpan.detection.background import Informant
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

    gives_evidence = True

    def __init__(self, folder: ModelFolder) -> None:
        self._runner = Runner(folder)
        self._informant = Informant.of(folder)
        self.gives_masks = folder.manifest["architecture"] == "sd-aprr-contextual"
        self._outputs = ["logit", "weights"] + ["masks", "heads"] * self.gives_masks

    def read(self, forms: Sequence[str]) -> Reading:
        """The uncalibrated reading of one passage's word forms."""
        [found] = self._informant.backgrounds([forms])
        added = found.added
        words = [*forms, *added]
        outputs = self._runner.run(words, self._outputs)
        logit, shares, *graph = (output.tolist() for output in outputs)
        masks, heads = graph or (None, None)
        weights = weigh(words, shares)
        return Reading(logit, weights, masks, heads, added, found.effect, found.reaction)
