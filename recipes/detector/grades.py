"""Explanations for blind grading: `python -m recipes.detector.grades` prints a sheet of 100.

They are the default's true flags among the customers' test and dev texts, then iSarcasmEval's.
`results/explanations.csv` holds a model's grades, by the key of each text.
"""

from itertools import islice

from deadpan import Detector
from recipes.detector.held_out import held_out, rated
from recipes.sources import short_key

COUNT = 100


def main() -> None:
    """Print each key, text and explanation."""
    rows = rated("test") + rated("dev") + held_out("isarcasmeval", "test")
    verdicts = Detector.load().detect_many(text for text, label in rows if label)
    for verdict in islice((each for each in verdicts if each.sarcastic), COUNT):
        print(short_key(verdict.text), " ".join(verdict.text.split()))
        print("   ", verdict.explanation)


if __name__ == "__main__":
    main()
