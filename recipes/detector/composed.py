"""Lessons put together from others, to teach what must not change a verdict."""

import random

from recipes.detector.lessons import Lesson

_GREETINGS = ("", "", "Hi, ", "Hello ", "Hi team ", "Dear Sir or Madam, ", "Good morning. ", "hey ")
_NAMES = ("Priya", "Tom", "Dana Cole", "J. Okafor", "Marta", "Lee", "Chris B", "Ms Hartley")
_SIGN_OFFS = (
    "Thanks, {}", "Thank you, {}", "Thanks {}", "Many thanks, {}", "Regards {}", "Cheers, {}",
    "Thanks in advance.", "Best wishes, {}", "{}, Office Manager", "Thanks for your help. {}",
    "Please advise, thank you", "Any ideas? Thanks!", "Can you help? Thanks so much",
    "Kindly look into it.", "Please let me know. Have a good day", "Appreciate any help :)",
)  # fmt: skip
_SHORT = 130  # characters


def composed(pool: list[Lesson], count: int, rng: random.Random) -> list[Lesson]:
    """`count` each of texts run together, texts inside a letter, and texts with a context."""
    short = [each for each in pool if len(each.text) < _SHORT and each.sarcasm is not None]
    sincere = [each for each in short if each.sarcasm < 0.05 and each.sentiment]
    sarcastic = [each for each in short if each.sarcasm > 0.8 and each.spans]
    alike = {
        sentiment: [each for each in sincere if each.sentiment == sentiment]
        for sentiment in ("negative", "neutral", "positive")
    }
    found = []
    for _ in range(count):
        joined, lettered, answering = (
            rng.choice(sarcastic if rng.random() < share else sincere) for share in (0.45, 0.3, 0.3)
        )
        # Praise beside a complaint would itself read as sarcasm, so neighbours never clash.
        fitting = alike[rng.choice((joined.sentiment or "neutral", "neutral"))]
        before, after = (
            " ".join(_closed(each.text) for each in rng.sample(fitting, size))
            for size in rng.choice(((1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 1)))
        )
        found.append(_between(before and f"{before} ", joined, after))
        sign_off = rng.choice(_SIGN_OFFS).format(rng.choice(_NAMES))
        found.append(_between(rng.choice(_GREETINGS), lettered, sign_off))
        found.append(answering._replace(context=rng.choice(rng.choice((sarcastic, sincere))).text))
    return found


def after_sarcasm(pool: list[Lesson], count: int, rng: random.Random) -> list[Lesson]:
    """Texts whose context is another's sarcasm. Most are calm, as an agent's reply is."""
    short = [each for each in pool if len(each.text) < _SHORT and each.sarcasm is not None]
    sarcastic = [each for each in short if each.sarcasm > 0.9]
    calm = [each for each in short if each.sarcasm < 0.05 and each.sentiment != "negative"]
    chosen = rng.sample(calm, count * 7 // 10) + rng.sample(short, count * 3 // 10)
    return [each._replace(context=rng.choice(sarcastic).text) for each in chosen]


def _between(before: str, lesson: Lesson, after: str) -> Lesson:
    spans = tuple((start + len(before), end + len(before)) for start, end in lesson.spans)
    return lesson._replace(text=f"{before}{_closed(lesson.text)} {after}", spans=spans)


def _closed(text: str) -> str:
    return text + "." if text[-1].isalnum() else text
