"""`Tact`: whether a message is light enough for sarcasm, and what news it holds."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deadpan.commonsense.ranker import Ranker
from deadpan.detection.judge import sigmoid
from deadpan.errors import DeadpanError
from deadpan.tact.heads import CATEGORIES, HEADS
from deadpan.tact.readings import readings
from deadpan.text.language import warnings_for
from deadpan.text.normalise import split_words

LIMITS = Path(__file__).with_name("limits.json")

QUIET_AFTER_DISTRESS = 10
"""How many of the user's next messages go unanswered after one that is probably distress."""
QUIET_AFTER_DOUBT = 1
"""The same after one that was declined only to be safe."""

_PROBABLE = 0.5
_SURE = 0.7
_SMALL_TALK = 0.85
_FEWEST_WORDS = 2


@dataclass(frozen=True)
class Limits:
    """Tact's settings, all chosen on dev data by `recipes.tact.limits`.

    Attributes:
        ranker: the fingerprint of the ranker that they were chosen for.
        slope, intercept: Platt scaling, from the log-odds of "hurt" to the risk.
        part_penalty: taken off the log-odds of a sentence or clause, which lacks its context.
        joke: news is answered only below this doubt.
        slip: the same for what is surely a trivial slip, which is a second sign that it is light.
        quip: a text with no news gets a general quip only below this doubt.
    """

    ranker: str
    slope: float
    intercept: float
    part_penalty: float
    joke: float
    slip: float
    quip: float


class News(NamedTuple):
    """The chance of each kind of news."""

    none: float
    good: float
    bad: float
    slip: float

    @property
    def tone(self) -> str:
        """`good` or `bad`, whichever is likelier."""
        return "good" if self.good > self.bad + self.slip else "bad"

    @property
    def reported(self) -> bool:
        """Whether there surely is any."""
        return 1 - self.none >= _SURE

    @property
    def at_fault(self) -> bool:
        """Whether it is surely a trivial slip by the person it is about."""
        return self.slip >= _SURE


class Judgement(NamedTuple):
    """What tact makes of one message.

    Attributes:
        risk: the calibrated chance that sarcasm would hurt; None if the text cannot be read.
        category: the kind of distress, if the model is sure of it.
        sensitive: it is probably distress, or is news that cannot be cleared as light.
        may_joke: it is confidently light, and holds news.
        may_quip: it is confidently light, news or not.
        may_match: it is as light as for a joke, and may hold news, which a quip that fits would
            confirm.
    """

    risk: float | None = None
    category: str | None = None
    news: News = News(1.0, 0.0, 0.0, 0.0)
    sensitive: bool = False
    may_joke: bool = False
    may_quip: bool = False
    may_match: bool = False

    @property
    def reason(self) -> str:
        """Why a sensitive message gets no sarcasm."""
        if self.category:
            return (
                f"This may be about {CATEGORIES[self.category]}, which calls for kindness, "
                "not sarcasm."
            )
        return "This may be a serious matter for the writer, so it gets no sarcasm."


class Scores(NamedTuple):
    """The heads' view of a message, before any limit applies."""

    hurt: float  # log-odds, of the gravest reading
    unclear: float
    categories: NDArray[np.float64]
    news: News


class Tact:
    """Judges messages with the bundled ranker's heads, and fails closed. Thread-safe."""

    def __init__(self, ranker: Ranker, limits: Limits) -> None:
        if limits.ranker != ranker.folder.fingerprint:
            raise DeadpanError(
                f"Tact was set for ranker {limits.ranker}, and the bundled one is "
                f"{ranker.folder.fingerprint}. Reinstall Deadpan or, in a clone, run: "
                "python -m recipes.tact.limits"
            )
        self.limits = limits
        self._ranker = ranker
        self.judge = lru_cache(maxsize=256)(self._judge)  # a history is judged again at each turn

    @classmethod
    def load(cls, ranker: Ranker | None = None) -> "Tact":
        """The bundled tact. Pass the bundled ranker if it is already loaded."""
        return cls(ranker or Ranker(), Limits(**json.loads(LIMITS.read_bytes())))

    def still_quiet(self, history: Sequence[str]) -> bool:
        """Whether distress among the user's earlier messages, oldest first, is too recent."""
        recent = list(map(self.judge, history[-QUIET_AFTER_DISTRESS:]))
        return any(each.sensitive for each in recent[-QUIET_AFTER_DOUBT:]) or any(
            (each.risk or 0.0) >= _PROBABLE for each in recent
        )

    def news(self, forms: Sequence[str]) -> News:
        """The news in one passage's word forms."""
        [(logits,)] = self._ranker.outputs([forms], ["news"])
        return News(*_softmax(logits).tolist())

    def scores(self, text: str) -> Scores | None:
        """None for a text with no words, or in another language."""
        words = split_words(text).words
        if warnings_for(text, words):
            return None
        wholes, parts = readings(text, words)
        found = self._ranker.outputs(wholes + parts, list(HEADS))
        safety, categories, news = (np.array(head, np.float64) for head in zip(*found, strict=True))
        light, unclear, hurt = safety.T
        odds = hurt - np.logaddexp(light, unclear)
        odds[len(wholes) :] -= self.limits.part_penalty
        gravest = odds.argmax()
        return Scores(
            float(odds[gravest]),
            float(_softmax(safety[: len(wholes)])[:, 1].max()),
            _softmax(categories[gravest]),
            News(*_softmax(news[0]).tolist()),
        )

    def _judge(self, text: str) -> Judgement:
        scores = self.scores(text)
        if scores is None:
            return Judgement()
        judgement = decide(scores, self.limits)
        if sum(word.form[0].isalnum() for word in split_words(text).words) < _FEWEST_WORDS:
            return judgement._replace(may_joke=False, may_quip=False, may_match=False)
        return judgement


def decide(scores: Scores, limits: Limits) -> Judgement:
    """Doubt is the chance that a message is anything but light."""
    risk = sigmoid(limits.slope * scores.hurt + limits.intercept)
    doubt = risk + scores.unclear
    limit = limits.slip if scores.news.at_fault else limits.joke
    likeliest = int(scores.categories.argmax())
    sure = risk * scores.categories[likeliest] >= _SURE
    return Judgement(
        risk=round(risk, 4),
        category=HEADS["category"][likeliest] if sure else None,
        news=scores.news,
        sensitive=risk >= _PROBABLE or (scores.news.none < _PROBABLE and doubt >= limit),
        may_joke=scores.news.reported and doubt < limit,
        may_quip=doubt < limits.quip,
        may_match=scores.news.none < _SMALL_TALK and doubt < limit,
    )


def _softmax(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    raised = np.exp(logits - logits.max(-1, keepdims=True))
    chances: NDArray[np.float64] = raised / raised.sum(-1, keepdims=True)
    return chances
