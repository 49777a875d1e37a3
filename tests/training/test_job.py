"""`deadpan train`, and the parts of it that only it uses."""

import json
from pathlib import Path

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from deadpan import DeadpanError, Detector
from deadpan.cli import app
from deadpan.evaluation.datasets import DATASETS, Example
from deadpan.models.folder import ModelFolder
from deadpan.networks.batch import collate
from deadpan.training import epochs
from deadpan.training.calibration import calibrate
from deadpan.training.examples import split, usable_examples
from deadpan.training.export import UNCALIBRATED
from deadpan.training.job import train_model
from deadpan.training.restore import restore, round_at_random
from deadpan.training.run import TrainingRun
from deadpan.training.settings import Settings
from deadpan.training.vectors import Vectors, read_glove, word_level
from tests.commonsense.test_comet import checkpoint  # noqa: F401 - a fixture
from tests.tiny import DATA, ROWS


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("in.csv", [(text, ("Not", "SARCASTIC")[label]) for text, label in ROWS])


def write(name, rows):
    Path(name).write_text("text,label\n" + "".join(f"{text},{label}\n" for text, label in rows))


def deadpan(command, status=0):
    result = CliRunner().invoke(app, command.split())
    assert result.exit_code == status, result.output or repr(result.exception)
    return result.output


def manifest(folder):
    return json.loads(Path(folder, "manifest.json").read_text())


def test_the_bundled_model_is_fine_tuned_into_a_folder_that_stands_alone():
    printed = deadpan("train -i in.csv -o new/model --epochs 1")
    assert "before" in printed and "after" in printed
    Path("new/model").rename("moved")
    kept = {path.name for path in Path("moved").iterdir()}
    assert kept == {"manifest.json", "model.onnx", "tokenizer.json", "ranker"}
    tuned, bundled = (Detector.load(name).detect(ROWS[0].text) for name in ("moved", "default"))
    assert (tuned.effect, tuned.reaction) == (bundled.effect, bundled.reaction)
    assert "in.csv" in manifest("moved")["trained_on"]


def test_fine_tuning_learns_labels_that_go_against_the_base():
    contrary = [Example(f"{text}.", 1 - label) for text, label in ROWS]
    base = Detector.load("fast")
    if sum(base.detect(row.text).sarcastic == row.label for row in contrary) > len(ROWS) / 2:
        contrary = [Example(text, 1 - label) for text, label in contrary]
    data = DATA._replace(train=contrary[:24] * 8, dev=contrary[24:])
    scores = train_model(Settings(base="fast", patience=8), data, "mine", Path("out"), print)
    assert scores["before"]["dev"]["accuracy"]["value"] < 1
    assert scores["after"]["dev"]["accuracy"]["value"] == 1


def test_restoring_gives_back_the_exported_network(encoder):
    training = TrainingRun(Settings("sd-aprr-contextual", encoder=encoder, layers=2), DATA.train)
    training.save(Path("model"), DATA.train, {})
    batch = collate(training.items(ROWS[:1])[0].samples)
    batch = batch._replace(labels=torch.ones(1))  # so that the arc head's loss is given
    original = training.network.eval()(batch)
    restored = restore(ModelFolder.open("model", "detector", {}))(batch)
    assert torch.allclose(restored.shares, original.shares, atol=5e-3)
    assert torch.allclose(restored.side_loss, original.side_loss, atol=0.05)


def test_a_change_smaller_than_an_int8_step_survives_rounding():
    layer = torch.nn.Linear(5000, 2)
    layer.weight.data[:], layer.weight.data[:, 0] = 10.1, 63
    round_at_random(layer, 0)
    assert set(layer.weight[:, 1:].flatten().tolist()) == {10, 11}
    assert layer.weight[:, 1:].mean().item() == pytest.approx(10.1, abs=0.01)


