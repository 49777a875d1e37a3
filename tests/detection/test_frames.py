import pandas as pd
import polars as pl
import pytest

from deadpan import DeadpanError, Detector

TEXTS = ["Lovely, more rain #sarcasm", None, "The parcel arrived."]


@pytest.fixture(scope="module")
def detector():
    return Detector.load("fast")


def test_pandas_keeps_its_index_and_is_not_changed(detector):
    frame = pd.DataFrame({"id": ["007", "8", "9"], "said": TEXTS}, index=[5, 5, 1])
    scored = detector.detect_frame(frame, "said", threshold=1)
    assert list(frame.columns) == ["id", "said"]
    pd.testing.assert_frame_equal(scored[["id", "said"]], frame)
    assert scored["deadpan_sarcastic"].tolist() == [True, pd.NA, False]
    assert scored["deadpan_probability"].iloc[2] == detector.detect(TEXTS[2]).probability
    assert scored["deadpan_error"].iloc[1] == "The text is missing."
    pd.testing.assert_frame_equal(detector.detect_frame(scored, "said", threshold=1), scored)


def test_polars_gets_typed_columns_even_with_no_rows(detector):
    frame = pl.DataFrame({"text": TEXTS})
    scored = detector.detect_frame(frame, threshold=1)
    assert scored["deadpan_sarcastic"].to_list() == [True, None, False]
    assert scored.dtypes[:4] == [pl.String, pl.Boolean, pl.Float64, pl.String]
    assert detector.detect_frame(frame.clear()).schema == scored.schema


@pytest.mark.parametrize(
    ("frame", "message"),
    [(pd.DataFrame({"said": []}), "columns are 'said'"), (pl.LazyFrame(), "collect a lazy one")],
)
def test_wrong_frames_are_refused(detector, frame, message):
    with pytest.raises(DeadpanError, match=message):
        detector.detect_frame(frame)


@pytest.mark.parametrize("library", [pd, pl])
def test_a_column_gives_the_contexts(detector, library):
    contexts = ["We lost your bag.", None]
    frame = library.DataFrame({"text": ["Great, thanks."] * 2, "before": contexts})
    expected = [detector.detect("Great, thanks.", context=each).probability for each in contexts]
    assert list(detector.detect_frame(frame, context="before")["deadpan_probability"]) == expected
    with pytest.raises(DeadpanError, match="'after'"):
        detector.detect_frame(frame, context="after")
