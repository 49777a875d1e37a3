"""Several files, folders and archives as one table."""

import gzip
import io
import json
import tempfile
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from deadpan import DeadpanError
from deadpan.tables.parts import TooLargeError
from deadpan.tables.source import zstd


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def parquet(**columns):
    out = io.BytesIO()
    pq.write_table(pa.table(columns), out)
    return out.getvalue()


PARTS = {
    "PART-10.parquet": parquet(id=["3"], text=["c"]),
    "part-2.csv.gz": gzip.compress(b"Text;ID\nb;2\n"),
    "part-1.jsonl": '{"id": "1", "text": "a"}\n',
    "part-0.csv": "",
    "_SUCCESS": "",
    ".part-1.jsonl.crc": b"\0\1\2",
    "__MACOSX/part-1.jsonl": b"\0\1\2",
    "README.txt": "What these files are",
}


@pytest.mark.parametrize("kind", ["folder", "zip", "piped zip", "list"])
def test_parts_are_read_in_order_with_their_columns_matched(save, read, opened, kind):
    paths = [save(f"parts/{name}", content) for name, content in PARTS.items()]
    if "zip" in kind:
        table = read("a.zip" if kind == "zip" else "-", zipped(PARTS))
    else:
        table = opened(paths[0].parent if kind == "folder" else paths[3::-1])
    assert (table.columns, table.count) == (["id", "text"], 3)
    assert table.read == [["1", "a"], ["2", "b"], ["3", "c"]]
    assert any("README.txt" in note for note in table.notes) == (kind != "list")


def test_a_column_may_be_in_some_files_only_unless_it_holds_the_texts(save, opened):
    first = save("a.csv", "id,text\n1,a\n")
    table = opened([first, save("b.csv", "text,team\nb,X\n")])
    assert (table.read, table.text_column()) == ([["1", "a", ""], ["", "b", "X"]], 1)
    with pytest.raises(DeadpanError, match=r"c\.csv has no column 'text'"):
        opened([first, save("c.csv", "id,message\n2,b\n")]).text_column()


def test_a_partitioned_folder_keeps_its_types_and_gains_its_partitions(save, opened, scored):
    one = pa.array([1], pa.int8())
    path = save("data/team=A%2FB/part-0.parquet", parquet(text=["a"], n=one))
    save("data/team=C/part-0.parquet", parquet(n=one, text=["b"], late=[True]))
    back = pq.read_table(scored(opened(path.parent.parent), "out.parquet"))
    assert back.schema.field("n").type == pa.int8()
    assert back.drop_columns("deadpan_p").to_pylist() == [
        {"text": "a", "n": 1, "late": None, "team": "A/B"},
        {"text": "b", "n": 1, "late": True, "team": "C"},
    ]


def test_the_archives_of_twitter_and_whatsapp_are_read_as_they_come(read, texts):
    def tweets(text):
        return f"window.YTD.tweets.part0 = {json.dumps([{'tweet': {'full_text': text}}])}"

    archive = {"data/tweets-part1.js": tweets("b"), "data/tweets.js": tweets("a"), "a.json": "{}"}
    assert texts(read("a.zip", zipped(archive))) == ["a", "b"]
    chat = {"_chat.txt": "[03/02/2025, 21:10:05] Ana: Hi\n", "00001-PHOTO.jpg": b"\xff\xd8\xff"}
    chat["bill.csv"] = "id,description\n1,Rent\n"
    assert texts(read("a.zip", zipped(chat))) == ["Hi"]


@pytest.mark.parametrize("log", ["_delta_log/0.json", ".hoodie/a", "metadata/v1.metadata.json"])
def test_a_table_whose_files_hold_deleted_rows_is_refused(save, opened, log):
    files = {"part-0.parquet": parquet(text=["old"]), log: "{}"}
    first, _ = (save(f"table/{name}", content) for name, content in files.items())
    for path in first.parent, save("a.zip", zipped(files)):
        with pytest.raises(DeadpanError, match="plain Parquet"):
            opened(path)


@pytest.mark.parametrize("compression", ["none", "gzip", "zstd", "brotli", "lz4"])
@pytest.mark.parametrize("kind", [pa.large_string(), pa.dictionary(pa.int32(), pa.string())])
def test_parquet_is_read_however_it_stores_its_texts(read, texts, compression, kind):
    out = io.BytesIO()
    pq.write_table(pa.table({"Review": pa.array(["a", None], kind)}), out, compression=compression)
    assert texts(read("A.ZIP", zipped({"000000_0": out.getvalue()}))) == ["a", None]


def test_an_archive_that_cannot_be_read_is_refused_with_its_cause(read):
    whole = zipped({"a.csv": "text\n" + "".join(f"row {n}\n" for n in range(999))})
    locked = bytearray(whole)
    locked[whole.index(b"PK\1\2") + 8] |= 1
    for content, message in [
        (zipped({"a.jpg": "x"}), r"holds no table, mail or text file \(a.jpg\)"),
        (zipped({}), "holds no table"),
        (whole[:-30], "truncated, damaged"),
        (whole[:200] + bytes(20) + whole[220:], "truncated or damaged"),
        (bytes(locked), "password"),
    ]:
        with pytest.raises(DeadpanError, match=message):
            read("a.zip", content)


@pytest.mark.parametrize(
    "pack", [gzip.compress, zstd.compress, lambda data: zipped({"a.txt.gz": gzip.compress(data)})]
)
def test_what_unpacks_past_the_callers_limit_is_refused(read, pack):
    assert read("a", pack(b"hi\n" * 1000), most_unpacked=3000).count == 1000
    with pytest.raises(TooLargeError, match="over 2,999 bytes"):
        read("a", pack(b"hi\n" * 1000), most_unpacked=2999)


def test_the_copy_of_a_pipe_has_no_name_to_leave_behind(read, tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    table = read("-", "id,text\n" + "1,private\n" * 20_000)
    assert list(zip(table.rows(), table.rows(), strict=True))[-1] == (["1", "private"],) * 2
    assert list((tmp_path / "temporary").iterdir()) == []
