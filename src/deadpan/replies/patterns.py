"""Patterns as data: reading a pattern file, and filling one of its templates."""

import hashlib
import os
import random
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from deadpan.commonsense.relations import RELATIONS
from deadpan.errors import DeadpanError
from deadpan.replies.lexicon import article

FORMAT = 1
NEWS = ("good", "bad", "any")

_EVENT_SLOTS = {"echo", "event", "doing", "who", "whom", "who_is", "is", "inference"}
_ACTION_SLOTS = _EVENT_SLOTS | {"inference_ing", "didnt_inference"}
_SLOTS = {
    "xNeed": _ACTION_SLOTS,
    "xAttr": _EVENT_SLOTS | {"opposite"},
    "xReact": _EVENT_SLOTS | {"opposite", "quality", "topic"},
    "xEffect": _ACTION_SLOTS,
    None: set(),
}
_SLOT = re.compile(r"(\b[Aa]n? )?\{(\w+)\}")
_OPTIONAL = re.compile(r"\[([^][]*)\]")
_SENTENCE_START = re.compile(r"(?:^|[.!?][\"']? )$")
_SECOND_PERSON = re.compile(r"\byou(?:rs?|rself)?\b", re.IGNORECASE)


class Pattern(NamedTuple):
    """A template for one relation and kind of news. A general quip has no relation."""

    template: str
    relation: str | None
    news: str
    cue: str
    inferences: tuple[str, ...] = ()


@dataclass(frozen=True)
class Voice:
    """The patterns of one file, and the word sets that they draw on."""

    patterns: tuple[Pattern, ...]
    words: dict[str, list[str]]
    fingerprint: str

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "Voice":
        """The voice in a pattern file, checked so that no reply can hold a placeholder."""
        try:
            content = Path(path).expanduser().read_text(encoding="utf-8-sig")
            table = tomllib.loads(content)
            if table.get("format") != FORMAT:
                raise ValueError(f"it must start with 'format = {FORMAT}'")
            _check_keys(table, {"format", "words", "patterns"})
            words = {name: _strings(v, name) for name, v in dict(table.get("words", {})).items()}
            groups = table.get("patterns")
            if not groups or not all(isinstance(group, dict) for group in groups):
                raise ValueError("it needs at least one [[patterns]] table")
            patterns = tuple(pattern for group in groups for pattern in _patterns(group, words))
        except (OSError, TypeError, ValueError) as error:
            raise DeadpanError(
                f"Cannot use the pattern file {path}: {error}. See docs/replies.md for the format."
            ) from error
        return cls(patterns, words, hashlib.sha256(content.encode()).hexdigest())

    def fits(self, pattern: Pattern, slots: Mapping[str, str]) -> bool:
        """Whether `slots` has all that a pattern needs. One that says "you" needs the writer."""
        if slots.get("who", "you") != "you" and _SECOND_PERSON.search(pattern.template):
            return False
        return self._has_all(_OPTIONAL.sub("", pattern.template), slots)

    def fill(self, pattern: Pattern, slots: Mapping[str, str], rng: random.Random) -> str:
        """The text of a pattern that fits. A [bracketed] part is left out if it lacks a slot."""
        template = _OPTIONAL.sub(
            lambda part: part[1] if self._has_all(part[1], slots) else "", pattern.template
        )
        text, position = "", 0
        for match in _SLOT.finditer(template):
            text += template[position : match.start()]
            value = slots.get(match[2]) or rng.choice(self.words[match[2]])
            if match[1]:
                value = f"{match[1][0]}{article(value)[1:]} {value}"
            text += capitalised(value) if _SENTENCE_START.search(text) else value
            position = match.end()
        return capitalised((text + template[position:]).strip())

    def _has_all(self, template: str, slots: Mapping[str, str]) -> bool:
        return all(name in slots or name in self.words for _, name in _SLOT.findall(template))


def capitalised(text: str) -> str:
    """`text` with a capital first letter, and the rest untouched."""
    return text[:1].upper() + text[1:]


def _patterns(group: dict[str, Any], words: dict[str, list[str]]) -> list[Pattern]:
    _check_keys(group, {"relation", "news", "cue", "inferences", "texts"})
    relation, news = group.get("relation"), group.get("news", "any")
    if relation not in _SLOTS:
        raise ValueError(f"the relation '{relation}' is not one of {', '.join(RELATIONS)}")
    if news not in NEWS:
        raise ValueError(f"the news '{news}' is not one of {', '.join(NEWS)}")
    known = _SLOTS[relation] | words.keys()
    templates = _strings(group.get("texts"), "texts")
    for template in templates:
        if unknown := {name for _, name in _SLOT.findall(template)} - known:
            raise ValueError(
                f"'{template}' uses {{{min(unknown)}}}, but the slots here are: "
                f"{', '.join(sorted(known)) or 'none'}"
            )
        if re.search(r"[][{}]", _OPTIONAL.sub(r"\1", _SLOT.sub("", template))):
            raise ValueError(f"'{template}' has a stray bracket")
        if not _OPTIONAL.sub("", template).strip():
            raise ValueError(f"'{template}' has nothing outside its square brackets")
    cue = str(group.get("cue", "the exaggerated tone"))
    only = tuple(_strings(group["inferences"], "inferences")) if "inferences" in group else ()
    return [Pattern(template, relation, news, cue, only) for template in templates]


def _strings(value: object, name: str) -> list[str]:
    if isinstance(value, list) and value and all(isinstance(v, str) and v.strip() for v in value):
        return value
    raise ValueError(f"'{name}' must be a list of one or more strings")


def _check_keys(table: dict[str, Any], known: set[str]) -> None:
    if unknown := table.keys() - known:
        raise ValueError(f"the key '{min(unknown)}' is not one of {', '.join(sorted(known))}")
