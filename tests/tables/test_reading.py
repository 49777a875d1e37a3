import csv
import gzip
import io
import json
import lzma
import random
import sys
import zipfile
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from deadpan import DeadpanError
from deadpan.tables import source
from deadpan.tables.reading import open_table

HEADER = ["id", "text", "note"]
ROWS = [
    ["007", "Great, just great; thanks", "NA"],
    ["12345678901234567890", 'The "fast" café – €5\nnever again', ""],
    ["3", "comment", "2024-01-02"],
]


def delimited(rows=(HEADER, *ROWS), separator=",", ending="\n"):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator=ending).writerows(rows)
    return out.getvalue()


def workbook(**sheets):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"default_date_format": "yyyy-mm-dd"}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for y, row in enumerate(rows):
                sheet.write_row(y, 0, row)
    return out.getvalue()


def zipped(*names):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name in names:
            archive.writestr(name, "<a/>")
    return out.getvalue()


def parquet():
    out = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(RECORDS), out)
    return out.getvalue()


RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
CLEAN = delimited()
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
SAME_TABLE = {
    "clean.csv": CLEAN,
    "semicolons.csv": delimited(separator=";"),
    "pipes.csv": delimited(separator="|"),
    "tabs.tsv": delimited(separator="\t"),
    "crlf.csv": delimited(ending="\r\n"),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "unicode-text.txt": delimited(separator="\t", ending="\r\n").encode("utf-16"),
    "big-endian.csv": f"\ufeff{CLEAN}".encode("utf-16-be"),
    "unmarked.csv": CLEAN.encode("utf-16-le"),
    "windows.csv": CLEAN.encode("cp1252"),
    "title.csv": f"Exported on 5 May, 2024\n{CLEAN}",
    "padded-title.csv": f"Review,,\n,,\n{CLEAN}",
    "wide-preamble.csv": f"by,Ana,today\n\n{CLEAN}",
    "captions.csv": f"Team:,Billing,\nExported,5 May,2024\n{CLEAN}",
    "many-captions.csv": "".join(f"Filter {c},none\n" for c in "abcde") + CLEAN,
    "title-with-a-text-name.csv": f"Customer feedback,,Exported in May\n,,\n{CLEAN}",
    "two-cell-title.csv": f"Customer feedback,May\n{CLEAN}",
    "joined-files.csv": delimited([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "separator-hint.csv": "sep=;\n" + delimited(separator=";"),
    "empty-rows.csv": delimited([[], HEADER, [], ROWS[0], [""] * 3, *ROWS[1:], []]),
    "trailing-separator.csv": delimited([[*row, ""] for row in (HEADER, *ROWS)]),
    "packed.CSV.GZ": gzip.compress(CLEAN.encode()),
    "lines.jsonl": LINES,
    "lines-named.json": f"\n{LINES}\n",
    "array.json": json.dumps(RECORDS, indent=1, ensure_ascii=False).encode("utf-16"),
    "array.json.gz": gzip.compress(json.dumps(RECORDS).encode()),
    "wrapped.json": json.dumps({"data": RECORDS}),
    "wrapped-and-indented.json": json.dumps({"data": RECORDS, "next": "x"}, indent=1),
    "one-after-another.json": "".join(json.dumps(record, indent=1) for record in RECORDS),
    "lines.ndjson.zst": source.zstd.compress(LINES.encode()),
    "table.parquet": parquet(),
    "table.parquet.gz": gzip.compress(parquet()),
    "book.xlsx": workbook(Cover=[["Our export"]], Data=[["Title"], [], HEADER, *ROWS]),
}


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("name", SAME_TABLE)
def test_every_way_of_saving_gives_the_same_table(read, name, piped):
    table = read("-" if piped else name, SAME_TABLE[name], stream=piped)
    assert (table.columns, table.read) == (HEADER, ROWS)
    assert table.count == 3 or piped


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.csv", "ID,Tweet \n1,hi\n", ["hi"]),
        ("a.csv", 'id, text\n1, "hi, you"\n', ["hi, you"]),
        ("a.csv", "Ticket,,,Other\nid,text,on,by\n1,hi,2,3\n", ["hi"]),
        ("a.csv", ",text\n0,hi\n", ["hi"]),
        ("a.csv", ",review,by\nana,hi,bo\n", ["hi"]),
        ("a.csv", "id,review,2024\na,hi,x\n", ["hi"]),
        ("a.csv", "comment,text\nno,hi\n", ["hi"]),
        ("a.csv", "id,text,\n1,comment,x\n", ["comment"]),
        ("a.csv", 'text\nOh, joy\n""\n\nWow, thanks\n', ["Oh, joy", "", "Wow, thanks"]),
        ("a.csv", "content\nOh, joy\nWow, thanks\n", ["Oh, joy", "Wow, thanks"]),
        ("a.csv", "id,text\n", []),
        ("a.csv", "Our export\ntext\nhi\nreview\n", ["hi", "review"]),
        ("a.csv", "content\nhi\nreview\n", ["hi", "review"]),
        ("a.csv", "content\nOh, joy\nfine\nWow, thanks\n", ["Oh, joy", "fine", "Wow, thanks"]),
        ("a.csv", "Our export\ntext,note\na,\nb,\nc,\n", ["a", "b", "c"]),
        ("a.csv", "On 5 May, 2024\nid,text,note\n1,a,\n2,b,\n3,c,\n", ["a", "b", "c"]),
        ("a.csv", "On 5 May, 2024\nid,text\n1,a\n", ["a"]),
        ("a.csv", "Team:,Billing\nDate:,today\nid,text\n1,a\n", ["a"]),
        ("a.xlsx", workbook(Blank=[[" "]], Data=[["Our export"], ["text"], ["a"]]), ["a"]),
        ("a.json", r'["cut \ud83d\u0041", "\ude44"]', ["cut \ud83dA", "\ude44"]),
        ("a.jsonl", '{"text": "a", "tags": []}\n', ["a"]),
        ("a.tsv", 'id\ttext\n1\t"Fast" my foot\n2\t"ok\n', ['"Fast" my foot', '"ok']),
        ("a.txt", "Oh, joy\r\n\r\nWow,\0 thanks\n\n", ["Oh, joy", "", "Wow,\0 thanks"]),
        ("a.txt", "review\n[sic] {fine}\n", ["review", "[sic] {fine}"]),
        ("-", "Oh, joy\nWow, thanks\n", ["Oh, joy", "Wow, thanks"]),
        ("-", "text\nOh, joy\n", ["Oh, joy"]),
        ("a.json", '["one", null, "two"]', ["one", "", "two"]),
        ("a.jsonl", '{"id": 1}\n{"body": "a\u2028b"}\n', ["", "a\u2028b"]),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_finds_the_texts(read, name, content, texts):
    table = read(name, content)
    assert [row[table.text_column()] for row in table.read] == texts


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "\ufeff\n \n", "is empty"),
        ("a.csv", random.Random(0).randbytes(3000), "binary file"),
        ("a.csv", 'id,text\n1,ok\n2,"cut', "row 3, opens a double quote"),
        ("a.csv", 'id,text\n1,"a" b\n', "row 2, has a stray double quote"),
        ("a.csv", 'id,text\n1,"Great\n2,It is 15"\n', "row 2, has a stray double quote"),
        (
            "a.txt",
            "a\t0\tFine\n" * 9 + "a\t1\tThanks for the calls, texts, cards\n" * 2,
            "--header-row",
        ),
        ("a.csv", "ana,5,Fine\n" * 9 + "bo,x,No comment\nal,4,Good\n", "--header-row"),
        ("a.csv", 'id,text\n1,"So \\"fast\\" today"\n', "after a backslash"),
        ("a.json", '[{"text": "é"},\n'.encode() * 3 + b'"\xe9"]', "line 4, has bytes"),
        ("a.csv", "post,Ana,Fine\ncomment,Bo,Good\npost,Al,Bad\ncomment,Di,Dull\n", "--header-row"),
        ("a.json", '{"0": {"text": "a"}, "1": {"text": "b"}}', "orient='records'"),
        ("a.csv", "word " * 300_000 + "\nhi\n", "--header-row"),
        ("a.js", "var rows = [1, 2];", "is a script"),
        ("a.xml", "<rows><row>hi</row></rows>", "HTML or XML"),
        ("a.csv", "id,text,n\n1,ok,1\n2,cu", "row 3, stops after 2 of 3"),
        ("a.csv", "id,text\n1,ok\n2,Oh, joy\n3,ok\n", "row 3, has 3 cells"),
        ("a.csv", b"text\n\xc3\xa9\n" + b"ok\n" * 30_000 + b"\xe9\n", "line 30,003, has bytes"),
        ("a.csv", "id,said\n1,x\n", "'id', 'said'. Name one with --text-column"),
        ("a.csv", "id,kind,said\n1,comment,x\n", "'id', 'kind', 'said'"),
        ("a.csv", "body,review\nx,y\n", "not obvious"),
        ("a.csv", "text,text\nx,y\n", "2 columns called 'text'"),
        ("-", "id,said\n1,x\n", "--text-column"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-12], "truncated or damaged gzip"),
        ("a.jsonl", LINES[:-9], "line 3, is truncated"),
        ("a.jsonl", '{"text": ' + "[" * 100_000, "too deeply nested"),
        ("a.json", json.dumps(RECORDS)[:-9], "at row 3"),
        ("a.json", '{"id": {"0": 1}, "text": {"0": "a"}}', "orient='records'"),
        ("a.csv", "id,said\n1,Oh, joy\n2,Wow, thanks\n", "row 2, has 3 cells"),
        ("a.csv", "user,said\nana,Oh, joy\nbo,Wow, thanks\n", "row 2, has 3 cells"),
        ("a.csv", "Our export\n\nsaid,note\na,\nb,\nc,\n", "columns are 'said', 'note'"),
        ("a.csv", "user,kind,said\nana,comment,x\n", "'user', 'kind', 'said'"),
        ("a.xlsx", workbook(A=[["id", "said"], [1, "a", "x"], [2, "b", "y"]]), "'id', 'said', ''"),
        ("a.txt", "Ticket no.\tWhat's wrong?\n1\ta\n", "columns are 'Ticket no.'"),
        ("a.xls", "<html><table>\n<tr><td>text</td></tr>", "HTML or XML"),
        ("a.csv", "<!DOCTYPE html>\n<p>Log in</p>", "HTML or XML"),
        ("a.csv", b"%PDF-1.7\n%\xe2\xe3\n", "is a PDF document"),
        ("a.xlsx", b"%PDF-1.7\n%\xe2\xe3\n", "is a PDF document"),
        ("a.docx", zipped("[Content_Types].xml", "word/document.xml"), "is a Word document"),
        ("a.ods", zipped("mimetype", "content.xml"), "OpenDocument"),
        ("a.csv.xz", lzma.compress(CLEAN.encode()), "Unpack it first"),
        ("a.zst", SAME_TABLE["lines.ndjson.zst"][:-5], "truncated or damaged gzip, zstd"),
        ("a.json", '[{"text": "a", "x": ' + "[" * 5000 + "]" * 5000 + "}]", "limit is 100 levels"),
        ("a.jsonl", '{"text": "a", "x": ' + "[" * 500 + "]" * 500 + "}", "limit is 100 levels"),
        ("a.csv", "1,Great,review\n2,Thanks,review\n", "--header-row to 0, and --text-column"),
        ("a.txt", '"4","ana","Oh joy"\n"0","bo","Fine"\n', "--header-row to 0"),
        ("a.csv", "Lovely, more rain.\nThe bus came.\n", "--header-row"),
        ("a.csv", "The bus came.\nIt was late.\n", "--header-row to 0"),
        ("a.csv", "Great job\nThanks a lot\n", "--header-row to 0"),
        ("a.csv", "Is it down again?\nThanks a lot\n", "--header-row to 0"),
        ("a.txt", '1,The bus came\n2,"Oh, joy"\n', "--header-row to 0"),
        ("a.csv", "Al,2025-01-01,Fine\nBo,n/a,No comment\nAl,2025-01-02,Bad\n", "--header-row"),
        ("a.csv", "id,Description,Rating comment\n1,It broke,\n2,It is late,\n", "not obvious"),
        ("a.csv", "Our export\n1,late\n2,early\n", "--header-row"),
        ("a.csv", "Feedback,May\nid,name,said\n1,a,b\n", "--header-row"),
        ("a.json", "[[1, 2]]", "row 1, is neither"),
        ("a.parquet", SAME_TABLE["table.parquet"][:-20], "truncated or damaged Parquet"),
        ("a.xlsx", SAME_TABLE["book.xlsx"][:-200], "truncated, damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(99), "old or password-protected"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_broken_or_ambiguous_file_is_refused_with_its_cause(read, name, content, message):
    with pytest.raises(DeadpanError, match=message):
        read(name, content).text_column()


@pytest.mark.parametrize(
    ("name", "content", "note"),
    [
        ("a.csv", "id,text,n\n1,ok,1\n2,split\nhere,5\n3,ok,1\n", "(2; the first is row 3)"),
        ("a.csv", "Thanks\nGreat job\n", "Took 'Thanks' as the header"),
        ("a.csv", "id,Tweet text\n1,hi\n", "taken from 'Tweet text'"),
        ("a.txt", "thanks,guys\nwow,nice\n", "set --format to lines"),
    ],
)
def test_a_doubtful_reading_gets_a_note(read, name, content, note):
    [given] = read(name, content).notes
    assert note in given


def test_a_clean_file_gets_no_note(read):
    assert read("a.csv", CLEAN).notes == read("a.csv", "text\nhi\n").notes == []


def test_the_encoding_is_told_from_the_first_accent_however_late(read):
    table = read("a.csv", ("text\n" + "plain\n" * 20_000 + "café\n").encode("cp1252"))
    assert table.read[-1] == ["café"]
    assert "line 20,002 has 'café'" in table.notes[0]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Małgorzata Wójcik", "Łukasz Żółkiewski", "Paweł Dąbrowski"]),
        ("cp1251", ["Андрей Смирнов", "Наталья", "Дмитрий"]),
        ("cp1252", ["François", "Müller", "O’Neill"]),
        ("cp932", ["山田太郎", "佐藤さくら", "鈴木一郎"]),
        ("mac-roman", ["François", "Müller", "O’Neill"]),
    ],
)
def test_a_few_foreign_names_among_english_texts_are_intact(read, encoding, names):
    rows = [[name, "The parcel came a week late, which was just perfect."] for name in names]
    rows = [["Ann", "The driver was kind and the box was dry."]] * 200 + rows
    assert read("a.csv", delimited([["name", "text"], *rows]).encode(encoding)).read == rows


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.data(), st.sampled_from([b"\xe9", b"\x92", b"\xf0\x9f", b"\xff"]))
def test_damaged_utf8_is_refused_by_line_and_the_remedy_garbles_nothing(
    tmp_path_factory, data, bad
):
    good = st.sampled_from(["It’s late", "José", "Иван", "so fun 🙄", "plain"])
    lines = ["text", "café", *data.draw(st.lists(good, max_size=5))]
    place = data.draw(st.integers(1, len(lines) - 1))
    path = tmp_path_factory.mktemp("damaged") / "a.csv"
    encoded = [line.encode() + b" " + bad * (n == place) for n, line in enumerate(lines)]
    path.write_bytes(b"\n".join(encoded))
    with pytest.raises(DeadpanError, match=f"line {place + 1}, .* --encoding to utf-8"):
        open_table(path).__enter__()
    with open_table(path, encoding="utf-8") as table:
        assert [text.rstrip("\ufffd ") for [text] in table.rows()] == lines[1:]
        assert f"{len(bad)} in all" in table.notes[0]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ('id\ttext\n1\t"Great\n2\tFine\n3\tIt is 15"\n', ['"Great', "Fine", 'It is 15"']),
        ('id\ttext\n1\t"Great"\n2\tOh, joy\n', ['"Great"', "Oh, joy"]),
        ('"id"\t"text"\n1\t"Great"\n', ["Great"]),
        ('id|text|n\n1|"Great|1\n\n2|It is 15"|2\n', ['"Great', 'It is 15"']),
        ('id\ttext\n1\t"Great\nand ""fine"""\n', ['Great\nand "fine"']),
    ],
)
def test_quotes_in_tsv_are_text_unless_a_program_put_them_there(read, content, texts):
    assert [row[1] for row in read("a.tsv", content).read] == texts


