"""What each stage of training reads, and at what rate."""

import random
from collections.abc import Callable
from typing import NamedTuple

from recipes.detector.composed import after_sarcasm, composed
from recipes.detector.lessons import (
    TRUST,
    Lesson,
    lessons,
    rated_customers,
    suspects,
    taught,
    with_spans,
)

# Rows of each source in the first stage. Later stages go on to the rows after them.
GENERAL = {
    "isarcasmeval": 5000, "ghosh": 5000, "ptacek": 2500, "sarc-politics": 1200, "sign": 800,
    "figlang-twitter": 1000, "figlang-reddit": 1000, "csc": 400, "plain-goemotions": 1800,
    "plain-banking77": 400, "plain-clinc150": 300, "happydb": 400, "isear": 200, "contrast": 2400,
    "singles": 600, "posts": 3000, "tweeteval-sentiment": 2200, "dynasent": 1500,
}  # fmt: skip
# The first stage of `large`, whose rows cost three times as much: more of what people wrote.
WIDER = {
    "isarcasmeval": 5000, "ghosh": 7000, "ptacek": 5000, "sarc-politics": 2500, "sign": 3000,
    "figlang-twitter": 1200, "figlang-reddit": 1800, "plain-goemotions": 3000,
    "plain-banking77": 300, "plain-clinc150": 250, "happydb": 300, "isear": 150, "contrast": 1500,
    "singles": 400, "posts": 2000, "tweeteval-sentiment": 1200, "dynasent": 800, "support": 1500,
}  # fmt: skip
# Its third stage, from the near end of each source.
MORE = {
    "isarcasmeval": 5000, "ghosh": 17_000, "ptacek": 6500, "sarc-politics": 5000, "sign": 3500,
    "figlang-twitter": 2200, "figlang-reddit": 2500, "csc": 400, "plain-goemotions": 5000,
    "plain-banking77": 400, "plain-clinc150": 400, "happydb": 400, "isear": 200, "contrast": 2000,
    "singles": 600, "posts": 3000, "tweeteval-sentiment": 1500, "dynasent": 1000, "support": 4500,
    "support-hard": 1400,
}  # fmt: skip
_LATER_SHARE = 0.4
_SURE = 0.915
_SHORT = 200  # characters


class Stage(NamedTuple):
    """`rate` is the encoder's peak, and `left` the share of it that is left at the end."""

    lessons: Callable[[random.Random], list[Lesson]]
    rate: float
    left: float


def general(turn: int, share: float = _LATER_SHARE) -> list[Lesson]:
    """Posts, everyday texts and sentiment. Each turn after the first gives rows not seen before."""
    found = []
    for source, count in GENERAL.items():
        size = round(count * share) if turn else count
        start = count + (turn - 1) * round(count * _LATER_SHARE) if turn else 0
        found += lessons(source)[start : start + size]
    return found


def _marked_posts() -> list[Lesson]:
    every = (with_spans(each) for source in GENERAL for each in lessons(source))
    return [each for each in every if each.spans]


def _snarky(*rounds: int) -> list[Lesson]:
    """The customers who are sarcastic, or might be."""
    return [each for each in rated_customers(*rounds) if each.sarcasm > 0.05]


def _plain(rng: random.Random, count: int, *rounds: int) -> list[Lesson]:
    """Sincere customers. Short ones teach more for their cost, so they are drawn more often."""
    plain = [each for each in rated_customers(*rounds) if each.sarcasm <= 0.05]
    return sorted(plain, key=lambda each: rng.random() * max(len(each.text), _SHORT / 2))[:count]


def _with_variations(found: list[Lesson], count: int, rng: random.Random) -> list[Lesson]:
    return found + composed([*lessons("support"), *rated_customers(1, 2)], count, rng)


def _customers(rng: random.Random) -> list[Lesson]:
    found = general(1) + _marked_posts() + lessons("support") + lessons("sarc-main")[:1000]
    return _with_variations(found + _snarky(1, 2) + _plain(rng, 8000, 1, 2), 300, rng)


def _final(rng: random.Random) -> list[Lesson]:
    found = general(2) + lessons("isarcasmeval") + lessons("sarc-main")[1000:2000]
    found += rng.sample(_marked_posts(), 1500) + rng.sample(lessons("support"), 3500)
    found += lessons("support-hard") + _snarky(1, 2, 3)
    return _with_variations(found + _plain(rng, 3500, 1, 2) + _plain(rng, 3000, 3), 800, rng)


