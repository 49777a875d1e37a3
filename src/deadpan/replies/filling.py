"""Replies from patterns: the paper's Algorithm 1, and the natural style where no quip fits."""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from deadpan.commonsense.relations import RELATIONS, Answer, CommonsenseModel
from deadpan.replies.allusions import Allusion, best_allusion, usable
from deadpan.replies.antonyms import is_among
from deadpan.replies.events import Event
from deadpan.replies.feelings import feelings
from deadpan.replies.patterns import Pattern, Voice
from deadpan.replies.topics import topic_names
from deadpan.tact.judge import News
from deadpan.text.windows import LONGEST_PASSAGE

ANSWERS_READ = 20
_OWN_FAULT = ("guilty", "ashamed", "embarrassed", "stupid", "foolish", "regretful", "sorry")


class Filled(NamedTuple):
    """A pattern with its slots filled. `echo` is the part of `text` that repeats the event."""

    text: str
    pattern: Pattern
    allusion: Allusion
    echo: str | None
    names_topic: bool

    def signs(self, news: News) -> dict[str, float]:
        """What the chance that it is fit to send is estimated from."""
        sense = self.allusion.sense
        return {
            self.allusion.relation: 1.0,
            "strength": self.allusion.strength,
            "echo": float(self.echo is not None),
            "topic": float(self.names_topic),
            "opposite": float(sense is not None),
            "good": float(news.tone == "good"),
            "sure": max(news.good, news.bad + news.slip),
            "slip": news.slip,
        }


@dataclass(frozen=True)
class Filler:
    """Fills one voice's patterns for one message."""

    commonsense: CommonsenseModel
    voice: Voice
    rng: random.Random
    avoid: Collection[str]

    def paper(self, event: Event, relations: Sequence[str]) -> list[Filled]:
        """One reply per relation, each denying its likeliest inference."""
        answers = self._infer(event.forms, relations)
        allusions = [
            Allusion(relation, phrase, event.about, chance)
            for relation in relations
            for phrase, chance in answers[relation][:1]
        ]
        return [filled for each in allusions for filled in self._fill(each, event, "any", 1)]

    def natural(
        self, event: Event, relations: Sequence[str], news: str, may_blame: bool
    ) -> list[Filled]:
        """Up to two replies per relation, suited to `good` or `bad` news.

        Without `may_blame`, none finds fault with anyone or makes light of what they achieved.
        """
        answers = self._infer(event.forms, RELATIONS)
        answers["xReact"] = feelings(answers["xReact"], event.told, news)
        if not may_blame:
            blameless = [a for a in answers["xReact"] if not is_among("xReact", a[0], _OWN_FAULT)]
            answers |= {"xAttr": [], "xNeed": [], "xReact": feelings(blameless, (), news)}
        elif event.deed:
            answers |= self._infer(event.deed, ["xAttr"])
        return [
            filled
            for relation in relations
            if (allusion := best_allusion(relation, answers[relation], event, news))
            for filled in self._fill(allusion, event, news, 2 if allusion.sense else 1)
        ]

    def general(self) -> list[tuple[str, Pattern]]:
        """One general quip and its pattern, if the voice has any."""
        chosen = self._choose([[p for p in self.voice.patterns if p.relation is None]], 1)
        return [(self.voice.fill(pattern, {}, self.rng), pattern) for pattern in chosen]

    def _infer(self, forms: list[str], relations: Sequence[str]) -> dict[str, list[Answer]]:
        found = self.commonsense.answers(forms[:LONGEST_PASSAGE], relations, ANSWERS_READ)
        return {relation: usable(relation, found.get(relation, [])) for relation in relations}

    def _fill(self, allusion: Allusion, event: Event, news: str, count: int) -> list[Filled]:
        news = allusion.sense.news if allusion.sense else news
        echoes = {"echo": event.clause, "event": event.clause, "doing": event.doing}
        slots = allusion.slots(self.rng) | {name: echo for name, echo in echoes.items() if echo}
        if names := topic_names(event.forms, news):
            slots["topic"] = self.rng.choice(names)
        fitting = [
            pattern
            for pattern in self.voice.patterns
            if pattern.relation == allusion.relation and pattern.news in (news, "any")
            if self.voice.fits(pattern, slots)
        ]
        filled = []
        for pattern in self._choose(_preferences(fitting, allusion, event), count):
            text = self.voice.fill(pattern, slots, self.rng)
            names_topic = "topic" in slots and "{topic}" in pattern.template
            filled.append(Filled(text, pattern, allusion, event.echo_in(text), names_topic))
        return filled

    def _choose(self, tiers: list[list[Pattern]], count: int) -> list[Pattern]:
        """Patterns at random from the first tier with any. Avoided ones are the last resort."""
        fresh = [[p for p in tier if p.template not in self.avoid] for tier in tiers]
        pool = next((tier for tier in fresh + tiers if tier), [])
        return self.rng.sample(pool, min(count, len(pool)))


def _preferences(patterns: list[Pattern], allusion: Allusion, event: Event) -> list[list[Pattern]]:
    """Those written for this inference, then the rest. With no echo, naming the topic is best."""
    own = [p for p in patterns if is_among(allusion.relation, allusion.inference, p.inferences)]
    general = [p for p in patterns if not p.inferences]
    topical = [p for p in general if "{topic}" in p.template and not event.clause]
    return [own, topical, general]