def test_switches_reach_the_saved_model(glove):
    options = f"--architecture sd-aprr --vectors {glove} --epochs 1"
    deadpan(f"train -i in.csv -o model {options} --no-result --no-masking --layers 1")
    verdict = Detector.load("model").detect("how sad")
    assert [word.word for word in verdict.evidence][:5] == ["how", "sad", "and", "I", "feel"]
    assert verdict.effect is None
    assert {word.mask for word in verdict.evidence} == {1}
    assert manifest("model")["switches"] == {"layers": 1, "masking": False}

    assert "--force" in deadpan(f"train -i in.csv -o model {options}", 2)
    assert "afresh" in deadpan("train -i in.csv -o other --base model", 2)
    deadpan(f"train -i in.csv -o model --architecture nbow --vectors {glove} --epochs 1 --force")
    assert not Path("model/ranker").exists()


def test_a_model_trained_with_comet_names_it_and_asks_it(glove, checkpoint):  # noqa: F811
    options = f"--architecture sd-aprr --vectors {glove} --commonsense {checkpoint} --epochs 1"
    write("in.csv", ROWS[:20])
    deadpan(f"train -i in.csv -o model {options}")
    assert manifest("model")["commonsense"]["name"] == str(checkpoint)
    verdict = Detector.load("model").detect("I missed my train")
    assert (verdict.effect, verdict.reaction) == ("lose their job", "upset")


def test_a_killed_job_resumes_to_the_same_model(glove, monkeypatch):
    command = f"train -i in.csv --architecture saws --vectors {glove} --epochs 4 -o"
    deadpan(f"{command} unbroken")
    real, calls = epochs._loss, []

    def interrupted(network, items, weight):
        calls.append(items)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return real(network, items, weight)

    monkeypatch.setattr(epochs, "_loss", interrupted)
    monkeypatch.setattr("deadpan.training.loop._CHECKPOINT_SECONDS", 0)
    assert "same command" in deadpan(f"{command} broken", 1)
    assert "Resuming" in deadpan(f"{command} broken")
    assert len(calls) == 5
    assert manifest("broken") == manifest("unbroken")


def test_training_stops_when_patience_runs_out_and_keeps_the_best_epoch(glove):
    training = TrainingRun(Settings("bilstm", vectors=glove, patience=2), DATA.train)
    train = training.items(DATA.train)
    opposed = [item._replace(label=1 - item.label) for item in train]
    schedule = training.start.schedule._replace(may_keep_start=True)
    untouched = epochs.logits(training.network, train)
    history = epochs.train_epochs(training.network, train, opposed, schedule, 0, Path("w"), print)
    assert [epoch.epoch for epoch in history] == [0, 1, 2]
    assert torch.equal(epochs.logits(training.network, train), untouched)


def test_a_long_text_is_scored_by_its_most_sarcastic_passage(glove):
    training = TrainingRun(Settings("nbow", vectors=glove), DATA.train)
    whole, cut = training.items([Example("how sad. " * n + "oh wonderful.", 1) for n in (60, 70)])
    assert len(whole.samples) == 1 < len(cut.samples)
    each = epochs.logits(training.network, [epochs.Item([sample], 1) for sample in cut.samples])
    assert epochs.logits(training.network, [cut]).item() == pytest.approx(each.max().item())


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([(text, 1) for text, _ in ROWS], "--full", "one class only"),
        (ROWS[:6], "--full", "3 sarcastic and 3 sincere"),
        ([*ROWS, ("hm", "maybe")], "", "Row 33 has the label 'maybe'"),
        (ROWS, "--dev bad.csv", "left out for being in the dev file"),
        (ROWS, "--dataset ghosh", "either -i"),
        (ROWS, "--architecture gpt", "Choose from: nbow"),
        (ROWS, "--no-masking", "--no-masking does not apply to fine-tuning"),
        (ROWS, "--architecture nbow --layers 2", "--layers does not apply to nbow"),
        (ROWS, "--architecture nbow --vectors bad.csv", "not a GloVe file"),
        (ROWS, "--architecture sardeck --encoder .", "Cannot load the encoder"),
        (ROWS, "-o .", "holds other files"),
    ],
)
def test_a_wrong_call_says_what_to_fix(rows, options, message):
    write("bad.csv", rows)
    assert message in deadpan(f"train -i bad.csv -o model {options}", 2)


