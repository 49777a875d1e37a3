"""Tables 3 to 7, Figure 2 and the tables on the gap as one page, from whichever runs exist."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean

from deadpan.errors import DeadpanError
from deadpan.experiments.detection import gap_tables
from deadpan.experiments.detection.cells import NOT_RUN, Runs, System, comparable, table, title_of
from deadpan.experiments.detection.effects import gain
from deadpan.experiments.detection.methods import (
    BY_LAYERS,
    DATASET_TITLES,
    GROUPS,
    MASKS_SHOWN,
    METHODS,
)
from deadpan.experiments.detection.published import STATISTICS, published
from deadpan.experiments.detection.records import Key, Results
from deadpan.tables.destination import replacing

PAGE, PICTURE = "README.md", "figure-2.png"

_INTRODUCTION = """# SD-APRR, reproduced

Written by `deadpan reproduce detection` from the runs in this folder. Scores are per cent on the
test split: the mean, ± the standard deviation between seeds, and (the number of seeds). "Paper" is
Min et al. (2023), who average five seeds. A raised letter says which word vectors and commonsense
model a cell's runs used, and is explained under its table. docs/reproduce-detection.md says what
"our regularisation" is, and lists the departures from the paper.

† Another split than the paper's, so the two values are not comparable. Its iSarcasm is published
as tweet ids only, and Ghosh's test file overlaps the training file."""
_WORDS_MARKED = 4
_FIGURES = {"macro_f1": "Macro-F1", "accuracy": "Accuracy"}
_PARTS = {"text": "Text", "linkers": "Linkers", "result": "Result", "reaction": "Reaction"}


def check_folder(results: Results) -> None:
    """Refuse a folder where the page would replace someone else's."""
    page, heading = results.folder / PAGE, _INTRODUCTION.partition("\n")[0].encode()
    if results.folder.is_file() or (page.exists() and not page.read_bytes().startswith(heading)):
        raise DeadpanError(f"{results.folder} is in use for something else. Give -o a new folder.")


def write_report(results: Results) -> Path:
    """Write the page and its picture, and give the page's path."""
    runs = Runs(results.runs())
    ablations = {*GROUPS["table5"], "sd-aprr-no-augmentation"}
    table5 = _systems(runs, [method for method in METHODS if method in ablations])
    table6 = sorted(_systems(runs, GROUPS["table6"]), key=lambda system: system[1])
    beyond = _systems(runs, ["sd-aprr-bert", "sd-aprr-contextual"])
    parts = [
        _INTRODUCTION,
        "## Table 3: the data sets",
        _statistics(results),
        "## Table 4: all methods",
        *_scores(runs, _systems(runs, GROUPS["table4"]) + beyond),
        "## Table 5: ablations",
        *_scores(runs, table5),
        *_effects(results, runs, table5),
        "## Table 6: ablations with an encoder in place of the graph",
        *_scores(runs, table6),
        *_effects(results, runs, table6),
        "## Table 7: mask weights",
        *_masks(runs),
        "## Figure 2: the number of graph layers",
        *_layers(runs, results.folder / PICTURE),
        "## The suspects for the gap, one at a time",
        *gap_tables.suspects(runs),
        "## A diagnosis, not our result: what a flawed protocol would add",
        *gap_tables.diagnosis(runs),
        *_encoder_runs(runs),
    ]
    with replacing(results.folder / PAGE) as draft:
        draft.write_text("\n\n".join(filter(None, parts)) + "\n", encoding="utf-8")
    return results.folder / PAGE


def _systems(runs: Runs, methods: Sequence[str]) -> list[System]:
    """Each method once for every encoder that its architecture was run with."""
    return [
        (method, encoder)
        for method in methods
        for encoder in sorted(
            {k.encoder for k in runs.records if k.method in methods and _alike(k.method, method)}
            or {""}
        )
    ]


def _alike(one: str, other: str) -> bool:
    return METHODS[one].architecture == METHODS[other].architecture


def _statistics(results: Results) -> str:
    rows = []
    for dataset, title in DATASET_TITLES.items():
        ours = [NOT_RUN] * 5
        if found := results.record(f"{dataset}/statistics"):
            ours = [f"{found[part]:,}" for part in ("train", "dev", "test", "length")]
            ours.append(f"{found['sarcastic']:.0%}")
        train, test, length, share = STATISTICS[dataset]
        rows.append([title, *ours, f"{train:,}", f"{test:,}", length, f"{share}%"])
    ours = ["Train", "Dev", "Test", "Mean length", "Sarcastic"]
    return table(["", *ours, *(f"Paper: {name.lower()}" for name in ours if name != "Dev")], rows)


def _scores(runs: Runs, systems: Sequence[System]) -> Iterable[str]:
    for figure, name in _FIGURES.items():
        rows = []
        for system in systems:
            rows.append([title_of(system)])
            for dataset in DATASET_TITLES:
                theirs = published(system[0], dataset, figure)
                rows[-1] += [runs.test_cell(runs.of(dataset, system), figure), str(theirs or "")]
        yield table([name, *(x for t in DATASET_TITLES.values() for x in (t, "Paper"))], rows)
    yield runs.notes(run for key, run in runs.records.items() if key[1:3] in systems)


