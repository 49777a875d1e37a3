"""Running commands, and writing scored files without a model."""

import csv
from pathlib import Path

from typer.testing import CliRunner

from deadpan.cli import app
from deadpan.detection.columns import PREFIX, VERDICT_COLUMNS


def deadpan(command, status=0, keys=None):
    result = CliRunner().invoke(app, command.split(), input=keys, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def flat(probability, **fields):
    verdict = {"probability": probability, "sarcastic": probability and probability >= 0.5}
    return dict.fromkeys(VERDICT_COLUMNS) | verdict | fields


def write_scored(name, columns, rows, delimiter=","):
    """Each row is its own cells and then a flat verdict."""
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerow([*columns, *(PREFIX + field for field in VERDICT_COLUMNS)])
        writer.writerows([*cells, *verdict.values()] for *cells, verdict in rows)
