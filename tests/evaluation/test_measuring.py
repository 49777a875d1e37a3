import json
import os

import pytest
from typer.testing import CliRunner

from deadpan import DeadpanError, Detector
from deadpan.cli import app
from deadpan.evaluation import evaluate, evaluate_file, evaluate_predictions

PAIRS = [("Love waiting an hour for a cold pizza", "yes"), ("It came on Monday", "no"), ("", "no")]


@pytest.fixture
def labelled(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text("".join(f"{text},{label}\n" for text, label in [("text", "label"), *PAIRS]))
    return path


def test_pairs_a_file_and_the_command_line_agree(labelled):
    from_file = evaluate_file(labelled, model="fast", target_precision=0.9)
    options = "--model fast --target-precision 0.9 --json".split()  # noqa: SIM905
    printed = CliRunner().invoke(app, ["evaluate", "-i", str(labelled), *options]).stdout
    assert json.loads(printed) == from_file.to_dict()
    steps = []
    from_pairs = evaluate(
        iter(PAIRS),
        model=Detector.load("fast"),
        target_precision=0.9,
        progress=lambda *step: steps.append(step),
    )
    assert from_pairs.predictions == from_file.predictions
    assert (from_pairs.rows, from_pairs.skipped, from_pairs.figures["f1"].value) == (2, 1, 1.0)
    assert steps == [(1, 3), (2, 3), (3, 3)]


def test_saved_predictions_are_as_private_as_the_texts_and_score_the_same(labelled):
    labelled.chmod(0o600)
    found, kept = evaluate_file(labelled, model="fast"), labelled.with_name("kept.csv")
    found.save_predictions(kept)
    assert os.name != "posix" or kept.stat().st_mode & 0o077 == 0
    again = evaluate_predictions(kept, against=kept)
    assert again.figures == found.figures
    assert again.comparison["f1"].difference == 0
    for path, message in (kept, "exists"), (labelled, "is the input"):
        with pytest.raises(DeadpanError, match=message):
            found.save_predictions(path)


@pytest.mark.parametrize(
    ("examples", "message"),
    [(["no"], "not a text and a label"), ([("Hi", 1), ("Hi", 2)], "Example 2 has the label '2'")],
)
def test_wrong_examples_are_refused(examples, message):
    with pytest.raises(DeadpanError, match=message):
        evaluate(examples, model="fast")