def test_a_benchmark_run_never_starts_from_the_bundled_weights(encoder, monkeypatch):
    monkeypatch.setitem(DATASETS, "toy", lambda: DATA._replace(test=ROWS[:5]))
    assert "train afresh" in deadpan("train --dataset toy -o model --base default", 2)
    printed = deadpan(f"train --dataset toy -o model --encoder {encoder} --epochs 1")
    assert "test, 5 rows" in printed and "before" not in printed
    assert list(manifest("model")["trained_on"]) == ["toy"]
    assert manifest("model")["encoder"]["hidden_size"] == 32


def test_markers_repeats_and_conflicts_are_removed_and_reported():
    rows = [("So fun #sarcasm", 1), ("so FUN!", 1), ("Fine", 0), ("fine /s", 1), (None, 0)]
    notes = []
    assert usable_examples(rows, "in.csv", notes.append) == [("So fun", 1)]
    assert [note.split()[1] for note in notes] == ["2", "1", "1", "1"]
    assert "give the label away" in notes[0]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(10, 80), st.integers(10, 80), st.integers(0, 9))
def test_a_split_loses_nothing_and_has_both_classes_on_both_sides(sincere, sarcastic, seed):
    rows = [Example(f"row {i}", int(i < sarcastic)) for i in range(sincere + sarcastic)]
    train, dev, _ = split(rows, None, seed, print)
    assert sorted(train + dev) == sorted(rows)
    assert {row.label for row in train} == {row.label for row in dev} == {0, 1}


def test_calibration_finds_the_true_rates():
    labels = [1] * 400 + [0] * 600 + [1] * 100 + [0] * 900
    before = UNCALIBRATED | {"length_penalty": 1.0}
    found, threshold = calibrate(labels, [0.99] * 1000 + [0.5] * 1000, before)
    chances = (torch.tensor([0.99, 0.5]).logit() * found["slope"] + found["intercept"]).sigmoid()
    assert chances.tolist() == pytest.approx([0.4, 0.1], abs=0.005)
    assert 0.1 < threshold <= 0.4
    assert (found["base_rate"], found["length_penalty"]) == (0.25, found["slope"])


def test_glove_words_are_found_in_their_parts():
    Path("glove.txt").write_text("do 1 0\nn't 0 1\n. . . 7 7\nParis 5 5\nunseen 2 2\n")
    assert list(read_glove(Path("glove.txt"), set()).rows) == ["do", "n't", "unseen"]
    pieces, tables = word_level([["don't", "zzz"]], Path("glove.txt"), None, tuned=True)
    ids, owners = pieces.encode(["don't", "unseen", "zzz", "qqq"])
    assert owners == [-1, 0, 0, 1, 2, 3, -1]
    found = tables.vectors[tables.row[ids[1:-1]]].tolist()
    assert found == [[1, 0], [0, 1], [2, 2], [0, 0], [0, 0]]
    assert (tables.slot[ids[1:-1]] > 0).tolist() == [True, True, False, True, False]
    Path("glove.txt").write_text("do 1 0\ncut 1\n")
    with pytest.raises(DeadpanError, match="line 2"):
        read_glove(Path("glove.txt"), set())


def test_full_glove_keeps_the_common_words_and_those_trained_on(monkeypatch):
    table = torch.arange(8.0).reshape(4, 2).numpy()
    known = Vectors(table, {"the": 3, "of": 0, "skipped": 1, "rare": 2})
    monkeypatch.setattr("deadpan.training.vectors._spacy_vectors", lambda name, version: known)
    monkeypatch.setattr("deadpan.training.vectors.COMMON_WORDS", 2)
    chosen = Settings("nbow", vectors=Path("full")).vectors
    pieces, tables = word_level([["rare"]], chosen, None, tuned=False)
    ids, _ = pieces.encode(["the", "of", "skipped", "rare"])
    assert tables.vectors[tables.row[ids[1:-1]]].tolist() == [[6, 7], [0, 1], [0, 0], [4, 5]]
