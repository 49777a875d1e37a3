"""The bank of quips: model-written replies to everyday situations, and finding those that fit."""

import io
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import msgspec
import numpy as np

from deadpan.commonsense.ranker import Ranker
from deadpan.errors import DeadpanError
from deadpan.models.folder import ModelFolder
from deadpan.models.manifest import Manifest
from deadpan.replies.fitness import Fitness
from deadpan.replies.matcher import Floats, Matcher
from deadpan.tact.judge import News
from deadpan.text.normalise import forms_of

BANK, MATCHER = "bank.json", "matcher.npz"


class Quip(msgspec.Struct, frozen=True, array_like=True):
    """A reply, and the inference that it denies. `wit` runs from 1 (flat) to 3 (funny)."""

    text: str
    relation: str
    inference: str
    cue: str
    wit: float


class Situation(msgspec.Struct, frozen=True, array_like=True):
    """What its quips answer, in the first person. `news` is `good`, `bad` or `slip`."""

    text: str
    news: str
    pieces: list[int]
    quips: list[Quip]

    @property
    def tone(self) -> str:
        """`good` or `bad`."""
        return "good" if self.news == "good" else "bad"


class BankManifest(Manifest, kw_only=True, frozen=True):
    """A bank's manifest.

    Attributes:
        ranker: the fingerprint of the ranker whose embedding the matcher reads.
        quips, patterns: what scores each kind of reply.
        least: a reply is sent only from this score up.
    """

    ranker: str
    quips: Fitness
    patterns: Fitness
    least: float


class Offer(NamedTuple):
    """A quip that may suit a message, and what its score is estimated from."""

    quip: Quip
    situation: Situation
    signs: dict[str, float]


class QuipBank:
    """The quips, their matcher, and the scores of replies. Thread-safe."""

    def __init__(self, ranker: Ranker) -> None:
        folder = ModelFolder.open("default", "quips", {"default": "quips"})
        manifest = folder.checked(BankManifest)
        if manifest.ranker != ranker.folder.fingerprint:
            raise DeadpanError(
                "The quips were matched with another ranker than the bundled one. Reinstall "
                "Deadpan or, in a clone, run: python -m recipes.quips.train"
            )
        self.fingerprint, self.least = folder.fingerprint, manifest.least
        self.of_quip, self.of_pattern = manifest.quips, manifest.patterns
        self.situations = msgspec.json.decode(folder.read(BANK), type=list[Situation])
        with np.load(io.BytesIO(folder.read(MATCHER))) as arrays:
            matcher = Matcher(arrays, [situation.pieces for situation in self.situations])
        self._ranker, self._shelf = ranker, Shelf(self.situations, matcher, ranker)

    def offers(self, forms: Sequence[str], news: News) -> list[Offer]:
        """Every quip of the situations nearest to a message's words."""
        [(embedding,)] = self._ranker.outputs([forms], ["embedding"])
        return self._shelf.offers(embedding, self._ranker.pieces(forms), news)


class Shelf:
    """Situations with a matcher for them. The recipe tries several matchers on one bank."""

    def __init__(self, situations: list[Situation], matcher: Matcher, ranker: Ranker) -> None:
        self._situations, self._matcher = situations, matcher
        self._bag = lru_cache(4096)(lambda quip: matcher.bag(ranker.pieces(forms_of(quip))))

    def offers(self, embedding: Floats, pieces: list[int], news: News) -> list[Offer]:
        """The quips of the nearest situations, nearest first."""
        said, found = self._matcher.bag(pieces), []
        for number, signs in self._matcher.matches(embedding, pieces):
            situation = self._situations[number]
            good = situation.news == "good"
            shared = signs | {
                "good": float(good),
                "same_tone": news.good if good else news.bad + news.slip,
                "other_tone": news.bad + news.slip if good else news.good,
                "undue_blame": 1 - news.slip if situation.news == "slip" else 0.0,
                "breadth": float(np.log(len(situation.quips))),
            }
            for quip in situation.quips:
                own = {"wit": quip.wit, "apt": float(said @ self._bag(quip.text))}
                found.append(Offer(quip, situation, shared | own))
        return found
