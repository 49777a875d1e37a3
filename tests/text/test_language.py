import csv
import subprocess
import sys
from pathlib import Path

import pytest

from deadpan.text.language import warnings_for
from deadpan.text.normalise import split_words

OWN_DATA = Path(__file__).parents[2] / "recipes" / "data"


def foreign(text):
    return "not_english" in warnings_for(text, split_words(text).words)


def test_nearly_all_short_messages_in_other_languages_are_caught():
    with (OWN_DATA / "other-languages.csv").open(encoding="utf-8", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    assert sum(map(foreign, texts)) >= 0.88 * len(texts) > 300


@pytest.mark.parametrize(
    "text",
    ["ok", "lmao bruh", "gr8 thx m8", "Feeling weak af", "Trip to Istanbul", "ugh mondays",
     "NullPointerException in parseJSON", "I quit", "I proposed", "12:30 🙄", "SO BORED",
     pytest.param("Crème brûlée collapsed", marks=pytest.mark.xfail(reason="mostly French"))],
)  # fmt: skip
def test_terse_english_is_not_foreign(text):
    assert not foreign(text)


@pytest.mark.parametrize("change", [str.upper, lambda text: f"@bob {text} https://example.org 😢"])
def test_case_and_decoration_hide_no_language(change):
    assert foreign(change("Mi abuela está en el hospital y tengo mucho miedo"))


def test_plain_english_does_not_load_the_identifier():
    program = (
        "import sys, deadpan; deadpan.Detector.load('fast').detect('Love waiting for my order.');"
        "sys.exit('py3langid' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
