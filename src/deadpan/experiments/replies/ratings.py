"""The blind rating sheet, and Table 3's scores from filled copies of it."""

import hashlib
import json
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from deadpan.errors import DeadpanError
from deadpan.evaluation.metrics import RESAMPLES, Figure
from deadpan.tables.delimited import write_delimited
from deadpan.tables.reading import open_table
from deadpan.tables.table import named

KEY_FORMAT = 1
DIMENSIONS = ("sarcasm", "humour", "coherence", "specificity")
_SCORES = {spelling: n for n in range(5) for spelling in (str(n), f"{n}.0")}


def write_sheet(
    folder: Path, events: Sequence[str], replies: Mapping[str, Sequence[str | None]], seed: int
) -> tuple[Path, Path]:
    """Write the sheet, which names no system, and the key, which raters must not see.

    Both are named after their content, so a later run never replaces a sheet being filled in.
    """
    rng = random.Random(seed)
    rows, items = [], {}
    for index in rng.sample(range(len(events)), len(events)):
        for system in rng.sample(list(replies), len(replies)):
            if reply := replies[system][index]:
                item = f"r{_digest([seed, events[index], system, reply])}"
                items[item] = system
                rows.append([item, events[index], reply, *[""] * len(DIMENSIONS)])
    name = _digest(rows)[:6]
    sheet, key = folder / f"sheet-{name}.csv", folder / f"key-{name}.json"
    folder.mkdir(parents=True, exist_ok=True)
    stored = {"format": KEY_FORMAT, "systems": list(replies), "items": items}
    key.write_text(json.dumps(stored), encoding="utf-8")
    if not sheet.exists():
        with sheet.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
            write_delimited(file, [["item", "event", "reply", *DIMENSIONS], *rows], ",", False)
    return sheet, key


def score_sheets(sheets: Sequence[Path], key: Path) -> dict[str, dict[str, tuple[Figure, int]]]:
    """For each system and dimension, the mean with its 95% interval, and the replies rated.

    A reply's raters are averaged first and the replies resampled, since raters of one reply
    are not independent evidence about a system. Empty cells are skipped.
    """
    systems, items = _read_key(key)
    given: dict[tuple[str, str], list[int]] = defaultdict(list)
    for sheet in sheets:
        for item, dimension, score in _read_sheet(sheet, items):
            given[item, dimension].append(score)
    if not given:
        raise DeadpanError("The sheets hold no ratings. Fill their last four columns with 0 to 4.")
    means: dict[tuple[str, str], list[float]] = defaultdict(list)
    for (item, dimension), scores in sorted(given.items()):
        means[items[item], dimension].append(float(np.mean(scores)))
    return {
        system: {
            name: (_mean(means[system, name]), len(means[system, name])) for name in DIMENSIONS
        }
        for system in systems
    }


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:12]


def _read_key(path: Path) -> tuple[list[str], dict[str, str]]:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != KEY_FORMAT:
            raise ValueError(stored["format"])
        return list(stored["systems"]), dict(stored["items"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise DeadpanError(
            f"Cannot read {path} as a key. Give --key the key file written with the sheet."
        ) from error


def _read_sheet(path: Path, items: Mapping[str, str]) -> list[tuple[str, str, int]]:
    found = []
    with open_table(path, text_column="item") as table:
        columns = {name: named(table.columns, [name]) for name in ("item", *DIMENSIONS)}
        if wrong := [name for name, indices in columns.items() if len(indices) != 1]:
            raise DeadpanError(f"{path} needs one column called {wrong[0]}. Restore its header.")
        for number, row in enumerate(table.rows(), 2):
            item, *cells = (
                "" if row[i] is None else str(row[i]).strip() for [i] in columns.values()
            )
            if any(cells) and item not in items:
                raise DeadpanError(
                    f"{path}, row {number}: the key has no item {item[:20]!r}. "
                    "Give --key the key file written with this sheet."
                )
            for dimension, cell in zip(DIMENSIONS, cells, strict=True):
                if cell in _SCORES:
                    found.append((item, dimension, _SCORES[cell]))
                elif cell:
                    raise DeadpanError(
                        f"{path}, row {number}: {dimension} is {cell[:20]!r}. "
                        "Give a whole number from 0 to 4, or leave it empty."
                    )
    return found


def _mean(scores: list[float]) -> Figure:
    if len(scores) < 2:
        return Figure(scores[0] if scores else None)
    resampled = np.random.default_rng(0).choice(scores, (RESAMPLES, len(scores))).mean(1)
    low, high = np.percentile(resampled, [2.5, 97.5])
    return Figure(float(np.mean(scores)), float(low), float(high))
