"""`Responder`: from a message as given to ranked, explained sarcastic replies."""

import hashlib
import os
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from deadpan.commonsense.model import Commonsense
from deadpan.commonsense.ranker import Ranker
from deadpan.commonsense.relations import RELATIONS, CommonsenseModel
from deadpan.detection.detector import Detector
from deadpan.errors import DeadpanError
from deadpan.models.folder import BUNDLED, ModelName
from deadpan.replies.antonyms import ANTONYMS
from deadpan.replies.events import Event, read_event
from deadpan.replies.lexicon import DATA, LEXICON
from deadpan.replies.patterns import Voice
from deadpan.replies.results import Replies, Reply
from deadpan.replies.styles import Writer
from deadpan.replies.topics import TOPICS
from deadpan.tact.judge import Judgement, Tact
from deadpan.text.batches import map_texts
from deadpan.text.inputs import LONGEST_TEXT, checked
from deadpan.text.language import warnings_for
from deadpan.text.normalise import split_words
from deadpan.text.windows import LONGEST_PASSAGE

STYLES = ("natural", "paper")
_STILL_QUIET = "A recent message may have been about something serious, so this gets no sarcasm."


@dataclass(frozen=True)
class _Options:
    style: str
    relation: str | None
    seed: int
    tact: bool
    fallback: bool
    avoid: frozenset[str]
    history: list[str]

    def __post_init__(self) -> None:
        if self.style not in STYLES:
            raise DeadpanError(f"There is no style '{self.style}'. Choose natural or paper.")
        if self.relation not in (None, *RELATIONS):
            raise DeadpanError(
                f"There is no relation '{self.relation}'. Choose from: {', '.join(RELATIONS)}."
            )


