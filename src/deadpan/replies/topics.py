"""Naming the kind of thing that happened, so that a reply is to the point even without an echo."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from typing import Any

from deadpan.replies.lexicon import DATA

TOPICS = DATA / "topics.toml"


def topic_names(forms: Sequence[str], news: str) -> list[str]:
    """Noun phrases for the first topic that the words mention."""
    text = " ".join(forms)
    for topic in _topics().get(news, []):
        if re.search(rf"\b(?:{topic['mentions']})(?!\w)", text):
            return list(topic["names"])
    return []


@cache
def _topics() -> dict[str, list[dict[str, Any]]]:
    return tomllib.loads(TOPICS.read_text(encoding="utf-8"))
