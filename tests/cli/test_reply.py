import csv
import json

from typer.testing import CliRunner

from deadpan import Responder
from deadpan.cli import app

KEYS = "I locked my keys in the car"


def run(*arguments):
    return CliRunner().invoke(app, ["reply", "--no-tact", *map(str, arguments)])


def test_json_is_the_librarys_record():
    lines = run(KEYS, "hello", "--json", "--seed", 3).stdout.splitlines()
    expected = Responder.load().reply_many([KEYS, "hello"], seed=3, tact=False)
    assert [json.loads(line) for line in lines] == [result.to_dict() for result in expected]


def test_a_person_sees_each_reply_or_the_reason_for_none():
    shown = run(KEYS, "hello", "--style", "paper").stdout
    assert shown.count("The reply alludes to") == 4
    assert "No reply (no_event)" in shown


def test_a_row_holds_the_best_reply(tmp_path):
    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text(f"id,text\n1,{KEYS}\n2,hello\n3,\n")
    assert run("-i", source, "-o", output, "--relation", "xReact").exit_code == 0
    answered, greeting, empty = csv.DictReader(output.read_text("utf-8-sig").splitlines())
    assert (
        answered["deadpan_reply"]
        == Responder.load().reply(KEYS, relation="xReact", tact=False).reply
    )
    assert answered["deadpan_relation"] == "xReact"
    assert greeting["deadpan_declined"] == "no_event"
    assert empty["deadpan_error"]


def test_a_wrong_style_exits_with_2():
    result = run(KEYS, "--style", "dry")
    assert result.exit_code == 2
    assert "natural or paper" in result.stderr