def test_the_header_row_and_the_column_can_be_given_by_number(read, texts):
    bare = read("a.csv", delimited(ROWS), header_row=0, text_column="2")
    assert (bare.columns, bare.read) == (["column 1", "column 2", "column 3"], ROWS)
    assert texts(bare, "2") == [row[1] for row in ROWS]
    assert texts(read("a.csv", "Oh, joy.\nWow, thanks.\n", header_row=0)) == [
        "Oh, joy.",
        "Wow, thanks.",
    ]
    for name, content in [
        ("a.csv", "a;b;c\n" * 70 + "\n2023;2024;2025\n1;x;y\n"),
        ("a.xlsx", workbook(A=[*[list("abc")] * 70, [], [2023, 2024, 2025], ["1", "x", "y"]])),
    ]:
        table = read(name, content, header_row=72)
        assert (table.columns, table.read) == (["2023", "2024", "2025"], [["1", "x", "y"]])
        assert texts(table, "2024") == ["x"]
        with pytest.raises(DeadpanError, match=r"Row 71 of .* is empty"):
            read(name, content, header_row=71)
    with pytest.raises(DeadpanError, match="--header-row"):
        read("a.csv", "bad,Oh joy at last.\ngood,Fine.\n", text_column="2")
    with pytest.raises(DeadpanError, match="--header-row"):
        read("a.csv", "good,very nice\nbad,too slow\n", text_column="2")
    with pytest.raises(DeadpanError, match="--header-row"):
        read("a.csv", "name,said,,note\nana,Fine,x,y\nbo,Slow,x,y\n", text_column="2")
    form = read("a.csv", "Sent,What did you make of it?\n2025-02-03,Slow\n", text_column="2")
    assert texts(form, "2") == ["Slow"]


