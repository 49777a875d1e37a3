import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deadpan import DeadpanError
from deadpan.cache import remembered


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DEADPAN_CACHE", str(tmp_path))
    return tmp_path / "answers"


def lengths(texts):
    return map(len, texts)


def test_each_input_is_computed_once_for_each_kind():
    asked = []

    def counted(texts):
        asked.extend(texts)
        return lengths(texts)

    assert remembered("Length", ["ab", "a", "ab"], counted) == [2, 1, 2]
    assert remembered("Length", ["ab", "c"], counted) == [2, 1]
    assert remembered("Other", ["c"], counted) == [1]
    assert asked == ["a", "ab", "c", "c"]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.text(st.characters(), max_size=3)), st.integers(1, 4))
def test_values_come_in_the_order_of_the_inputs(texts, size):
    def echo(batch):
        return [text or None for text in batch]

    assert remembered("Echo", texts, echo, batch_size=size) == echo(texts)


def test_finished_batches_outlast_a_failure_which_is_not_blamed_on_the_cache():
    def failing(texts):
        if texts == ["long"]:
            raise OSError("the model's own")
        return lengths(texts)

    with pytest.raises(OSError, match="the model's own"):
        remembered("Length", ["long", "a"], failing, batch_size=1)
    assert remembered("Length", ["long", "a"], lambda texts: [0] * len(texts)) == [0, 1]


def test_no_input_is_stored_and_damage_is_named(folder):
    remembered("Length", ["a private message"], lengths)
    [file] = folder.iterdir()
    assert b"private" not in file.read_bytes()
    file.write_bytes(b"no database" * 20)
    with pytest.raises(DeadpanError, match="Delete it"):
        remembered("Length", ["a"], lengths)
