"""The two tables that account for the gap between our scores and the paper's."""

from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

from deadpan.experiments.detection.cells import NOT_RUN, Runs, cell, table
from deadpan.experiments.detection.methods import DATASET_TITLES, DIAGNOSED, GROUPS, METHODS
from deadpan.experiments.detection.published import published
from deadpan.experiments.detection.records import Record

_FLAWS: dict[str, Callable[[Record], float | None]] = {
    "Best epoch on test": lambda found: max(found["by_epoch"]),
    "Best on test, checked every 5 steps": lambda found: found.get("best_check"),
    "Label hashtags left in the test texts": lambda found: found.get("with_hashtags"),
}


def suspects(runs: Runs) -> Iterator[str]:
    """Each change to the published training alone, and then those that were kept together."""
    yield (
        "Each row that begins with 'With' makes one change to SD-APRR as published. Dev "
        "scores are those of the epoch kept, which was chosen for its dev macro-F1, so they are "
        "optimistic. The changes were chosen on dev data; test scores are given for the record."
    )
    shown = []
    for dataset, title in DATASET_TITLES.items():
        found = {
            method: [run for run in runs.of(dataset, (method, "")) if "dev_roc_auc" in run]
            for method in GROUPS["suspects"]
        }
        if any(records for method, records in found.items() if method not in DIAGNOSED):
            rows = [_suspect(runs, method, records) for method, records in found.items() if records]
            yield table([title, "Epoch kept", "Dev macro-F1", "Dev ROC-AUC", "Test macro-F1"], rows)
            shown += [record for records in found.values() for record in records]
    yield runs.notes(shown) or "None has been run."


def _suspect(runs: Runs, method: str, records: Sequence[Record]) -> list[str]:
    return [
        METHODS[method].title,
        f"{fmean(record['best_epoch'] for record in records):.1f}",
        cell([max(record["dev_macro_f1"]) for record in records]),
        cell([record["dev_roc_auc"] for record in records]),
        runs.test_cell(records),
    ]


def diagnosis(runs: Runs) -> Iterator[str]:
    """What the same runs would have scored under a flawed protocol."""
    yield (
        '**Only the column "Our result" is a result.** The next three show the macro-F1 that the '
        "same runs would report if test data chose the checkpoint, as in ADGCN's code, or if the "
        "test texts gave their labels away. Each is followed by its gain over those runs' results. "
        "The runs were still stopped by dev data, so a longer search on test could find more."
    )
    rows, shown = [], []
    for dataset, title in DATASET_TITLES.items():
        for method in DIAGNOSED:
            if records := [run for run in runs.of(dataset, (method, "")) if "diagnosis" in run]:
                flawed = [_flawed(records, score_of) for score_of in _FLAWS.values()]
                theirs = published("sd-aprr", dataset, "macro_f1")
                rows.append(
                    [title, METHODS[method].title, runs.test_cell(records), *flawed, theirs]
                )
                shown += records
    yield table(["Data set", "Method", "Our result", *_FLAWS, "Paper"], rows)
    for rule in {run["diagnosis"].get("hashtag_rule") for run in shown} - {None}:
        yield (
            "The networks were trained without label hashtags. With no network at all, flagging "
            f"the texts that have one scores {100 * rule:.1f} on SemEval18's public test file."
        )
    yield runs.notes(shown)


def _flawed(records: Sequence[Record], score_of: Callable[[Record], float | None]) -> str:
    pairs = [
        (score, record["test"]["macro_f1"][0])
        for record in records
        if (score := score_of(record["diagnosis"])) is not None
    ]
    if not pairs:
        return NOT_RUN
    gain = fmean(flawed - fair for flawed, fair in pairs)
    return f"{cell([flawed for flawed, _ in pairs])}, {100 * gain:+.1f}"
