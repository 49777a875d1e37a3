"""Tables 3 to 7 and Figure 2 as one Markdown page, from whichever runs exist."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean, stdev

from deadpan.errors import DeadpanError
from deadpan.evaluation.saving import replacing
from deadpan.experiments.detection.effects import gain
from deadpan.experiments.detection.methods import BY_LAYERS, DATASET_TITLES, GROUPS, METHODS
from deadpan.experiments.detection.published import STATISTICS, published
from deadpan.experiments.detection.records import Key, Record, Results

PAGE, PICTURE = "README.md", "figure-2.png"
NOT_RUN = "not run"

_INTRODUCTION = """# SD-APRR, reproduced

Written by `deadpan reproduce detection` from the runs in this folder. Scores are per cent on the
test split: the mean, ± the standard deviation between seeds, and (the number of seeds). "Paper" is
Min et al. (2023), who average five seeds. docs/reproduce-detection.md lists the departures.

† Another split than the paper's, so the two values are not comparable. Its iSarcasm is published
as tweet ids only, and Ghosh's test file overlaps the training file."""
_WORDS_MARKED = 4
_FIGURES = {"macro_f1": "Macro-F1", "accuracy": "Accuracy"}
_PARTS = {"text": "Text", "linkers": "Linkers", "result": "Result", "reaction": "Reaction"}

Runs = Mapping[Key, Record]
System = tuple[str, str]
"""A method and its encoder."""


def check_folder(results: Results) -> None:
    """Refuse a folder where the page would replace someone else's."""
    page, heading = results.folder / PAGE, _INTRODUCTION.partition("\n")[0].encode()
    if results.folder.is_file() or (page.exists() and not page.read_bytes().startswith(heading)):
        raise DeadpanError(f"{results.folder} is in use for something else. Give -o a new folder.")


def write_report(results: Results) -> Path:
    """Write the page and its picture, and give the page's path."""
    runs = results.runs()
    table5 = _systems(runs, [*GROUPS["table5"], "sd-aprr-no-augmentation"])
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
            {k.encoder for k in runs if k.method in methods and _alike(k.method, method)} or {""}
        )
    ]


def _alike(one: str, other: str) -> bool:
    return METHODS[one].architecture == METHODS[other].architecture


def _seeds(runs: Runs, dataset: str, system: System) -> list[Key]:
    return [key for key in runs if key[:3] == (dataset, *system)]


def _per_cent(runs: Runs, dataset: str, system: System, figure: str) -> list[float]:
    return [100 * runs[key]["test"][figure][0] for key in _seeds(runs, dataset, system)]


def _cell(scores: Sequence[float]) -> str:
    if not scores:
        return NOT_RUN
    spread = f" ± {stdev(scores):.1f}" if len(scores) > 1 else ""
    return f"{fmean(scores):.1f}{spread} ({len(scores)})"


def _title(system: System) -> str:
    method, encoder = system
    return METHODS[method].title + f" ({encoder})" * bool(encoder)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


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
    return _table(["", *ours, *(f"Paper: {name.lower()}" for name in ours if name != "Dev")], rows)


def _scores(runs: Runs, systems: Sequence[System]) -> Iterable[str]:
    for figure, name in _FIGURES.items():
        rows = []
        for system in systems:
            rows.append([_title(system)])
            for dataset in DATASET_TITLES:
                theirs = published(system[0], dataset, figure)
                rows[-1] += [_cell(_per_cent(runs, dataset, system, figure)), str(theirs or "")]
        yield _table([name, *(x for t in DATASET_TITLES.values() for x in (t, "Paper"))], rows)
    yield _setups(run for key, run in runs.items() if key[1:3] in systems)


def _setups(records: Iterable[Record]) -> str:
    """What a table's runs were made with."""
    found: dict[str, set[str]] = {
        name: set() for name in ("Commonsense", "Word vectors", "Patience", "Epoch limit")
    }
    for setup in (record["setup"] for record in records):
        if "commonsense" in setup:
            found["Commonsense"].add(f"{setup['commonsense']}, {setup['commonsense_fingerprint']}")
        if "vectors" in setup:
            found["Word vectors"].add(setup["vectors"])
        if setup:
            found["Patience"].add(str(setup["patience"]))
            found["Epoch limit"].add(str(setup["epochs"]))
    return " ".join(f"{name}: {'; '.join(sorted(used))}." for name, used in found.items() if used)


