import gzip
import io
import tempfile
import zipfile

import openpyxl
import pyarrow.parquet
import pytest
from typer.testing import CliRunner

from deadpan import Detector
from deadpan.cli import app
from tests.browser import until
from tests.server.messages import MESSAGES, is_sarcastic, table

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


def scored(service, content=TABLE, name="in.csv"):
    """The path of a file whose every row is scored."""
    described = upload(service, content, name).json
    path = f"/page/files/{described['token']}"
    service.post(f"{path}/column", column=described["table"]["column"])
    service.post(f"{path}/step", count=1000)
    return path


def listed(service, path, **filters):
    return service.post(f"{path}/rows", threshold=0.5, **filters).json["rows"]


def test_the_download_is_the_command_lines_file_at_any_threshold(service, tmp_path):
    path = f"/page/files/{upload(service).json['token']}"
    assert service.post(f"{path}/step", count=1).status == 422
    for column in 0, 1:
        assert service.post(f"{path}/column", column=column).json["scoring"]["done"] == 0
        assert service.post(f"{path}/step", count=2).json["done"] == 2
    assert service.post(f"{path}/results", format="csv", threshold=0.5).status == 422
    assert service.post(f"{path}/step", count=9).json["done"] == 5
    rows = listed(service, path, words="delay")

    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_bytes(TABLE)
    for threshold in rows[0]["probability"], 1:
        options = "-i", source, "-o", output, "--force", "--threshold", threshold
        CliRunner().invoke(app, ["detect", *map(str, options)])
        download = service.post(f"{path}/results", format="csv", threshold=threshold)
        assert download.body == output.read_bytes()
    xlsx, parquet = (
        io.BytesIO(service.post(f"{path}/results", format=format, threshold=1).body)
        for format in ("xlsx", "parquet")
    )
    assert openpyxl.load_workbook(xlsx).active["B5"].value == "Café was superb #sarcasm"
    flags = pyarrow.parquet.read_table(parquet)["deadpan_sarcastic"].to_pylist()
    assert flags[1:] == [None, False, True, False]


def zipped(content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("in.csv", content)
    return packed.getvalue()


def test_files_past_a_limit_or_broken_are_refused(start):
    service = start(file_rows=3, file_unpacked=10_000, files=9)
    repeated = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table({"text": ["a" * 4_000] * 3}), repeated)
    for content, words in [
        (b"", "is empty"),
        (b"id,text\n", "no rows"),
        (b'id,text\n1,"a\n', "never closes"),
        (TABLE, "has 5 rows, and the page takes 3"),
        (gzip.compress(b"a\n" * 5_001), "unpacks to over 10,000"),
        (zipped(b"a\n" * 5_001), "unpacks to over 10,000"),
        (repeated.getvalue(), "unpacks to over 10,000"),
        (gzip.compress(TABLE)[:-9], "damaged gzip"),
    ]:
        assert words in upload(service, content).json["problem"]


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
    assert service.post(f"/page/files/{token}/state").status == 404


def test_a_download_says_how_many_cells_were_escaped(service):
    path = scored(service, b"id,text\n=1+1,hi\n")
    for format, cell, count in ("csv", b"'=1+1", "1"), ("jsonl", b'"=1+1"', "0"):
        answer = service.post(f"{path}/results", format=format, threshold=0.5)
        assert cell in answer.body
        assert answer.headers["Escaped-Cells"] == count
    service.send("DELETE", path)


def test_a_file_whose_page_has_left_gives_way_unless_the_page_is_back(start):
    service = start(files=1)
    path = f"/page/files/{upload(service).json['token']}"
    for route in "leave", "state":
        service.post(f"{path}/{route}")
    assert upload(service).status == 503
    service.post(f"{path}/leave")
    assert upload(service).status == 200
    assert service.post(f"{path}/state").status == 404


