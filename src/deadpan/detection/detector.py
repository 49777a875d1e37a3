"""`Detector`: the public face of a sarcasm model, or of two that share the work."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from deadpan.detection.frames import Frame, with_verdicts
from deadpan.detection.judge import Judge, logit, sigmoid
from deadpan.detection.verdict import Verdict
from deadpan.errors import DeadpanError
from deadpan.models.folder import LARGE, ModelFolder, ModelName
from deadpan.text.batches import map_batches
from deadpan.text.inputs import Turn, turns

BUNDLED_DETECTORS = {"default": "default", "fast": "fast", "screened": "default", LARGE: LARGE}


def detector_folder(model: ModelName) -> ModelFolder:
    """The folder of a model that a user names. Only this may start the download for `large`."""
    if model == LARGE:
        from deadpan.models.large import cached_large

        return cached_large()
    return ModelFolder.open(model, "detector", BUNDLED_DETECTORS)


class Detector:
    """Finds sarcasm in English text and says why. Thread-safe.

    It can be pickled, for multiprocessing or joblib. The pickle names the model's folder and holds
    no weights.

    Attributes:
        threshold: the probability from which a text is flagged, unless a call gives its own.
        fingerprint: a short hash that differs between models that could answer differently.
        manifest: the model folder's manifest, which says what it was trained on and scored.
    """

    def __init__(self, folder: ModelFolder, screen: ModelFolder | None = None) -> None:
        """A `screen` reads every text first, and `folder` only those that it cannot clear."""
        self._judge, self._screen = Judge(folder), screen and Judge(screen)
        self.manifest = folder.manifest
        self.threshold = self._judge.manifest.threshold
        self.fingerprint = folder.fingerprint
        if screen:
            both = folder.fingerprint + screen.fingerprint
            self.fingerprint = hashlib.sha256(both.encode()).hexdigest()[:16]

    @classmethod
    def load(cls, model: ModelName = "default") -> "Detector":
        """`default`, `fast`, `screened`, `large`, or the model in a folder.

        The first use of `large` fetches its encoder, 1.4 GB, and builds it in the user's cache.
        """
        return cls(detector_folder(model), detector_folder("fast") if model == "screened" else None)

    @property
    def folder(self) -> Path:
        """Where the model's files lie. For `screened`, those of `default`."""
        return self._judge.folder.path

    def detect(
        self,
        text: object,
        *,
        context: object = None,
        threshold: float | None = None,
        base_rate: float | None = None,
    ) -> Verdict:
        """The verdict on one text. One that cannot be scored gets a verdict with an `error`.

        `context` is the message that the text answers. `base_rate` is the share of sarcasm you
        expect among your texts; probabilities are adjusted to it, and `threshold` applies to the
        adjusted probability.
        """
        self._check(context, threshold, base_rate)
        return self._detect([Turn(text, context)], threshold, base_rate)[0]

    def detect_many(
        self,
        texts: Iterable[object],
        *,
        context: Iterable[object] | None = None,
        threshold: float | None = None,
        base_rate: float | None = None,
        workers: int | None = None,
    ) -> Iterator[Verdict]:
        """`detect` for each text, lazily and in order, on every core unless `workers` says less.

        `context` gives one for each text, with None for none, or is one string for them all.
        """
        self._check(context, threshold, base_rate)
        detect = partial(self._detect, threshold=threshold, base_rate=base_rate)
        return map_batches(detect, turns(texts, context), workers)

    def detect_frame(
        self,
        frame: Frame,
        column: str = "text",
        *,
        context: str | None = None,
        threshold: float | None = None,
        base_rate: float | None = None,
        workers: int | None = None,
    ) -> Frame:
        """A copy of a pandas or Polars frame, index kept, with the `deadpan_` result columns.

        `context` names the column of the messages that the texts answer.
        """
        many = partial(self.detect_many, threshold=threshold, base_rate=base_rate, workers=workers)
        return with_verdicts(frame, column, context, many)

    def _detect(
        self, batch: list[Turn], threshold: float | None, base_rate: float | None
    ) -> list[Verdict]:
        threshold = self.threshold if threshold is None else threshold
        if not self._screen:
            return self._judge.verdicts(batch, threshold, base_rate)
        verdicts = self._screen.verdicts(batch, threshold, base_rate)
        limit = sigmoid(logit(self._screen.manifest.clears_below) + self._screen.shift(base_rate))
        unsure = [n for n, v in enumerate(verdicts) if v.sarcastic or (v.probability or 0) >= limit]
        again = self._judge.verdicts([batch[n] for n in unsure], threshold, base_rate)
        for place, verdict in zip(unsure, again, strict=True):
            verdicts[place] = verdict
        return verdicts

    def _check(self, context: object, threshold: float | None, base_rate: float | None) -> None:
        if context is not None and self._judge.manifest.normalisation == 1:
            raise DeadpanError(
                "This model cannot read a context. Leave it out, or use a bundled model or one "
                "fine-tuned from it."
            )
        if threshold is not None and not 0 <= threshold <= 1:
            raise DeadpanError(f"The threshold is {threshold}. Give a probability from 0 to 1.")
        if base_rate is not None and not 0 < base_rate < 1:
            raise DeadpanError(
                f"The base rate is {base_rate}. Give a share between 0 and 1, such as 0.05 for 5%."
            )
