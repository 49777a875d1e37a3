"""Choosing the replies to one message: quips that fit, then patterns that are specific."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from deadpan.commonsense.relations import RELATIONS, CommonsenseModel
from deadpan.errors import DeadpanError
from deadpan.replies.events import YOU, Event
from deadpan.replies.explanation import explained_pattern, explained_quip
from deadpan.replies.filling import Filler
from deadpan.replies.patterns import Voice
from deadpan.replies.phrasing import turns_of_phrase
from deadpan.replies.quips import Offer, QuipBank
from deadpan.replies.results import Reply
from deadpan.tact.judge import News

STYLES = ("natural", "paper")
MOST_QUIPS = 4
_AS_GOOD = 0.06  # the seed chooses among quips whose scores are this close to the best
_WIT = 30  # one more point of wit makes a quip this many times likelier to come first
_JUDGING = ("xAttr", "xNeed")  # of bad news, these would find fault with the writer


@dataclass(frozen=True)
class Options:
    """The options of `Responder.reply`, checked."""

    style: str
    relation: str | None
    seed: int
    tact: bool
    fallback: bool
    avoid: frozenset[str]
    history: list[str]
    context: str | None

    def __post_init__(self) -> None:
        if self.style not in STYLES:
            raise DeadpanError(f"There is no style '{self.style}'. Choose natural or paper.")
        if self.relation not in (None, *RELATIONS):
            raise DeadpanError(
                f"There is no relation '{self.relation}'. Choose from: {', '.join(RELATIONS)}."
            )
        if not isinstance(self.context, str | None):
            raise DeadpanError("context takes a string. Pass the message that the text answers.")

    @property
    def relations(self) -> Sequence[str]:
        """Those that a reply may deny."""
        return [self.relation] if self.relation else RELATIONS


class Chooser:
    """Finds, scores and ranks the candidates for one message."""

    def __init__(self, bank: QuipBank, event: Event, news: News, options: Options) -> None:
        self._bank, self._event, self._news, self._options = bank, event, news, options
        self._rng = random.Random(f"{options.seed} {event.told}")
        self._worn = {turn for each in options.avoid for turn in turns_of_phrase(each)}

    def quips(self) -> list[Reply]:
        """A few of the quips that fit, the seed choosing which. All speak to the writer."""
        if self._event.about != YOU:
            return []
        offers = filter(self._allowed, self._bank.offers(self._event.told, self._news))
        scored = [(self._bank.of_quip.chance(offer.signs), offer) for offer in offers]
        ranked = sorted(
            ((score, offer) for score, offer in scored if score >= self._bank.least),
            key=lambda each: (self._staleness(each[1].quip.text), -each[0]),
        )
        if not ranked:
            return []
        best, stale = ranked[0][0], self._staleness(ranked[0][1].quip.text)
        rng = random.Random(str(self._event.told))
        draws = {
            place: rng.expovariate(_WIT**offer.quip.wit)
            for place, (score, offer) in enumerate(ranked)
            if score >= best - _AS_GOOD and self._staleness(offer.quip.text) == stale
        }
        turns = sorted(draws, key=draws.__getitem__)  # so that the next seed gives another quip
        chosen = ranked[turns[self._options.seed % len(turns)] :][:MOST_QUIPS]
        return [explained_quip(offer, score) for score, offer in chosen]

    def patterns(self, commonsense: CommonsenseModel, voice: Voice) -> list[Reply]:
        """A voice's patterns, filled and scored, however low."""
        options, news, event = self._options, self._news, self._event
        filler = Filler(commonsense, voice, self._rng, options.avoid)
        if options.style == "paper":
            filled = filler.paper(event, options.relations)
        else:
            asked_to_tease = news.tone == "good" and options.relation is not None
            may_blame = news.at_fault or asked_to_tease or not options.tact
            filled = filler.natural(event, options.relations, news.tone, may_blame)
        return [
            explained_pattern(each, self._bank.of_pattern.chance(each.signs(news)), event)
            for each in filled
        ]

    def ranked(self, replies: list[Reply]) -> list[Reply]:
        """Best first, but what is to be avoided, or sounds like it, comes last."""
        return sorted(replies, key=lambda reply: (self._staleness(reply.pattern), -reply.score))

    def is_fresh(self, reply: Reply) -> bool:
        """Whether a reply neither is to be avoided nor sounds like one that is."""
        return not any(self._staleness(reply.pattern))

    def _allowed(self, offer: Offer) -> bool:
        relation, tone = offer.quip.relation, offer.situation.tone
        blames = tone == "bad" and relation in _JUDGING and not self._news.at_fault
        return (
            relation in self._options.relations
            and (tone == "bad" or self._news.good > 0)  # sarcasm rules good news out
            and not (blames and self._options.tact)
        )

    def _staleness(self, pattern: str) -> tuple[bool, bool]:
        sounds_used = bool(self._worn) and not self._worn.isdisjoint(turns_of_phrase(pattern))
        return pattern in self._options.avoid, sounds_used
