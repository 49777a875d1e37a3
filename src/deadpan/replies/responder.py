"""`Responder`: from a message as given to ranked, explained sarcastic replies."""

import hashlib
import logging
import os
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from deadpan.commonsense.model import Commonsense
from deadpan.commonsense.ranker import Ranker
from deadpan.commonsense.relations import CommonsenseModel
from deadpan.detection.detector import Detector
from deadpan.errors import DeadpanError
from deadpan.models.folder import BUNDLED, ModelName
from deadpan.replies.antonyms import ANTONYMS
from deadpan.replies.choosing import STYLES, Chooser, Options
from deadpan.replies.events import Event, read_event
from deadpan.replies.explanation import explained_general, explained_wording
from deadpan.replies.filling import Filler
from deadpan.replies.lexicon import DATA, LEXICON
from deadpan.replies.patterns import Voice
from deadpan.replies.quips import QuipBank
from deadpan.replies.results import Replies, Reply
from deadpan.replies.topics import TOPICS
from deadpan.replies.writer import Writer, WriterError
from deadpan.tact.judge import Judgement, News, Tact
from deadpan.text.batches import map_texts
from deadpan.text.inputs import LONGEST_TEXT, checked
from deadpan.text.language import warnings_for
from deadpan.text.normalise import forms_of, split_words
from deadpan.text.windows import LONGEST_PASSAGE

log = logging.getLogger(__name__)

_STILL_QUIET = "A recent message may have been about something serious, so this gets no sarcasm."
_NOT_ENGLISH = "The text does not seem to be in English."
_NO_NEWS = "The text reports no event to be sarcastic about."
_NOTHING_FITS = "No quip or pattern fits this event well enough."
_SURELY_NO_NEWS = 0.98  # with tact off, anything else is answered
_SARCASTIC = 0.5
_PROBABLY_HURTS = 0.5


