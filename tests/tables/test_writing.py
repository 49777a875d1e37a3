import csv
import json
from datetime import date, datetime, timedelta
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from deadpan import DeadpanError
from deadpan.tables import parquet_writing, workbook_writing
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
        (
            "out.xlsx",
            Table("big", ["text"], list, workbook_writing.MOST_ROWS + 1),
            "1,048,576 rows",
        ),
        ("out.jsonl", table_of(["a", "text", "a"]), "2 columns called 'a'"),
        ("out.xlsx.gz", table_of(["text"]), "gives no format"),
        ("out", table_of(["text"]), "gives no format"),
    ],
)
def test_what_will_not_fit_is_refused_before_any_work(name, table, message):
    with pytest.raises(DeadpanError, match=message):
        Output(name, table, {}, force=False, verbatim=False)


@pytest.mark.parametrize(
    ("content", "encoding", "written", "start"),
    [
        ("id,text\n1,café\n", "utf-8", "utf-8", "id,text,"),
        ("id,text\n1,café\n", "utf-8-sig", "utf-8", "\ufeffid,text,"),
        ("id;text\n1;café\n", "cp1252", "utf-8", "\ufeffid;text;"),
        ("id|text\n1|café\n", "utf-8", "utf-8", "id|text|"),
        ("sep=;\nid;text\n1;café\n", "utf-8", "utf-8", "sep=;\r\nid;text;"),
        ("id\ttext\n1\tcafé\n", "utf-16", "utf-16", "id\ttext\t"),
    ],
)
def test_csv_is_written_as_it_came(read, opened, scored, content, encoding, written, start):
    table = read("a.csv", content.encode(encoding))
    assert scored(table, "out.csv").read_bytes().decode(written).startswith(start)
    for name in "out.csv", "out.csv.gz", "out.tsv":
        assert opened(scored(table, name)).read == [["1", "café", "0.25"]]


@pytest.mark.parametrize(("amount", "result"), [("12,50 €", "0,25"), ("12.50", "0.25")])
def test_results_have_the_decimal_mark_of_the_users_numbers(read, opened, scored, amount, result):
    path = scored(read("a.csv", f"text;paid\nhi;{amount}\n"), "out.csv")
    assert path.read_text("utf-8").splitlines()[1] == f"hi;{amount};{result}"
    assert opened(path).read == [["hi", amount, "0.25"]]


def test_csv_from_a_workbook_with_accents_is_marked_for_excel(opened, scored):
    for text, start in ("café", "\ufefftext"), ("tea", "text"):
        table = opened(scored(table_of(["text"], [text]), "a.xlsx"))
        assert scored(table, "out.csv").read_text("utf-8").startswith(start)


def test_an_output_reads_back_without_its_escapes(read, opened, scored):
    table = read("a.csv", "by,text\n@ana,@shop thanks\n+44 20,- fine\n'tis,=1+1\n")
    first = scored(table, "first.csv")
    assert [row[:2] for row in opened(first).read] == table.read
    assert scored(opened(first), "second.csv").read_bytes() == first.read_bytes()
    assert read("a.csv", "text\n'@ana\n").read == [["'@ana"]]


@pytest.mark.parametrize("suffix", ["json", "parquet"])
def test_columns_without_names_get_their_numbers_where_names_must_differ(
    read, opened, scored, suffix
):
    back = opened(scored(read("a.csv", ",,text\n1,2,a\n"), f"out.{suffix}"))
    assert (back.columns[:3], back.read[0][:3]) == (["column 1", "column 2", "text"], list("12a"))


def test_a_negative_duration_is_written_as_people_write_one(scored):
    table = table_of(["wait"], [timedelta(minutes=-5)], [-timedelta(days=1, hours=2)])
    lines = scored(table, "out.jsonl").read_text().splitlines()
    assert [json.loads(line)["wait"] for line in lines] == ["-0:05:00", "-1 day, 2:00:00"]


@pytest.mark.parametrize(
    ("unit", "numbers"),
    [("us", [253402214400 * 10**6, -(10**16), None]), ("ns", [1714532645123456789, -1, None])],
)
def test_sparks_old_timestamps_are_unchanged(tmp_path, opened, scored, unit, numbers):
    stamps = pa.array(numbers, pa.timestamp(unit))
    table = pa.table({"text": list("abc"), "at": stamps})
    pq.write_table(table, tmp_path / "in.parquet", flavor="spark", store_schema=False)
    path = scored(opened(tmp_path / "in.parquet"), "out.parquet")
    back = pq.ParquetFile(path, coerce_int96_timestamp_unit=unit)
    assert back.schema.column(1).physical_type == "INT96"
    assert back.read()["at"].chunk(0) == stamps


def test_nested_parquet_values_become_plain_python(tmp_path, opened):
    stamp = pa.timestamp("ns")
    columns = {
        "fine": pa.array([{"at": 123456789}], pa.struct([("at", stamp)])),
        "coarse": pa.array([[1000]], pa.list_(stamp)),
        "wait": pa.array([-1500], pa.duration("ns")),
        "tags": pa.array([["a"]], pa.list_(pa.dictionary(pa.int32(), pa.string()))),
    }
    pq.write_table(pa.table(columns), tmp_path / "in.parquet")
    assert repr(opened(tmp_path / "in.parquet").read) == repr(
        [
            [
                {"at": "1970-01-01 00:00:00.123456789"},
                [datetime(1970, 1, 1, 0, 0, 0, 1)],
                "-0:00:00.000001500",
                ["a"],
            ]
        ]
    )


def test_parquet_row_groups_are_bounded_by_bytes(opened, scored, monkeypatch):
    monkeypatch.setattr(parquet_writing, "BYTES_PER_GROUP", 100_000)
    first = scored(table_of(["text"], *[["x" * 1000]] * 1000), "first.parquet")
    for path in first, scored(opened(first), "second.parquet"):
        file = pq.read_metadata(path)
        sizes = [file.row_group(n).num_rows for n in range(file.num_row_groups)]
        assert sum(sizes) == 1000 and max(sizes) < 200
