import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from deadpan import DeadpanError
from deadpan.tables.job import FileJob, Verb
from deadpan.tables.journal import Journal
from deadpan.tables.reading import open_table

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
        Journal.results = lambda self: (die() if r == ["TEXT 20"] else r for r in saved(self))
    if moment == "tidying":
        discard = Journal.discard
        Journal.discard = lambda self: die() if (where / output).exists() else discard(self)
    run(where, output, stop_at=12 if moment == "scoring" else None, stop=die)
