"""Runs the examples in README.md and docs/. docs/contributing.md gives the rules."""

import csv
import inspect
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import NamedTuple

import openpyxl
import pytest
import typer

import deadpan
import deadpan.evaluation
import deadpan.spark
from deadpan.analysis.labels import write_labels
from deadpan.analysis.review import Review
from deadpan.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(
    r"(?P<mark><!-- not run: .+ -->\n+)?^(?P<indent> *)```(?P<kind>\w*)\n(?P<code>(?s:.*?))^ *```$",
    re.MULTILINE,
)
RUN = re.compile(r"(?:cat [^|]+\| *)?deadpan ")
ONLY_PARSED = re.compile(
    r"deadpan (?:serve|review|reproduce|data|download)\b"
    r"|--(?:dataset|full|architecture|commonsense|writer|(?:model|base) large)\b"
)


class Example(NamedTuple):
    place: str
    kind: str
    code: str


def examples(*kinds):
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for block in BLOCK.finditer(text):
            if block["kind"] in kinds and not block["mark"]:
                line = text.count("\n", 0, block.start()) + 1
                code = re.sub(f"(?m)^{block['indent']}", "", block["code"])
                yield Example(f"{page.name}:{line}", block["kind"], code)


def commands(example):
    lines = example.code.replace("\\\n", " ").splitlines()
    if example.kind == "console":
        return [line.removeprefix("$ ") for line in lines if line.startswith("$ ")]
    return lines


def runnable(example):
    return [line for line in commands(example) if RUN.match(line) and not ONLY_PARSED.search(line)]


SHELL = list(examples("sh", "console"))
PYTHON = {}
for each in examples("python"):
    PYTHON.setdefault(each.place.partition(":")[0], []).append(each.code)


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    """A folder of the files that the examples speak of."""
    folder = tmp_path_factory.mktemp("samples")
    with (ROOT / "recipes/data/posts/customers.csv").open(encoding="utf-8", newline="") as file:
        posts = list(csv.DictReader(file))[::50]
    header = ["id", "created", "team", "product", "label", "text"]
    rows = [
        [n, f"2025-{n % 12 + 1:02}-15", "AB"[n % 2], "XYZ"[n % 3], post["label"], post["text"]]
        for n, post in enumerate(posts)
    ]
    few = [header, *rows[:6]]

    def save(name, table):
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(table)

    for name in "labelled", "tickets":
        save(f"{name}.csv", [header, *rows])
    for name in "events", "february", "january", "messages", "reviews":
        save(f"{name}.csv", few)
    save("tweets.csv", few[1:])
    for name, chance in ("mine.csv", 0.2), ("deadpan.csv", 0.7):
        save(name, [["id", "label", "probability"], *([r[0], r[4], chance] for r in rows)])
    (folder / "messages.txt").write_text("I missed my train\n")
    book = openpyxl.Workbook()
    for row in few:
        book.active.append(row)
    for name in "export.xlsx", "reviews.xlsx":
        book.save(folder / name)
    with zipfile.ZipFile(folder / "twitter-archive.zip", "w") as archive:
        tweets = [{"tweet": {"id_str": "1", "full_text": "I missed my train"}}]
        archive.writestr("data/tweets.js", f"window.YTD.tweets.part0 = {json.dumps(tweets)}")
    tasks = [
        {"data": {"text": row[5]}, "annotations": [{"result": [{"value": {"choices": [row[4]]}}]}]}
        for row in rows[:6]
    ]
    (folder / "tasks.json").write_text(json.dumps(tasks))
    scoring = ["detect", "-i", str(folder / "tickets.csv"), "-o", str(folder / "scored.csv")]
    typer.main.get_command(app).main(scoring, standalone_mode=False)
    with (folder / "scored.csv").open(encoding="utf-8", newline="") as file:
        review = Review([float(row["deadpan_probability"]) for row in csv.DictReader(file)])
    for number in review.upcoming(len(rows)):
        review.answer(number, rows[number - 1][5], rows[number - 1][4] == "1")
    write_labels(folder / "labels.csv", review.labels)
    return folder


def run(arguments, code, samples, folder):
    """Run the code in a folder that has each sample that it names and does not write itself."""
    written = re.findall(r"(?:-o|--report) (\S+)", code)
    for sample in samples.iterdir():
        if sample.name in code and sample.name not in written:
            shutil.copy(sample, folder)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    finished = subprocess.run(
        [*arguments, code],
        cwd=folder,
        env=os.environ | {"PATH": path, "HF_HUB_OFFLINE": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        check=False,
    )
    assert finished.returncode == 0, f"{code}\n{finished.stderr}"
    return finished.stdout


def words(output):
    """Another processor may give other last digits."""
    return re.sub(r"\d", "0", output).split()


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
@pytest.mark.parametrize("example", [*filter(runnable, SHELL)], ids=lambda each: each.place)
def test_a_shell_example_runs(example, samples, tmp_path):
    printed = run(["sh", "-ec"], "\n".join(runnable(example)), samples, tmp_path)
    if example.kind == "console" and runnable(example) == commands(example):
        shown = re.sub(r"(?m)^\$ .*", "", example.code.replace("\\\n", " "))
        assert words(printed) == words(shown)


@pytest.mark.parametrize("page", PYTHON)
def test_a_pages_python_examples_run(page, samples, tmp_path):
    run([sys.executable, "-c"], "\n".join(PYTHON[page]), samples, tmp_path)


def test_the_commands_that_are_not_run_have_real_options():
    lines = [line for example in SHELL for line in commands(example) if line.startswith("deadpan ")]
    unrun = [line for line in lines if ONLY_PARSED.search(line)]
    assert unrun
    for line in unrun:
        command, arguments = typer.main.get_command(app), shlex.split(line, comments=True)[1:]
        while hasattr(command, "commands"):
            command = command.commands[arguments.pop(0)]
        command.make_context(line, [each for each in arguments if each != "&"])


def names_of(public):
    """Its members and fields, and the parameters of all that can be called."""
    if inspect.isfunction(public):
        yield from inspect.signature(public).parameters
        return
    yield from getattr(public, "__dataclass_fields__", ())
    for name, member in vars(public).items():
        if not name.startswith("_"):
            yield name
            if inspect.isfunction(function := getattr(member, "__func__", member)):
                yield from names_of(function)


def test_the_reference_has_every_public_name():
    reference = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    given = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", BLOCK.sub("", reference)))))
    for module in deadpan, deadpan.evaluation, deadpan.spark:
        for name in module.__all__:
            wanted = {name, *names_of(getattr(module, name))} - {"self", "cls", "reading"}
            assert not wanted - given, name


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        text = BLOCK.sub("", page.read_text(encoding="utf-8"))
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name} links to {name}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.+)", target.read_text(encoding="utf-8"))
                slugs = [
                    re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
                ]
                assert anchor in slugs, f"{page.name} links to {name}#{anchor}"
