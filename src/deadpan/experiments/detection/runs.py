"""Making the runs that a results folder lacks. Only dev data makes choices."""

import hashlib
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from pathlib import Path, PurePath
from statistics import fmean

from filelock import FileLock, Timeout

from deadpan.cache import cache_folder
from deadpan.commonsense.loading import load_commonsense
from deadpan.errors import DeadpanError
from deadpan.evaluation.datasets import Example, Splits, load_dataset
from deadpan.evaluation.metrics import values
from deadpan.evaluation.predictions import Prediction, prediction_figures, row_id
from deadpan.experiments.detection import diagnosis
from deadpan.experiments.detection.classical import majority, tfidf
from deadpan.experiments.detection.masks import mask_record
from deadpan.experiments.detection.methods import DIAGNOSED, MASKS_SHOWN, METHODS, PUBLISHED
from deadpan.experiments.detection.records import Key, Record, Results
from deadpan.text.normalise import forms_of, with_placeholders
from deadpan.training.epochs import best_of, logits, train_epochs
from deadpan.training.output import data_hash
from deadpan.training.remedies import AS_PUBLISHED
from deadpan.training.run import TrainingRun
from deadpan.training.settings import FULL_GLOVE, Settings, applicable


@dataclass(frozen=True)
class Plan:
    """The runs asked for. Each option reaches the methods that it applies to."""

    datasets: Sequence[str]
    methods: Sequence[str]
    seeds: int
    encoder: str | None = None
    vectors: Path | None = None
    commonsense: str | None = None
    epochs: int | None = None
    patience: int | None = None

    def keys(self) -> Iterator[Key]:
        """Seed by seed, so that stopping early leaves every method with a run."""
        for seed in range(self.seeds):
            for dataset in self.datasets:
                for method in self.methods:
                    if settings := self.settings(method, seed):
                        encoder = settings.encoder or (settings.design and settings.design.encoder)
                        yield Key(dataset, method, PurePath(encoder or "").name, seed)
                    elif seed == 0:
                        yield Key(dataset, method, "", seed)

    def settings(self, method: str, seed: int) -> Settings | None:
        """How a method is trained; None if it is no network."""
        _, architecture, switches, *_ = METHODS[method]
        if architecture is None:
            return None
        options = {k: v for k, v in vars(self).items() if k in applicable(architecture)}
        return Settings(architecture, seed=seed, **options, **switches)

    def setup(self, key: Key) -> Record:
        """All that a run's result depends on, beyond its key and its data."""
        settings = self.settings(key.method, key.seed)
        if settings is None or settings.design is None:
            return {}
        design = settings.design
        setup: Record = dict(zip(("epochs", "patience"), settings.limits, strict=True))
        if not design.encoder:
            name = self.vectors.name if self.vectors else "pruned GloVe"
            setup["vectors"] = "full GloVe" if self.vectors == FULL_GLOVE else name
        if design.knowledge or (design.augmented and (settings.result or settings.reaction)):
            setup["commonsense"], setup["commonsense_fingerprint"] = self._commonsense
        if (remedies := METHODS[key.method].remedies) != AS_PUBLISHED:
            setup["remedies"] = remedies._asdict()
        return setup

    @cached_property
    def _commonsense(self) -> tuple[str, str]:
        model = load_commonsense(self.commonsense or "default")
        return model.name, model.fingerprint


def complete(
    plan: Plan, results: Results, report: Callable[[str], None], *, force: bool = False
) -> Iterator[Key]:
    """Make each missing run, and yield its key. One that another process is making is skipped."""
    keys = list(plan.keys())
    for key in keys:
        if (change := _change(plan, key, results)) and not force:
            raise DeadpanError(
                f"{results.folder / str(key)}.json was made with {change}. Give the same options "
                "or another -o, or pass --force to replace such runs."
            )
    data_of = cache(load_dataset)
    for key in keys:
        job = ascii((str(results.folder.resolve()), key, plan.setup(key), plan.encoder))
        work = cache_folder() / "runs" / hashlib.sha256(job.encode()).hexdigest()[:16]
        work.parent.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(work.with_suffix(".lock"), blocking=False):
                if results.record(key) and not _change(plan, key, results):
                    continue
                data = data_of(key.dataset)
                if not results.record(f"{key.dataset}/statistics"):
                    results.save(f"{key.dataset}/statistics", _statistics(data))
                report(f"Running {key}")
                results.save_run(key, *_run(plan, key, data, work, report))
                shutil.rmtree(work, ignore_errors=True)
        except Timeout:
            report(f"Skipping {key}: another process is running it.")
        else:
            yield key


