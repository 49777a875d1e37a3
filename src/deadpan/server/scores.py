"""A file's results, in a database on disk that the page can sort and filter at any threshold."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import Field

from deadpan.analysis.excerpts import shaded
from deadpan.analysis.themes import Theme, subject_of
from deadpan.detection.columns import flat_verdict
from deadpan.detection.detector import Detector
from deadpan.server.schemas import Probability, Strict, Text
from deadpan.tables.cells import cell_text, encodable

Flat = dict[str, Any]

LOWEST_THRESHOLD = 0.01
ROWS_SHOWN = 25
_BARS = 20
_MOST_SUBJECTS = 20_000

# `reach` is the highest threshold at which a row is flagged, or null if it has no verdict.
_SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    CREATE TABLE scores (
        row INTEGER PRIMARY KEY, reach REAL, theme TEXT,
        flagged_sentiment TEXT, unflagged_sentiment TEXT, text TEXT, flagged TEXT, unflagged TEXT
    );
    CREATE INDEX by_reach ON scores (reach DESC);
"""
_FLAT = "CASE WHEN reach >= :threshold THEN flagged ELSE unflagged END"
_VERDICTS = {
    "flagged": "reach >= :threshold",
    "unflagged": "reach < :threshold",
    "unscored": "reach IS NULL",
}
_FILTERS = {
    "sentiment": ":sentiment = CASE WHEN reach >= :threshold "
    "THEN flagged_sentiment ELSE unflagged_sentiment END",
    "theme": "theme = :theme",
    "words": "instr(folded(text), folded(:words))",
}


class Selection(Strict):
    """Which rows to list. An empty filter lets every row through."""

    threshold: Probability
    verdict: Literal["", "flagged", "unflagged", "unscored"] = ""
    sentiment: Text = ""
    theme: Text = ""
    words: Text = ""
    start: int = Field(0, ge=0, lt=2**31)


class Outcome(NamedTuple):
    """A text's results if it is flagged, and if it is not: their explanations differ."""

    text: str
    flagged: Flat
    unflagged: Flat


def outcomes(detector: Detector, texts: list[object]) -> list[Outcome]:
    """Both results, so that any threshold can be applied later. The network runs only once."""
    flagged, unflagged = (
        map(flat_verdict, detector.detect_many(texts, threshold=threshold, workers=1))
        for threshold in (min(LOWEST_THRESHOLD, detector.threshold), 1)
    )
    return list(map(Outcome, (encodable(cell_text(text)) for text in texts), flagged, unflagged))


class Scores:
    """One model's results for one column. Rows count from 1. One thread may use it at a time.

    Attributes:
        themes: the name and size of each theme, or None until they are sought.
    """

    def __init__(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        self._database = sqlite3.connect(path, check_same_thread=False)
        self._database.executescript(_SCHEMA)
        self._database.create_function("folded", 1, _folded, deterministic=True)
        self.count = 0
        self.themes: dict[str, int] | None = None

    def add(self, results: Sequence[Outcome]) -> None:
        """The next rows."""
        rows = (
            (
                None if flagged["error"] else min(flagged["probability"], unflagged["probability"]),
                flagged["sentiment"],
                unflagged["sentiment"],
                text,
                json.dumps(flagged),
                json.dumps(unflagged),
            )
            for text, flagged, unflagged in results
        )
        with self._database as database:
            database.executemany("INSERT INTO scores VALUES (NULL, ?, NULL, ?, ?, ?, ?, ?)", rows)
        self.count += len(results)

    def flats(self, threshold: float) -> Iterator[Flat]:
        """Every row's result, in the file's order."""
        rows = self._query(f"SELECT {_FLAT} FROM scores ORDER BY row", threshold=threshold)
        return (json.loads(flat) for (flat,) in rows)

    def row(self, number: int) -> tuple[str, float | None]:
        """A row's text, and the highest threshold at which it is flagged."""
        [(text, reach)] = self._query("SELECT text, reach FROM scores WHERE row = :n", n=number)
        return text, reach

    def bars(self, threshold: float) -> list[tuple[int, int]]:
        """For equal steps of probability, how many rows are flagged and how many are not."""
        counted = self._query(
            f"SELECT min({_BARS - 1}, CAST(reach * {_BARS} AS INTEGER)), sum(reach >= :threshold), "
            "sum(reach < :threshold) FROM scores WHERE reach >= 0 GROUP BY 1",
            threshold=threshold,
        )
        found = {bar: (flagged, unflagged) for bar, flagged, unflagged in counted}
        return [found.get(bar, (0, 0)) for bar in range(_BARS)]

    def listing(self, selection: Selection) -> dict[str, object]:
        """How many rows are selected, and a page of them, the most probable first."""
        values = selection.model_dump()
        tests = [test for name, test in _FILTERS.items() if values[name]]
        selected = "FROM scores WHERE " + " AND ".join(
            [_VERDICTS.get(selection.verdict, "1"), *tests]
        )
        [(count,)] = self._query(f"SELECT count(*) {selected}", **values)
        # With a filter, one pass in the file's order beats the index, which "+" switches off.
        order = "+reach" if tests else "reach"
        page = self._query(
            f"SELECT row, theme, text, {_FLAT} {selected} "
            f"ORDER BY {order} DESC, row LIMIT {ROWS_SHOWN} OFFSET :start",
            **values,
        )
        return {"count": count, "rows": [_listed(*row) for row in page]}

    def subjects(self, threshold: float) -> dict[int, str]:
        """What the flagged rows are about, by row. If they are very many, the most probable."""
        rows = self._query(
            "SELECT row, text, flagged FROM scores WHERE reach >= :threshold "
            f"ORDER BY reach DESC, row LIMIT {_MOST_SUBJECTS}",
            threshold=threshold,
        )
        return dict(sorted((row, subject_of(text, json.loads(flat))) for row, text, flat in rows))

    def set_themes(self, themes: Sequence[Theme], rows: Sequence[int]) -> None:
        """`rows` are those of the subjects in which the themes were found."""
        named = ((theme.name, rows[member]) for theme in themes for member in theme.members)
        with self._database as database:
            database.executemany("UPDATE scores SET theme = ? WHERE row = ?", named)
        self.themes = {theme.name: len(theme.members) for theme in themes}

    def close(self) -> None:
        """Let go of the file."""
        self._database.close()

    def _query(self, statement: str, **values: object) -> sqlite3.Cursor:
        return self._database.execute(statement, values)


def _listed(row: int, theme: str | None, text: str, result: str) -> dict[str, object]:
    flat = json.loads(result)
    shown = ("sarcastic", "probability", "explanation", "sentiment", "error")
    return {"row": row, "theme": theme, "pieces": shaded(text, flat)} | {k: flat[k] for k in shown}


def _folded(text: str) -> str:
    """A search minds neither case nor the curl of an apostrophe."""
    return text.casefold().replace("’", "'")
