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
from deadpan.replies.events import read_event
from deadpan.replies.evidence import FEELING_WEIGHTS
from deadpan.replies.lexicon import DATA, LEXICON
from deadpan.replies.news import NEWS_WEIGHTS
from deadpan.replies.patterns import Voice
from deadpan.replies.results import Replies
from deadpan.replies.styles import Writer
from deadpan.replies.tact import Tact
from deadpan.replies.tact_head import BUNDLED_HEAD
from deadpan.replies.topics import TOPICS
from deadpan.text.inputs import checked, map_texts
from deadpan.text.language import warnings_for
from deadpan.text.normalise import split_words
from deadpan.text.windows import LONGEST_PASSAGE

STYLES = ("natural", "paper")


@dataclass(frozen=True)
class _Options:
    style: str
    relation: str | None
    seed: int
    tact: bool
    fallback: bool
    avoid: frozenset[str]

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
        paths = (ANTONYMS, LEXICON, NEWS_WEIGHTS, FEELING_WEIGHTS, TOPICS, BUNDLED_HEAD)
        tables = [path.read_bytes() for path in paths]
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
    ) -> Replies:
        """The replies to one text, best first. The same text and options give the same replies.

        `relation` limits them to one of xNeed, xAttr, xReact and xEffect. `tact=False` answers
        distressing texts too. `fallback` gives a general quip to a text with no event. `avoid`
        takes the `pattern` of earlier replies, which come back only if nothing else fits.
        """
        return self._reply(text, _Options(style, relation, seed, tact, fallback, _avoided(avoid)))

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
        workers: int | None = None,
    ) -> Iterator[Replies]:
        """`reply` for each text, lazily and in order, on every core unless `workers` says less."""
        options = _Options(style, relation, seed, tact, fallback, _avoided(avoid))
        reply: Callable[[object], Replies] = partial(self._reply, options=options)
        return map_texts(reply, texts, workers)

    def _reply(self, text: object, options: _Options) -> Replies:
        given, error = checked(text)
        if given is None or error:
            return Replies(given, error=error)
        words = split_words(given).words
        warnings = warnings_for(given, words) + ("truncated",) * (len(words) > LONGEST_PASSAGE)
        if options.tact and (concern := self._tact.concern(given)):
            return Replies(given, None, "sensitive", concern, (), warnings)

        rng = random.Random(f"{options.seed} {[word.form for word in words]}")
        writer = Writer(self._commonsense, self._sarcasm, rng, options.avoid)
        foreign = "not_english" in warnings
        event = None if foreign else read_event(given)
        replies = []
        if event:
            write = writer.paper if options.style == "paper" else writer.natural
            relations = [options.relation] if options.relation else RELATIONS
            replies = write(event, relations, self._voices[options.style])
        if not replies and options.fallback:
            replies = writer.quips(self._voices["natural"]) or writer.quips(
                self._bundled["natural"]
            )
        if not replies:
            return Replies(given, None, "no_event", _silence(foreign, bool(event)), (), warnings)
        replies.sort(key=lambda reply: (reply.pattern in options.avoid, -reply.score))
        return Replies(given, replies[0].text, None, None, tuple(replies), warnings)

    def _sarcasm(self, text: str) -> float:
        return self._detector.detect(text).probability or 0.0


def _if_bundled(model: CommonsenseModel) -> Ranker | None:
    """Tact reads the bundled ranker's embedding, and need not load it a second time."""
    return model if isinstance(model, Ranker) and model.folder.path.parent == BUNDLED else None


def _avoided(avoid: Iterable[str]) -> frozenset[str]:
    patterns = [avoid] if isinstance(avoid, str) else list(avoid)
    if not all(isinstance(pattern, str) for pattern in patterns):
        raise DeadpanError("avoid takes strings. Pass the `pattern` of each earlier reply.")
    return frozenset(patterns)


def _silence(foreign: bool, has_event: bool) -> str:
    if foreign:
        return "The text does not seem to be in English."
    if has_event:
        return "No pattern fits what can be inferred from this event."
    return "The text reports no event to be sarcastic about."
