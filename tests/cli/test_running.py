import csv
import json
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from typer.testing import CliRunner

from deadpan import Commonsense, Detector, Evidence, Verdict, __version__
from deadpan.cli import app
from deadpan.cli.detect import render
from deadpan.cli.terminal import Pace

TEXTS = ["Oh great, another delay #sarcasm", "", "NA", "The parcel arrived on Tuesday."]
COMMAND = [sys.executable, "-m", "deadpan", "detect"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


def deadpan(*arguments, **options):
    return CliRunner().invoke(app, [str(a) for a in arguments], catch_exceptions=False, **options)


def records(output):
    return [json.loads(line) for line in output.splitlines()]


@pytest.fixture
def reviews(tmp_path):
    with (tmp_path / "in.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "Review"), *(("007", text) for text in TEXTS)])
    return tmp_path / "in.csv"


def test_json_is_the_librarys_records_from_arguments_files_and_pipes(reviews):
    verdicts = Detector.load("fast").detect_many(TEXTS, threshold=0.3, base_rate=0.1)
    expected = [verdict.to_dict() for verdict in verdicts]
    options = "detect", "--json", "--model", "fast", "--threshold", 0.3, "--base-rate", 0.1
    assert records(deadpan(*options, *TEXTS).stdout) == expected
    assert records(deadpan(*options, "-i", reviews, "--workers", 2).stdout) == expected
    assert records(deadpan(*options, "-i", "-", input="\n".join(TEXTS)).stdout) == expected


@pytest.mark.parametrize("command", ["detect", "infer"])
def test_several_inputs_are_one_job(tmp_path, command):
    for name, text in ("a.csv", "I missed my train."), ("b.csv", "The shop is open."):
        (tmp_path / name).write_text(f"7,{text}\n")
    inputs = "-i", tmp_path / "a.csv", f"--input={tmp_path / 'b.csv'}"
    result = deadpan(command, "--json", *inputs, "--header-row", 0, "--text-column", 2)
    texts = [record["text"] for record in records(result.stdout)]
    assert texts == ["I missed my train.", "The shop is open."]


def test_a_file_gets_result_columns_and_a_summary(reviews):
    output = reviews.with_name("out.jsonl")
    result = deadpan("detect", "-i", reviews, "-o", output, "--threshold", 1)
    assert (result.exit_code, result.stdout) == (0, "")
    assert "4 rows: 1 flagged as sarcastic (33.3%), 1 with errors" in result.stderr
    assert "First error, in data row 2: The text is empty." in result.stderr
    rows = records(output.read_text())
    assert [(row["id"], row["Review"]) for row in rows] == [("007", text) for text in TEXTS]
    assert [row["deadpan_sarcastic"] for row in rows] == [True, None, False, False]
    assert rows[0]["deadpan_evidence"].startswith("#sarcasm; ")
    assert rows[1]["deadpan_error"] == "The text is empty."


def test_infer_prints_and_writes_the_same_answers(tmp_path):
    expected = Commonsense.load().infer("I missed my train", top=2)
    arguments = "infer", "I missed my train", "--top", 2
    assert "; ".join(expected.xReact) in deadpan(*arguments).stdout
    result = deadpan(*arguments, "--json", "-o", tmp_path / "out.json")
    assert records(result.stdout) == [expected.to_dict()]
    [row] = json.loads((tmp_path / "out.json").read_text())
    assert row["deadpan_xNeed"] == "; ".join(expected.xNeed)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give a text in quotes"),
        (["in.csv"], "use: -i in.csv"),
        (["hi", "-i", "in.csv"], "one or the other"),
        (["-i", "absent.csv"], "Cannot read absent.csv"),
        (["-i", ".", "-o", "out.csv"], "is inside the input"),
        (["-i", "in.csv", "-i", "./in.csv"], "given twice"),
        (["-i", ""], "name of the input is empty"),
        (["-"], "-i - for standard input"),
        (["inn.csv", "-o", "out.csv"], "There is no file inn.csv"),
        (["hi", "--sheet", "2"], "--sheet describes an input file"),
        (["hi", "--text-column", "said"], "--text-column describes an input file"),
        (["-i", "in.csv", "--text-column", "said"], "no column 'said'"),
        (["-i", "in.csv", "-o", "out.csv", "--threshold", "7"], "from 0 to 1"),
        (["hi", "--model", "absent"], "not a detector model"),
    ],
)
def test_a_wrong_call_gets_one_line_and_status_2(reviews, monkeypatch, arguments, message):
    monkeypatch.chdir(reviews.parent)
    result = deadpan("detect", "--model", "fast", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert result.stderr.count("\n") == 1
    assert list(reviews.parent.iterdir()) == [reviews]


@pytest.mark.parametrize("command", ["detect", "infer"])
def test_a_text_cannot_drive_the_terminal(command):
    output = deadpan(
        command, "[bold]so[/nice] :smile: \x1b[2J\x9b1m\r\x07 good " + "a" * 300
    ).stdout
    assert "[bold]so[/nice] :smile:" in output
    assert not re.search("[\x1b\x9b\r\x07]", output)


def test_words_are_shaded_by_weight_in_place():
    weights = [("Love", 1, 5, 0.9), ("cold", 6, 10, 0.3), ("tea", 11, 14, -0.5)]
    evidence = tuple(Evidence(*word, 1.0) for word in weights)
    line = render(Verdict("\x1bLove\ncold tea", True, 0.9, evidence=evidence))[0]
    styles = {line.plain[span.start : span.end]: span.style for span in line.spans if span.style}
    assert list(styles) == ["sarcastic", "Love", "cold"]
    assert "bold" in styles["Love"] and "bold" not in styles["cold"]


def test_a_link_is_a_text_and_its_warning_is_a_sentence():
    result = deadpan("detect", "--model", "fast", "https://example.com/a.csv")
    assert result.stdout.splitlines()[-1] == "  There were no words to read."


@posix
def test_a_terminal_gets_a_bar_and_the_results_stay_clean(many):
    import pty

    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    pipes = {"stdout": subprocess.PIPE, "stderr": theirs}
    with subprocess.Popen([*COMMAND, *many, "--json"], **pipes, env=environment) as child:
        os.close(theirs)
        with ThreadPoolExecutor(1) as pool, os.fdopen(ours, "rb", buffering=0) as screen:
            printed, drawn = pool.submit(child.stdout.read), b""
            with suppress(OSError):  # Linux's way to say that the terminal has closed
                while block := screen.read(4096):
                    drawn += block
    assert len(records(printed.result())) == 150
    assert b"150/150" in drawn and b"150 rows: " in drawn


def test_version():
    assert deadpan("--version").stdout == f"deadpan {__version__}\n"


@pytest.fixture
def many(tmp_path):
    (tmp_path / "in.txt").write_text("".join(f"Order {n} is late again\n" for n in range(150)))
    return ["-i", str(tmp_path / "in.txt"), "--model", "fast"]


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, *arguments], **pipes, **options)


