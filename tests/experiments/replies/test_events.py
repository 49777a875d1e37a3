import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deadpan import DeadpanError
from deadpan.evaluation.datasets import part_of
from deadpan.experiments.replies.events import PARTITIONS, event_pool, partition, read_texts


def three_way(negative, neutral, positive):
    return {"negative": negative, "neutral": neutral, "positive": positive}


def test_the_pool_holds_only_held_out_first_person_statements():
    mine = [f"I missed bus number {n}." for n in range(80)]
    others = [f"Ben missed bus number {n}." for n in range(80)]
    questions = [f"Did I miss bus number {n}?" for n in range(80)]
    pool = event_pool([*mine, *others, *questions, *map(str.upper, mine)])
    assert pool and set(pool) == {text for text in mine if part_of(text) == "test"}
    assert event_pool(reversed(mine)) == pool


def test_files_are_merged_without_repeats_blanks_or_essays(tmp_path):
    (tmp_path / "a.csv").write_text(f'id,text\n1,"I  fell\nover"\n2,\n3,{"word " * 99}\n')
    (tmp_path / "b.jsonl").write_text('{"text": "I fell over"}\n{"text": 7}\n{"text": "I won"}\n')
    assert read_texts([tmp_path / "a.csv", tmp_path / "b.jsonl"], None) == ["I fell over", "I won"]


def test_the_extremes_are_the_top_texts_and_the_rest_follow_their_likeliest_class():
    chances = {
        "bad": three_way(0.5, 0.3, 0.2),
        "awful": three_way(0.9, 0.1, 0.0),
        "plain": three_way(0.1, 0.8, 0.1),
        "superb": three_way(0.0, 0.1, 0.9),
        "good": three_way(0.1, 0.3, 0.6),
    }
    expected = ["awful"], ["bad"], ["plain"], ["good"], ["superb"]
    assert partition(chances, 1, 0) == dict(zip(PARTITIONS, expected, strict=True))
    with pytest.raises(DeadpanError, match="lower --per-partition"):
        partition(chances, 2, 0)


@settings(derandomize=True, max_examples=20)
@given(st.integers(1, 8), st.integers())
def test_a_two_class_models_doubts_are_neutral_and_no_text_is_drawn_twice(size, seed):
    chances = {str(n): {"negative": 1 - n / 100, "positive": n / 100} for n in range(101)}
    found = partition(chances, size, seed)
    assert len({text for members in found.values() for text in members}) == 5 * size
    assert all(45 <= int(text) <= 55 for text in found["neutral"])
    assert max(map(int, found["negative"])) < 50 < min(map(int, found["positive"]))
