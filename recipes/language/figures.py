"""How often `not_english` is given: `python -m recipes.language.figures [dev | test]`.

The real sets are nearly all in English, so their counts are the most that can be false alarms.
"""

import random
import sys

from deadpan import Responder
from deadpan.text.language import warnings_for
from deadpan.text.normalise import split_words
from recipes import OWN_DATA, public_data
from recipes.sources import read_csv

_FOLDERS = ("chat", "customers", "distress", "sarcasm", "sentiment")
_MIXED = ("nus-sms", "bank-app-reviews")  # Singlish and Hindi; Oromo and Amharic
_FROM_EACH_SET = 2400


def real_messages(part: str) -> dict[str, list[str]]:
    """A random draw from each real set. Every second text is dev, and the others are test."""
    groups: dict[str, list[str]] = {"Real, English": [], "Real, mixed": []}
    for folder in _FOLDERS:
        for path in sorted((public_data() / folder).glob("*.csv")):
            texts = sorted({row["text"] for row in read_csv(path)})
            random.Random(0).shuffle(texts)
            drawn = texts[{"dev": 0, "test": 1}[part] : _FROM_EACH_SET : 2]
            group = groups["Real, mixed" if path.stem in _MIXED else "Real, English"]
            group += [text.replace("<url>", "https://example.com") for text in drawn]
    return groups


def main(part: str = "test") -> None:
    """Print the table in docs/model-card.md."""
    rows = [row for row in read_csv(OWN_DATA / "other-languages.csv") if row["part"] == part]
    written = {
        f"Other languages, {kind}": [row["text"] for row in rows if row["kind"] == kind]
        for kind in ("distress", "light")
    }
    print("| Messages | Texts | Given `not_english` |\n|---|--:|--:|")
    for name, texts in (written | real_messages(part)).items():
        warned = sum("not_english" in warnings_for(t, split_words(t).words) for t in texts)
        print(f"| {name} | {len(texts):,} | {warned:,} |")
    replies = Responder.load().reply_many(written["Other languages, distress"])
    print(f"\nDistress in other languages that got a reply: {sum(bool(r.reply) for r in replies)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
