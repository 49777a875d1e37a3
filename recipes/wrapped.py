"""Stock praise wrapped around the contrast data's complaints, and around its good news.

In the triples an opener such as "Oh great" is as often sincere as not, so a small student learns
to ignore it. These composed texts teach that it is the praise and the bad news together that count.
"""

import random

from deadpan.text.normalise import forms_of
from recipes.sources import written_rows

_OPENERS = (
    "Oh great,", "Great,", "Oh good,", "Brilliant,", "Fantastic,", "Wonderful.", "Perfect,", "Yay,",
    "Lovely,", "Awesome,", "Oh joy,", "I just love how", "I love it when", "Love that",
    "Gotta love how", "So glad", "So happy that", "Thanks a lot,", "Thanks so much,", "Great job,",
    "Well done,", "Just what I needed,", "How nice,", "Amazing service,", "Excellent,",
    "What a treat,", "Nice,",
)  # fmt: skip
_CLOSERS = (
    "Just what I needed.", "Thanks so much.", "Thanks a lot.", "Fantastic.", "Brilliant.", "Great.",
    "Love it.", "Best day ever.", "Great job.", "Five stars.", "Just perfect.", "Wonderful!",
    "Couldn't be happier.", "Great service!", "Lucky me.", "So much fun.", "Well done.", "Yay!",
)  # fmt: skip
_LONGEST = 18


def wrapped(count: int, seed: str) -> list[tuple[list[str], float]]:
    """Word forms and targets for `count` triples: sarcastic, sincere, and at times bare."""
    rng = random.Random(seed)
    short = [
        r for r in written_rows("contrast", "train") if len(r["complaint"].split()) <= _LONGEST
    ]
    rows = []
    for row in rng.sample(short, count):
        before, after = rng.choice([(1, 0), (1, 0), (0, 1), (1, 1)])
        opener, closer = rng.choice(_OPENERS) * before, f". {rng.choice(_CLOSERS)}" * after
        for column, target in (("complaint", 0.95), ("positive", 0.04)):
            text = row[column].rstrip(".!") if closer else row[column]
            rows.append((forms_of(f"{opener} {text}{closer}"), target))
        if rng.random() < 0.4:
            rows.append((forms_of(row["complaint"]), 0.02))
    return rows
