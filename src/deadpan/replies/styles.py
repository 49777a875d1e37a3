"""From an event to explained candidates: the paper's Algorithm 1, and the natural style."""

import random
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from deadpan.commonsense.relations import RELATIONS, Answer, CommonsenseModel
from deadpan.replies.allusions import Allusion, best_allusion, usable
from deadpan.replies.antonyms import is_among
from deadpan.replies.events import Event
from deadpan.replies.explanation import explained, explained_quip
from deadpan.replies.feelings import feelings
from deadpan.replies.patterns import Pattern, Voice
from deadpan.replies.results import Reply
from deadpan.replies.topics import topic_names
from deadpan.tact.judge import News
from deadpan.text.windows import LONGEST_PASSAGE

ANSWERS_READ = 20
_OWN_FAULT = ("guilty", "ashamed", "embarrassed", "stupid", "foolish", "regretful", "sorry")
_DETECTOR_WEIGHT = 0.05
_ECHO_BONUS = 0.05


@dataclass(frozen=True)
class Writer:
    """Writes the candidates for one message. `judge` gives a text's probability of sarcasm."""

    commonsense: CommonsenseModel
    judge: Callable[[str], float]
    news: Callable[[Sequence[str]], News]
    rng: random.Random
    avoid: Collection[str]

    def paper(self, event: Event, relations: Sequence[str], voice: Voice) -> list[Reply]:
        """One reply per relation, each denying its likeliest inference."""
        answers = self._infer(event.forms, relations)
        allusions = [
            Allusion(relation, phrase, event.about, chance)
            for relation in relations
            for phrase, chance in answers[relation][:1]
        ]
        return [reply for each in allusions for reply in self._write(each, event, "any", voice, 1)]

    def natural(
        self, event: Event, relations: Sequence[str], voice: Voice, news: str, may_blame: bool
    ) -> list[Reply]:
        """Up to two replies per relation, suited to `good` or `bad` news.

        Without `may_blame`, none finds fault with anyone or makes light of what they achieved.
        """
        answers = self._infer(event.forms, RELATIONS)
        if event.excerpt and not (
            (told := self.news(event.excerpt)).reported and told.tone == news
        ):
            event = event.without_echo()  # it only set the scene
        answers["xReact"] = feelings(answers["xReact"], event.told, news)
        if event.deed:
            answers |= self._infer(event.deed, ["xAttr"])
        if not may_blame:
            blameless = [a for a in answers["xReact"] if not is_among("xReact", a[0], _OWN_FAULT)]
            answers |= {"xAttr": [], "xNeed": [], "xReact": feelings(blameless, (), news)}
        return [
            reply
            for relation in relations
            if (allusion := best_allusion(relation, answers[relation], event, news))
            for reply in self._write(allusion, event, news, voice, 2 if allusion.sense else 1)
        ]

    def quips(self, voice: Voice) -> list[Reply]:
        """One general quip, if the voice has any."""
        quips = self._choose([[p for p in voice.patterns if p.relation is None]], 1)
        return [explained_quip(voice.fill(quip, {}, self.rng), quip) for quip in quips]

    def _infer(self, forms: list[str], relations: Sequence[str]) -> dict[str, list[Answer]]:
        found = self.commonsense.answers(forms[:LONGEST_PASSAGE], relations, ANSWERS_READ)
        return {relation: usable(relation, found.get(relation, [])) for relation in relations}

    def _write(
        self, allusion: Allusion, event: Event, news: str, voice: Voice, count: int
    ) -> list[Reply]:
        news = allusion.sense.news if allusion.sense else news
        echoes = {"echo": event.echo, "event": event.clause, "doing": event.doing}
        slots = allusion.slots(self.rng) | {name: echo for name, echo in echoes.items() if echo}
        feeling = None if event.echo else allusion.inference
        if names := topic_names(event.excerpt or event.forms, feeling, news):
            slots["topic"] = self.rng.choice(names)
        fitting = [
            pattern
            for pattern in voice.patterns
            if pattern.relation == allusion.relation and pattern.news in (news, "any")
            if voice.fits(pattern, slots)
        ]
        replies = []
        for pattern in self._choose(_preferences(fitting, allusion, event), count):
            text = voice.fill(pattern, slots, self.rng)
            echoed = any(echo and echo[1:] in text for echo in echoes.values())
            score = (
                (1 - _DETECTOR_WEIGHT - _ECHO_BONUS) * allusion.strength
                + _DETECTOR_WEIGHT * self.judge(text)
                + _ECHO_BONUS * echoed
            )
            replies.append(explained(text, score, pattern, allusion, event))
        return replies

    def _choose(self, tiers: list[list[Pattern]], count: int) -> list[Pattern]:
        """Patterns at random from the first tier with any. Avoided ones are the last resort."""
        fresh = [[p for p in tier if p.template not in self.avoid] for tier in tiers]
        pool = next((tier for tier in fresh + tiers if tier), [])
        return self.rng.sample(pool, min(count, len(pool)))


def _preferences(patterns: list[Pattern], allusion: Allusion, event: Event) -> list[list[Pattern]]:
    """Those written for this inference, then the rest. With no echo, naming the topic is best."""
    own = [p for p in patterns if is_among(allusion.relation, allusion.inference, p.inferences)]
    general = [p for p in patterns if not p.inferences]
    topical = [p for p in general if "{topic}" in p.template and not event.echo]
    return [own, topical, general]
