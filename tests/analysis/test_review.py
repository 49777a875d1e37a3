"""The sample, its labels, and the estimates from them."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock
from hypothesis import given, settings
from hypothesis import strategies as st

from deadpan import DeadpanError
from deadpan.analysis.estimates import precision_and_recall, true_rate
from deadpan.analysis.labels import Label, read_labels, same_text, write_labels
from deadpan.analysis.review import Review
from tests.analysis.commands import deadpan, flat, write_scored

REVIEW = "review -i scored.csv -o labels.csv"
ROWS = [(f"=text {n}", flat(n / 40)) for n in range(40)] + [("", flat(None, error="Empty."))]


def reviewed(probabilities, truth, count, seed=0):
    review = Review(probabilities, seed=seed)
    for row in review.upcoming(count):
        review.answer(row, "", bool(truth[row - 1]))
    return review.labels


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.none() | st.floats(0, 1), st.booleans()), max_size=60))
def test_a_review_of_every_row_asks_each_once_and_is_exact(rows):
    probabilities, truth = [p for p, _ in rows], [y for _, y in rows]
    scored = [n for n, p in enumerate(probabilities, 1) if p is not None]
    labels = reviewed(probabilities, truth, 100)
    assert sorted(label.row for label in labels) == scored
    rate = np.mean([truth[n - 1] for n in scored]) if scored else None
    assert true_rate(labels) == pytest.approx((rate, rate, rate))


def test_the_bands_take_turns_and_the_likeliest_rows_are_asked_more():
    labels = reviewed([0.005] * 9700 + [0.6] * 300, [False] * 10_000, 100)
    assert Counter(label.band for label in labels[:35]) == dict.fromkeys(range(1, 6), 7)
    assert sum(label.row > 9700 for label in labels) >= 20
    assert true_rate(labels[:4]).value is None


@pytest.mark.parametrize(("rate", "skill"), [(0.01, 2.0), (0.03, 2.0), (0.02, 0.0), (0.4, 1.5)])
def test_the_intervals_hold_the_truth_even_under_a_useless_model(rate, skill, monkeypatch):
    monkeypatch.setattr("deadpan.analysis.estimates._DRAWS", 500)
    rng = np.random.default_rng(0)
    truth = rng.random(5000) < rate
    probabilities = 1 / (1 + np.exp(4.5 - 1.4 * (rng.normal(size=5000) + skill * truth)))
    flagged = probabilities >= 0.1
    wanted = truth.mean(), truth[flagged].mean(), flagged[truth].mean()
    held, rates = [], []
    for seed in range(400):
        labels = reviewed(probabilities, truth, 100, seed)
        flags = [label.probability >= 0.1 for label in labels]
        found = true_rate(labels), *precision_and_recall(labels, flags)
        pairs = zip(found, wanted, strict=True)
        held.append([it.value is None or it.low <= x <= it.high for it, x in pairs])
        rates.append(found[0])
    assert np.mean(held, 0).min() >= 0.91
    values, lows, highs = np.array(rates).T
    assert values.mean() == pytest.approx(truth.mean(), rel=0.25)
    assert np.median(highs - lows) < 0.1 + rate / 2


def test_a_plain_random_sample_gets_the_mid_p_interval():
    labels = [Label(n, "", n < 5, 0.1, 1, 10**6, 10**6) for n in range(100)]
    assert true_rate(labels) == pytest.approx((0.05, 0.0185, 0.1073), abs=0.003)


def test_a_skip_counts_as_neither_answer():
    answers = [True, False, False, False, None, None]
    labels = [Label(n, "", answer, 0.1, 1, 100, 100) for n, answer in enumerate(answers)]
    assert true_rate(labels).value == 0.25
    precision, recall = precision_and_recall(labels, [True, True, False, False, True, True])
    assert (precision.value, recall.value) == (0.5, 1.0)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.text(), st.sampled_from([True, False, None])), max_size=5))
def test_labels_come_back_as_they_were_written(tmp_path_factory, answers):
    path = tmp_path_factory.mktemp("labels") / "labels.csv"
    labels = [Label(n, text, answer, 0.25, 1, 9, 9) for n, (text, answer) in enumerate(answers, 1)]
    write_labels(path, labels)
    plain = [[x._replace(text=same_text(x.text)) for x in xs] for xs in (read_labels(path), labels)]
    assert plain[0] == plain[1]


def test_labels_from_other_scores_are_refused():
    labels = reviewed([0.1, 0.9], [False, True], 2)
    with pytest.raises(DeadpanError, match="scored again"):
        Review([0.9, 0.1], labels)


def test_a_review_stops_goes_on_and_gives_its_figures():
    write_scored("scored.csv", ["said"], ROWS)
    assert "too few answers" in deadpan(REVIEW, keys="y\nwhat\nn\nu\ns\nq\n")
    first = read_labels("labels.csv")
    assert [label.sarcastic for label in first] == [True, None]
    assert "'=text" in Path("labels.csv").read_text()

    rest = Review([verdict["probability"] for _, verdict in ROWS], first).upcoming(100)
    printed = deadpan(f"{REVIEW} --threshold 0.75", keys="".join("ny"[n > 30] + "\n" for n in rest))
    assert "3 of 40" in printed and "of 40 scored rows" in printed
    assert "From 0.75: precision 100.0%" in printed
    assert read_labels("labels.csv")[:2] == first
    assert sorted(path.name for path in Path().iterdir()) == ["labels.csv", "scored.csv"]


def test_labels_that_a_spreadsheet_saved_again_are_taken_up():
    write_scored("scored.csv", ["text"], ROWS)
    deadpan(f"{REVIEW} --rows 6", keys="n\n" * 6)
    path = Path("labels.csv")
    saved = path.read_text("utf-8-sig").replace(",", ";").replace(".", ",").replace("'=", "=")
    path.write_text(saved.replace(";no;", ";Yes;", 1), "cp1252")
    assert "1 sarcastic, 6 sincere" in deadpan(f"{REVIEW} --rows 7", keys="n\n")


def test_a_killed_review_keeps_every_answer():
    write_scored("scored.csv", ["text"], ROWS)
    command = [sys.executable, "-m", "deadpan", *REVIEW.split()]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as review:
        review.stdin.write(b"y\nn\n")
        review.stdin.flush()
        next(line for line in review.stdout if line.startswith(b"3 of"))
        review.kill()
    assert "1 sarcastic, 1 sincere" in deadpan(REVIEW, keys="")


def test_wrong_calls_change_no_file():
    write_scored("scored.csv", ["text"], ROWS)
    write_scored("other.csv", ["text"], [(f"other {text}", verdict) for text, verdict in ROWS])
    Path("plain.csv").write_text("text,label\nhello,no\n")
    deadpan(f"{REVIEW} --rows 2", keys="y\ny\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for command, words in [
        ("review -i plain.csv -o new.csv", "Score it first"),
        ("review -i scored.csv -o scored.csv", "never overwritten"),
        ("review -i scored.csv -o plain.csv", "Choose another -o"),
        ("review -i scored.csv -o new.xlsx", "in .csv"),
        ("review -i other.csv -o labels.csv", "another text"),
        ("review -i - -o new.csv", "Give -i a file"),
    ]:
        assert words in deadpan(command, 2, keys="y\n")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    with FileLock(".labels.csv.lock"):
        assert "Another review" in deadpan(REVIEW, 2, keys="y\n")


def test_the_column_that_was_scored_is_shown_with_its_context_and_both_are_kept():
    rows = [
        ("Title", f"Said {n}. More", f"Asked {n}", flat(0.5, sentence=f"Said {n}."))
        for n in range(9)
    ]
    write_scored("scored.csv", ["text", "said", "context"], rows)
    assert "add --context-column context" in deadpan(REVIEW, keys="q\n")
    printed = deadpan(f"{REVIEW} --context-column context", keys="y\nq\n")
    [label] = read_labels("labels.csv")
    assert (label.text, label.context) == rows[label.row - 1][1:3]
    assert f"In answer to: {label.context}\n{label.text}" in printed
    assert "--context-column as when" in deadpan(REVIEW, 2, keys="n\n")
    assert "1 sarcastic, 1 sincere" in deadpan(f"{REVIEW} --context-column 3", keys="n\n")
