import gzip
import io
import tempfile
import zipfile

import openpyxl
import pyarrow.parquet
import pytest
from typer.testing import CliRunner

from deadpan.cli import app
from tests.browser import until

TABLE = (
    "id;Comment\n007;Oh great, another delay\n=1+1;\n3;The parcel arrived on Tuesday.\n"
    "4;Café was superb #sarcasm\n5;@someone\n"
).encode("cp1252")


def upload(service, content=TABLE, name="in.csv"):
    return service.send("POST", f"/page/files?name={name}", content, {})


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Where uploads are kept."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def test_the_download_is_the_command_lines_file_at_any_threshold(service, tmp_path):
    table = upload(service).json
    assert (table["columns"], table["column"], table["count"]) == (["id", "Comment"], 1, 5)
    path = f"/page/files/{table['token']}"
    service.post(f"{path}/steps", column=0, start=0, count=1)
    assert service.post(f"{path}/steps", column=1, start=1, count=1).status == 422
    rows = service.post(f"{path}/steps", column=1, start=0, count=2).json
    assert service.post(f"{path}/download", format="csv", threshold=0.5).status == 422
    rows += service.post(f"{path}/steps", column=1, start=2, count=9).json
    assert [row["probability"] is None for row in rows] == [False, True, False, False, False]

    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_bytes(TABLE)
    for threshold in rows[0]["probability"], 1:
        options = "-i", source, "-o", output, "--force", "--threshold", threshold
        CliRunner().invoke(app, ["detect", *map(str, options)])
        download = service.post(f"{path}/download", format="csv", threshold=threshold)
        assert download.body == output.read_bytes()
    xlsx, parquet = (
        io.BytesIO(service.post(f"{path}/download", format=format, threshold=1).body)
        for format in ("xlsx", "parquet")
    )
    assert openpyxl.load_workbook(xlsx).active["B5"].value == "Café was superb #sarcasm"
    flags = pyarrow.parquet.read_table(parquet)["deadpan_sarcastic"].to_pylist()
    assert flags[1:] == [None, False, True, False]


def zipped(content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet", content)
    return packed.getvalue()


def test_files_past_a_limit_or_broken_are_refused_and_not_kept(start, folder):
    service = start(file_rows=3, file_unpacked=1000, files=1)
    for content, words in [
        (b"", "is empty"),
        (b"id,text\n", "no rows"),
        (b'id,text\n1,"a\n', "never closes"),
        (TABLE, "has 5 rows, and the page takes 3"),
        (gzip.compress(b"a\n" * 501), "unpacks to over 1,000"),
        (zipped(b"a\n" * 501), "unpacks to over 1,000"),
        (gzip.compress(TABLE)[:-9], "damaged gzip"),
    ]:
        assert words in upload(service, content).json["error"]
    assert not list(folder.iterdir())


def test_a_file_holds_its_place_until_it_is_deleted(start, folder):
    service = start(files=1)
    path = f"/page/files/{upload(service).json['token']}"
    assert upload(service).status == 503
    assert list(folder.iterdir())
    assert [service.send("DELETE", path).status for _ in range(2)] == [204, 404]
    assert not list(folder.iterdir())
    assert upload(service).status == 200


def test_an_unused_file_expires(start, folder):
    service = start(file_seconds=0.05)
    token = upload(service).json["token"]
    until(lambda: not list(folder.iterdir()))
    assert service.post(f"/page/files/{token}/steps", column=0, start=0, count=1).status == 404


def test_a_download_says_how_many_cells_were_escaped(service):
    table = service.send("POST", "/page/files?name=a.csv", b"id,text\n=1+1,hi\n", {}).json
    path = f"/page/files/{table['token']}"
    service.post(f"{path}/steps", column=1, start=0, count=1)
    for format, cell, count in ("csv", b"'=1+1", "1"), ("jsonl", b'"=1+1"', "0"):
        answer = service.post(f"{path}/download", format=format, threshold=0.5)
        assert cell in answer.body
        assert answer.headers["Escaped-Cells"] == count
    service.send("DELETE", path)
