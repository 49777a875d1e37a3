"""Passages through the commonsense model and the network."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from numpy.typing import NDArray

from deadpan.detection.attribution import weigh
from deadpan.detection.augment import Augmentation, Augmenter
from deadpan.detection.tone import Tone
from deadpan.models.folder import ModelFolder
from deadpan.models.manifest import DetectorManifest
from deadpan.models.runner import Runner


class Excerpt(NamedTuple):
    """All that a network sees: the word forms of a passage, and of what it answers."""

    forms: tuple[str, ...]
    context: tuple[str, ...] = ()


class NetworkOutput(NamedTuple):
    """A network's view of a passage. The lists cover its words, then the `added` ones.

    `weights` are shares of the logit. A tone network has them for its graph's part alone.
    `features` are what the last layer read, if the network was made to show them.
    """

    logit: float
    weights: list[float]
    masks: list[float] | None = None
    heads: list[int] | None = None
    added: Sequence[str] = ()
    augmentation: Augmentation = Augmentation()
    tone: Tone | None = None
    features: NDArray[Any] | None = None


class Reader:
    """Runs an ONNX detector. A tone network gets the clause as nodes, and the others as words."""

    gives_evidence = True

    def __init__(self, folder: ModelFolder, network: bytes | None = None) -> None:
        self._manifest = folder.checked(DetectorManifest)
        self._runner = Runner(folder, network)
        self._augmenter = Augmenter.of(folder)
        self._reads_tone = self._manifest.architecture.endswith("tone")
        self.gives_masks = self._manifest.architecture.startswith("sd-aprr")
        self._output_names = self._runner.outputs

    def read_many(self, excerpts: Sequence[Excerpt]) -> list[NetworkOutput]:
        """The uncalibrated output of each excerpt."""
        augmentations = self._augmenter.augmentations([excerpt.forms for excerpt in excerpts])
        results = self._runner.run(
            list(map(self._inputs, excerpts, augmentations)), self._output_names
        )
        named = (dict(zip(self._output_names, result, strict=True)) for result in results)
        return list(map(self._output, excerpts, augmentations, named))

    def _inputs(self, excerpt: Excerpt, augmentation: Augmentation) -> dict[str, list[int]]:
        if not self._reads_tone:
            return self._runner.encode([*excerpt.forms, *augmentation.added])
        inputs = self._runner.encode(*excerpt)
        if self.gives_masks:
            inputs["clause"], inputs["clause_heads"] = augmentation.nodes(self._runner.pieces)
        return inputs

    def _output(
        self, excerpt: Excerpt, augmentation: Augmentation, found: dict[str, NDArray[Any]]
    ) -> NetworkOutput:
        added = augmentation.added
        own, words = len(excerpt.forms), [*excerpt.forms, *added]
        weights, masks, heads = (
            found[name][: len(words)].tolist() if name in found else None
            for name in ("weights", "masks", "heads")
        )
        weights = weights or []
        tone = None
        if self._reads_tone:
            tone = Tone(found["sentiment"].tolist(), found["spans"][:own].copy())
        elif self._manifest.format == 1:
            weights = weigh(words, weights, self._manifest.word_factors)
        features = found.get("features")
        if features is not None:  # a tone network's mean word, or each word of any other
            features = features[: len(words)].mean(0).ravel()
        logit = float(found["logit"])
        return NetworkOutput(logit, weights, masks, heads, added, augmentation, tone, features)
