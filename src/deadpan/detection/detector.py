"""`Detector`: from a text as given to a calibrated, explained verdict."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from deadpan.detection.explanation import explain
from deadpan.detection.frames import Frame, with_verdicts
from deadpan.detection.reader import Reader, Reading
from deadpan.detection.verdict import Evidence, Verdict
from deadpan.errors import DeadpanError, require_extra
from deadpan.models.folder import NETWORK, ModelFolder, ModelName
from deadpan.text.inputs import checked, map_texts
from deadpan.text.language import warnings_for
from deadpan.text.normalise import Word, split_words
from deadpan.text.windows import Passage, passages, sentences

if TYPE_CHECKING:
    from deadpan.detection.torch_reader import TorchReader

BUNDLED_DETECTORS = {"default": "default", "fast": "fast"}
_CACHED_PASSAGES = 4096
_DIGITS = 4


class Detector:
    """Finds sarcasm in English text and says why. Thread-safe.

    Attributes:
        threshold: the probability from which a text is flagged, unless a call gives its own.
        fingerprint: a short hash that differs between models that could answer differently.
        manifest: the model folder's manifest, which says what it was trained on and scored.
    """

    def __init__(self, folder: ModelFolder) -> None:
        self.manifest = folder.manifest
        self.fingerprint = folder.fingerprint
        self.threshold: float = folder.manifest["threshold"]
        self._calibration: dict[str, float] = folder.manifest["calibration"]
        self._reader = _reader_of(folder)
        self._cached_read = lru_cache(_CACHED_PASSAGES)(self._reader.read)

    @classmethod
    def load(cls, model: ModelName = "default") -> "Detector":
        """A bundled model (`default` or `fast`), or the one in a model folder."""
        return cls(ModelFolder.open(model, "detector", BUNDLED_DETECTORS))

    def detect(
        self, text: object, *, threshold: float | None = None, base_rate: float | None = None
    ) -> Verdict:
        """The verdict on one text. One that cannot be scored gets a verdict with an `error`.

        `base_rate` is the share of sarcasm you expect among your texts; probabilities are
        adjusted to it, and `threshold` applies to the adjusted probability.
        """
        _check_options(threshold, base_rate)
        given, error = checked(text)
        if given is None or error:
            return Verdict(given, error=error)
        words, markers = split_words(given)
        warnings = warnings_for(given, words)
        if markers:
            return self._marked(given, words, markers, warnings)
        if not words:
            reason = "It holds no words, only links, mentions or markup."
            nothing = () if self._reader.gives_evidence else None
            return Verdict(given, False, 0.0, given, None, None, reason, nothing, warnings)

        passage, reading, penalty = self._deciding_passage(given, words)
        slope = self._calibration["slope"]
        logit = slope * reading.logit + self._calibration["intercept"] - penalty
        if base_rate is not None:
            logit += _logit(base_rate) - _logit(self._calibration["base_rate"])
        probability = round(0.5 + 0.5 * math.tanh(logit / 2), _DIGITS)
        sarcastic = probability >= (self.threshold if threshold is None else threshold)
        evidence = _evidence(given, passage, reading) if self._reader.gives_evidence else None
        arcs = tuple((h, word) for word, h in enumerate(reading.heads or ()) if h != word)
        return Verdict(
            given,
            sarcastic,
            probability,
            sentence=given[passage[0].start : passage[-1].end],
            effect=reading.effect,
            reaction=reading.reaction,
            explanation=explain(sarcastic, evidence or (), reading.effect, reading.reaction),
            evidence=evidence,
            warnings=warnings,
            graph=arcs if reading.heads else None,
        )

    def detect_many(
        self,
        texts: Iterable[object],
        *,
        threshold: float | None = None,
        base_rate: float | None = None,
        workers: int | None = None,
    ) -> Iterator[Verdict]:
        """`detect` for each text, lazily and in order, on every core unless `workers` says less."""
        _check_options(threshold, base_rate)
        detect = partial(self.detect, threshold=threshold, base_rate=base_rate)
        return map_texts(detect, texts, workers)

    def detect_frame(
        self,
        frame: Frame,
        column: str = "text",
        *,
        threshold: float | None = None,
        base_rate: float | None = None,
        workers: int | None = None,
    ) -> Frame:
        """A copy of a pandas or Polars frame, index kept, with the `deadpan_` result columns."""
        many = partial(self.detect_many, threshold=threshold, base_rate=base_rate, workers=workers)
        return with_verdicts(frame, column, many)

    def _read(self, passage: Passage) -> Reading:
        return self._cached_read(tuple(word.form for word in passage))

    def _deciding_passage(self, text: str, words: list[Word]) -> tuple[Passage, Reading, float]:
        """The most sarcastic passage, and what to take off its logit for having had many tries."""
        whole = len(words) <= self.manifest.get("reads_whole", 0)
        windows = [words] if whole else passages(text, words)
        best = max(windows, key=lambda window: self._read(window).logit)
        if len(windows) > 1:
            best = max([best, *sentences(text, best)], key=lambda part: self._read(part).logit)
        tries = math.sqrt(math.log(len(windows)))  # how the largest of n normal scores grows
        return best, self._read(best), self._calibration["length_penalty"] * tries

    def _marked(
        self, text: str, words: list[Word], markers: list[Word], warnings: tuple[str, ...]
    ) -> Verdict:
        """The writer said so. The passage before the first marker still gives the situation."""
        marker = markers[0]
        written = text[marker.start : marker.end]
        windows = passages(text, words)
        passage = next(
            (w for w in reversed(windows) if w and w[0].start < marker.start), windows[0]
        )
        reading = self._read(passage) if passage else Reading(0.0, [])
        shown = sorted([*passage, marker], key=lambda word: word.start)
        mask = 1.0 if self._reader.gives_masks else None
        evidence = tuple(
            Evidence(text[w.start : w.end], w.start, w.end, float(w is marker), mask) for w in shown
        )
        return Verdict(
            text,
            True,
            1.0,
            sentence=text[shown[0].start : shown[-1].end],
            effect=reading.effect,
            reaction=reading.reaction,
            explanation=f'The writer marked it as sarcastic with "{written}".',
            evidence=evidence if self._reader.gives_evidence else None,
            warnings=warnings if words else (),
        )


def _reader_of(folder: ModelFolder) -> "Reader | TorchReader":
    if NETWORK in folder.manifest["files"]:
        return Reader(folder)
    require_extra("train", "torch", "transformers", "spacy")
    from deadpan.detection.torch_reader import TorchReader

    return TorchReader(folder)


def _evidence(text: str, passage: Passage, reading: Reading) -> tuple[Evidence, ...]:
    places: list[tuple[str, int | None, int | None]]
    places = [(text[start:end], start, end) for _, start, end in passage]
    places += [(word, None, None) for word in reading.added]
    masks: Sequence[float | None] = reading.masks or [None] * len(places)
    return tuple(
        Evidence(*place, round(weight, _DIGITS), mask and round(mask, _DIGITS))
        for place, weight, mask in zip(places, reading.weights, masks, strict=True)
    )


def _logit(probability: float) -> float:
    return math.log(probability / (1 - probability))


def _check_options(threshold: float | None, base_rate: float | None) -> None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise DeadpanError(f"The threshold is {threshold}. Give a probability from 0 to 1.")
    if base_rate is not None and not 0 < base_rate < 1:
        raise DeadpanError(
            f"The base rate is {base_rate}. Give a share between 0 and 1, such as 0.05 for 5%."
        )
