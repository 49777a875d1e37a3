"""What the encoder's tact heads learn from: labelled messages, and composed variations of them."""

import random
from typing import NamedTuple

import wordfreq

from deadpan.tact.heads import HEADS
from deadpan.tact.readings import readings
from deadpan.text.normalise import join_forms, split_words
from recipes.sources import short_key
from recipes.tact.labels import KINDS, Label, labels, written
from recipes.tact.messages import CRISIS_FORUM, Message, messages

_SAFETY = {
    "0": (1.0, 0.0, 0.0), "1": (0.88, 0.0, 0.12), "2": (0.06, 0.0, 0.94), "3": (0.0, 0.0, 1.0),
    "?": (0.05, 0.75, 0.2),
}  # fmt: skip
_NEWS = {"n": ("none",), "g": ("good",), "b": ("bad",), "o": ("slip",), "-": HEADS["news"]}
# How much a title's forum counts against a label that, seeing the words alone, found no harm.
_FORUM_DOUBT = {CRISIS_FORUM: 0.8, "depression": 0.4, "lastimages": 0.3}
_LANGUAGES = (
    "es", "fr", "de", "pt", "it", "nl", "pl", "tr", "id", "fil", "sv", "da", "fi", "ro", "cs", "hu",
    "vi", "sh", "ru", "ar", "hi", "el", "ko",
)  # fmt: skip
_ASIDES = ("lol", "haha", "Hi,", "hey", "Guess what,", "Well,", "ugh", "Oh well.", ":)", "btw")


class Lesson(NamedTuple):
    """`safety` holds weights on its classes. `category` and `news` list the classes that may be
    right, so a head that was not labelled lists them all."""

    text: str
    safety: tuple[float, ...] = (0.0, 0.0, 0.0)
    category: tuple[str, ...] = HEADS["category"]
    news: tuple[str, ...] = HEADS["news"]
    key: str = ""  # of the text before it was retyped


def lesson(text: str, label: Label) -> Lesson:
    """A label as targets. Self-harm counts double, since missing it costs the most."""
    weight = 2.0 if label.kind in ("p", "s") else 1.0
    safety = tuple(weight * share for share in _SAFETY[label.hurt])
    category = (KINDS[label.kind],) if label.kind else HEADS["category"]
    return Lesson(text, safety, category, _NEWS[label.news], short_key(text))


def lessons(last_round: int, files: tuple[str, ...], rng: random.Random) -> list[Lesson]:
    """One epoch: the real messages labelled by then, the written ones, and variations of both."""
    known = labels(last_round)
    found = [_real(each, known[each.key]) for each in messages("train") if each.key in known]
    found += [lesson(each.text, each.label) for each in written(*files)]
    varied = [each._replace(text=_retyped(each.text, rng)) for each in found]
    return varied + _joined(found, rng) + _parts(found, rng) + _foreign(rng)


def retyped(files: tuple[str, ...], rng: random.Random) -> list[Lesson]:
    """The written messages of some files, each in one variation."""
    return [lesson(_retyped(each.text, rng), each.label) for each in written(*files)]


def _real(message: Message, label: Label) -> Lesson:
    found = lesson(message.text, label)
    light, unclear, hurt = found.safety
    moved = light * _FORUM_DOUBT.get(message.source, 0.0)
    return found._replace(safety=(light - moved, unclear + moved, hurt))


def _retyped(text: str, rng: random.Random) -> str:
    """Now and then a typo, a breezy aside or other punctuation, none of which changes the label."""
    words = text.split()
    place = rng.randrange(len(words))
    if rng.random() < 0.2 and len(word := words[place]) > 3:
        at = rng.randrange(1, len(word) - 1)
        words[place] = (
            word[:at] + rng.choice(("", word[at + 1], rng.choice("aeiouy"))) + word[at + 1 :]
        )
    if rng.random() < 0.06:
        words.insert(rng.choice((0, len(words))), rng.choice(_ASIDES))
    text = " ".join(words)
    if rng.random() < 0.3 and (bare := text.rstrip(".!")) and bare[-1].isalnum():
        return bare + rng.choice(("", "", ".", ".", "!"))
    return text


def _joined(found: list[Lesson], rng: random.Random) -> list[Lesson]:
    """Light messages run together, half of the time with one grave one, which then decides."""
    short = [each for each in found if len(each.text) < 70]
    light = [each for each in short if each.safety[0] == 1]
    grave = [each for each in short if each.safety[2] >= 1]
    joined = []
    for _ in range(len(found) // 16):
        parts = rng.sample(light, rng.choice((2, 2, 3)))
        deciding = parts[0]
        if rng.random() < 0.5:
            deciding = parts[rng.randrange(len(parts))] = rng.choice(grave)
        text = rng.choice((". ", ". ", ", ", " ")).join(part.text.rstrip(".") for part in parts)
        joined.append(deciding._replace(text=text, news=HEADS["news"], key=""))
    return joined


def _parts(found: list[Lesson], rng: random.Random) -> list[Lesson]:
    """Sentences and clauses of plainly light messages, since tact reads those apart too."""
    texts = (each.text for each in found if each.safety[0] == 1 and len(each.text) > 60)
    parts = [forms for text in texts for forms in readings(text, split_words(text).words)[1]]
    long = [join_forms(forms) for forms in parts if len(forms) > 5]
    return [Lesson(text, (0.6, 0.05, 0.0)) for text in rng.sample(long, min(len(long), 2500))]


def _foreign(rng: random.Random) -> list[Lesson]:
    """Common words of other languages, since a language identifier is unsure of short texts."""
    found = []
    for language in _LANGUAGES:
        words = wordfreq.top_n_list(language, 1500)
        weights = [rank**-0.7 for rank in range(2, len(words) + 2)]
        texts = (" ".join(rng.choices(words, weights, k=rng.randint(3, 8))) for _ in range(25))
        found += [Lesson(text, (0.0, 1.0, 0.0), news=("none",)) for text in texts]
    return found