def test_a_screened_download_is_the_librarys_too(start):
    detector = Detector.load("screened")
    service, messages = start(detector), MESSAGES[::7]
    path = scored(service, table(messages))
    answer = service.post(f"{path}/results", format="json", threshold=detector.threshold)
    found = [(row["deadpan_probability"], row["deadpan_explanation"]) for row in answer.json]
    assert found == [(v.probability, v.explanation) for v in detector.detect_many(messages)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in.mbox", b"From a@b.test Mon Feb  3 09:10:00 2025\nFrom: a@b.test\n\nLate again\n"),
        ("in.eml", b"From: a@b.test\nSubject: Train\n\nLate again\n"),
        ("chat.txt", b"03/02/2025, 09:10 - Ann: Late again\n"),
        ("tweets.js", b'window.YTD.tweets.part0 = [{"tweet": {"full_text": "Late again"}}]'),
        ("in.json", b'{"messages": [{"id": 1, "text": "Late again"}]}'),
        ("in.csv.gz", gzip.compress(b"id,text\n1,Late again\n", mtime=0)),
        ("in.zip", zipped(b"id,text\n1,Late again\n")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_command_lines_formats_are_read(service, name, content):
    path = scored(service, content, name)
    [row] = listed(service, path)
    assert "".join(text for text, _ in row["pieces"]).strip() == "Late again"
    service.send("DELETE", path)


def test_odd_cells_and_searches_stay_text(service):
    path = scored(
        service, b'["100% a\\u0000b", "half \\ud800", null, "It\\u2019s \\u00c9t\\u00e9"]', "a.json"
    )
    for words, rows in ("%", [1]), ("b", [1]), ("half", [2]), ("it's été", [4]), ("' OR 1", []):
        assert [row["row"] for row in listed(service, path, words=words)] == rows
    assert [row["row"] for row in listed(service, path, verdict="unscored")] == [3]
    service.send("DELETE", path)


def answers_for(service, path, count):
    answers = []
    while len(answers) < count:
        for label in service.post(f"{path}/review", answers=answers, threshold=0.5).json[
            "upcoming"
        ]:
            answers.append(label | {"sarcastic": is_sarcastic(label["text"])})
            del answers[-1]["text"]
    return answers


def test_teaching_changes_one_files_results_and_nobody_elses(start, models, folder):
    service = start(models.fast)
    mine, theirs = scored(service, table()), scored(service, table())
    before, answers = listed(service, theirs), answers_for(service, mine, 100)
    review = service.post(f"{mine}/review", answers=answers, threshold=0.5).json
    assert service.post(f"{mine}/teach", answers=answers).json["scoring"]["taught"]
    service.post(f"{mine}/step", count=1000)

    assert listed(service, mine) != before
    assert listed(service, theirs) == listed(service, scored(service, table())) == before
    verdicts = service.post("/v1/detect", texts=MESSAGES[:5]).json["results"]
    assert verdicts == [each.to_dict() for each in Detector.load("fast").detect_many(MESSAGES[:5])]
    assert not list(folder.glob("**/*.onnx"))
    after = service.post(f"{mine}/review", answers=answers, threshold=0.5).json
    assert (after["rate"], after["upcoming"]) == (review["rate"], review["upcoming"])
    assert (
        service.post(
            f"{mine}/report", answers=answers, threshold=0.5, by=[], date_order=None
        ).status
        == 200
    )


def test_labels_drawn_under_another_model_still_count(start, models):
    service = start(models.fast)
    path = scored(service, table())
    answers = [answer | {"probability": 0.5} for answer in answers_for(service, path, 10)]
    review = service.post(f"{path}/review", answers=answers, threshold=0.5).json
    assert (review["other_model"], review["upcoming"]) == (True, [])
    assert review["rate"][0] is not None
    beyond = [answers[0] | {"row": 121}]
    assert "another file" in service.post(f"{path}/labels", answers=beyond).json["error"]
