import csv
import json
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from deadpan import DeadpanError
from deadpan.tables import workbook_writing
from deadpan.tables.reading import open_table
from deadpan.tables.table import Table
from deadpan.tables.writing import Output


def table_of(columns, *rows):
    return Table("input", columns, lambda: map(list, rows), len(rows))


def write(table, path, *, force=False, verbatim=False):
    output = Output(path.name, table, {"flag": bool, "p": float}, force=force, verbatim=verbatim)
    return output.write(path, iter([[True, 0.25]] * table.count))


@pytest.mark.parametrize(
    "suffix", ["csv", "tsv", "txt", "jsonl", "json", "csv.gz", "json.gz", "parquet", "xlsx"]
)
def test_users_cells_come_back_unchanged_before_the_results(tmp_path, suffix):
    rows = [["007", 'a "b",\tc\nd 🙄', "NA"], ["12345678901234567890", "<r>x</r>", "01/02/2024"]]
    write(table_of(["id", "text", "note"], *rows), tmp_path / f"out.{suffix}")
    with open_table(tmp_path / f"out.{suffix}") as table:
        assert table.columns == ["id", "text", "note", "deadpan_flag", "deadpan_p"]
        back = list(table.rows())
    assert [row[:3] for row in back] == rows
    assert [str(cell).lower() for cell in back[0][3:]] == ["true", "0.25"]


def test_formulas_are_escaped_and_counted_but_numbers_are_not(tmp_path):
    formulas = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", " =1", "\tx"]
    harmless = ["-5", "+4912345", "-1,5", "-1e-3", "-12%", "-", "a=b"]
    table = table_of(["=name"], *([cell] for cell in formulas + harmless))
    for verbatim, mark, count in (False, "'", 7), (True, "", 0):
        assert write(table, tmp_path / "out.csv", verbatim=verbatim) == count
        with (tmp_path / "out.csv").open(newline="") as file:
            cells = [row[0] for row in csv.reader(file)]
        assert cells == [mark + cell for cell in ["=name", *formulas]] + harmless


def test_a_workbook_holds_text_as_strings_and_numbers_as_numbers(tmp_path):
    cells = ["=1+1", "http://example.com", "007", 2**60, 3, Decimal("1.5"), datetime(2024, 1, 2, 3)]
    write(table_of(list("abcdefg"), cells), tmp_path / "out.xlsx")
    row = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert "".join(cell.data_type for cell in row) == "ssssnndbn"
    assert [cell.value for cell in row] == [*cells[:3], str(2**60), *cells[4:], True, 0.25]
    assert row[1].hyperlink is None


def test_json_keeps_each_records_keys_and_digits(tmp_path):
    lines = [
        '{"id": 123456789012345678901234, "text": "cut \\ud83d", "price": 1.10}',
        '{"text": "é", "user": {"tags": [1, null]}, "id": null}',
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(lines), encoding="utf-8")
    with open_table(tmp_path / "in.jsonl") as table:
        for name in "out.jsonl", "out.parquet", "out.xlsx", "out.csv":
            write(table, tmp_path / name)
    assert (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines() == [
        line[:-1] + ', "deadpan_flag": true, "deadpan_p": 0.25}' for line in lines
    ]
    columns = pq.read_table(tmp_path / "out.parquet").to_pydict()
    assert columns["id"] == ["123456789012345678901234", None]
    assert columns["price"] == [1.1, None]
    assert json.loads(columns["user"][1]) == {"tags": [1, None]}


def test_parquet_keeps_its_types_and_index(tmp_path):
    frame = pd.DataFrame(
        {
            "text": ["a", None],
            "kind": pd.Categorical(["x", "y"]),
            "at": pd.to_datetime(["2024-01-02 03:04:05.123456789"] * 2, utc=True),
            "small": pd.array([1, None], "Int8"),
        },
        index=pd.Index([9, 4], name="key"),
    )
    frame.to_parquet(tmp_path / "in.parquet")
    with open_table(tmp_path / "in.parquet") as table:
        write(table, tmp_path / "out.parquet")
        write(table, tmp_path / "out.csv")
    expected = frame.assign(deadpan_flag=True, deadpan_p=0.25)
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "out.parquet"), expected)
    assert "03:04:05.123456789" in (tmp_path / "out.csv").read_text()


def test_narrow_numbers_and_fine_times_keep_their_digits_outside_parquet(tmp_path):
    score, at = pa.array([0.1, None], pa.float32()), pa.array([123456789, None], pa.time64("ns"))
    pq.write_table(pa.table({"score": score, "at": at}), tmp_path / "in.parquet")
    with open_table(tmp_path / "in.parquet") as table:
        write(table, tmp_path / "out.csv")
    lines = (tmp_path / "out.csv").read_text().splitlines()
    assert lines[1:] == ["0.1,00:00:00.123456789,true,0.25", ",,true,0.25"]


def test_a_mixed_column_becomes_the_narrowest_parquet_type_that_loses_nothing(tmp_path):
    rows = [1, 2**60, 1, date(2024, 1, 2), None], [0.5, 0.5, "x", datetime(2024, 1, 2, 3), None]
    write(table_of(list("abcde"), *rows), tmp_path / "out.parquet")
    types = [pa.float64(), pa.string(), pa.string(), pa.timestamp("us"), pa.string()]
    assert pq.read_schema(tmp_path / "out.parquet").types == [*types, pa.bool_(), pa.float64()]


@pytest.mark.parametrize("suffix", ["csv", "json", "parquet", "xlsx"])
def test_a_table_with_no_rows_gives_a_valid_file(tmp_path, suffix):
    write(table_of(["text"]), tmp_path / f"out.{suffix}")
    with open_table(tmp_path / f"out.{suffix}") as table:
        assert list(table.rows()) == []


def test_earlier_results_are_replaced_only_by_force(tmp_path):
    table = table_of(["deadpan_p", "text", "deadpan_reply"], ["0.9", "a", "b"])
    with pytest.raises(DeadpanError, match="--force"):
        write(table, tmp_path / "out.csv")
    write(table, tmp_path / "out.csv", force=True)
    lines = (tmp_path / "out.csv").read_text().splitlines()
    assert lines == ["text,deadpan_reply,deadpan_flag,deadpan_p", "a,b,true,0.25"]


@pytest.mark.parametrize(
    ("name", "table", "message"),
    [
        ("out.xlsx", table_of(["text"], ["a"], ["🙄" * 16_384]), "row 2, has 32,768 characters"),
        ("out.xlsx", Table("big", ["text"], list, workbook_writing.MOST_ROWS + 1), "1,048,576 rows"),
        ("out.jsonl", table_of(["a", "text", "a"]), "2 columns called 'a'"),
        ("out.xlsx.gz", table_of(["text"]), "gives no format"),
        ("out", table_of(["text"]), "gives no format"),
    ],
)
def test_what_will_not_fit_is_refused_before_any_work(name, table, message):
    with pytest.raises(DeadpanError, match=message):
        Output(name, table, {}, force=False, verbatim=False)
