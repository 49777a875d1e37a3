"""From run records to the cells and notes of a Markdown table."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean, stdev
from string import ascii_lowercase

from deadpan.experiments.detection.methods import METHODS
from deadpan.experiments.detection.records import Key, Record

NOT_RUN = "not run"

System = tuple[str, str]
"""A method and its encoder."""


class Runs:
    """A folder's finished runs. A letter stands for each pair of vectors and commonsense model."""

    def __init__(self, records: Mapping[Key, Record]) -> None:
        self.records = records
        used = sorted({_inputs(record) for record in records.values()} - {""})
        self._letters = {inputs: ascii_lowercase[i % 26] for i, inputs in enumerate(used)}

    def keys(self, dataset: str, system: System) -> list[Key]:
        """One for each seed."""
        return [key for key in self.records if key[:3] == (dataset, *system)]

    def of(self, dataset: str, system: System) -> list[Record]:
        """One for each seed."""
        return [self.records[key] for key in self.keys(dataset, system)]

    def test_cell(self, records: Sequence[Record], figure: str = "macro_f1") -> str:
        """A figure on the test split, with the letters of what its runs read."""
        return cell([record["test"][figure][0] for record in records]) + self.mark(records)

    def mark(self, records: Iterable[Record]) -> str:
        """The runs' letters as a superscript."""
        letters = {self._letters[inputs] for record in records if (inputs := _inputs(record))}
        return f" <sup>{','.join(sorted(letters))}</sup>" if letters else ""

    def notes(self, records: Iterable[Record]) -> str:
        """What a table's letters stand for, and the limits on its runs' epochs."""
        records = list(records)
        used = sorted({_inputs(record) for record in records} - {""})
        notes = [f"<sup>{self._letters[inputs]}</sup> {inputs}." for inputs in used]
        for name, heading in (("patience", "Patience"), ("epochs", "Epoch limit")):
            if limits := sorted({record["setup"][name] for record in records if record["setup"]}):
                notes.append(f"{heading}: {', '.join(map(str, limits))}.")
        return " ".join(notes)


def comparable(records: Sequence[Record]) -> bool:
    """Whether runs agree on their vectors and commonsense model, as far as they have them."""
    return all(
        len({record["setup"][name] for record in records if name in record["setup"]}) <= 1
        for name in ("vectors", "commonsense_fingerprint")
    )


def cell(shares: Sequence[float]) -> str:
    """In per cent: the mean ± the standard deviation (the number of values)."""
    if not shares:
        return NOT_RUN
    spread = f" ± {100 * stdev(shares):.1f}" if len(shares) > 1 else ""
    return f"{100 * fmean(shares):.1f}{spread} ({len(shares)})"


def title_of(system: System) -> str:
    """A system's name in a table."""
    method, encoder = system
    return f"{METHODS[method].title} ({encoder})" if encoder else METHODS[method].title


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _inputs(record: Record) -> str:
    setup, parts = record["setup"], []
    if "vectors" in setup:
        parts.append(f"Word vectors: {setup['vectors']}")
    if "commonsense" in setup:
        parts.append(f"Commonsense: {setup['commonsense']}, {setup['commonsense_fingerprint']}")
    return ". ".join(parts)
