"""`Detector`: from a text as given to a calibrated, explained verdict."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from deadpan.detection.cache import ReadingCache, Readings, key_of
from deadpan.detection.explanation import explain
from deadpan.detection.frames import Frame, with_verdicts
from deadpan.detection.reader import Reader, Reading
from deadpan.detection.verdict import Evidence, Verdict
from deadpan.errors import DeadpanError, require_extra
from deadpan.models.folder import NETWORK, ModelFolder, ModelName
from deadpan.text.inputs import checked, map_batches
from deadpan.text.language import warnings_for
from deadpan.text.normalise import Word, split_words
from deadpan.text.windows import Passage, passages, sentences

if TYPE_CHECKING:
    from deadpan.detection.torch_reader import TorchReader

BUNDLED_DETECTORS = {"default": "default", "fast": "fast"}
_DIGITS = 4


class _Text(NamedTuple):
    """A text that can be scored, and the passages to read for it."""

    given: str
    marker: Word | None
    windows: list[Passage]
    warnings: tuple[str, ...]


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
        self._cache = ReadingCache(self._reader.read_many)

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
        return self._detect([text], threshold, base_rate)[0]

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
        detect = partial(self._detect, threshold=threshold, base_rate=base_rate)
        return map_batches(detect, texts, workers)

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

    def _detect(
        self, batch: list[object], threshold: float | None, base_rate: float | None
    ) -> list[Verdict]:
        texts = list(map(self._prepared, batch))
        windows = (window for text in texts if isinstance(text, _Text) for window in text.windows)
        readings = self._cache.read(windows)
        shift = _logit(base_rate) - _logit(self._calibration["base_rate"]) if base_rate else 0.0
        threshold = self.threshold if threshold is None else threshold
        return [
            self._verdict(text, readings, threshold, shift) if isinstance(text, _Text) else text
            for text in texts
        ]

    def _prepared(self, text: object) -> _Text | Verdict:
        """What to read for a text, or its verdict if that needs no reading."""
        given, error = checked(text)
        if given is None or error:
            return Verdict(given, error=error)
        words, markers = split_words(given)
        warnings = warnings_for(given, words)
        if markers:  # the passage before the first one still gives the situation
            windows = passages(given, words) if words else []
            before = [window for window in windows if window[0].start < markers[0].start]
            return _Text(given, markers[0], before[-1:] or windows[:1], warnings if words else ())
        if not words:
            reason = "It holds no words, only links, mentions or markup."
            nothing = () if self._reader.gives_evidence else None
            return Verdict(given, False, 0.0, given, None, None, reason, nothing, warnings)
        whole = len(words) <= self.manifest.get("reads_whole", 0)
        return _Text(given, None, [words] if whole else passages(given, words), warnings)

    def _verdict(self, text: _Text, readings: Readings, threshold: float, shift: float) -> Verdict:
        if text.marker:
            return self._marked(text, text.marker, readings)
        passage, reading = _most_sarcastic(text.windows, readings)
        logit = self._calibration["intercept"] + shift
        if len(text.windows) > 1:
            parts = [passage, *sentences(text.given, passage)]
            passage, reading = _most_sarcastic(parts, self._cache.read(parts))
            tries = math.sqrt(math.log(len(text.windows)))  # how the largest of n scores grows
            logit -= self._calibration["length_penalty"] * tries
        logit += self._calibration["slope"] * reading.logit
        probability = round(0.5 + 0.5 * math.tanh(logit / 2), _DIGITS)
        sarcastic = probability >= threshold
        evidence = _evidence(text.given, passage, reading) if self._reader.gives_evidence else None
        arcs = ((head, word) for word, head in enumerate(reading.heads or ()) if head != word)
        return Verdict(
            text.given,
            sarcastic,
            probability,
            sentence=text.given[passage[0].start : passage[-1].end],
            effect=reading.effect,
            reaction=reading.reaction,
            explanation=explain(sarcastic, evidence or (), reading.effect, reading.reaction),
            evidence=evidence,
            warnings=text.warnings,
            graph=tuple(arcs) if reading.heads else None,
        )

    def _marked(self, prepared: _Text, marker: Word, readings: Readings) -> Verdict:
        """The writer said so."""
        text, passage = prepared.given, next(iter(prepared.windows), [])
        written = text[marker.start : marker.end]
        reading = readings[key_of(passage)] if passage else Reading(0.0, [])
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
            warnings=prepared.warnings,
        )


def _reader_of(folder: ModelFolder) -> "Reader | TorchReader":
    if NETWORK in folder.manifest["files"]:
        return Reader(folder)
    require_extra("train", "torch", "transformers", "spacy")
    from deadpan.detection.torch_reader import TorchReader

    return TorchReader(folder)


def _most_sarcastic(parts: list[Passage], readings: Readings) -> tuple[Passage, Reading]:
    return max(((part, readings[key_of(part)]) for part in parts), key=lambda pair: pair[1].logit)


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
