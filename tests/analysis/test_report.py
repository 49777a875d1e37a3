import re
import tracemalloc
from datetime import date, timedelta
from pathlib import Path

import pytest

from deadpan import Detector
from deadpan.analysis.excerpts import Excerpt
from deadpan.analysis.report import breakdown, tally
from deadpan.analysis.report.writer import Report
from deadpan.tables.table import Table
from tests.analysis.commands import deadpan, flat, write_scored
from tests.browser import MARKUP, chromium, overflows, set_screen, texts

RATES = {"recall": 0.8, "false_flags": 0.06, "measured_on": "some tweets"}
REPORT = "report -i scored.csv -o report.html"
SITUATIONS = ["losing my bag", "the lost bag", "another lost bag"]


def jab(situation, cue="Thanks"):
    verdict = flat(0.9, cue=cue, situation=situation, sentiment="negative")
    return f"{cue} for {situation}", verdict


@pytest.fixture
def scored():
    """Four weeks of 40 texts. Complaints about bags grow from none to twelve, all in one team."""
    rows = [("n/a", "Desk", "", flat(None, error="Empty."))]
    for week in range(4):
        for n in range(20):
            day = date(2025, 3, 3) + timedelta(7 * week)
            plain = f"Flight {week}{n} was fine", flat(0.01, sentiment="positive")
            rows.append((day, MARKUP, *(jab(SITUATIONS[n % 3]) if n < 4 * week else plain)))
            rows.append((day, "Desk", f"Gate {week}{n}?", flat(0.02, sentiment="neutral")))
    write_scored("scored.csv", ["date", "team", "text"], rows)
    return rows


def words_of(name):
    page = re.sub(r"<style>.*</style>", "", Path(name).read_text(), flags=re.DOTALL)
    return " ".join(re.sub("<[^>]*>", "", page).split())


def test_the_page_has_the_right_figures_and_keeps_markup_as_text(scored):
    deadpan(f"{REPORT} --by date --by team")
    assert not re.search(r"<script|<link|<img|url\(|@import", Path("report.html").read_text())
    assert "sarcastic" not in words_of("report.html")
    with chromium() as browser:
        set_screen(browser, 360, 800)
        browser.get(Path("report.html").resolve().as_uri())
        assert texts(browser, ".headline b") == ["15%"]
        assert "10.3% to 21.3%" in texts(browser, "#flagged")[0]
        assert "not in English: 1." in texts(browser, "#summary")[0]
        assert texts(browser, ".breakdown > table td:not(.bar)") == [
            *(MARKUP, "80", "24", "30% (21.1% to 40.8%)"),
            *("Desk", "80", "0", "0% (0% to 4.6%)"),
        ]
        assert texts(browser, ".breakdown .shares title")[::3] == [
            "2025-03-03: 0 of 40",
            "2025-03-24: 12 of 40",
        ]
        assert texts(browser, "#crossed h3") == [f"{MARKUP} rising", "Desk no clear change"]
        name, count, _, trend = texts(browser, "#themes td")
        assert ("bag" in name, count, trend) == (True, "24", "rising")
        assert sorted(texts(browser, "#themes mark.situation")[1:]) == sorted(SITUATIONS)
        assert texts(browser, "#sentiment td:nth-child(2)") == ["24", "80", "56"]
        assert "24 of the 80 texts that sound positive" in texts(browser, "#sentiment .note")[0]
        assert not overflows(browser)
        assert browser.execute_script("return window.ran") is None

        dots = browser.find_elements("css selector", ".breakdown circle")
        none, tenth, _, three_tenths = (dot.rect["y"] for dot in dots)
        assert none - three_tenths == pytest.approx(3 * (none - tenth), rel=0.03)

        def counts_shown():
            cells = browser.find_elements("css selector", ".breakdown:has(svg) td")
            return sum(cell.is_displayed() for cell in cells)

        assert counts_shown() == 0
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
        assert counts_shown() == 16
        assert browser.get_log("browser") == []


def test_labels_add_the_true_rate_also_after_sorting_and_scoring_again(scored):
    deadpan("review -i scored.csv -o labels.csv --rows 160", keys="y\n" * 40 + "n\n" * 120)
    deadpan(f"{REPORT} --labels labels.csv")
    assert "25% are sarcastic" in words_of("report.html")
    assert "flatter" not in words_of("report.html")

    again = [(*row[:3], flat(0.4) if row[2] else row[3]) for row in reversed(scored)]
    write_scored("scored.csv", ["date", "team", "text"], again, delimiter=";")
    deadpan(f"{REPORT} --labels labels.csv --force")
    assert "25% are sarcastic" in words_of("report.html") and "flatter" in words_of("report.html")

    write_scored("scored.csv", ["date", "team", "text"], scored[:99])
    assert "other rows" in deadpan(f"{REPORT} --labels labels.csv --force", 2)


def test_a_column_named_like_a_date_gives_trends_unasked_and_the_period_can_be_chosen(scored):
    deadpan(f"{REPORT} --by team --period day")
    assert "Share flagged by day rising" in words_of("report.html")


def test_two_columns_of_groups_are_crossed():
    rows = [(a, b, "hm", flat(0.9 if a + b == "ax" else 0.1)) for a in "ab" for b in "xy"]
    write_scored("scored.csv", ["team", "channel", "text"], rows)
    deadpan(f"{REPORT} --by team --by channel")
    crossed = words_of("report.html").partition("by team and channel")[2]
    assert re.findall(r"([xy])1([01])", crossed)[:4] == [*zip("xyxy", "1000", strict=True)]


