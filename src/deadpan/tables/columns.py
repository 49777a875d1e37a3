"""The names by which columns are found: usual names for texts, and paths into nested cells."""

import re
from collections.abc import Callable, Iterator, Sequence

TEXT_NAMES = ("text", "message", "comment", "review", "tweet", "body")
_TEXT_WORDS = {name + end for name in (*TEXT_NAMES, "feedback", "content") for end in ("", "s")}
_OTHER_NAMES = ("description", "post", "response", "verbatim", "sentence", "utterance", "headline")
_SHORT_NAME = re.compile(r"\w+([\s.-]\w+){0,2}\s*")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
_DEEPEST_LISTED = 4


def folded(name: object) -> str:
    """A name without its case, and with its spacing evened out."""
    return " ".join(str(name).split()).casefold()


def named(cells: Sequence[object], names: Sequence[str]) -> list[int]:
    """The indices of the cells that hold one of `names`, whatever the case and outer spaces."""
    wanted = set(map(folded, names))
    return [index for index, cell in enumerate(cells) if folded(cell) in wanted]


def _ends_in_a_word_for_text(name: str) -> bool:
    """Such as `reviews`, `Tweet text` or `reviewBody`. Qualtrics' `Q3_4_TEXT` is an "Other" box."""
    words = _WORD.findall(name) if _SHORT_NAME.fullmatch(name) else []
    last = words[-1] if words and not "".join(words[-2:-1]).isdecimal() else name
    return folded(name) in _TEXT_WORDS or folded(last) in _TEXT_WORDS


TESTS_OF_TEXT_NAMES: tuple[Callable[[str], bool], ...] = (
    lambda name: folded(name) == "text",
    lambda name: folded(name) in TEXT_NAMES,
    _ends_in_a_word_for_text,
    lambda name: folded(name) in _OTHER_NAMES,
)
"""The likeliest first."""


def is_text_name(name: str, text_column: str | None = None) -> bool:
    """Whether it is the name that the user gave, or else one that columns of texts often have."""
    if text_column is not None and not text_column.isdecimal():
        return folded(name) == folded(text_column)
    return any(test(name) for test in TESTS_OF_TEXT_NAMES)


def value_at(value: object, path: Sequence[str]) -> object:
    """What lies under a path of keys, or None. A number picks from a list, counting from 0.

    Without a number the path goes into every item, and gives their value if they all agree.
    """
    if isinstance(value, list):
        if path and path[0].isdecimal():
            return value_at(value[int(path[0])], path[1:]) if int(path[0]) < len(value) else None
        found = [each for item in value if (each := value_at(item, path)) is not None]
        return found if any(each != found[0] for each in found) else next(iter(found), None)
    if not path:
        return value
    if not isinstance(value, dict):
        return None
    keys = [path[0]] if path[0] in value else [k for k in value if folded(k) == folded(path[0])]
    return value_at(value[keys[0]], path[1:]) if keys else None


def paths_to_strings(value: object, path: str, depth: int = 0) -> Iterator[str]:
    """The dotted paths from a cell to the strings in its objects."""
    if isinstance(value, str) and depth:
        yield path
    elif isinstance(value, dict) and depth < _DEEPEST_LISTED:
        for key, inner in value.items():
            yield from paths_to_strings(inner, f"{path}.{key}", depth + 1)