@pytest.mark.parametrize(
    "name", ["reviews", "Tweet text", "Feedback", "full_text", "reviewText", "Description"]
)
def test_the_text_column_is_found_by_its_usual_names_and_never_among_counts(read, name, texts):
    table = read("a.csv", f"tweet_id,comment,{name},review date\n1,12,Oh joy,May\n")
    assert texts(table) == ["Oh joy"]


def test_a_scored_table_keeps_the_column_that_was_scored(read, texts):
    table = read("a.csv", "text,Said,deadpan_sentence\nTitle,Oh joy. More,Oh joy.\nTitle,Hi,\n")
    assert texts(table) == ["Oh joy. More", "Hi"]


def test_the_labels_are_never_taken_for_the_texts(read):
    with pytest.raises(DeadpanError, match="no text column"):
        read("a.csv", "label\n1\n0\n").text_column(besides=[0])


def test_options_overrule_what_would_be_guessed(read):
    assert read("a.csv", "text\nДа\n".encode("cp1251"), encoding="cp1251").read == [["Да"]]
    assert read("a.csv", "a,b\nc,d\n", format="lines").read == [["a,b"], ["c,d"]]
    assert read("a.csv", "Title\nn,Said\n1,x\n", text_column="said").text_column("said") == 1
    assert read("a.txt", "<html>hi\n", format="lines").read == [["<html>hi"]]
    for encoding in "base64", "idna", "utf-9":
        with pytest.raises(DeadpanError, match="not an encoding"):
            read("a.csv", CLEAN, encoding=encoding)


