"""Naming the kind of thing that happened, so that a reply is to the point even without an echo."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from typing import Any

from deadpan.replies.antonyms import is_among
from deadpan.replies.lexicon import DATA

TOPICS = DATA / "topics.toml"


def topic_names(forms: Sequence[str], feeling: str | None, news: str) -> list[str]:
    """Noun phrases for the first topic that the words mention or the feeling implies."""
    text = " ".join(forms)
    for topic in _topics().get(news, []):
        mentioned = "mentions" in topic and re.search(rf"\b(?:{topic['mentions']})(?!\w)", text)
        if mentioned or (feeling and is_among("xReact", feeling, topic.get("inferences", ()))):
            return list(topic["names"])
    return []


@cache
def _topics() -> dict[str, list[dict[str, Any]]]:
    return tomllib.loads(TOPICS.read_text(encoding="utf-8"))
