"""One model's verdicts: from texts as given to calibrated, explained records."""

import math
import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakValueDictionary

from cachetools import LRUCache, cached

from deadpan.detection.cache import NetworkOutputs, OutputCache
from deadpan.detection.explanation import explain, explain_tone
from deadpan.detection.reader import Excerpt, NetworkOutput, Reader
from deadpan.detection.tone import likeliest_sentiment
from deadpan.detection.verdict import Evidence, Verdict
from deadpan.errors import require_extra
from deadpan.models.folder import BUNDLED, NETWORK, ModelFolder
from deadpan.models.manifest import DetectorManifest
from deadpan.text.inputs import Turn, checked
from deadpan.text.language import warnings_for
from deadpan.text.message import Message, read_message
from deadpan.text.windows import Passage, passages, sentences

if TYPE_CHECKING:
    from deadpan.detection.torch_reader import TorchReader

_DIGITS = 4
_SURE_REACTION = 0.2
_NOT_ENGLISH = "The text does not seem to be in English, so it has no verdict. Translate it first."

_bundled_readers: WeakValueDictionary[str, Reader] = WeakValueDictionary()
"""Those in use, by fingerprint: a detector and a responder share one copy of the weights."""


class _Text(NamedTuple):
    """A text that can be scored, and the passages to read for it."""

    given: str
    message: Message
    windows: list[Passage]
    warnings: tuple[str, ...]

    def excerpt(self, passage: Passage) -> Excerpt:
        return Excerpt(tuple([word.form for word in passage]), self.message.context)


class Judge:
    """The work behind `Detector`, for one model folder. Thread-safe."""

    def __init__(self, folder: ModelFolder, network: bytes | None = None) -> None:
        """`network` stands in for the folder's own."""
        self.folder = folder
        self.manifest = folder.checked(DetectorManifest)
        self._reader = _reader_of(folder, network)
        self._cache = OutputCache(self._reader.read_many)

    def __reduce__(self) -> tuple[object, ...]:
        """A session cannot be pickled, so the other process opens the folder itself."""
        return _reopened, (self.folder,)

    def verdicts(
        self, turns: Iterable[Turn], threshold: float, base_rate: float | None
    ) -> list[Verdict]:
        """One for each turn, in order."""
        prepared = list(map(self._prepared, turns))
        texts = (text for text in prepared if isinstance(text, _Text))
        outputs = self._cache.read(text.excerpt(each) for text in texts for each in text.windows)
        shift = self.shift(base_rate)
        return [
            self._verdict(text, outputs, threshold, shift) if isinstance(text, _Text) else text
            for text in prepared
        ]

    def passage_outputs(self, turn: Turn) -> list[NetworkOutput]:
        """One for each passage of a text. There are none if the network does not decide it."""
        text = self._prepared(turn)
        if not isinstance(text, _Text) or text.message.markers:
            return []
        excerpts = [text.excerpt(window) for window in text.windows]
        outputs = self._cache.read(excerpts)
        return [outputs[excerpt] for excerpt in excerpts]

    def shift(self, base_rate: float | None) -> float:
        """What a share of sarcasm other than the model's own adds to every logit."""
        return logit(base_rate) - logit(self.manifest.calibration.base_rate) if base_rate else 0.0

    def _prepared(self, turn: Turn) -> _Text | Verdict:
        """What to read for a text, or its verdict if that needs no reading."""
        given, error = checked(turn.text)
        if given is None or error:
            return Verdict(given, error=error)
        context, error = turn.checked_context()
        if error:
            return Verdict(given, error=error)
        message = read_message(given, self.manifest.normalisation, context)
        layout, words, markers, _ = message
        warnings = warnings_for(layout, words)
        if "not_english" in warnings and self.manifest.format > 1:
            return Verdict(given, warnings=warnings, error=_NOT_ENGLISH)
        if markers:  # the passage before the first one still gives the situation
            windows = passages(layout, words) if words else []
            before = [window for window in windows if window[0].start < markers[0].start]
            return _Text(given, message, before[-1:] or windows[:1], warnings if words else ())
        if not words:
            reason = "It holds no words, only links, mentions or markup."
            nothing = () if self._reader.gives_evidence else None
            return Verdict(given, False, 0.0, given, None, None, reason, nothing, warnings)
        whole = len(words) <= self.manifest.reads_whole
        return _Text(given, message, [words] if whole else passages(layout, words), warnings)

    def _verdict(
        self, text: _Text, outputs: NetworkOutputs, threshold: float, shift: float
    ) -> Verdict:
        if text.message.markers:
            return self._marked(text, outputs)
        calibration = self.manifest.calibration
        passage, output = _most_sarcastic(text, text.windows, outputs)
        odds = calibration.intercept + shift
        if len(text.windows) > 1:
            if not output.tone:  # a tone network has learnt to find one sentence among others
                parts = [passage, *sentences(text.message.layout, passage)]
                closer = self._cache.read(map(text.excerpt, parts))
                passage, output = _most_sarcastic(text, parts, closer)
            tries = math.sqrt(math.log(len(text.windows)))  # how the largest of n scores grows
            odds -= calibration.length_penalty * tries
        probability = round(sigmoid(odds + calibration.slope * output.logit), _DIGITS)
        sarcastic = probability >= threshold
        evidence = None
        if self._reader.gives_evidence:
            evidence = _evidence(text.given, passage, output, sarcastic)
        effect, reaction, *_ = output.augmentation
        sentiment = cue = situation = None
        if output.tone:
            deciding = [output] if sarcastic else [outputs[text.excerpt(w)] for w in text.windows]
            sentiment = likeliest_sentiment([each.tone for each in deciding if each.tone])
            if sarcastic:
                cue, situation = output.tone.cue_and_situation(text.given, passage)
            reason = explain_tone(sentiment, cue, situation, self._feeling(output, sentiment))
        else:
            reason = explain(sarcastic, evidence or (), effect, reaction)
        arcs = ((head, word) for word, head in enumerate(output.heads or ()) if head != word)
        return Verdict(
            text.given,
            sarcastic,
            probability,
            sentence=text.given[passage[0].start : passage[-1].end],
            effect=effect,
            reaction=reaction,
            explanation=reason,
            evidence=evidence,
            warnings=text.warnings,
            graph=tuple(arcs) if output.heads else None,
            sentiment=sentiment,
            cue=cue,
            situation=situation,
        )

    def _feeling(self, output: NetworkOutput, sentiment: str) -> str | None:
        """The reaction, if it is likely, and saying it would have the text's own sentiment."""
        reaction = output.augmentation.reaction
        if not reaction or output.augmentation.sureness < _SURE_REACTION:
            return None
        [said] = self._cache.read([Excerpt(("I", "feel", *reaction.split(), "."))]).values()
        return reaction if said.tone and likeliest_sentiment([said.tone]) == sentiment else None

    def _marked(self, prepared: _Text, outputs: NetworkOutputs) -> Verdict:
        """The writer said so."""
        text, passage = prepared.given, next(iter(prepared.windows), [])
        marker = prepared.message.markers[0]
        written = text[marker.start : marker.end]
        output = outputs[prepared.excerpt(passage)] if passage else NetworkOutput(0.0, [])
        shown = sorted([*passage, marker], key=lambda word: word.start)
        mask = 1.0 if self._reader.gives_masks else None
        evidence = tuple(
            Evidence(text[w.start : w.end], w.start, w.end, float(w is marker), mask) for w in shown
        )
        verdict = Verdict(
            text,
            True,
            1.0,
            sentence=text[shown[0].start : shown[-1].end],
            effect=output.augmentation.effect,
            reaction=output.augmentation.reaction,
            explanation=f'The writer marked it as sarcastic with "{written}".',
            evidence=evidence if self._reader.gives_evidence else None,
            warnings=prepared.warnings,
        )
        if not output.tone:
            return verdict
        cue, situation = output.tone.cue_and_situation(text, passage)
        # The network does not see the marker, which takes back whatever praise it found.
        meant = "neutral" if likeliest_sentiment([output.tone]) == "neutral" else "negative"
        return replace(verdict, sentiment=meant, cue=cue, situation=situation)


