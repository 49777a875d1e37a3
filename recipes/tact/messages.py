"""Real messages, and the part that each belongs to. Whole sources are held out."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from deadpan.text.normalise import split_words
from deadpan.text.windows import sentences
from recipes import public_data
from recipes.sources import held_out_keys, read_csv, short_key, training_rows

CRISIS_FORUM = "SuicideWatch"
DEV_SOURCES = ("MMFB", "Wellthatsucks", "running", "college")
TEST_SOURCES = (
    "24hoursupport", "counselchat", "suicide-tweets", "CasualConversation", "firstworldproblems",
    "Baking",
)  # fmt: skip
MOST_HELD_OUT = 1000  # of one source
LONGEST = 280  # characters

# A test source is halved. The errors on `test` were read and their kinds mended in training, so
# only `fresh` gives published figures. The crisis forum is too small to hold out whole.
_HALVES = ("test", "fresh")
_CRISIS_PARTS = ("train",) * 5 + ("dev",) * 4 + ("test",) * 4 + ("fresh",) * 7


class Message(NamedTuple):
    """`troubled` says that its source is a place for distress, which is only a weak label."""

    key: str
    text: str
    source: str
    troubled: bool


def messages(part: str) -> list[Message]:
    """The messages of `train`, `dev`, `test` or `fresh`, in the order of their keys."""
    return _parts()[part]


@cache
def _parts() -> dict[str, list[Message]]:
    found = sorted(m for m in _read() if len(m.text) <= LONGEST)
    parts: dict[str, list[Message]] = {"fresh": [], "test": [], "dev": [], "train": []}
    for message in found:
        parts[_part_of(message)].append(message)
    seen = {short_key("")}
    other_tests = {key[:12] for key in held_out_keys()}
    for part, members in parts.items():
        limit = MOST_HELD_OUT // len(_HALVES) if part in _HALVES else MOST_HELD_OUT
        by_source: dict[str, list[Message]] = {}
        for message in members:
            if message.key not in seen and not (part == "train" and message.key in other_tests):
                by_source.setdefault(message.source, []).append(message)
            seen.add(message.key)
        kept = (rows if part == "train" else rows[:limit] for rows in by_source.values())
        parts[part] = sorted(message for rows in kept for message in rows)
    return parts


def _part_of(message: Message) -> str:
    number = int(message.key, 16)
    if message.source == CRISIS_FORUM:
        return _CRISIS_PARTS[number % len(_CRISIS_PARTS)]
    if message.source in TEST_SOURCES:
        return _HALVES[number % len(_HALVES)]
    return "dev" if message.source in DEV_SOURCES else "train"


def _read() -> Iterator[Message]:
    for folder in ("distress", "chat"):
        for path in sorted((public_data() / folder).glob("*.csv")):
            for row in read_csv(path):
                long = path.stem == "dreaddit"
                source = path.stem if long else row.get("subreddit", path.stem)
                for text in _sentences(row["text"]) if long else [row["text"]]:
                    yield Message(short_key(text), text, source, folder == "distress")
    for name in ("happydb", "isear"):
        yield from (Message(short_key(t), t, name, False) for t, _ in training_rows(name))


def _sentences(post: str) -> list[str]:
    """A long post's sentences of message length."""
    found = sentences(post, split_words(post).words)
    return [post[words[0].start : words[-1].end] for words in found if 6 <= len(words) <= 30]
