import csv
import re
import tracemalloc
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from deadpan import Detector
from deadpan.analysis.report import breakdown as breakdowns
from deadpan.analysis.report.breakdown import Breakdown
from deadpan.analysis.report.tally import Share, Tally
from deadpan.analysis.report.writer import Report
from deadpan.cli import app
from deadpan.tables.table import Table
from tests.browser import MARKUP, chromium, overflows, set_screen, texts

RATES = {"recall": 0.8, "false_flags": 0.06, "measured_on": "some tweets"}
ROWS = [
    ("2025-01-01", MARKUP, f"Lovely {MARKUP} #sarcasm"),
    ("2025-01-01", MARKUP, "The parcel arrived on Tuesday."),
    ("2025-01-03", "a\x01b", "Oh great, another delay #sarcasm"),
    ("2025-01-03", "a\x01b", "Oh great, another delay #sarcasm"),
    ("2025-01-04", "", "Please send the invoice."),
    ("2025-01-05", "", ""),
]


def detect(*arguments):
    return CliRunner().invoke(app, ["detect", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def source(tmp_path):
    with (tmp_path / "in.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("day", "team", "text"), *ROWS])
    return tmp_path / "in.csv"


def flat(probability, **fields):
    usual = {"effect": "cry", "reaction": None, "warnings": "", "error": None}
    return {"probability": probability, "sarcastic": probability >= 0.5} | usual | fields


def split(cells):
    breakdown = Breakdown("column")
    for cell in cells:
        breakdown.add(cell, True)
    return breakdown


def test_the_page_has_the_right_figures_and_keeps_markup_as_text(source, tmp_path):
    pages = {by: tmp_path / f"{by}.html" for by in ("team", "day")}
    for by, path in pages.items():
        assert detect("-i", source, "--report", path, "--by", by, "--threshold", 1).stdout == ""
        assert not re.search(r"<script|<link|<img|url\(|@import", path.read_text())
    with chromium() as browser:
        set_screen(browser, 360, 800)
        browser.get(pages["team"].as_uri())
        assert texts(browser, ".headline b") == ["60%"]
        assert "too long: 1." in texts(browser, "#summary")[0]
        assert texts(browser, "#breakdown td") == [
            *("a\ufffdb", "2", "2", "100.0%"),
            *(MARKUP, "2", "1", "50.0%"),
            *("(empty)", "1", "0", "0.0%"),
        ]
        assert texts(browser, "blockquote") == [ROWS[0][2], ROWS[2][2]]
        assert texts(browser, "mark") == ["#sarcasm"] * 2
        assert Detector.load().detect(ROWS[2][2]).effect == texts(browser, "#situations td")[0]
        assert not overflows(browser)

        set_screen(browser, 1000, 800)
        bars = browser.find_elements("css selector", "#breakdown .series rect")
        _, half, whole = (bar.rect["width"] for bar in bars)
        assert half == pytest.approx(whole / 2, rel=0.02)
        assert browser.execute_script("return window.ran") is None

        browser.get(pages["day"].as_uri())
        assert texts(browser, "#breakdown .dots title") == [
            "2025-01-01: 1 of 2 flagged",
            "2025-01-03: 2 of 2 flagged",
            "2025-01-04: 0 of 1 flagged",
        ]
        assert browser.get_log("browser") == []


@pytest.mark.parametrize(
    ("rates", "options", "probability", "words"),
    [
        (None, {}, 0.9, "error rates are unknown. Check"),
        (RATES, {}, 0.9, "On some tweets, this model found 80% of the sarcastic texts and wrongly"),
        (RATES, {}, 0.9, "would still show about 6%. On your"),
        (RATES, {}, 0.1, "could be false flags alone"),
        (RATES, {"threshold": 0.123}, 0.9, "At this report's settings its error rates are unknown"),
        (RATES, {"base_rate": 0.1}, 0.9, "At this report's settings its error rates are unknown"),
    ],
)
def test_the_note_on_error_rates(tmp_path, rates, options, probability, words):
    detector = Detector.load("fast")
    detector.manifest.pop("error_rates", None)
    detector.manifest.update({"error_rates": rates} if rates else {})
    options = {"by": None, "threshold": None, "base_rate": None} | options
    report = Report(tmp_path / "r.html", detector, **options)
    report.watch(Table.of_texts([]), 0)(["Sure."], flat(probability))
    report.write()
    assert words in " ".join((tmp_path / "r.html").read_text().split())


def test_wrong_calls_are_refused_before_any_work(source, tmp_path):
    old, new = tmp_path / "old.html", tmp_path / "new.html"
    old.write_text("mine")
    for arguments, words in [
        (["--by", "team"], "Add --report"),
        (["--report", new, "--by", "tema"], "no column 'tema'"),
        (["--report", old], "--force"),
        (["--report", source, "--force"], "in .html"),
        (["--report", old, "--force", "-i", old], "also the input"),
        (["--report", tmp_path / "no" / "r.html"], "Cannot write"),
    ]:
        result = detect("--model", "fast", "-i", source, "-o", tmp_path / "out.csv", *arguments)
        assert (result.exit_code, words in result.stderr) == (2, True)
    assert sorted(tmp_path.iterdir()) == [source, old]
    assert old.read_text() == "mine"


def test_a_report_comes_beside_an_output_and_the_same_each_time(source, tmp_path):
    usual = "--model", "fast", "-i", source, "--by", "day", "--report"
    detect(*usual, tmp_path / "a.html", "-o", tmp_path / "out.csv")
    assert len(detect(*usual, tmp_path / "b.html", "--json").stdout.splitlines()) == len(ROWS)
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()
    assert (tmp_path / "out.csv").exists()


@pytest.mark.parametrize(("text", "words"), [("", "No text could"), ("@a", "0 of 1 scored")])
def test_a_report_with_nothing_to_show(tmp_path, text, words):
    detect("--model", "fast", text, "--report", tmp_path / "r.html", "--by", "text")
    assert words in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize(
    ("cells", "unit", "first", "last", "order"),
    [
        (["2025-03-04T23:30:00-05:00", "2025/03/06", ""], "day", "2025-03-04", "2025-03-06", None),
        (["04/03/2025", "13/03/2025 10:00"], "day", "2025-03-04", "2025-03-13", "day first"),
        (["3/4/25", "3/13/25"], "day", "2025-03-04", "2025-03-13", "month first"),
        (["03/01/2025", "03/09/2025"], "day", "2025-03-01", "2025-03-09", "month first"),
        (["1.3.2025", "9.3.2025"], "day", "2025-03-01", "2025-03-09", "day first"),
        (
            ["Wed Jan 01 20:19:24 +0000 2025", "4 May 2025"],
            "week",
            "2024-12-30",
            "2025-04-28",
            None,
        ),
        (["2025-01", "Feb 2025"], "month", "2025-01", "2025-02", None),
        (["2001-05-05", "2025-05-05"], "year", "2001", "2025", None),
    ],
)
def test_dates_are_told_and_grouped(cells, unit, first, last, order):
    breakdown = split(cells)
    found, periods = breakdown.periods()
    assert (found, periods[0][0], periods[-1][0], breakdown.order) == (unit, first, last, order)
    assert breakdown.undated == cells.count("")


@pytest.mark.parametrize(
    "cells",
    [["1", "5"], ["2024", "2025"], ["May", "June"], ["1.2.10"], ["2025-01-01", "north"], [""]],
)
def test_other_columns_are_not_dates(cells):
    assert split(cells).periods() is None


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.text() | st.dates(date(2020, 1, 1), date(2026, 1, 1)).map(str), max_size=40))
def test_every_row_is_counted_once(cells):
    breakdown = split(cells)
    assert sum(share.scored for _, share in breakdown.groups()) == len(cells)
    if dated := breakdown.periods():
        assert sum(share.scored for _, share in dated[1]) + breakdown.undated == len(cells)


def test_the_strongest_texts_are_distinct_and_in_order():
    tally = Tally()
    for n in [*range(101), 100, 99]:
        tally.add(f"text {n}", flat(n / 100))
    assert tally.strongest() == [f"text {n}" for n in range(100, 80, -1)]
    assert (tally.total, tally.bars[-1], tally.bars[0]) == (
        Share(103, 53),
        Share(8, 8),
        Share(5, 0),
    )
    assert (tally.effects, tally.reactions) == ({"cry": 53}, {})


def test_memory_stops_growing(monkeypatch):
    monkeypatch.setattr(breakdowns, "GROUPS_COUNTED", 100)
    tally, names, days = Tally(), Breakdown("name"), Breakdown("day")
    sizes = []
    tracemalloc.start()
    for n in range(15_000):
        tally.add(f"text {n}", flat(n % 100 / 100))
        names.add(f"customer {n}", True)
        days.add(str(date(2025, 1, 1) + timedelta(n % 50)), True)
        if n in (9_999, 14_999):
            sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[1] - sizes[0] < 30_000
    assert names.groups()[-1] == ("(all others)", Share(14_980, 14_980))
