"""The evaluation's results as Markdown tables, beside the published values."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from deadpan.evaluation.metrics import Figure
from deadpan.experiments.replies.ratings import DIMENSIONS

PUBLISHED = {  # Oprea et al. 2021, Table 3: the four dimensions, then diversity
    "DialoGPT": (0.6, 0.3, 2.3, 2.0, 0.92),
    "DialoGPT+R3": (0.8, 0.3, 0.9, 1.3, 0.92),
    "SarcasmBot": (2.5, 0.8, 1.4, 0.9, 0.14),
    "Ch-xNeed": (1.9, 0.6, 1.3, 1.6, 0.80),
    "Ch-xAttr": (2.1, 0.6, 1.3, 1.4, 0.80),
    "Ch-xReact": (1.7, 0.4, 1.0, 1.0, 0.35),
    "Ch-xEffect": (1.6, 0.5, 1.1, 1.3, 0.67),
}
_SHARES = {
    "answered": "Events answered, the very negative partition aside",
    "distinct_masked": "Distinct first replies, with the echoed event masked",
    "commonest_pattern": "First replies that use the commonest pattern",
}
_STAND_IN = " (stand-in: "


def system_name(system: str, stand_in: str | None) -> str:
    """A system's name in the tables, which says so if another model took DialoGPT's place."""
    return f"{system}{_STAND_IN}{stand_in})" if stand_in else system


def results_page(results: Mapping[str, Any]) -> str:
    """Diversity for every system, the natural style's figures, and the models used."""
    diversity = [
        [name, row["replies"], row["distinct"], f"{row['diversity']:.2f}", _published(name, -1, 2)]
        for name, row in results["systems"].items()
    ]
    natural = results["natural"]
    shares = [[title, _share(*natural[name])] for name, title in _SHARES.items()]
    outcomes = [[name, *counts.values()] for name, counts in natural["partitions"].items()]
    models = [[role, used["name"], used["paper"]] for role, used in results["models"].items()]
    parts = [
        f"# Replies to {results['events']} events",
        f"Drawn with seed {results['seed']} from {results['pool']:,} held-out first-person texts. "
        "Nothing here was rated by people.",
        "## Diversity (Table 3), tact off",
        _table(["System", "Replies", "Distinct", "Diversity", "Published"], diversity),
        "## The natural style, tact on",
        _table(["Measure", "Share"], shares),
        _table(["Partition", "Answered", "Declined: sensitive", "Declined: no event"], outcomes),
        "## Models",
        _table(["Role", "Here", "In the paper"], models),
    ]
    return "\n\n".join(parts) + "\n"


def ratings_page(scores: Mapping[str, Mapping[str, tuple[Figure, int]]]) -> str:
    """Table 3's means from 0 to 4, each with its interval, its count and the published value."""
    rows = [
        [name, *(_rating(*row[each], _published(name, i, 1)) for i, each in enumerate(DIMENSIONS))]
        for name, row in scores.items()
    ]
    legend = "Each cell: the mean from 0 to 4 [95% interval], replies rated; the published mean."
    return f"{_table(['System', *map(str.capitalize, DIMENSIONS)], rows)}\n\n{legend}\n"


def _published(name: str, column: int, digits: int) -> str:
    row = PUBLISHED.get(name.partition(_STAND_IN)[0])
    return f"{row[column]:.{digits}f}" if row else "-"


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.3f} ({part} of {whole})" if whole else "-"


def _rating(figure: Figure, count: int, published: str) -> str:
    if figure.value is None:
        return f"not rated; {published}"
    interval = "" if figure.low is None else f" [{figure.low:.2f}, {figure.high:.2f}]"
    return f"{figure.value:.2f}{interval}, n={count}; {published}"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [[str(cell).replace("|", r"\|") for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)
