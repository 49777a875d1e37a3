import csv
import json
import shutil
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from deadpan import Detector
from deadpan.cli import app
from deadpan.evaluation.datasets import DATASETS, Example, Splits
from deadpan.evaluation.predictions import read_predictions
from deadpan.models.folder import BUNDLED, write_manifest

LOVE, PARCEL = "Love waiting an hour for a cold pizza", "The parcel arrived on Monday"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test = [Example(LOVE, 1), Example(PARCEL, 0), Example("=1+1 is hard", 0)]
    splits = Splits([Example("So fun", 1)], [Example("It rains", 0)], test)
    monkeypatch.setitem(DATASETS, "toy", lambda: splits)
    Path("a.csv").write_text("id,label,probability\na,1,.9\nb,1,.8\nc,0,.7\nd,1,.6\ne,0,.1\n")
    Path("b.csv").write_text("id,label,probability\ne,0,.95\nd,1,.6\nc,0,.7\nb,1,.2\na,1,.9\n")
    Path("in.csv").write_text(f"text,label\n{LOVE} #sarcasm,Yes\n,no\n{PARCEL},not\n")


def deadpan(command, status=0):
    result = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def record(options, status=0):
    return json.loads(deadpan(f"evaluate --json {options}", status).stdout)


def test_a_file_is_scored_without_its_markers():
    found = record("-i in.csv --model fast --threshold 0 -o kept.csv")
    assert [found[key] for key in ("rows", "sarcastic", "skipped", "marked")] == [2, 1, 1, 1]
    assert [found["figures"][key]["value"] for key in ("precision", "recall")] == [0.5, 1.0]
    love, parcel = (v.probability for v in Detector.load("fast").detect_many([LOVE, PARCEL]))
    assert read_predictions("kept.csv") == [("1", 1, love, 1), ("3", 0, parcel, 1)]


@pytest.mark.parametrize("content", ["label\n1\n0\n", "Sarcastic\r\nyes\r\nno\r\n"])
def test_labels_are_never_scored_as_texts(content):
    Path("labels.csv").write_text(content)
    assert "no text column" in deadpan("evaluate -i labels.csv --model fast", 2).stderr


def test_several_files_without_a_header_are_scored_together():
    Path("1.csv").write_text(f"1,{LOVE}\n")
    Path("2.csv").write_text(f"0,{PARCEL}\n")
    found = record("-i 1.csv -i 2.csv --header-row 0 --label-column 1 --text-column 2 --model fast")
    assert (found["rows"], found["sarcastic"]) == (2, 1)


def test_the_table_shows_each_figure_beside_always_no():
    lines = deadpan("evaluate --predictions a.csv").stdout.splitlines()
    assert lines[0] == "a.csv: 5 rows, 3 sarcastic (60.0%)"
    name, value, *_, baseline = lines[3].split()
    assert (name, value, baseline) == ("Accuracy", "0.800", "0.400")
    assert lines[8].split()[:2] == ["ROC-AUC", "0.833"]


def test_it_says_when_the_model_was_trained_on_the_set():
    shutil.copytree(BUNDLED / "ranker", "ranker")
    folder = shutil.copytree(BUNDLED / "fast", Path("mine"))
    write_manifest(folder, Detector.load("fast").manifest | {"trained_on": {"toy": {"rows": 1}}})
    assert "trained on this data set" in deadpan("evaluate --dataset toy --model mine").stdout
    assert "these rows" in record("--dataset toy --split train --model mine")["notes"][0]
    assert record("--dataset toy --model fast")["trained_on"] is False


def test_exported_rows_pair_with_the_benchmarks_own():
    deadpan("data toy -o out/toy")
    first = json.loads(Path("out/toy/test.jsonl").read_text().splitlines()[0])
    assert first == {"id": "toy-test-0", "text": LOVE, "label": 1}
    deadpan("evaluate --dataset toy --model fast -o x.csv")
    deadpan("evaluate -i out/toy/test.jsonl --model fast -o y.jsonl")
    assert read_predictions("x.csv") == read_predictions("y.jsonl")
    assert "--force" in deadpan("data toy -o out/toy", 2).stderr


def test_exported_csv_holds_no_formula_unless_asked():
    def last_text():
        return list(csv.DictReader(Path("toy/test.csv").read_text().splitlines()))[-1]["text"]

    assert "apostrophe" in deadpan("data toy -o toy --format csv").stderr
    assert last_text() == "'=1+1 is hard"
    deadpan("data toy -o toy --format csv --verbatim --force")
    assert last_text() == "=1+1 is hard"


def test_target_precision():
    found = record("--predictions a.csv --target-precision 0.9")
    assert found["threshold"] == found["target"]["threshold"] == 0.8
    assert [found["figures"][key]["value"] for key in ("precision", "recall")] == [1.0, 0.6667]
    unreachable = record("--predictions b.csv --target-precision 0.9", status=1)
    assert unreachable["target"] == {"precision": 0.9, "threshold": None, "best_precision": 0.6}


def test_two_files_are_compared_and_drawn():
    Path("b.csv").rename("$b_$.csv")
    result = deadpan("evaluate --predictions a.csv --against $b_$.csv --plot curves.svg")
    accuracy = [line for line in result.stdout.splitlines() if line.startswith("Accuracy")][1]
    assert accuracy.split()[1:4] == ["0.800", "0.400", "+0.400"]
    picture = Path("curves.svg").read_text()
    assert all(words in picture for words in ("Recall", "Calibration", "$b_$.csv"))


def test_only_plots_need_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert record("--predictions a.csv")["rows"] == 5
    assert ".[train]" in deadpan("evaluate --predictions a.csv --plot p.png", 2).stderr


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("evaluate", "Give one of -i FILE"),
        ("evaluate -i in.csv --dataset toy", "Got -i and --dataset"),
        ("evaluate -i in.csv --split dev", "--split goes with --dataset"),
        ("evaluate -i in.csv --against a.csv", "--against goes with --predictions"),
        ("evaluate -i in.csv --threshold nan", "from 0 to 1"),
        ("evaluate -i in.csv --target-precision 90", "such as 0.9"),
        ("evaluate -i in.csv --target-precision .9 --threshold .5", "Leave out --threshold"),
        ("evaluate --predictions a.csv --against b.csv --threshold .5", "own decisions"),
        ("evaluate -i in.csv -o in.csv --force", "is the input"),
        ("evaluate -i in.csv -o a.csv", "--force"),
        ("evaluate -i in.csv -o kept", "no format"),
        ("evaluate -i in.csv --plot p.txt", "no picture format"),
        ("evaluate -i in.csv --plot gone/p.png", "Cannot write in gone"),
        ("evaluate -i in.csv --model fast --label-column gold", "no column 'gold'"),
        ("evaluate -i in.csv --model fast --label-column text", "Row 1 has the label"),
        ("evaluate --dataset toy --model fast --split valid", "train, dev, test"),
        ("evaluate -i in.csv --model fast --text-column label", "holds the labels"),
        ("evaluate --dataset toy --header-row 2", "--header-row goes with"),
        ("data tweets -o out", "Choose from: semeval18"),
        ("data toy -o a.csv", "is a file"),
    ],
)
def test_a_wrong_call_is_refused(command, message):
    result = deadpan(command, 2)
    assert message in result.stderr
    assert result.stdout == ""