def test_a_guessed_order_of_day_and_month_names_its_option():
    rows = [(f"01/0{n}/2024", "hm", flat(0.1)) for n in (1, 2, 3)]
    write_scored("scored.csv", ["sent", "text"], rows)
    assert "--date-order month-first" in deadpan(f"{REPORT} --by sent")
    assert "by month" in words_of("report.html")
    assert "--date" not in deadpan(f"{REPORT} --by sent --date-order month-first --force")
    assert "by day" in words_of("report.html")


@pytest.mark.parametrize("name", ["scored.csv", "scored.xlsx", "scored.parquet", "scored.jsonl"])
def test_detect_gives_the_same_report_and_adds_what_it_knows_of_the_model(name):
    lines = ["Oh great another delay", "=Lovely just lovely #sarcasm", "Send the invoice", ""]
    Path("in.csv").write_text("team,text\n" + "".join(f"a,{line}\n" for line in lines))
    deadpan(f"detect --model fast -i in.csv -o {name} --report direct.html --by team --by text")
    deadpan(f"report -i {name} -o later.html --by team --by text")
    direct, later = (words_of(f"{each}.html") for each in ("direct", "later"))
    assert "2 of 3 scored" in later
    for part in (r"Sarcasm in \S+", r" On model-labelled.*may differ\.", "Made by.*"):
        direct, later = re.sub(part, "", direct), re.sub(part, "", later)
    assert direct == later


@pytest.mark.parametrize(
    ("rates", "options", "probability", "words"),
    [
        (None, {}, 0.9, "model's error rates are unknown"),
        (RATES, {}, 0.9, "On some tweets, this model found 80% of the sarcasm and wrongly"),
        (RATES, {}, 0.9, "would still show about 6%. On your"),
        (RATES, {}, 0.1, "could be false flags alone"),
        (RATES, {"threshold": 0.123}, 0.9, "At this report's settings its error rates are unknown"),
        (RATES, {"base_rate": 0.1}, 0.9, "At this report's settings its error rates are unknown"),
    ],
)
def test_the_note_on_error_rates(rates, options, probability, words):
    detector = Detector.load("fast")
    detector.manifest["error_rates"] = rates
    report = Report(detector=detector, **options)
    report.watch(Table.of_texts([]), 0)(["Sure."], flat(probability))
    assert words in " ".join(report.html().split())


def test_wrong_calls_are_refused_and_change_nothing(scored):
    Path("old.html").write_text("mine")
    Path("plain.csv").write_text("text\nhello\n")
    write_scored("odd.csv", ["text"], [("hm", flat(0.5) | {"probability": "high"})])
    before = {path: path.read_bytes() for path in Path().iterdir()}
    detect = "detect --model fast -i plain.csv -o out.csv"
    for command, words in [
        (f"{detect} --by text", "Add --report"),
        (f"{detect} --report new.html --by tema", "no column 'tema'"),
        (f"{detect} --report old.html", "--force"),
        (f"{detect} --report no/new.html", "Cannot write"),
        ("report -i scored.csv -o new.pdf", "in .html"),
        ("report -i old.html -o old.html --force", "is the input"),
        ("report -i plain.csv -o new.html", "Score it first"),
        ("report -i odd.csv -o new.html", "Row 1 of odd.csv has the probability 'high'"),
        (f"{REPORT} --by date --by team --by text", "two columns at most"),
        (f"{REPORT} --labels plain.csv", "not a review's labels"),
    ]:
        assert words in deadpan(command, 2)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("probability", "words"),
    [(None, "No text could"), ("NA", "No text could"), (0, "0 of 1 scored")],
)
def test_a_report_with_nothing_to_show(probability, words):
    write_scored(
        "scored.csv",
        ["date", "text"],
        [("2025-01-01", "a\x01b", flat(0) | {"probability": probability})],
    )
    deadpan(f"{REPORT} --by text --by date")
    assert words in words_of("report.html")


def test_an_excerpt_is_cut_between_words():
    text = f"{'before ' * 50}Lovely, a flat tyre{' afterwards' * 50}"
    parts = Excerpt.of(text, flat(0.9, cue="Lovely", situation="a flat tyre")).parts
    assert [part for part in parts if part[1]] == [("Lovely", "cue"), ("a flat tyre", "situation")]
    quoted = "".join(words for words, _ in parts)
    assert re.fullmatch(r"…(before ){3,9}Lovely, a flat tyre( afterwards){3,9}…", quoted)


def test_the_strongest_texts_are_distinct_and_in_order():
    counts = tally.Tally()
    for n in [*range(101), 100, 99]:
        counts.add(f"text {n}", flat(n / 100))
    strongest = [excerpt.parts[0][0] for excerpt in counts.strongest()]
    assert strongest == [f"text {n}" for n in range(100, 80, -1)]
    assert [(it.count, it.total) for it in (counts.total, *counts.bars[::19])] == [
        (53, 103),
        (0, 5),
        (8, 8),
    ]


def test_memory_stops_growing_and_counts_are_scaled_up(monkeypatch):
    monkeypatch.setattr(breakdown, "GROUPS_COUNTED", 100)
    monkeypatch.setattr(tally, "FLAGGED_KEPT", 50)
    report, sizes = Report(by=["name", "day"]), []
    count = report.watch(Table("t", ["name", "day", "text"], list, 0), 2)
    tracemalloc.start()
    for n in range(10_000):
        text, verdict = jab("the lost bag")
        count([f"customer {n}", date(2025, 1, 1) + timedelta(n % 50), text], verdict)
        if n in (7_999, 9_999):
            sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[1] - sizes[0] < 30_000
    page = report.html()
    assert "<td>lost bag</td><td>10,000</td>" in page and "10,000 of the 10,000 texts" in page
    assert "<td>(all others)</td><td>9,980</td>" in page
