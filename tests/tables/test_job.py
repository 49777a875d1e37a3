import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deadpan import DeadpanError
from deadpan.tables.job import FileJob, Verb
from deadpan.tables.journal import Journal
from deadpan.tables.reading import open_table
from deadpan.tables.table import Table
from deadpan.tables.writing import Output

TEXTS = [f"text {number}" for number in range(30)]


def interrupt(*_):
    raise KeyboardInterrupt


def run(folder, output="out.csv", *, stop_at=None, stop=interrupt, top=1, force=False, each=None):
    """Run a verb that shouts, and return the texts that it was given."""
    handled = []

    def many(texts):
        for text in texts:
            if len(handled) == stop_at:
                stop()
            handled.append(text)
            yield text.upper()

    verb = Verb("shout", many, {"loud": str}, lambda loud: {"loud": loud}, {"--top": top})
    with (
        open_table(folder / "in.csv") as table,
        FileJob(verb, table, 1, folder / output, force=force) as job,
    ):
        job.run(each or (lambda scored: None))
    return handled


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in.csv").write_text("id,text\n" + "".join(f"0{t[5:]},{t}\n" for t in TEXTS))
    return tmp_path


@pytest.fixture
def stopped(folder):
    with pytest.raises(KeyboardInterrupt):
        run(folder, stop_at=12)
    return folder


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_an_interrupted_job_goes_on_and_shows_every_row(stopped):
    assert names(stopped) == ["in.csv", "out.csv.deadpan"]
    seen = []
    assert run(stopped, each=seen.append) == TEXTS[12:]
    assert [(row[1], flat["loud"]) for row, flat, _ in seen] == [(t, t.upper()) for t in TEXTS]
    assert names(stopped) == ["in.csv", "out.csv"]
    lines = (stopped / "out.csv").read_text().splitlines()
    assert lines[1:] == [f"0{t[5:]},{t},{t.upper()}" for t in TEXTS]


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
@pytest.mark.parametrize(
    ("moment", "output", "left"),
    [("scoring", "out.csv.gz", 18), ("writing", "out.xlsx", 0), ("tidying", "out.parquet", 0)],
)
def test_a_killed_job_gives_the_bytes_of_an_unbroken_one(folder, moment, output, left):
    child = subprocess.run([sys.executable, __file__, str(folder), output, moment], check=False)
    assert child.returncode == -signal.SIGKILL
    assert (folder / output).exists() == (moment == "tidying")
    assert len(run(folder, output)) == left
    assert names(folder) == ["in.csv", output]
    run(folder, f"whole-{output}")
    assert (folder / output).read_bytes() == (folder / f"whole-{output}").read_bytes()


def test_a_torn_last_result_is_done_again(stopped):
    results = stopped / "out.csv.deadpan" / "results.jsonl"
    results.write_bytes(results.read_bytes()[:-4])
    assert run(stopped) == TEXTS[11:]


def test_saved_work_is_not_mixed_with_another_option(stopped):
    with pytest.raises(DeadpanError, match="had another --top"):
        run(stopped, top=2)
    assert run(stopped, force=True) == TEXTS[12:]


def test_saved_work_is_not_mixed_with_another_input(stopped):
    path = stopped / "in.csv"
    path.write_text(path.read_text().replace("03,", "X3,"))
    with pytest.raises(DeadpanError, match="had another input"):
        run(stopped)
    assert run(stopped, force=True) == TEXTS


def test_an_input_that_changes_during_the_job_gives_no_output(folder):
    with pytest.raises(DeadpanError, match="changed while"):
        run(folder, stop_at=5, stop=lambda: (folder / "in.csv").write_text("id,text\n1,a\n"))
    assert names(folder) == ["in.csv"]


@pytest.fixture
def long_input(folder):
    """Too long to be buffered whole, so a job sees an edit. Gives its bytes and an edit of them."""
    original = "id,text\n" + "".join(f"{n},good {n} {'.' * 300}\n" for n in range(900))
    (folder / "in.csv").write_text(original)
    return original, original.replace("good", "evil")


def at_rows(actions):
    """An `each` that does something after some rows."""
    return lambda scored: actions.get(int(scored.row[0]), lambda: None)()


@pytest.mark.parametrize("killed", [True, False])
def test_results_for_an_edit_that_was_undone_are_never_published(folder, long_input, killed):
    original, edited = long_input
    path = folder / "in.csv"

    def undo():
        path.write_text(original)
        if killed:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt if killed else DeadpanError):
        run(folder, each=at_rows({100: lambda: path.write_text(edited), 700: undo}))
    assert "EVIL" in (folder / "out.csv.deadpan" / "results.jsonl").read_text()
    assert 200 < len(run(folder)) < 800
    run(folder, "whole.csv")
    assert (folder / "out.csv").read_bytes() == (folder / "whole.csv").read_bytes()


