"""Passages through the commonsense model and the network."""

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
        self._factors = folder.manifest.get("word_factors", {})
        self.gives_masks = folder.manifest["architecture"] == "sd-aprr-contextual"
        self._outputs = ["logit", "weights"] + ["masks", "heads"] * self.gives_masks

    def read_many(self, passages: Sequence[Sequence[str]]) -> list[Reading]:
        """The uncalibrated reading of each passage's word forms."""
        backgrounds = self._informant.backgrounds(passages)
        texts = [[*forms, *b.added] for forms, b in zip(passages, backgrounds, strict=True)]
        results = self._runner.run(texts, self._outputs)
        readings = []
        for forms, words, found, (logit, *per_word) in zip(
            passages, texts, backgrounds, results, strict=True
        ):
            shares, *graph = (padded[: len(words)].tolist() for padded in per_word)
            masks, heads = graph or (None, None)
            weights, added = weigh(words, shares, self._factors), words[len(forms) :]
            readings.append(
                Reading(float(logit), weights, masks, heads, added, found.effect, found.reaction)
            )
        return readings
