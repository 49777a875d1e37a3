"""The sample of replies in docs/replies.md: `python -m recipes.quips.examples` rewrites it."""

import random
import re

from deadpan import Responder
from recipes import OWN_DATA, ROOT

PAGE = ROOT / "docs" / "replies.md"
HEADER = "| Event | First reply | Denies |\n|---|---|---|\n"
COUNT = 20


def table() -> str:
    """The first reply to each of 20 model-written events, drawn at random."""
    events = (OWN_DATA / "events.txt").read_text(encoding="utf-8").splitlines()
    rows = []
    for result in Responder.load().reply_many(random.Random(0).sample(events, COUNT)):
        denied = "".join(f"{r.relation}: {r.inference}" for r in (result.replies or ())[:1])
        reply = result.reply or f"(declined: `{result.declined}`)"
        rows.append(f"| {result.text} | {reply} | {denied} |\n")
    return HEADER + "".join(rows)


if __name__ == "__main__":
    old = re.compile(re.escape(HEADER) + r"(?:\|.*\n)*")
    page = old.sub(lambda _: table(), PAGE.read_text(encoding="utf-8"))
    PAGE.write_text(page, encoding="utf-8")