def test_an_edit_that_lasts_only_while_the_output_is_written(folder, long_input, monkeypatch):
    original, edited = long_input
    write = Output.write

    def meddled(*arguments):
        (folder / "in.csv").write_text(edited)
        write(*arguments)
        (folder / "in.csv").write_text(original)

    with monkeypatch.context() as patch, pytest.raises(DeadpanError, match="changed while"):
        patch.setattr(Output, "write", meddled)
        run(folder)
    assert run(folder) == []
    assert "evil" not in (folder / "out.csv").read_text()


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.tuples(st.text(max_size=3), st.text(max_size=3)), min_size=1), st.data())
def test_a_result_is_reused_only_for_its_own_text_and_context(tmp_path_factory, pairs, data):
    folder = tmp_path_factory.mktemp("job")
    (folder / "in").touch()
    rows = [list(pair) for pair in pairs]
    table = Table("in", ["a", "b"], lambda: iter(rows), len(rows), inputs=[str(folder / "in")])
    both = lambda texts, context: map("|".join, zip(texts, context, strict=True))  # noqa: E731
    verb = Verb("join", both, {"both": str}, lambda joined: {"both": joined}, {})
    row, cell = data.draw(st.integers(0, len(rows) - 1)), data.draw(st.integers(0, 1))
    with FileJob(verb, table, 0, folder / "out.jsonl", context=1) as job:
        rows[row][cell] += "!"
        with pytest.raises(DeadpanError, match="changed while"):
            job.run()
    rows[row] = list(pairs[row])
    with FileJob(verb, table, 0, folder / "out.jsonl", context=1) as job:
        job.run()
    assert job.resumed == row
    written = map(json.loads, (folder / "out.jsonl").read_bytes().splitlines())
    assert [each["deadpan_both"] for each in written] == list(map("|".join, pairs))


@pytest.mark.parametrize(
    ("format", "version", "message"),
    [
        (1, "0.1.0", r"another version of Deadpan \(0.1.0\)"),
        (2, "9", r"\(9\)"),
        (2, None, "damaged"),
    ],
)
def test_the_unfinished_job_of_another_version_says_so(stopped, format, version, message):
    path = stopped / "out.csv.deadpan" / "job.json"
    job = json.loads(path.read_text())["job"] | {"version of Deadpan": version, "input": "other"}
    path.write_text(json.dumps({"format": format, "job": job}))
    before = path.with_name("results.jsonl").read_bytes()
    with pytest.raises(DeadpanError, match=message):
        run(stopped)
    assert path.with_name("results.jsonl").read_bytes() == before
    assert run(stopped, force=True) == TEXTS


def test_a_moved_input_is_named_and_no_work_is_lost(folder):
    with pytest.raises(FileNotFoundError, match="input was moved") as raised:
        run(folder, stop_at=5, stop=lambda: (folder / "in.csv").rename(folder / "away"))
    assert Path(raised.value.filename) == folder / "in.csv"
    (folder / "away").rename(folder / "in.csv")
    assert run(folder) == []


@pytest.mark.skipif(os.name != "posix", reason="needs permission bits")
def test_saved_work_is_its_owners_alone(folder):
    journal = folder / "out.csv.deadpan"
    journal.mkdir(mode=0o755)
    with pytest.raises(KeyboardInterrupt):
        run(folder, stop_at=12)
    assert {path.stat().st_mode & 0o077 for path in (journal, *journal.iterdir())} == {0}


def test_two_jobs_cannot_share_an_output(folder):
    def second_job():
        with pytest.raises(DeadpanError, match="Another job"):
            run(folder, force=True)

    assert run(folder, stop_at=5, stop=second_job) == TEXTS
    assert len((folder / "out.csv").read_text().splitlines()) == 31


def test_an_existing_output_needs_force_and_outlives_a_failed_job(folder):
    (folder / "out.csv").write_text("precious")
    with pytest.raises(DeadpanError, match="exists"):
        run(folder)
    assert names(folder) == ["in.csv", "out.csv"]
    with pytest.raises(KeyboardInterrupt):
        run(folder, stop_at=3, force=True)
    assert (folder / "out.csv").read_text() == "precious"


def test_a_file_that_appears_during_the_job_is_not_overwritten(folder):
    with pytest.raises(DeadpanError, match="exists"):
        run(folder, stop_at=3, stop=lambda: (folder / "out.csv").write_text("precious"))
    assert run(folder, force=True) == []


@pytest.mark.parametrize(
    ("output", "message"),
    [("in.csv", "is the input"), ("link.csv", "is the input"), ("no/out.csv", "Cannot write in")],
)
def test_impossible_outputs_are_refused_even_with_force(folder, output, message):
    (folder / "link.csv").hardlink_to(folder / "in.csv")
    with pytest.raises(DeadpanError, match=message):
        run(folder, output, force=True)


if __name__ == "__main__":

    def die(*_):
        os.kill(os.getpid(), signal.SIGKILL)

    where, output, moment = Path(sys.argv[1]), *sys.argv[2:]
    if moment == "writing":
        saved = Journal.results
        Journal.results = lambda self: (die() if r[1] == ["TEXT 20"] else r for r in saved(self))
    if moment == "tidying":
        discard = Journal.discard
        Journal.discard = lambda self: die() if (where / output).exists() else discard(self)
    run(where, output, stop_at=12 if moment == "scoring" else None, stop=die)