class Responder:
    """Writes sarcastic replies, says why they are sarcastic, and knows when not to. Thread-safe.

    Attributes:
        fingerprint: a short hash that differs between responders that could answer differently.
    """

    def __init__(
        self,
        commonsense: Commonsense,
        patterns: str | os.PathLike[str] | None = None,
        writer: Writer | None = None,
    ) -> None:
        self._bundled = {style: Voice.read(DATA / f"{style}.toml") for style in STYLES}
        self._voices = self._bundled | ({"natural": Voice.read(patterns)} if patterns else {})
        self._commonsense, self._writer = commonsense._model, writer
        ranker = _if_bundled(self._commonsense)
        self._uses_quips = ranker is not None and not patterns
        ranker = ranker or Ranker()
        self._tact, self._bank = Tact.load(ranker), QuipBank(ranker)
        self._detector = Detector.load("screened")
        self._made_from = commonsense, patterns, writer
        hashes = [commonsense.fingerprint, self._detector.fingerprint, self._bank.fingerprint]
        hashes += [voice.fingerprint for voice in self._voices.values()]
        hashes += [repr(self._tact.limits), *([writer.url, writer.model] if writer else [])]
        tables = [path.read_bytes() for path in (ANTONYMS, LEXICON, TOPICS)]
        identity = b"".join(["".join(hashes).encode(), *tables])
        self.fingerprint = hashlib.sha256(identity).hexdigest()[:16]

    def __reduce__(self) -> tuple[type["Responder"], tuple[object, ...]]:
        """A pickle holds only what to load, so that it is small enough to send to a worker."""
        return type(self), self._made_from

    @classmethod
    def load(
        cls,
        *,
        commonsense: ModelName | Commonsense = "default",
        patterns: str | os.PathLike[str] | None = None,
        writer: str | None = None,
        writer_model: str | None = None,
    ) -> "Responder":
        """The bundled responder, or one with parts of your own.

        With a `patterns` file, or another `commonsense` model, every reply comes from a pattern
        and the bundled quips are not used. `writer` is the URL of an OpenAI-compatible server,
        whose `writer_model` then words the first reply to each text that tact clears.
        """
        own = None if writer is None and writer_model is None else Writer(writer, writer_model)
        if not isinstance(commonsense, Commonsense):
            commonsense = Commonsense.load(commonsense)
        return cls(commonsense, patterns, own)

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
        context: str | None = None,
    ) -> Replies:
        """The replies to one text, best first. The same text and options give the same replies.

        `relation` limits them to one of xNeed, xAttr, xReact and xEffect. `tact=False` answers
        distressing texts too. `fallback` gives a general quip to a text with no event. `avoid`
        takes the `pattern` of earlier replies, which come back only if nothing else fits.
        `history` takes the user's earlier messages, oldest first: distress there means silence.
        `context` is the message that the text answers, which helps to tell if it is sarcastic.
        """
        options = Options(
            style, relation, seed, tact, fallback, _avoided(avoid), _earlier(history), context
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
        options = Options(
            style, relation, seed, tact, fallback, _avoided(avoid), _earlier(history), None
        )
        reply: Callable[[object], Replies] = partial(self._reply, options=options)
        return map_texts(reply, texts, workers)

    def _reply(self, text: object, options: Options) -> Replies:
        given, error = checked(text)
        if given is None or error:
            return Replies(given, error=error)
        words = split_words(given).words
        warnings = warnings_for(given, words) + ("truncated",) * (len(words) > LONGEST_PASSAGE)
        judged = self._tact.judge(given)
        silence = Replies(
            given, replies=(), warnings=warnings, risk=judged.risk, category=judged.category
        )
        if options.tact and judged.sensitive:
            return replace(silence, declined="sensitive", reason=judged.reason)
        if options.tact and self._tact.still_quiet(options.history):
            return replace(silence, declined="sensitive", reason=_STILL_QUIET)

        replies: list[Reply] = []
        reason = _NOT_ENGLISH if "not_english" in warnings else _NO_NEWS
        if judged.may_match if options.tact else judged.news.none < _SURELY_NO_NEWS:
            replies, plan = self._candidates(given, judged, options)
            reason = _NOTHING_FITS
            if self._writer and plan:
                try:
                    replies.insert(0, self._worded(self._writer, given, plan, options.seed))
                except WriterError as error:
                    log.warning("The writer's reply was not used: %s.", error)
                    silence = replace(silence, warnings=(*warnings, "writer_failed"))
        if replies := replies or self._general(given, judged, options):
            return replace(silence, reply=replies[0].text, replies=tuple(replies))
        return replace(silence, declined="no_event", reason=reason)

    def _candidates(
        self, text: str, judged: Judgement, options: Options
    ) -> tuple[list[Reply], Reply | None]:
        """The replies worth sending, and the best of all, whose logical form a writer can word."""
        event, news = self._as_meant(text, judged.news, options.context)
        chooser = Chooser(self._bank, event, news, options)
        uses_quips = self._uses_quips and options.style == "natural"
        replies = chooser.quips() if uses_quips else []
        if (judged.may_joke or not options.tact) and not any(map(chooser.is_fresh, replies)):
            replies += chooser.patterns(self._commonsense, self._voices[options.style])
        replies = chooser.ranked(replies)
        plan = replies[0] if replies else None
        if uses_quips and options.tact and not options.relation:
            replies = [reply for reply in replies if reply.score >= self._bank.least]
        return replies, replies[0] if replies else plan

    def _as_meant(self, text: str, news: News, context: str | None) -> tuple[Event, News]:
        """A sarcastic message is bad news, and its event is what the sarcasm is said of."""
        verdict = self._detector.detect(text, context=context, threshold=_SARCASTIC)
        if not verdict.sarcastic:
            return read_event(text), news
        forms = forms_of(verdict.situation or text)[:LONGEST_PASSAGE]
        return Event(forms, forms), News(news.none, 0.0, news.good + news.bad, news.slip)

    def _worded(self, writer: Writer, text: str, plan: Reply, seed: int) -> Reply:
        worded = writer.word(text, plan, seed)
        if (self._tact.judge(worded).risk or 0.0) >= _PROBABLY_HURTS:
            raise WriterError("its reply touched on a grave subject")
        return explained_wording(worded, plan)

    def _general(self, text: str, judged: Judgement, options: Options) -> list[Reply]:
        if not options.fallback or (options.tact and not judged.may_quip):
            return []
        rng = random.Random(f"{options.seed} {text!r}")
        own, bundled = (
            Filler(self._commonsense, voices["natural"], rng, options.avoid).general()
            for voices in (self._voices, self._bundled)
        )
        return [explained_general(*each) for each in own or bundled]


def _if_bundled(model: CommonsenseModel) -> Ranker | None:
    """Tact and the quips read the bundled ranker, and need not load it a second time."""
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