def logit(probability: float) -> float:
    """The log-odds."""
    return math.log(probability / (1 - probability))


def sigmoid(odds: float) -> float:
    """The probability, from log-odds of any size."""
    return 1 / (1 + math.exp(min(-odds, 700)))


@cached(LRUCache(2), key=lambda folder: folder.fingerprint, lock=threading.Lock())
def _reopened(folder: ModelFolder) -> Judge:
    """A pool of processes sends the detector anew with every task."""
    return Judge(folder)


def _reader_of(folder: ModelFolder, network: bytes | None) -> "Reader | TorchReader":
    if network is None and folder.path.parent == BUNDLED:
        reader = _bundled_readers.get(folder.fingerprint) or Reader(folder)
        return _bundled_readers.setdefault(folder.fingerprint, reader)
    if NETWORK in folder.manifest["files"]:
        return Reader(folder, network)
    require_extra("train", "torch", "transformers", "spacy")
    from deadpan.detection.torch_reader import TorchReader

    return TorchReader(folder)


def _most_sarcastic(
    text: _Text, parts: list[Passage], outputs: NetworkOutputs
) -> tuple[Passage, NetworkOutput]:
    pairs = ((part, outputs[text.excerpt(part)]) for part in parts)
    return max(pairs, key=lambda pair: pair[1].logit)


def _evidence(
    text: str, passage: Passage, output: NetworkOutput, sarcastic: bool
) -> tuple[Evidence, ...]:
    places: list[tuple[str, int | None, int | None]]
    places = [(text[start:end], start, end) for _, start, end in passage]
    places += [(word, None, None) for word in output.added]
    weights = output.weights
    if output.tone:
        own = [share if sarcastic else -share for share in output.tone.salience()]
        weights = own + weights[len(own) :]
    masks: Sequence[float | None] = output.masks or [None] * len(places)
    return tuple(
        Evidence(*place, round(weight, _DIGITS), mask and round(mask, _DIGITS))
        for place, weight, mask in zip(places, weights, masks, strict=True)
    )
