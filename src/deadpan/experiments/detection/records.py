"""A results folder: for each finished run, its figures as JSON and its predictions as CSV."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from deadpan.errors import DeadpanError
from deadpan.evaluation.predictions import Prediction, read_predictions, write_predictions
from deadpan.tables.destination import replacing

FORMAT = 1

Record = dict[str, Any]


class Key(NamedTuple):
    """What tells runs apart. `encoder` is a pretrained encoder's short name, or empty."""

    dataset: str
    method: str
    encoder: str
    seed: int

    def __str__(self) -> str:
        system = f"{self.method}@{self.encoder}" if self.encoder else self.method
        return f"{self.dataset}/{system}.seed{self.seed}"


class Results:
    """Several processes may write to one folder: each file appears whole or not at all."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def record(self, name: Key | str) -> Record | None:
        """A finished run, or another record by name; None if there is none."""
        path = self.folder / f"{name}.json"
        if not path.exists():
            return None
        try:
            record: Record = json.loads(path.read_bytes())
            if record["format"] > FORMAT:
                raise DeadpanError(f"{path} was written by a later release. Upgrade Deadpan.")
        except (ValueError, KeyError, TypeError) as error:
            raise DeadpanError(f"{path} is damaged. Delete it, and it is made again.") from error
        return record

    def runs(self) -> dict[Key, Record]:
        """Every finished run."""
        paths = sorted(self.folder.glob("*/*.seed*.json"))
        found = (self.record(f"{path.parent.name}/{path.stem}") for path in paths)
        return {Key(*(run[field] for field in Key._fields)): run for run in found if run}

    def predictions(self, key: Key) -> list[Prediction]:
        """A run's answer for each test row."""
        return read_predictions(self.folder / f"{key}.csv")

    def save_run(self, key: Key, record: Record, rows: Sequence[Prediction]) -> None:
        """The record goes last, since it is what marks the run as finished."""
        (self.folder / key.dataset).mkdir(parents=True, exist_ok=True)
        (self.folder / f"{key}.json").unlink(missing_ok=True)
        write_predictions(self.folder / f"{key}.csv", rows)
        self.save(key, {**key._asdict(), **record})

    def save(self, name: Key | str, record: Record) -> None:
        """Write a record, one field to a line."""
        path = self.folder / f"{name}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        fields = {"format": FORMAT, **record}
        lines = ",\n".join(f" {json.dumps(k)}: {json.dumps(v)}" for k, v in fields.items())
        with replacing(path) as draft:
            draft.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
