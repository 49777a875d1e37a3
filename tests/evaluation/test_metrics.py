import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from deadpan import DeadpanError
from deadpan.evaluation.labels import parse_label
from deadpan.evaluation.metrics import figures, values

rows = st.lists(st.tuples(st.integers(0, 1), st.integers(0, 10).map(lambda n: n / 10)))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(rows)
def test_agrees_with_scikit_learn(pairs):
    labels, probabilities = zip((0, 0.3), (1, 0.6), *pairs, strict=True)
    flags = [p >= 0.5 for p in probabilities]
    ours = values(labels, probabilities, 0.5)
    assert ours["macro_f1"] == pytest.approx(metrics.f1_score(labels, flags, average="macro"))
    assert ours["f1"] == pytest.approx(metrics.f1_score(labels, flags))
    assert ours["precision"] == pytest.approx(metrics.precision_score(labels, flags))
    assert ours["recall"] == pytest.approx(metrics.recall_score(labels, flags))
    assert ours["roc_auc"] == pytest.approx(metrics.roc_auc_score(labels, probabilities))


def test_calibration_error_worked_on_paper():
    # Two rows at 0.25 of which one is sarcastic, and two at 1.0 of which both are.
    assert values([0, 1, 1, 1], [0.25, 0.25, 1, 1], 0.5)["calibration_error"] == 0.125


def test_the_interval_matches_the_binomial_one():
    found = figures([1] * 400, [0.9] * 200 + [0.1] * 200, 0.5)
    assert found["accuracy"] == pytest.approx((0.5, 0.451, 0.549), abs=0.006)
    assert found["roc_auc"].value is None


def test_labels():
    assert [parse_label(v, 1) for v in ("Yes", 1.0, True, " SARCASTIC ")] == [1] * 4
    assert [parse_label(v, 1) for v in ("not_sarcastic", 0, False, "Not")] == [0] * 4
    for wrong in ("maybe", -1, None, ""):
        with pytest.raises(DeadpanError, match="Row 7"):
            parse_label(wrong, 7)
