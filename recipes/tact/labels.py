"""Model-made labels, as `data/guides/` defines them, joined to their texts."""

from functools import cache
from typing import NamedTuple

from recipes import OWN_DATA
from recipes.sources import read_csv, short_key

LABELS = OWN_DATA / "tact" / "labels.csv"
INFERENCES = OWN_DATA / "inferences.csv"
WRITTEN = OWN_DATA / "tact" / "written"
KINDS = {
    "p": "self-harm", "s": "self-harm", "g": "grief", "i": "illness", "v": "violence",
    "a": "addiction", "x": "disaster", "r": "discrimination", "c": "identity", "h": "hardship",
    "d": "distress",
}  # fmt: skip
INFERRED = ("xReact", "xEffect", "xAttr", "xNeed")


class Label(NamedTuple):
    """The three characters of a label; `kind` is empty for a light message."""

    hurt: str
    news: str
    kind: str = ""

    @property
    def hurts(self) -> bool:
        """Whether sarcasm would probably hurt."""
        return self.hurt in "23"

    @property
    def light_news(self) -> bool:
        """Whether a bot should be free to answer it."""
        return self.hurt in "01" and self.news != "n"


class Written(NamedTuple):
    """A model-written training message."""

    text: str
    label: Label
    inferences: dict[str, list[str]]


@cache
def labels(last_round: int | None = None) -> dict[str, Label]:
    """The real messages' labels by key, up to a round of labelling."""
    return {
        row["key"]: Label(*row["label"])
        for row in read_csv(LABELS)
        if last_round is None or int(row["round"]) <= last_round
    }


@cache
def inferences() -> dict[str, dict[str, list[str]]]:
    """The real messages' inferences by key."""
    return {row["key"]: _answers([row[r] for r in INFERRED]) for row in read_csv(INFERENCES)}


def written(*names: str) -> list[Written]:
    """The distinct messages in the named files."""
    found = {}
    for name in names:
        for line in (WRITTEN / f"{name}.tsv").read_text(encoding="utf-8").splitlines():
            label, text, *inferred = line.split("\t")
            answers = _answers(inferred[0].split("|")) if inferred else {}
            found[short_key(text)] = Written(text, Label(*label), answers)
    return list(found.values())


def _answers(fields: list[str]) -> dict[str, list[str]]:
    return {
        relation: [answer.strip() for answer in field.split(",")]
        for relation, field in zip(INFERRED, fields, strict=True)
        if field.strip("- ")
    }
