"""Runs on a real Spark with two executor processes. It needs Java, and `-m spark` selects it."""

import os
import shutil
import sys

import pytest

from deadpan import DeadpanError, Detector
from deadpan.detection.columns import flat_verdict
from deadpan.spark import detect

pytestmark = [
    pytest.mark.spark,
    pytest.mark.skipif(not (shutil.which("java") or os.getenv("CI")), reason="needs Java 17"),
]

TEXTS = [
    "Love waiting an hour for a cold pizza 🙄",
    None,
    "",
    "NA",
    "Thanks a lot /s",
    "x" * 100_001,
    *(f"Order {number} arrived on time." for number in range(6)),
]


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    import pyspark
    from pyspark.sql import SparkSession

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", pyspark.__path__[0])
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_SCALA_VERSION", "2.13")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        settings = {
            "spark.driver.host": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.local.dir": str(tmp_path_factory.mktemp("spark")),
            "spark.scheduler.minRegisteredResourcesRatio": "1",
            "spark.cores.max": "2",
            "spark.scheduler.maxRegisteredResourcesWaitingTime": "180s",
            "spark.sql.execution.arrow.maxRecordsPerBatch": "2",
            "spark.executorEnv.PYTHONPATH": os.environ.get("PYTHONPATH", ""),
        }
        builder = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings)
        with builder.getOrCreate() as session:
            yield session


def test_two_executors_give_the_records_of_a_local_run(spark, tmp_path, monkeypatch):
    rows = spark.sparkContext.parallelize([(n, t, "old") for n, t in enumerate(TEXTS)], 4)
    frame = spark.createDataFrame(rows, "id long, `the.text` string, deadpan_error string")

    def recording(*arguments):
        """Travels to the executors, where the import gives the real function."""
        from deadpan.spark import _worker_detector

        detector = _worker_detector(*arguments)
        loads = _worker_detector.cache_info().misses
        (tmp_path / f"{os.getppid()}-{loads}").touch()
        return detector

    monkeypatch.setattr("deadpan.spark._worker_detector", recording)
    scored = detect(frame, "the.text", model="fast", threshold=0.4)
    assert dict(scored.dtypes)["deadpan_sarcastic"] == "boolean"
    assert dict(scored.dtypes)["deadpan_probability"] == "double"
    found = [row.asDict() for row in scored.collect()]
    local = map(flat_verdict, Detector.load("fast").detect_many(TEXTS, threshold=0.4))
    assert found == [
        {"id": n, "the.text": text} | {f"deadpan_{field}": value for field, value in flat.items()}
        for n, (text, flat) in enumerate(zip(TEXTS, local, strict=True))
    ]
    one_load_on_each_executor = ["1", "1"]
    assert [path.name.split("-")[1] for path in tmp_path.iterdir()] == one_load_on_each_executor


def test_a_column_gives_the_contexts(spark):
    rows = [("Great, thanks.", "Your parcel is lost."), ("Great, thanks.", None)]
    scored = detect(spark.createDataFrame(rows, "text string, a string"), context="a", model="fast")
    local = (Detector.load("fast").detect(text, context=context) for text, context in rows)
    assert [row.deadpan_probability for row in scored.collect()] == [v.probability for v in local]


def test_a_byte_that_is_not_utf_8_affects_its_row_only(spark):
    good, bad = "Café is open".encode(), b"Caf\xe9 is open"
    rows = [(good, None), (bad, None), (good, bad), (good, good)]
    frame = spark.createDataFrame(rows, "t binary, c binary").coalesce(1)
    frame = frame.selectExpr("cast(t as string) as text", "cast(c as string) as c")
    scored = detect(frame, context="c", model="fast")
    found = scored.select("deadpan_probability", "deadpan_error").collect()
    assert [probability is None for probability, _ in found] == [False, True, True, False]
    assert found[0][0] == Detector.load("fast").detect(good.decode()).probability
    assert found[1][1].startswith("The text is not valid UTF-8")
    assert found[2][1].startswith("The context is not valid UTF-8")


def test_wrong_calls_fail_on_the_driver(spark):
    frame = spark.createDataFrame([], "id long, text string")
    for options, message in [
        ({"column": "said"}, "'id', 'text'"),
        ({"column": "id"}, "Cast it to string"),
        ({"threshold": 2}, "from 0 to 1"),
    ]:
        with pytest.raises(DeadpanError, match=message):
            detect(frame, model="fast", **options)
