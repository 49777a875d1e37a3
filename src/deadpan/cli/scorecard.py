"""The tables that `deadpan evaluate` prints."""

from collections.abc import Mapping, Sequence
from typing import Any

from deadpan.cli.terminal import harmless

_NAMES = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "precision": "Precision (sarcastic)",
    "recall": "Recall (sarcastic)",
    "f1": "F1 (sarcastic)",
    "roc_auc": "ROC-AUC",
    "calibration_error": "Calibration error",
}


def scorecard(record: Mapping[str, Any]) -> str:
    """The record that `--json` prints, for a person."""
    share = record["sarcastic"] / record["rows"]
    heading = f"{record['rows']:,} rows, {record['sarcastic']:,} sarcastic ({share:.1%})"
    if record["threshold"] is not None:
        heading += f", threshold {record['threshold']}"
    subject = f"{record['model']} on {record['data']}" if record["model"] else record["data"]
    table = [["", "Value", "95% interval", "Always no"]]
    for name, figure in record["figures"].items():
        baseline = _number(record["always_no"][name])
        table.append([_NAMES[name], _number(figure["value"]), _interval(figure, ""), baseline])
    parts = [harmless(f"{subject}: {heading}"), _laid_out(table)]
    if record["comparison"]:
        parts += _comparison(record)
    if record["notes"]:
        parts.append("\n".join(map(harmless, record["notes"])))
    return "\n\n".join(parts)


def _comparison(record: Mapping[str, Any]) -> list[str]:
    table = [["", "A", "B", "A - B", "95% interval", "p"]]
    for name, gap in record["comparison"].items():
        both = _number(gap["first"]), _number(gap["second"])
        difference = _number(gap["difference"], "+"), _interval(gap, "+")
        table.append([_NAMES[name], *both, *difference, _number(gap["p_value"])])
    heading = f"Paired bootstrap of A ({record['data']}) against B ({record['against']})"
    return [harmless(heading), _laid_out(table)]


def _number(value: float | None, sign: str = "") -> str:
    return "-" if value is None else f"{value:{sign}.3f}"


def _interval(figure: Mapping[str, float | None], sign: str) -> str:
    low, high = figure["low"], figure["high"]
    return "-" if low is None else f"{_number(low, sign)} to {_number(high, sign)}"


def _laid_out(table: Sequence[Sequence[str]]) -> str:
    first, *others = (max(map(len, column)) for column in zip(*table, strict=True))
    return "\n".join(
        "   ".join([name.ljust(first), *map(str.rjust, cells, others)]) for name, *cells in table
    )
