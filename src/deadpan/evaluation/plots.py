"""The precision-recall and calibration curves, as one picture."""

from collections.abc import Sequence
from pathlib import Path

from deadpan.errors import DeadpanError, require_extra
from deadpan.evaluation.curves import calibration, precision_recall
from deadpan.evaluation.metrics import values
from deadpan.evaluation.predictions import Prediction
from deadpan.tables.destination import Inputs, replacing

_SUFFIXES = (".png", ".svg", ".pdf")


def check_plot(path: Path) -> None:
    """Refuse a picture that could not be drawn, before any work is done for it."""
    require_extra("train", "matplotlib")
    if path.suffix.lower() not in _SUFFIXES:
        raise DeadpanError(f"{path} names no picture format. End it in .png, .svg or .pdf.")


def plot_curves(
    path: Path, methods: Sequence[tuple[str, Sequence[Prediction]]], *, inputs: Inputs = ()
) -> None:
    """Draw both curves for each named set of predictions on the same rows."""
    check_plot(path)
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 5), dpi=150, layout="constrained")
    left, right = figure.subplots(1, 2)
    lines = []
    for _, rows in methods:
        labels = [row.label for row in rows]
        _, precision, recall = precision_recall(rows)
        lines += left.step([*recall, 0], [*precision, precision[-1]], where="post")
        colour = lines[-1].get_color()
        chosen = values(labels, [row.prediction for row in rows], 0.5)
        left.plot(chosen["recall"], chosen["precision"], "o", color=colour, mec="black")
        expected, observed, sizes = calibration(rows)
        right.plot(expected, observed, color=colour)
        right.scatter(expected, observed, 10 + 600 * sizes / len(rows), color=colour)
    left.axhline(sum(labels) / len(labels), color="grey", linestyle=":")
    right.axline((0, 0), slope=1, color="grey", linestyle=":")
    left.set(title="Precision and recall (dot: as decided)", xlabel="Recall", ylabel="Precision")
    right.set(
        title="Calibration (larger dots hold more rows)",
        xlabel="Probability given",
        ylabel="Share that is sarcastic",
    )
    for axes in (left, right):
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        axes.grid(alpha=0.25)
    legend = figure.legend(lines, [name for name, _ in methods], loc="outside lower center")
    for text in legend.get_texts():
        text.set_parse_math(False)  # a file's name may hold dollar signs
    with replacing(path, inputs=inputs) as draft:
        figure.savefig(draft)
