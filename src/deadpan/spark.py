"""Detection on a Spark DataFrame. Needs the `spark` extra, on the driver and the executors."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from deadpan.detection.columns import PREFIX, VERDICT_COLUMNS
from deadpan.detection.detector import Detector
from deadpan.detection.frames import require_column
from deadpan.errors import DeadpanError, require_extra
from deadpan.models.folder import LARGE, ModelName
from deadpan.models.large import already_built

if TYPE_CHECKING:
    import pandas as pd
    from pyspark.sql import DataFrame

__all__ = ["detect"]

_SQL_TYPES = {bool: "boolean", float: "double", str: "string"}
_STRUCT = "__deadpan"


def detect(
    frame: "DataFrame",
    column: str = "text",
    *,
    context: str | None = None,
    model: ModelName = "default",
    threshold: float | None = None,
    base_rate: float | None = None,
) -> "DataFrame":
    """The frame with the `deadpan_` result columns added, or replaced. Lazy, as Spark is.

    `context` names the column of the messages that the texts answer. Only it and `column` leave the
    JVM, in Arrow batches. Each Python worker loads the model once and scores on one thread. A model
    folder must have the same path on the driver and the executors, and `large` must be in each
    executor's cache already.
    """
    require_extra("spark", "pyspark", "pandas")
    import pandas as pd
    from pyspark.sql import DataFrame
    from pyspark.sql.functions import col, struct
    from pyspark.sql.pandas.functions import pandas_udf

    if not isinstance(frame, DataFrame):
        raise DeadpanError(
            f"Got {type(frame).__name__}. Pass a Spark DataFrame, or use Detector.detect_frame."
        )
    read = {"text": column} if context is None else {"text": column, "context": context}
    for each in read.values():
        require_column(list(frame.columns), each)
        if (kind := dict(frame.dtypes)[each]) != "void" and not kind.startswith("string"):
            raise DeadpanError(f"The column {each!r} is of type {kind}. Cast it to string.")
    detector = Detector.load(model)
    sent = None if context is None else "context"
    # A wrong option fails here, and not in a task.
    detector.detect_many([], context=sent, threshold=threshold, base_rate=base_rate)
    name, fingerprint = model if isinstance(model, str) else Path(model), detector.fingerprint
    results = {PREFIX + field: _SQL_TYPES[kind] for field, kind in VERDICT_COLUMNS.items()}

    def score(batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        detector = _worker_detector(name, fingerprint)
        for raw in batches:
            texts, errors = _decoded(raw)
            scored = detector.detect_frame(
                texts, context=sent, threshold=threshold, base_rate=base_rate, workers=1
            )
            for place, error in errors.items():
                scored.loc[place, PREFIX + "error"] = error
            yield scored.drop(columns=list(read))

    schema = ", ".join(f"{name} {kind}" for name, kind in results.items())
    # Told that a function is deterministic, Spark runs it a second time for a later filter.
    verdicts = pandas_udf(score, schema).asNondeterministic()  # type: ignore[call-overload]
    # Spark lets any bytes into a string, and Arrow would refuse the whole batch for one bad one.
    cells = {role: col(_escaped(each)).cast("string").cast("binary") for role, each in read.items()}
    texts = struct(*(cell.alias(role) for role, cell in cells.items()))
    scored = frame.withColumn(_STRUCT, verdicts(texts))
    return scored.withColumns({name: col(_STRUCT)[name] for name in results}).drop(_STRUCT)


def _decoded(raw: "pd.DataFrame") -> tuple["pd.DataFrame", dict[int, str]]:
    """The cells as strings, and an error for each row that is not UTF-8, whose text is dropped."""
    import pandas as pd

    rows, errors = [], {}
    for place, cells in enumerate(raw.to_dict("records")):
        row: dict[object, str | None] = dict.fromkeys(cells)
        for role, cell in cells.items():
            try:
                row[role] = None if cell is None else cell.decode()
            except UnicodeDecodeError:
                errors[place] = (
                    f"The {role} is not valid UTF-8. Read it in its own encoding, or repair it "
                    "with Spark's make_valid_utf8."
                )
                row["text"] = None
                break
        rows.append(row)
    return pd.DataFrame(rows, columns=raw.columns, dtype=object), errors


def _escaped(column: str) -> str:
    return f"`{column.replace('`', '``')}`"


@lru_cache(maxsize=2)
def _worker_detector(model: str | Path, fingerprint: str) -> Detector:
    detector = Detector(already_built()) if model == LARGE else Detector.load(model)
    if detector.fingerprint != fingerprint:
        raise DeadpanError(
            f"The model '{model}' on an executor is not the one on the driver. "
            "Install the same Deadpan and model folder on both."
        )
    return detector
