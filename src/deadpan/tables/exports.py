"""What is particular to the JSON of Twitter, twarc and Telegram."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from deadpan.tables.columns import is_text_name, value_at

TWITTER_ARCHIVE = re.compile(r"\s*window\.YTD\.[\w.]+\s*=\s*(?=\[)", re.IGNORECASE)


def inner_list(values: Iterable[object], text_column: str | None) -> str | None:
    """The key of the messages, if each value is a page of results or a chat and has no text."""
    objects = [value for value in values if isinstance(value, dict)]
    path = (text_column or "").split(".")
    if any(map(str.isdecimal, path[1:])):
        return None  # such as messages.0.content, which picks one from each row
    wanted = text_column and path[-1]

    def has_text(item: object) -> bool:
        return isinstance(item, dict) and any(
            is_text_name(key, wanted) and not isinstance(item[key], dict | list) for key in item
        )

    for key in () if any(map(has_text, objects)) else ("messages", "data"):
        lists = [each[key] for each in objects if isinstance(each.get(key), list)]
        if any(has_text(item) for items in lists for item in items):
            return key
    return None


def messages(objects: Iterable[dict[str, Any]], inner: str | None) -> Iterator[dict[str, Any]]:
    """The objects, or those in each one's list `inner`, each with its whole text."""
    for outer in objects:
        items = (outer.get(inner) or []) if inner else outer
        for item in items if isinstance(items, list) else [items]:
            fields = item if isinstance(item, dict) else {"text": item}
            if isinstance(fields.get("text"), list) and {"type", "date"} <= fields.keys():
                pieces = (p.get("text", "") if isinstance(p, dict) else p for p in fields["text"])
                fields["text"] = "".join(map(str, pieces))  # Telegram's runs of one style
            if whole := value_at(fields.get("extended_tweet"), ["full_text"]):
                fields["text"] = whole  # Twitter's streams cut `text` at 140 characters
            yield fields


def twitter_messages(entries: Iterable[object]) -> Iterator[object]:
    """Each tweet, like or direct message of an archive's file, with its date in ISO 8601."""
    for entry in map(_unwrapped, entries):
        if not isinstance(entry, dict):
            yield entry
        elif isinstance(entry.get("messages"), list):
            for message in map(_unwrapped, entry.pop("messages")):
                if isinstance(message, dict) and "text" in message:
                    sent = {"date": message.get("createdAt"), "sender": message.get("senderId")}
                    yield sent | entry | message
        else:
            with suppress(KeyError, ValueError, AttributeError):
                entry = {"date": parsedate_to_datetime(entry["created_at"]).isoformat()} | entry
            yield entry


def _unwrapped(entry: object) -> object:
    """`{"tweet": {...}}` is the tweet."""
    inner = list(entry.values()) if isinstance(entry, dict) else []
    return inner[0] if len(inner) == 1 and isinstance(inner[0], dict) else entry
