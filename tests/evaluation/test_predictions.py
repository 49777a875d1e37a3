import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from deadpan import DeadpanError
from deadpan.evaluation.curves import calibration, reach_precision
from deadpan.evaluation.predictions import (
    Prediction,
    paired_bootstrap,
    read_predictions,
    write_predictions,
)


def rows_of(labels, probabilities, threshold=0.5):
    pairs = enumerate(zip(labels, probabilities, strict=True))
    return [Prediction(f"r{i}", int(y), float(p), int(p >= threshold)) for i, (y, p) in pairs]


@pytest.mark.parametrize("suffix", ["csv", "tsv.gz", "jsonl", "parquet", "xlsx"])
def test_a_file_gives_back_what_was_written(suffix, tmp_path):
    rows = rows_of(np.array([1, 0, 1]), np.array([0.3, 1e-7, 1.0]), threshold=0.2)
    write_predictions(tmp_path / f"p.{suffix}", rows)
    assert read_predictions(tmp_path / f"p.{suffix}") == rows
    assert len(list(tmp_path.iterdir())) == 1


def test_without_decisions_the_threshold_is_a_half(tmp_path):
    (tmp_path / "p.csv").write_text("Probability,note,ID,label\n0.5,x,7,yes\n0.49,y,8,no\n")
    assert read_predictions(tmp_path / "p.csv") == [("7", 1, 0.5, 1), ("8", 0, 0.49, 0)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,label\na,1", "no column 'probability'"),
        ("id,label,probability\n", "no rows"),
        ("id,label,probability\na,1,0.2\nb,1,87", "row 2, has the probability '87'"),
        ("id,label,probability\na,1,nan", "the probability 'nan'"),
        ("id,label,probability\na,-1,0.2", "the label '-1'"),
        ("id,label,probability\n,1,0.2", "no id"),
        ("id,label,probability\na,1,0.2\na,1,0.2", "id 'a' twice"),
        ("id,label,probability,prediction\na,1,0.2,0.2", "the prediction '0.2'"),
    ],
)
def test_a_wrong_file_is_refused(content, message, tmp_path):
    (tmp_path / "p.csv").write_text(content)
    with pytest.raises(DeadpanError, match=message):
        read_predictions(tmp_path / "p.csv")


def test_the_bootstrap_agrees_with_scikit_learn_and_with_theory():
    rng = np.random.default_rng(1)
    labels = rng.integers(0, 2, 600)
    a = np.clip(0.35 + 0.3 * labels + rng.normal(0, 0.2, 600), 0, 1).round(2)
    b = np.clip(a + rng.normal(0, 0.15, 600), 0, 1).round(2)
    found = paired_bootstrap(rows_of(labels, a), rows_of(labels, b, threshold=0.6)[::-1])

    macro = [metrics.f1_score(labels, flags, average="macro") for flags in (a >= 0.5, b >= 0.6)]
    assert found["macro_f1"][:3] == pytest.approx([*macro, macro[0] - macro[1]], abs=1e-4)
    areas = [metrics.roc_auc_score(labels, scores) for scores in (a, b)]
    assert found["roc_auc"][:2] == pytest.approx(areas, abs=1e-4)
    gains = ((a >= 0.5) == labels).astype(int) - ((b >= 0.6) == labels)
    margin = 1.96 * gains.std() / 600**0.5
    expected = [gains.mean() - margin, gains.mean() + margin]
    assert found["accuracy"][3:5] == pytest.approx(expected, abs=0.004)
    assert found["roc_auc"].p_value < 0.01


def test_a_method_does_not_differ_from_itself():
    rows = rows_of([1, 0, 1, 0, 0], [0.9, 0.6, 0.3, 0.2, 0.1])
    assert {gap[2:] for gap in paired_bootstrap(rows, rows).values()} == {(0, 0, 0, 1)}
    assert paired_bootstrap(rows[3:], rows[3:])["roc_auc"].difference is None


def test_only_the_same_rows_are_compared():
    rows = rows_of([1, 0], [0.9, 0.6])
    for other, message in [
        (rows[:1], "Only one of the two has the id 'r1'"),
        (rows * 2, "an id repeats"),
        (rows_of([1, 1], [0.9, 0.6]), "disagree on the label of 'r1'"),
    ]:
        with pytest.raises(DeadpanError, match=message):
            paired_bootstrap(rows, other)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 1), st.integers(0, 10)), min_size=1, max_size=20),
    st.sampled_from([0.3, 0.5, 0.9, 1.0]),
)
def test_the_threshold_for_a_precision_is_the_one_a_search_finds(pairs, wanted):
    rows = rows_of([y for y, _ in pairs], [p / 10 for _, p in pairs])
    enough = []
    for threshold in {row.probability for row in rows}:
        flagged = [row.label for row in rows if row.probability >= threshold]
        if sum(flagged) / len(flagged) >= wanted:
            enough.append((sum(flagged), -len(flagged), threshold))
    assert reach_precision(rows, wanted).threshold == (max(enough)[2] if enough else None)


def test_calibration_bins():
    expected, observed, sizes = calibration(rows_of([0, 1, 1], [0.11, 0.19, 1.0]))
    assert [*expected, *observed, *sizes] == pytest.approx([0.15, 1, 0.5, 1, 2, 1])
