"""A small table with themes in it, and a habit of speech that a model can be taught."""

import csv
import io
from itertools import product

_OPENINGS = "Oh great,", "Just wonderful,", "Love it,", "Sadly", "To be clear,", "As agreed,"
_EVENTS = [
    *(f"my flight is delayed by {n} hours again" for n in ("two", "three", "five", "six", "nine")),
    *(f"you lost my luggage in {city}" for city in ("Rome", "Oslo", "Lima", "Cork", "Nice")),
    *(f"I was on hold for {n} minutes" for n in (20, 35, 40, 55, 90)),
    *(f"the invoice came on {day}" for day in ("Monday", "Tuesday", "Friday", "Sunday", "time")),
]
MESSAGES = [f"{opening} {event}." for opening, event in product(_OPENINGS, _EVENTS)]


def is_sarcastic(text):
    """These customers are sarcastic about invoices alone, which no model would guess."""
    return "invoice" in text


def table(messages=MESSAGES):
    content = io.StringIO()
    rows = ([f"0{1 + n % 4}/0{1 + n % 3}/2025", text] for n, text in enumerate(messages))
    csv.writer(content).writerows([("day", "text"), *rows])
    return content.getvalue().encode()
