import json
import random
import re
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from deadpan.cli import app
from deadpan.evaluation.datasets import DATASETS, Example, Splits
from deadpan.evaluation.predictions import Prediction, paired_bootstrap, read_predictions
from deadpan.experiments.detection import diagnosis, runs
from deadpan.experiments.detection.effects import gain
from deadpan.experiments.detection.methods import METHODS
from deadpan.experiments.detection.records import Key, Results
from deadpan.experiments.detection.report import write_report
from deadpan.text.normalise import forms_of
from tests.tiny import ROWS

TEST = [*ROWS[26:], Example("https://example.org", 0)]


@pytest.fixture(autouse=True)
def benchmark(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(DATASETS, "semeval18", lambda: Splits(ROWS[:19], ROWS[20:26], TEST))
    gold = tmp_path / "gold.txt"
    lines = (f"0\t{label}\t{text}{' #irony' if label else ''}\n" for text, label in TEST)
    gold.write_text("index\tlabel\ttext\n" + "".join(lines))
    monkeypatch.setattr(diagnosis, "benchmark_file", lambda name: gold)
    monkeypatch.setattr("deadpan.evaluation.metrics.RESAMPLES", 20)


@pytest.fixture
def reproduce(glove):
    def run(options, status=0):
        command = f"reproduce detection -o out --dataset semeval18 --vectors {glove} {options}"
        result = CliRunner().invoke(app, command.split())
        assert result.exit_code == status, result.output or repr(result.exception)
        return result.output

    return run


def row_of(title, *, letters=False):
    lines = Path("out/README.md").read_text(encoding="utf-8").splitlines()
    rows = [re.sub(" <sup>.*?</sup>", "", line) if not letters else line for line in lines]
    return [row[2:-2].split(" | ")[1:] for row in rows if row.startswith(f"| {title} |")]


def test_runs_are_kept_and_the_tables_show_them_beside_the_paper(reproduce, encoder):
    methods = "majority,tfidf,sd-aprr,sd-aprr-no-masking,sd-aprr-layers-1,sd-aprr-bert"
    options = f"--method {methods} --encoder {encoder} --epochs 1"
    assert reproduce(f"{options} --seeds 1").count("Running") == 6
    assert row_of("Majority class")[0][:3] == ["30.0 (1)", "", "not run"]  # F1s of 0.6 and 0
    assert row_of("SD-APRR as published")[0][1::2] == ["70.7", "61.2", "82.3", "78.8"]
    assert row_of("SemEval18")[0][:3] == ["19", "6", "7"]
    assert row_of("NBOW")[0][:2] == ["not run", "65.1"]
    assert row_of("SD-APRR on an encoder (tiny-bert)")[0][0].endswith("(1)")
    assert " to " in row_of("Masking")[0][1]
    run = json.loads(Path("out/semeval18/sd-aprr-bert@tiny-bert.seed0.json").read_text())
    assert row_of("SemEval18")[-1][:4] == [
        "SD-APRR on an encoder (tiny-bert)",
        "0",
        "1 of at most 1",
        f"{100 * run['dev_macro_f1'][0]:.1f}",
    ]
    assert "Commonsense: bundled ranker" in Path("out/README.md").read_text(encoding="utf-8")
    assert Path("out/figure-2.png").read_bytes().startswith(b"\x89PNG")

    rows = read_predictions("out/semeval18/tfidf.seed0.csv")
    assert [row.id for row in rows] == [f"semeval18-test-{index}" for index in range(7)]
    assert [row.prediction for row in rows[:6]] == [row.label for row in TEST[:6]]
    for path in Path("out/semeval18").iterdir():
        assert "wonderful" not in path.read_text()
        assert encoder not in path.read_text()

    again = reproduce("--method majority,sd-aprr --epochs 1 --seeds 2")
    assert [line for line in again.splitlines() if "Running" in line] == [
        "Running semeval18/sd-aprr.seed1"
    ]
    assert row_of("SD-APRR as published")[0][0].endswith("(2)")


def test_runs_with_other_options_are_not_mixed_in(reproduce):
    reproduce("--method nbow --seeds 1 --epochs 1")
    assert "epochs 1, not 2" in reproduce("--method nbow --seeds 1 --epochs 2", 2)
    reproduce("--method nbow --seeds 1 --epochs 2 --force")
    assert len(json.loads(Path("out/semeval18/nbow.seed0.json").read_text())["dev_macro_f1"]) == 2


def test_a_run_that_another_process_is_making_is_skipped(monkeypatch):
    plan, notes, real = runs.Plan(["semeval18"], ["majority"], 1), [], runs._run

    def with_rival(*arguments):
        assert list(runs.complete(plan, Results(Path("out")), notes.append)) == []
        return real(*arguments)

    monkeypatch.setattr(runs, "_run", with_rival)
    assert len(list(runs.complete(plan, Results(Path("out")), print))) == 1
    assert notes == ["Skipping semeval18/majority.seed0: another process is running it."]


def test_wrong_calls(reproduce):
    assert "Choose from: majority" in reproduce("--method svm", 2)
    assert "holds no runs" in reproduce("--tables-only", 2)
    Path("README.md").write_text("Mine")
    assert "in use" in reproduce("--method majority -o .", 2)
    assert Path("README.md").read_text() == "Mine"


def test_every_method_has_valid_settings():
    keys = list(runs.Plan(["ghosh"], list(METHODS), 2).keys())
    assert len({str(key) for key in keys}) == 2 * len(METHODS) - 3
    assert Key("ghosh", "sardeck", "bert-base-uncased", 1) in keys


def guesses(accuracy, seed):
    rng = random.Random(seed)
    flags = [i % 2 if rng.random() < accuracy else 1 - i % 2 for i in range(300)]
    return [Prediction(f"row-{i}", i % 2, flag, flag) for i, flag in enumerate(flags)]


def test_the_gain_of_one_run_is_the_paired_bootstraps_and_seeds_widen_it():
    good, poor = guesses(0.9, 0), guesses(0.6, 1)
    expected = paired_bootstrap(good, poor)["macro_f1"]
    value, low, high = gain([good], [poor])
    assert value == pytest.approx(expected.difference, abs=1e-4)
    assert (low, high) == pytest.approx((expected.low, expected.high), abs=0.015)
    value_of_two, low, high = gain([good, poor], [poor])
    assert value_of_two == pytest.approx(value / 2)
    assert low == 0 and high > value


def test_the_report_says_whether_a_part_helps():
    results = Results(Path("out"))
    for name, accuracy in {
        "": 0.75,
        "-no-result": 0.5,
        "-no-reaction": 1,
        "-no-masking": 0.75,
    }.items():
        record = {"setup": {}, "test": {"accuracy": [accuracy], "macro_f1": [accuracy]}}
        results.save_run(Key("semeval18", f"sd-aprr{name}", "", 0), record, guesses(accuracy, 0))
    write_report(results)
    findings = [row_of(part)[0][1].partition(": ")[2] for part in ("Result", "Reaction", "Masking")]
    assert findings == ["helps", "hurts", "no clear effect"]


def save(method, score, vectors="full GloVe", **more):
    setup = {"vectors": vectors, "epochs": 100, "patience": 3}
    record = {"setup": setup, "test": {"accuracy": [score], "macro_f1": [score]}, **more}
    Results(Path("out")).save_run(Key("semeval18", method, "", 0), record, guesses(score, 0))


def test_runs_on_other_inputs_are_marked_and_not_compared():
    save("sd-aprr", 0.7)
    save("sd-aprr-no-masking", 0.5, "pruned GloVe")
    page = write_report(Results(Path("out"))).read_text(encoding="utf-8")
    assert row_of("w/o Masking", letters=True)[0][0] == "50.0 (1) <sup>b</sup>"
    assert "<sup>b</sup> Word vectors: pruned GloVe." in page
    assert row_of("Masking")[0][1].startswith("not comparable")


def test_the_diagnosis_stays_out_of_the_results():
    save("sd-aprr", 0.6, diagnosis={"by_epoch": [0.6, 0.65, 0.62], "with_hashtags": 0.59})
    write_report(Results(Path("out")))
    assert row_of("SD-APRR as published")[0][0] == "60.0 (1)"
    flawed = ["65.0 (1), +5.0", "not run", "59.0 (1), -1.0"]
    assert row_of("SemEval18")[-1] == ["SD-APRR as published", "60.0 (1)", *flawed, "70.7"]


@pytest.mark.parametrize("method", ["sd-aprr", "sd-aprr-regularised"])
def test_watching_the_test_split_changes_no_result(reproduce, monkeypatch, method):
    monkeypatch.setattr(diagnosis, "ADGCN_CHECKS_EVERY", 1)
    key, options = Key("semeval18", method, "", 0), f"--method {method} --seeds 1 --epochs 3"
    reproduce(options)
    watched = Results(Path("out"))
    record = watched.record(key)
    found = record["diagnosis"]
    assert found["by_epoch"][record["best_epoch"] - 1] == record["test"]["macro_f1"][0]
    assert (len(found["by_epoch"]), found["hashtag_rule"]) == (3, 1)
    assert len(record["masks"]["spread"]) == 3
    monkeypatch.setattr(runs, "DIAGNOSED", ())
    reproduce(f"{options} -o unwatched")
    assert Results(Path("unwatched")).predictions(key) == watched.predictions(key)


def test_only_the_diagnosis_reads_label_hashtags():
    sarcastic = next(row for row in diagnosis.semeval_with_hashtags() if row.label)
    assert forms_of(sarcastic.text)[-1] == "# irony"


def test_placeholders_reach_the_methods_that_ask_for_them(reproduce, monkeypatch):
    rows = [
        Example(f"look {n} {'http://a.example' if n % 2 else '@bob'}", n % 2) for n in range(40)
    ]
    monkeypatch.setitem(DATASETS, "semeval18", lambda: Splits(rows[:20], rows[20:30], rows[30:]))
    reproduce("--method tfidf,tfidf-placeholders")
    assert row_of("TF-IDF logistic regression")[0][0] == "33.3 (1)"
    assert row_of("TF-IDF with placeholders")[0][0] == "100.0 (1)"


def test_records_of_the_first_release_still_make_tables():
    shutil.copytree(Path(__file__).parents[2] / "data" / "format-1-runs", "out")
    write_report(Results(Path("out")))
    assert row_of("SD-APRR as published")[0][0] == "64.2 (1)"
    assert ["SD-APRR as published", "0.493", "0.500", "0.498", "0.501", "not recorded"] in row_of(
        "SemEval18"
    )