class Responder:
    """Writes sarcastic replies, says why they are sarcastic, and knows when not to. Thread-safe.

    Attributes:
        fingerprint: a short hash that differs between responders that could answer differently.
    """

    def __init__(
        self, commonsense: Commonsense, patterns: str | os.PathLike[str] | None = None
    ) -> None:
        self._bundled = {style: Voice.read(DATA / f"{style}.toml") for style in STYLES}
        self._voices = self._bundled | ({"natural": Voice.read(patterns)} if patterns else {})
        self._commonsense = commonsense._model
        self._detector = Detector.load("fast")
        self._tact = Tact.load(_if_bundled(self._commonsense))
        hashes = [commonsense.fingerprint, self._detector.fingerprint]
        hashes += [voice.fingerprint for voice in self._voices.values()]
        hashes.append(repr(self._tact.limits))
        tables = [path.read_bytes() for path in (ANTONYMS, LEXICON, TOPICS)]
        identity = b"".join(["".join(hashes).encode(), *tables])
        self.fingerprint = hashlib.sha256(identity).hexdigest()[:16]

    @classmethod
    def load(
        cls,
        *,
        commonsense: ModelName | Commonsense = "default",
        patterns: str | os.PathLike[str] | None = None,
    ) -> "Responder":
        """A responder on a commonsense model. A `patterns` file replaces the natural style's."""
        if not isinstance(commonsense, Commonsense):
            commonsense = Commonsense.load(commonsense)
        return cls(commonsense, patterns)

    def reply(
        self,
        text: object,
        *,
        style: str = "natural",
        relation: str | None = None,
        seed: int = 0,
        tact: bool = True,
        fallback: bool = False,
        avoid: Iterable[str] = (),
        history: Iterable[str] = (),
    ) -> Replies:
        """The replies to one text, best first. The same text and options give the same replies.

        `relation` limits them to one of xNeed, xAttr, xReact and xEffect. `tact=False` answers
        distressing texts too. `fallback` gives a general quip to a text with no event. `avoid`
        takes the `pattern` of earlier replies, which come back only if nothing else fits.
        `history` takes the user's earlier messages, oldest first: distress there means silence.
        """
        options = _Options(
            style, relation, seed, tact, fallback, _avoided(avoid), _earlier(history)
        )
        return self._reply(text, options)

    def reply_many(
        self,
        texts: Iterable[object],
        *,
        style: str = "natural",
        relation: str | None = None,
        seed: int = 0,
        tact: bool = True,
        fallback: bool = False,
        avoid: Iterable[str] = (),
        history: Iterable[str] = (),
        workers: int | None = None,
    ) -> Iterator[Replies]:
        """`reply` for each text, lazily and in order, on every core unless `workers` says less.

        The texts are separate messages, and each has the same `history`.
        """
        options = _Options(
            style, relation, seed, tact, fallback, _avoided(avoid), _earlier(history)
        )
        reply: Callable[[object], Replies] = partial(self._reply, options=options)
        return map_texts(reply, texts, workers)

    def _reply(self, text: object, options: _Options) -> Replies:
        given, error = checked(text)
        if given is None or error:
            return Replies(given, error=error)
        words = split_words(given).words
        warnings = warnings_for(given, words) + ("truncated",) * (len(words) > LONGEST_PASSAGE)
        judged = self._tact.judge(given)
        record = partial(
            Replies,
            given,
            replies=(),
            warnings=warnings,
            risk=judged.risk,
            category=judged.category,
        )
        if options.tact and judged.sensitive:
            return record(declined="sensitive", reason=judged.reason)
        if options.tact and self._tact.still_quiet(options.history):
            return record(declined="sensitive", reason=_STILL_QUIET)

        foreign = "not_english" in warnings
        event = read_event(given) if not foreign and (judged.may_joke or not options.tact) else None
        rng = random.Random(f"{options.seed} {[word.form for word in words]}")
        replies = self._candidates(event, judged, options, rng)
        if not replies:
            return record(declined="no_event", reason=_silence(foreign, bool(event)))
        replies.sort(key=lambda reply: (reply.pattern in options.avoid, -reply.score))
        return record(reply=replies[0].text, replies=tuple(replies))

    def _candidates(
        self, event: Event | None, judged: Judgement, options: _Options, rng: random.Random
    ) -> list[Reply]:
        writer = Writer(self._commonsense, self._sarcasm, self._tact.news, rng, options.avoid)
        relations = [options.relation] if options.relation else RELATIONS
        voice, news = self._voices[options.style], judged.news
        replies = []
        if event and options.style == "paper":
            replies = writer.paper(event, relations, voice)
        elif event:
            asked_to_tease = news.tone == "good" and options.relation is not None
            may_blame = news.at_fault or asked_to_tease or not options.tact
            replies = writer.natural(event, relations, voice, news.tone, may_blame)
        if not replies and options.fallback and (judged.may_quip or not options.tact):
            return writer.quips(self._voices["natural"]) or writer.quips(self._bundled["natural"])
        return replies

    def _sarcasm(self, text: str) -> float:
        return self._detector.detect(text).probability or 0.0


def _if_bundled(model: CommonsenseModel) -> Ranker | None:
    """Tact reads the bundled ranker's heads, and need not load it a second time."""
    return model if isinstance(model, Ranker) and model.folder.path.parent == BUNDLED else None


def _avoided(avoid: Iterable[str]) -> frozenset[str]:
    patterns = [avoid] if isinstance(avoid, str) else list(avoid)
    if not all(isinstance(pattern, str) for pattern in patterns):
        raise DeadpanError("avoid takes strings. Pass the `pattern` of each earlier reply.")
    return frozenset(patterns)


def _earlier(history: Iterable[str]) -> list[str]:
    several = isinstance(history, Iterable) and not isinstance(history, str)
    messages = list(history) if several else [history]
    texts = [message[-LONGEST_TEXT:] for message in messages if isinstance(message, str)]
    if len(texts) < len(messages):
        raise DeadpanError("history takes strings. Pass the user's earlier messages, oldest first.")
    return texts


def _silence(foreign: bool, has_event: bool) -> str:
    if foreign:
        return "The text does not seem to be in English."
    if has_event:
        return "No pattern fits what can be inferred from this event."
    return "The text reports no event to be sarcastic about."
