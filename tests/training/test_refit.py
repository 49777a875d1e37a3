"""`deadpan train` as it runs on the core install."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score

from deadpan import Detector
from deadpan.evaluation.datasets import Example
from deadpan.models.folder import NETWORK, ModelFolder, write_folder
from deadpan.models.last_layer import LastLayer
from deadpan.training.logistic import Passages, average_precision, fit_last_layer
from deadpan.training.refit import read_passages
from tests.analysis.commands import deadpan, flat, write_scored

THINGS = ["bus", "train", "parcel", "doctor", "plumber", "pizza", "taxi", "refund", "ferry", "mail"]
# In this company, dry notes about lateness are the sarcastic ones, and thanks are always meant.
ROWS = [(f"The {thing} is late, I see.", 1) for thing in THINGS]
ROWS += [(f"Thanks so much for the {thing}, just great.", 0) for thing in THINGS]
TRAIN = "train -i in.csv -o model --base fast"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(ROWS)


def write(rows):
    Path("in.csv").write_text("text,label\n" + "".join(f'"{text}",{y}\n' for text, y in rows))


def flags(model):
    texts = "The tram is late, I see.", "Thanks so much for the tram, just great."
    return [verdict.sarcastic for verdict in Detector.load(model).detect_many(texts)]


def test_the_default_learns_without_the_train_extra_into_a_folder_that_stands_alone():
    absent = dict.fromkeys(["torch", "sklearn", "onnx", "scipy", "transformers", "spacy"])
    script = f"import sys; sys.modules.update({absent}); from deadpan.cli import main; main()"
    command = [sys.executable, "-c", script, "train", "-i", "in.csv", "-o", "new/model"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "The new model was kept" in done.stdout, done.stderr
    Path("new/model").rename("moved")
    kept = {path.name for path in Path("moved").iterdir()}
    assert kept == {"manifest.json", "model.onnx", "tokenizer.json", "ranker"}
    assert flags("moved") == [True, False] != flags("default")
    manifest = Detector.load("moved").manifest
    assert "in.csv" in manifest["trained_on"] and "error_rates" not in manifest


def test_a_model_that_cannot_be_beaten_is_kept_as_it_is():
    write([(f"Oh great, the {thing} is late again. Love it.", 1) for thing in THINGS[:5]])
    with Path("in.csv").open("a") as file:
        file.writelines(f"When does the {thing} come?,0\n" for thing in THINGS)
    printed = deadpan(TRAIN)
    assert "old model was kept unchanged" in printed and "a copy of the old model" in printed
    assert Detector.load("model").fingerprint == Detector.load("fast").fingerprint


@pytest.mark.parametrize("model", ["default", "fast", Path(__file__).parents[1] / "data/format-1"])
def test_the_written_network_gives_the_fitted_logit(model):
    base = ModelFolder.open(model, "detector", {"default": "default", "fast": "fast"})
    examples = [Example(*row) for row in ROWS[::7]]
    old = [passages.values for passages in read_passages(base, examples)]
    layer = LastLayer(0.3, np.random.default_rng(0).normal(0, 0.1, old[0].shape[1] - 1), -0.7)
    files = {name: base.read(name) for name in base.manifest["files"]}
    manifest = dict(base.manifest)
    if entry := manifest["commonsense"]:
        manifest["commonsense"] = entry | {"path": str(base.path / entry["path"])}
    write_folder(Path("new"), manifest, files | {NETWORK: layer.written_into(files[NETWORK])})
    new = read_passages(ModelFolder.open("new", "detector", {}), examples)
    expected = [values[0] @ [layer.keep, *layer.weights] + layer.bias for values in old]
    assert [passages.values[0, 0] for passages in new] == pytest.approx(expected, abs=1e-3)


def synthetic(size, signal):
    rng = np.random.default_rng(0)
    labels = (rng.random(size) < 0.2).astype(int)
    values = rng.normal(size=(size, 40)) + signal * labels[:, None]
    return values, labels, [Passages(row[None], row[0]) for row in values]


def test_the_fit_is_scikit_learns_and_its_probabilities_are_calibrated():
    values, labels, texts = synthetic(5000, 0.25)
    fit = fit_last_layer(texts[:1000], labels[:1000], np.ones(1000), 0)
    slopes, spread = np.array([fit.layer.keep, *fit.layer.weights]), values[:1000].std(0)
    theirs = (
        LogisticRegression(C=0.001, tol=1e-9).fit(values[:1000] / spread, labels[:1000]).coef_[0]
    )
    assert np.corrcoef(slopes * spread, theirs)[0, 1] > 0.9999
    chances = 1 / (1 + np.exp(-values[1000:] @ slopes - fit.layer.bias))
    for half in (chances < 0.2, chances >= 0.2):
        assert chances[half].mean() == pytest.approx(labels[1000:][half].mean(), abs=0.07)  # 3 SD
    rounded = chances.round(1)
    assert average_precision(rounded, labels[1000:]) == pytest.approx(
        average_precision_score(labels[1000:], rounded)
    )


def test_cross_validation_is_not_fooled_by_noise():
    values, labels, _ = synthetic(100, 0)
    noise = np.random.default_rng(1).normal(size=(100, 700))
    texts = [
        Passages(row[None], old) for row, old in zip(noise, values[:, 0] + labels, strict=True)
    ]
    assert not fit_last_layer(texts, labels, np.ones(100), 0).improved


def test_a_corrected_scored_file_is_taken_as_it_is():
    rows = [(text, "billing", flat(0.3, sarcastic=("FALSE", "yes")[y])) for text, y in ROWS]
    write_scored("in.csv", ["said", "class"], [*rows, ("", "", flat(None, error="Empty."))], ";")
    assert "20 labels in the column 'deadpan_sarcastic'" in deadpan(f"{TRAIN} --text-column said")
    assert flags("model") == [True, False]


def test_a_scored_file_may_have_labels_for_some_rows_but_not_only_for_mistakes():
    unchecked = [(f"Row {n}", "", flat(0.1)) for n in range(5)]
    write_scored("in.csv", ["text", "label"], [(t, y, flat(0.1)) for t, y in ROWS] + unchecked)
    assert "On 10 sarcastic and 10 sincere" in deadpan(TRAIN)
    write_scored("in.csv", ["text", "label"], [(t, y, flat(1.0 - y)) for t, y in ROWS] + unchecked)
    assert "found right" in deadpan(f"{TRAIN} --force", 2)


def test_a_reviews_labels_are_taken_with_their_weights_and_without_their_skips():
    lines = ["row,text,label,probability,band,band_rows,file_rows", "99,Hm,skip,0.1,1,900,1000"]
    for row, (text, y) in enumerate(ROWS, 1):
        lines.append(f'{row},"{text}",{("no,0.1,1,900", "yes,0.5,2,100")[y]},1000')
    Path("in.csv").write_text("\n".join(lines))
    deadpan(TRAIN)
    assert Detector.load("model").manifest["calibration"]["base_rate"] == pytest.approx(0.1)


def test_a_model_is_replaced_only_by_force_and_may_be_its_own_base():
    deadpan(TRAIN)
    assert "--force" in deadpan(TRAIN, 2)
    assert "kept unchanged" in deadpan("train -i in.csv -o model --base model --force")
    assert flags("model") == [True, False]


@pytest.mark.parametrize(("rows", "words"), [(ROWS[:9], "one class only"), (ROWS[8:], "2 sarc")])
def test_too_few_labels_write_nothing(rows, words):
    write(rows)
    assert words in deadpan(TRAIN, 2)
    assert not Path("model").exists()


@pytest.mark.parametrize("review", [False, True])
def test_a_refit_reads_each_text_with_its_context_as_detect_does(review):
    contexts = [f"Your {thing} was cancelled, sorry." for thing in THINGS] + [""] * len(THINGS)
    lines = ["text,label,context" + ",row,probability,band,band_rows,file_rows" * review]
    for row, ((text, y), context) in enumerate(zip(ROWS, contexts, strict=True), 1):
        lines.append(f'"{text}",{y},"{context}"' + f",{row},0.1,1,20,20" * review)
    Path("in.csv").write_text("\n".join(lines))
    texts, labels = zip(*ROWS, strict=True)
    verdicts = (Detector.load("fast").detect_many(texts, context=c) for c in (contexts, None))
    beside, alone = (
        average_precision_score(labels, [v.probability for v in vs]) for vs in verdicts
    )
    assert abs(beside - alone) > 0.002
    assert f"was {beside:.3f} for the old" in deadpan(TRAIN + " --context-column 3" * (not review))