def _effects(results: Results, runs: Runs, systems: Sequence[System]) -> Iterable[str]:
    rows = []
    for method, encoder in systems:
        if whole := METHODS[method].ablates:
            rows.append([METHODS[method].title.removeprefix("w/o "), title_of((whole, encoder))])
            for dataset in DATASET_TITLES:
                sides = [runs.keys(dataset, (name, encoder)) for name in (whole, method)]
                rows[-1].append(_effect(results, runs, *sides))
    yield (
        "What each part adds to macro-F1, with a 95% interval from resampling test rows and seeds. "
        "With one seed, the interval leaves out the luck of training."
    )
    yield table(["Part", "Of", *DATASET_TITLES.values()], rows)


def _effect(results: Results, runs: Runs, whole: list[Key], ablated: list[Key]) -> str:
    if not (whole and ablated):
        return NOT_RUN
    if not comparable([runs.records[key] for key in whole + ablated]):
        return "not comparable: other vectors or commonsense"
    value, low, high = gain(*([results.predictions(k) for k in side] for side in (whole, ablated)))
    finding = "helps" if low > 0 else "hurts" if high < 0 else "no clear effect"
    return f"{100 * value:+.1f} ({100 * low:+.1f} to {100 * high:+.1f}): {finding}"


def _masks(runs: Runs) -> Iterable[str]:
    shown = [
        (title, METHODS[method].title, run)
        for dataset, title in DATASET_TITLES.items()
        for method in MASKS_SHOWN
        for run in runs.of(dataset, (method, ""))
        if "masks" in run
    ]
    rows = []
    for dataset, method, run in shown:
        means = [run["masks"]["means"].get(part) for part in _PARTS]
        cells = ["" if mean is None else f"{mean:.3f}" for mean in means]
        spread = ", ".join(f"{value:.3f}" for value in run["masks"].get("spread", ()))
        rows.append([dataset, method + runs.mark([run]), *cells, spread or "not recorded"])
    yield (
        "The last layer's mean mask on each kind of test word, for the first seed. 1 keeps a word "
        'whole. "Spread" is the standard deviation over all words, for each layer in turn: near 0, '
        "that layer's masks treat all words alike."
    )
    yield table(["Trained on", "Method", *_PARTS.values(), "Spread"], rows)
    if shown:
        yield (
            "Model-written examples, under each data set's last method above. The words with the "
            "lowest masks are in bold: compare their values with the highest. The paper marks such "
            "words and gives no values."
        )
        last = {dataset: run for dataset, _, run in shown}
        examples = [
            [dataset, _lowest_marked(words), f"{max(mask for _, mask in words):.3f}"]
            for dataset, run in last.items()
            for words in run["masks"]["examples"]
        ]
        yield table(["Trained on", "Augmented text", "Highest mask"], examples)
    yield runs.notes(run for *_, run in shown)


def _lowest_marked(words: Sequence[tuple[str, float]]) -> str:
    bar = sorted(mask for _, mask in words)[_WORDS_MARKED]
    return " ".join(f"**{word}** ({mask:.3f})" if mask < bar else word for word, mask in words)


def _layers(runs: Runs, picture: Path) -> Iterable[str]:
    found = {
        title: {n: runs.of(dataset, (name, "")) for n, name in BY_LAYERS.items()}
        for dataset, title in DATASET_TITLES.items()
    }
    yield (
        "SD-APRR as published. The paper plots this without values: one layer is best on "
        "SemEval18, three elsewhere."
    )
    rows = ([title, *map(runs.test_cell, by_layers.values())] for title, by_layers in found.items())
    yield table(["Macro-F1", *(f"L = {n}" for n in BY_LAYERS)], rows)
    lines = {
        title: {
            n: 100 * fmean(run["test"]["macro_f1"][0] for run in seeds)
            for n, seeds in by_layers.items()
            if seeds
        }
        for title, by_layers in found.items()
        if sum(map(bool, by_layers.values())) > 1
    }
    if lines:
        _draw(lines, picture)
        yield f"![Macro-F1 against the number of graph layers]({picture.name})"
    yield runs.notes(run for key, run in runs.records.items() if key.method in BY_LAYERS.values())


def _encoder_runs(runs: Runs) -> Iterable[str]:
    """Such runs are slow, so their epochs often differ, and the dev score picks among them."""
    rows = []
    for key, run in runs.records.items():
        if key.encoder:
            value, low, high = (f"{100 * score:.1f}" for score in run["test"]["macro_f1"])
            rows.append([DATASET_TITLES[key.dataset], title_of(key[1:3]), key.seed])
            rows[-1].append(f"{run['best_epoch']} of at most {run['setup']['epochs']}")
            rows[-1] += [f"{100 * max(run['dev_macro_f1']):.1f}", f"{value} ({low} to {high})"]
    if rows:
        yield "## Each run on an encoder"
        yield "Macro-F1, with a 95% interval from resampling test rows."
        yield table(["Data set", "Method", "Seed", "Epoch kept", "Dev", "Test"], rows)


def _draw(lines: Mapping[str, Mapping[int, float]], picture: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.5), dpi=110, layout="constrained")
    axes = figure.subplots()
    for title, points in lines.items():
        axes.plot(list(points), list(points.values()), "o-", label=title)
    axes.set(xlabel="Masked graph layers", ylabel="Test macro-F1 (%)", xticks=list(BY_LAYERS))
    axes.grid(alpha=0.25)
    axes.legend()
    with replacing(picture) as draft:
        figure.savefig(draft)