def test_sheets_are_chosen_by_name_or_number_and_keep_their_types(read):
    book = workbook(May=[["text"], ["a"]], June=[["text", "n", "on"], ["b", 7, date(2024, 6, 1)]])
    assert "'June'" in read("a.xlsx", book).notes[0]
    for sheet in "june", "2":
        assert repr(read("a.xlsx", book, sheet=sheet).read) == repr([["b", 7, date(2024, 6, 1)]])
    with pytest.raises(DeadpanError, match="one of 'May', 'June'"):
        read("a.xlsx", book, sheet="July")


def test_a_long_text_keeps_its_row_but_an_endless_line_is_refused(read, monkeypatch):
    assert read("a.csv", f"id,text\n1,{'🙄' * 400_000}\n").read == [["1", "🙄" * 400_000]]
    monkeypatch.setattr(source, "LONGEST_ROW", 1000)
    with pytest.raises(DeadpanError, match="line 2, has over 1,000"):
        read("a.txt", "ok\n" + "x" * 5000)


def test_lines_from_a_pipe_are_read_as_they_are_needed(monkeypatch):
    pipe = io.BytesIO(b"oh good\n" * 200_000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(pipe)))
    with open_table("-", stream=True) as table:
        rows = table.rows()
        assert next(rows) == ["oh good"]
        assert pipe.tell() < 200_000
        assert sum(1 for _ in rows) == 199_999


CELLS = st.text(
    st.sampled_from(',;\t|"\n\r aÃ©é🙄') | st.characters(min_codepoint=32, codec="utf-8")
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_cells_are_read_back_exactly(tmp_path_factory, cells, separator, encoding):
    rows = [[str(number), *pair] for number, pair in enumerate(cells)]
    path = tmp_path_factory.mktemp("any") / "a.csv"
    path.write_bytes(delimited([HEADER, *rows], separator, "\r\n").encode(encoding))
    with open_table(path) as table:
        assert (table.columns, list(table.rows())) == (HEADER, rows)