def test_a_closed_pipe_ends_quietly(many):
    with start(*many, "--json") as child:
        child.stdout.readline()
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == ("", 1)


@posix
def test_ctrl_c_then_the_same_command_gives_the_unbroken_result(many, tmp_path):
    arguments = *many, "--json", "-o", str(tmp_path / "out.csv")
    # The records overfill the pipe, so the job cannot finish before the signal.
    with start(
        *arguments, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        errors = child.communicate()[1]
    assert child.returncode == 1
    assert re.fullmatch("deadpan: Interrupted. The finished rows are saved.*\n", errors)
    resumed = deadpan("detect", *arguments)
    whole = deadpan("detect", *many, "--json", "-o", tmp_path / "whole.csv")
    assert "Resuming after row" in resumed.stderr and "150 rows" in resumed.stderr
    assert resumed.stdout == whole.stdout
    assert (tmp_path / "out.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()


@posix
@pytest.mark.parametrize(("name", "left"), [("SIGTERM", []), ("SIGKILL", ["lock"])])
def test_a_stopped_job_leaves_nothing_of_standard_input(many, tmp_path, name, left):
    (folder := tmp_path / "work").mkdir()
    arguments = "-i", "-", "--model", "fast", "--json", "-o", str(folder / "out.csv")
    environment = os.environ | {"TMPDIR": str(folder)}
    with (
        (tmp_path / "in.txt").open() as texts,
        start(*arguments, stdin=texts, env=environment) as child,
    ):
        child.stdout.readline()
        child.send_signal(getattr(signal, name))
        assert (child.communicate()[1], child.returncode) == ("", -getattr(signal, name))
    assert [path.name for path in folder.rglob("*") if path.is_file()] == left


@posix
@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.parquet"])
def test_running_out_of_room_gets_one_line_and_loses_nothing(tmp_path, name):
    import resource

    (tmp_path / "in.csv").write_text(f"text,blob\nhello,{os.urandom(15_000).hex()}\n")
    arguments = "-i", str(tmp_path / "in.csv"), "-o", str(tmp_path / name), "--model", "fast"
    limit = resource.RLIMIT_FSIZE, (9000, 9000)
    with start(*arguments, preexec_fn=lambda: resource.setrlimit(*limit)) as child:
        errors = child.communicate()[1]
    assert child.returncode == 1
    assert re.fullmatch(f"deadpan: .*{name}: File too large.*\n", errors)
    assert not (tmp_path / name).exists()
    assert "Resuming after row 1" in deadpan("detect", *arguments).stderr


def test_a_context_column_reaches_the_detector_and_the_file(tmp_path):
    (tmp_path / "in.csv").write_text("text,before\nGreat thanks,We lost your bag\nGreat thanks,\n")
    verdicts = Detector.load("fast").detect_many(
        ["Great thanks"] * 2, context=["We lost your bag", None]
    )
    expected = [verdict.probability for verdict in verdicts]
    options = "detect", "--model", "fast", "-i", tmp_path / "in.csv", "--context-column", "before"
    printed = records(deadpan(*options, "--json", "-o", tmp_path / "out.jsonl").stdout)
    written = records((tmp_path / "out.jsonl").read_text())
    assert [row["probability"] for row in printed] == expected
    assert [row["deadpan_probability"] for row in written] == expected


@pytest.mark.parametrize(("rows", "times"), [(10**9, 1), (3, 0)])
def test_advice_is_given_once_and_only_for_a_long_job(monkeypatch, capsys, rows, times):
    monkeypatch.setattr("deadpan.cli.terminal.time.monotonic", iter(range(0, 99, 11)).__next__)
    pace = Pace(rows, "Try screened.")
    for _ in range(3):
        pace.step()
    assert capsys.readouterr().err.count("Try screened.") == times
