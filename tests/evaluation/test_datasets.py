import pytest

from deadpan.evaluation import datasets
from deadpan.evaluation.datasets import load_dataset, text_key


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Stand-ins for the published files, in their formats."""
    monkeypatch.setattr(datasets, "benchmark_file", lambda name: tmp_path / name.split("/")[1])
    return lambda name, text: (tmp_path / name).write_text(text, encoding="utf-8")


def test_semeval_takes_no_marker_and_no_test_text_into_training(files):
    header = "Tweet index\tLabel\tTweet text\n"
    files("SemEval2018-T3-train-taskA_emoji.txt", f"{header}1\t1\tSo fun \n2\t1\tLOVE rain!\n")
    files("SemEval2018-T3_input_test_taskA_emoji.txt", "index\ttext\n1\tLove  rain\n")
    files("SemEval2018-T3_gold_test_taskA_emoji.txt", f"{header}1\t1\tLove rain #not\n")
    splits = load_dataset("semeval18")
    assert splits.test == [("Love rain", 1)]
    assert splits.train + splits.dev == [("So fun", 1)]


def test_ghosh_drops_markers_repeats_and_conflicts(files):
    rows = ["1\tYay #sarcasm", "1\tyay #Sarcasm", "1\tFine #not", "0\tFine"]
    files("Train_v1.txt", "".join(f"TrainSen\t{row}\n" for row in rows))
    assert load_dataset("ghosh").test == [("Yay", 1)]


def test_keys_ignore_what_copies_differ_in():
    assert text_key("@a So fun!! http://example.org #sarcasm") == text_key("so fun")
    assert text_key("so fun") != text_key("no fun")