def _polish(rng: random.Random) -> list[Lesson]:
    """Mends two faults: sarcasm in the context leaked into the verdict, and no verdict was sure."""
    written = lessons("support") + lessons("support-hard")
    found = general(4, 0.06) + rng.sample(written, 1500) + rng.sample(_marked_posts(), 300)
    found += rng.sample(_snarky(1, 2, 3), 700) + _plain(rng, 900, 1, 2, 3)
    plain = rng.sample(lessons("plain-clinc150"), 500)
    found += after_sarcasm(plain + written + rated_customers(1), 1100, rng)
    return _made_sure(found)


def _taught_default(rng: random.Random) -> list[Lesson]:
    """More of the teacher's texts than this, and the model ranks the dev tweets worse."""
    return (
        rng.sample(taught(), 2500) + rng.sample(suspects(), 1500) + rng.sample(_more(rng), 18_000)
    )


def _taught_fast(rng: random.Random) -> list[Lesson]:
    return taught() + suspects() * 2 + rng.sample(_mostly_customers(rng), 40_000)


def _wider(rng: random.Random) -> list[Lesson]:
    """From the far end of each source."""
    found = _marked_posts() + _snarky(1, 2, 3) + _plain(rng, 2500, 2, 3) + _plain(rng, 800, 1)
    for source, count in WIDER.items():
        found += _thinned(source, count, rng)[-count:]
    return found


def _thinned(source: str, wanted: int, rng: random.Random) -> list[Lesson]:
    """Plainly sincere posts teach little, so half are left out of a source with rows to spare."""
    every = lessons(source)
    if len(every) <= wanted or TRUST.get(source, 1) == 1:
        return every
    return [each for each in every if each.sarcasm > 0.12 or rng.random() < 0.5]


def _final_and_polish(rng: random.Random) -> list[Lesson]:
    """The default's last two stages, in one shorter one."""
    support, hard = lessons("support"), lessons("support-hard")
    found = general(1, 0.22) + lessons("isarcasmeval") + lessons("sarc-main")[:600]
    found += rng.sample(_marked_posts(), 1000) + support[:2000] + hard
    found += _snarky(1, 2, 3) + _plain(rng, 2200, 1, 2) + _plain(rng, 2000, 3)
    calm = rng.sample(lessons("plain-clinc150"), 500) + support + hard + rated_customers(1)
    return _made_sure(_with_variations(found + after_sarcasm(calm, 800, rng), 500, rng))


def _more(rng: random.Random) -> list[Lesson]:
    """The rest of what people wrote, less the posts that are kept for the graph."""
    found = _marked_posts() + _snarky(1, 2, 3) + _plain(rng, 5500, 1, 2) + _plain(rng, 3000, 3)
    for source, count in MORE.items():
        found += _thinned(source, count, rng)[:count]
    kept = {each.key for each in general(3, 0.2)}
    found = [each for each in found if each.key not in kept]
    calm = rng.sample(lessons("plain-clinc150"), 500) + lessons("support") + rated_customers(1)
    return _made_sure(_with_variations(found + after_sarcasm(calm, 900, rng), 700, rng))


def _chat(rng: random.Random) -> list[Lesson]:
    """No earlier stage has conversation, and `large` takes much of it for sarcasm."""
    return rng.sample(suspects(), 1200) + rng.sample(_more(rng), 5000)


def _made_sure(found: list[Lesson]) -> list[Lesson]:
    return [e._replace(sarcasm=0.997) if (e.sarcasm or 0) > _SURE else e for e in found]


def _everything(rng: random.Random) -> list[Lesson]:
    found = [with_spans(each) for source in GENERAL for each in lessons(source)[:20_000]]
    return _with_variations(found + lessons("support") + rated_customers(1, 2), 1000, rng)


def _mostly_customers(rng: random.Random) -> list[Lesson]:
    twice = lessons("support") + lessons("support-hard") + _snarky(1, 2, 3)
    found = general(0) + _marked_posts() + twice * 2
    return _with_variations(found + _plain(rng, 14_000, 1, 2, 3), 1500, rng)


STAGES = {
    "default": {
        "general": Stage(lambda _: general(0), 7e-5, 0.55),
        "customers": Stage(_customers, 6e-5, 0.5),
        "final": Stage(_final, 4.5e-5, 0.0),
        "polish": Stage(_polish, 2e-5, 0.0),
        "taught": Stage(_taught_default, 2.5e-5, 0.0),
    },
    "large": {
        "general": Stage(_wider, 6e-4, 0.6),
        "final": Stage(_final_and_polish, 4e-4, 0.0),
        "more": Stage(_more, 4e-4, 0.0),
        "chat": Stage(_chat, 1.5e-4, 0.0),
    },
    "fast": {
        "broad": Stage(_everything, 3e-4, 0.4),
        "final": Stage(_mostly_customers, 2e-4, 0.0),
        "taught": Stage(_taught_fast, 1.5e-4, 0.0),
    },
}