def _change(plan: Plan, key: Key, results: Results) -> str | None:
    """How a finished run's setup differs from the one asked for."""
    if record := results.record(key):
        for name, wanted in plan.setup(key).items():
            if name != "commonsense" and (was := record["setup"].get(name)) != wanted:
                return f"{name.replace('_', ' ')} {was}, not {wanted}"
    return None


def _run(
    plan: Plan, key: Key, data: Splits, work: Path, report: Callable[[str], None]
) -> tuple[Record, list[Prediction]]:
    started = time.process_time()
    record: Record = {"setup": plan.setup(key), "data": data_hash(chain(*data))}
    data = Splits(*(_as_read(key, part) for part in data))
    if settings := plan.settings(key.method, key.seed):
        chances, of_training = _train(settings, key, data, work, report)
        record |= of_training
    else:
        chances = tfidf(data) if key.method.startswith("tfidf") else majority(data)
    rows = [
        Prediction(row_id(key.dataset, "test", index), row.label, round(p, 4), int(p >= 0.5))
        for index, (row, p) in enumerate(zip(data.test, chances, strict=True))
    ]
    record["test"] = {name: list(figure) for name, figure in prediction_figures(rows).items()}
    record["cpu_seconds"] = round(time.process_time() - started)
    report(f"Test macro-F1 {record['test']['macro_f1'][0]:.3f}")
    return record, rows


def _as_read(key: Key, examples: list[Example]) -> list[Example]:
    if not METHODS[key.method].placeholders:
        return examples
    return [Example(with_placeholders(text), label) for text, label in examples]


def _train(
    settings: Settings, key: Key, data: Splits, work: Path, report: Callable[[str], None]
) -> tuple[list[float], Record]:
    """The probability for each test row, and what the record says of training."""
    training = TrainingRun(settings, data.train, METHODS[key.method].remedies)
    network, schedule = training.network, training.start.schedule
    train, dev, test = map(training.items, data)
    often = key == ("semeval18", PUBLISHED, "", 0)  # it makes a run three times as long
    on_test = diagnosis.ScoresOnTest(test, work, often=often)
    watch = on_test.watch if key.method in DIAGNOSED else None
    history = train_epochs(network, train, dev, schedule, key.seed, work, report, watch)
    on_dev = values([item.label for item in dev], logits(network, dev).sigmoid().tolist(), 0.5)
    record: Record = {
        "best_epoch": best_of(history).epoch,
        "dev_macro_f1": [epoch.macro_f1 for epoch in history],
        "dev_roc_auc": round(on_dev["roc_auc"], 4),
    }
    if key.method in MASKS_SHOWN and key.seed == 0:
        record["masks"] = mask_record(training, data.test)
    if key.method in DIAGNOSED:
        record["diagnosis"] = on_test.record()
        if key.dataset == "semeval18":
            leaking = _as_read(key, diagnosis.semeval_with_hashtags())
            record["diagnosis"] |= {
                "with_hashtags": diagnosis.macro_f1(network, training.items(leaking)),
                "hashtag_rule": diagnosis.hashtag_rule(leaking),
            }
    return logits(network, test).sigmoid().tolist(), record


def _statistics(data: Splits) -> Record:
    every = list(chain(*data))
    return {
        **{part: len(rows) for part, rows in data._asdict().items()},
        "length": round(fmean(len(forms_of(row.text)) for row in every), 1),
        "sarcastic": round(fmean(row.label for row in every), 3),
    }