def _effects(results: Results, runs: Runs, systems: Sequence[System]) -> Iterable[str]:
    rows = []
    for method, encoder in systems:
        full = str(METHODS[method].architecture)
        if method == full:
            continue
        rows.append([_title((method, encoder)).removeprefix("w/o ")])
        for dataset in DATASET_TITLES:
            sides = [_seeds(runs, dataset, (name, encoder)) for name in (full, method)]
            if not all(sides):
                rows[-1].append(NOT_RUN)
                continue
            value, low, high = gain(*([results.predictions(k) for k in side] for side in sides))
            finding = "helps" if low > 0 else "hurts" if high < 0 else "no clear effect"
            rows[-1].append(
                f"{100 * value:+.1f} ({100 * low:+.1f} to {100 * high:+.1f}): {finding}"
            )
    yield (
        "What each part adds to macro-F1, with a 95% interval from resampling test rows and seeds. "
        "With one seed, the interval leaves out the luck of training."
    )
    yield _table(["Part", *DATASET_TITLES.values()], rows)


def _masks(runs: Runs) -> Iterable[str]:
    shown = {key.dataset: run for key, run in runs.items() if "masks" in run}
    rows = []
    for dataset, title in DATASET_TITLES.items():
        means = shown[dataset]["masks"]["means"] if dataset in shown else {}
        rows.append([title, *(f"{means[p]:.3f}" if p in means else NOT_RUN for p in _PARTS)])
    yield "The last layer's mean mask on test words, for SD-APRR's first seed. 1 is kept whole."
    yield _table(["Trained on", *_PARTS.values()], rows)
    if shown:
        yield (
            "Model-written examples. The words with the lowest masks are in bold: compare their "
            "values with the highest. The paper marks such words and gives no values."
        )
        examples = [
            [title, _lowest_marked(words), f"{max(mask for _, mask in words):.3f}"]
            for dataset, title in DATASET_TITLES.items()
            if dataset in shown
            for words in shown[dataset]["masks"]["examples"]
        ]
        yield _table(["Trained on", "Augmented text", "Highest mask"], examples)
    yield _setups(shown.values())


def _lowest_marked(words: Sequence[tuple[str, float]]) -> str:
    bar = sorted(mask for _, mask in words)[_WORDS_MARKED]
    return " ".join(f"**{word}** ({mask:.3f})" if mask < bar else word for word, mask in words)


def _layers(runs: Runs, picture: Path) -> Iterable[str]:
    scores = {
        title: {
            n: _per_cent(runs, dataset, (name, ""), "macro_f1") for n, name in BY_LAYERS.items()
        }
        for dataset, title in DATASET_TITLES.items()
    }
    yield "The paper plots this without values: one layer is best on SemEval18, three elsewhere."
    rows = ([title, *map(_cell, by_layers.values())] for title, by_layers in scores.items())
    yield _table(["Macro-F1", *(f"L = {n}" for n in BY_LAYERS)], rows)
    lines = {
        title: {n: fmean(found) for n, found in by_layers.items() if found}
        for title, by_layers in scores.items()
        if sum(map(bool, by_layers.values())) > 1
    }
    if lines:
        _draw(lines, picture)
        yield f"![Macro-F1 against the number of graph layers]({picture.name})"
    yield _setups(run for key, run in runs.items() if key.method in BY_LAYERS.values())


def _encoder_runs(runs: Runs) -> Iterable[str]:
    """Such runs are slow, so their epochs often differ, and the dev score picks among them."""
    rows = []
    for key, run in runs.items():
        if key.encoder:
            value, low, high = (f"{100 * score:.1f}" for score in run["test"]["macro_f1"])
            rows.append([DATASET_TITLES[key.dataset], _title(key[1:3]), key.seed])
            rows[-1].append(f"{run['best_epoch']} of at most {run['setup']['epochs']}")
            rows[-1] += [f"{100 * max(run['dev_macro_f1']):.1f}", f"{value} ({low} to {high})"]
    if rows:
        yield "## Each run on an encoder"
        yield "Macro-F1, with a 95% interval from resampling test rows."
        yield _table(["Data set", "Method", "Seed", "Epoch kept", "Dev", "Test"], rows)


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
