"""The File tab, in a browser."""

import csv
import threading
import zipfile
from types import SimpleNamespace

import openpyxl
import pytest
from selenium.webdriver import ActionChains, Keys

from deadpan.analysis.estimates import true_rate
from deadpan.analysis.labels import read_labels
from deadpan.analysis.review import Review
from tests.browser import (
    MARKUP,
    click,
    expect,
    find,
    offline,
    pick,
    press,
    reads,
    shown,
    texts,
    until,
)
from tests.server.messages import MESSAGES, is_sarcastic, table


@pytest.fixture
def tab(page, start, models, tmp_path):
    """Opens the File tab of a new service, whose port gives it an empty store of labels."""

    def open_tab(detector=models.fast, **limits):
        service = start(detector, **limits)
        page.get(f"{service.url}/#file")
        return service

    def choose(content, name="in.csv"):
        (tmp_path / name).write_bytes(content)
        find(page, "#file-input").send_keys(str(tmp_path / name))

    def score(content):
        choose(content)
        click(page, "#score")
        find(page, "#download:enabled")
        find(page, "#file-card:not([hidden]) #tally:not([hidden])")

    def saved(name):
        path = tmp_path / name
        until(lambda: path.exists() and path.stat().st_size)
        return path

    downloads = {"behavior": "allow", "downloadPath": str(tmp_path)}
    page.execute_cdp_cmd("Browser.setDownloadBehavior", downloads)
    return SimpleNamespace(open=open_tab, choose=choose, score=score, saved=saved)


def drop(page, *names):
    script = """
        const dataTransfer = new DataTransfer();
        for (const name of arguments) dataTransfer.items.add(new File(["One\\nTwo\\n"], name));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    """
    page.execute_script(script, *names)


def fill(page, name, value):
    shown(page, f"[name={name}]").send_keys(value, Keys.TAB)


def test_a_file_is_scored_counted_and_downloaded(page, tab, models):
    messages = [f"Order {n} arrived today." for n in range(24)] + [f"{MARKUP} #sarcasm", ""]
    tab.open()
    tab.choose(bytes(25_000_001))
    reads(page, "#file .problem", "over 25,000,000 bytes")

    tab.choose(table(messages))
    pick(page, "#column option[value='0']")
    assert texts(page, "th.chosen") == ["day"]
    pick(page, "#column option[value='1']")
    click(page, "#score")
    for key, threshold in (Keys.HOME, 0.01), (Keys.END, 1):
        shown(page, "#threshold").send_keys(key)
        flags = [v.sarcastic for v in models.fast.detect_many(messages, threshold=threshold)]
        expect(page, "#counts b", [str(flags.count(flag)) for flag in (True, False, None)])
    reads(page, ".rows li:first-child", MARKUP)

    click(page, "#tab-downloads")
    click(page, "#download")
    rows = csv.DictReader(tab.saved("in-deadpan.csv").read_text("utf-8-sig").splitlines())
    assert [row["deadpan_sarcastic"] for row in rows] == ["false"] * 24 + ["true", ""]


def test_rows_are_sorted_shaded_filtered_and_paged(page, tab, models):
    tab.open()
    tab.score(table([*MESSAGES, ""]))
    verdicts = sorted(models.fast.detect_many(MESSAGES), key=lambda each: -each.probability)
    expect(page, ".rows .message", [each.text for each in verdicts[:25]])
    assert texts(page, ".rows .reason") == [each.explanation for each in verdicts[:25]]
    assert texts(page, "mark.cue") == [each.cue for each in verdicts[:25]]
    assert texts(page, "mark.situation") == [v.situation for v in verdicts[:25] if v.situation]
    click(page, "#next")
    expect(page, ".rows .message", [each.text for each in verdicts[25:50]])

    fill(page, "words", "OSLO")
    in_oslo = [each for each in verdicts if "Oslo" in each.text]
    expect(page, ".rows .message", [each.text for each in in_oslo])
    pick(page, "[name=verdict] [value=unflagged]")
    pick(page, "[name=sentiment] [value=negative]")
    plain = [v.text for v in in_oslo if not v.sarcastic and v.sentiment == "negative"]
    assert 0 < len(plain) < len(in_oslo)
    expect(page, ".rows .message", plain)

    page.refresh()
    pick(page, "[name=verdict] [value=unscored]")
    expect(page, ".rows .reason", ["The text is empty."])
    page.refresh()
    pick(page, "[name=theme] [value*=flight], [name=theme] [value*=delayed]")
    until(lambda: {"flight" in text for text in texts(page, ".rows .message")} == {True})
    assert len(texts(page, ".rows .message")) >= 3


def test_the_sheet_header_row_and_encoding_can_be_chosen(page, tab, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["A cover, with nothing under it"])
    sheet = book.create_sheet("Answers")
    for row in ["id", "text"], ["1", "Fine"], ["2", "Late"]:
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    tab.open()
    find(page, "#file-input").send_keys(str(tmp_path / "book.xlsx"))
    pick(page, "[name=sheet] [value=Answers]")
    expect(page, "td.chosen", ["Fine", "Late"])
    assert "--" not in texts(page, "#file-notes")[0]
    fill(page, "header_row", "0")
    expect(page, "#file-size", ["3 rows"])

    tab.choose("id,text\n1,Привет\n".encode("koi8-r"))
    expect(page, "#file-name", ["in.csv"])
    fill(page, "encoding", "koi8-r")
    expect(page, "td.chosen", ["Привет"])

    tab.choose(b'{"id": 1, "data": {"said": "Nested"}}\n', "in.jsonl")
    expect(page, "#file-name", ["in.jsonl"])
    fill(page, "text_column", "data.said")
    expect(page, "td.chosen", ["Nested"])


def test_a_document_is_not_called_damaged(page, tab, tmp_path):
    with zipfile.ZipFile(tmp_path / "made.docx", "w") as document:
        for part in "[Content_Types].xml", "word/document.xml":
            document.writestr(part, "<xml/>")
    tab.open()
    tab.choose(b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n\0\1", "in.pdf")
    reads(page, "#file-notes .problem", "PDF")
    assert "damaged" not in texts(page, "#file-notes")[0]
    tab.choose((tmp_path / "made.docx").read_bytes(), "in.docx")
    reads(page, "#file-notes .problem", "Word")
    assert "damaged" not in texts(page, "#file-notes")[0]


def test_a_dropped_file_opens_from_any_tab_and_several_are_refused(page):
    drop(page, "notes.txt")
    expect(page, "td", ["One", "Two"])
    assert find(page, "#score").is_displayed()
    drop(page, "a.txt", "b.txt")
    reads(page, "#file .problem", "one file at a time")


def test_scoring_survives_a_double_click_a_dropped_connection_and_a_reload(page, tab, models):
    read, free = [], threading.Event()

    def detect_many(batch, threshold, workers):
        free.wait(60 * (len(read) >= 10))
        read.extend(batch * (threshold == 1))
        return models.fast.detect_many(batch, threshold=threshold)

    tab.open(SimpleNamespace(detect_many=detect_many, threshold=0.5))
    messages = [f"Order {n} is late." for n in range(1_100)]
    tab.choose(table(messages))
    ActionChains(page).click(shown(page, "#score:enabled")).pause(0.25).click().perform()
    reads(page, "#progress-text", "Scored 10 of")
    assert texts(page, "#pause") == ["Pause"]
    with offline(page):
        page.execute_script("for (const _ of 'ab') document.getElementById('pause').click()")
        reads(page, "#scoring-problem", "not answering")
    free.set()
    until(lambda: len(read) > 10 and not texts(page, "#scoring-problem .problem"))
    page.refresh()
    reads(page, "#rows-shown", "of 1,100 rows")
    assert sorted(read) == sorted(messages)


def test_finished_results_are_not_thrown_away_without_asking(page, tab):
    service = tab.open()
    tab.score(table(MESSAGES[:5]))
    for threat in "#change-column", "#close-file", None:
        click(page, threat) if threat else drop(page, "wrong.txt")
        click(page, "#confirm-no")
    page.get(f"{service.url}/healthz")
    page.back()
    page.refresh()
    reads(page, "#rows-shown", "of 5 rows")

    click(page, "#change-column")
    click(page, "#confirm-yes")
    shown(page, "#score")
    assert not find(page, "#results").is_displayed()


def answer(page, count, key_for):
    """Label the next rows by key, and give their texts."""
    asked = ["…"]
    for _ in range(count):
        asked.extend(until(lambda: set(texts(page, "#question")) - set(asked)))
        press(page, key_for(asked[-1]))
    return asked[1:]


def test_labels_outlive_a_reload_and_the_services_copy_of_the_file(page, tab, models):
    service = tab.open()
    tab.score(table())
    review = Review([each.probability for each in models.fast.detect_many(MESSAGES)])
    sample = [MESSAGES[row - 1] for row in review.upcoming(12)]
    click(page, "#tab-review")
    assert answer(page, 10, lambda text: "y" if "Love" in text else "n") == sample[:10]
    expect(page, "#question", sample[10:11])
    press(page, "s", "u")
    expect(page, "#review-count", ["10 of 100 labelled"])
    expect(page, "#question", sample[10:11])
    page.refresh()
    expect(page, "#question", sample[10:11])

    token = page.execute_script("return JSON.parse(sessionStorage.held).token")
    service.send("DELETE", f"/page/files/{token}")
    press(page, "S")
    reads(page, "#file-status", "no longer holds")
    tab.score(table())
    click(page, "#tab-review")
    expect(page, "#question", sample[11:])

    click(page, "#save-labels")
    labels = read_labels(tab.saved("in-labels.csv"))
    expected = [(text, "Love" in text) for text in sample[:10]] + [(sample[10], None)]
    assert [(label.text, label.sarcastic) for label in labels] == expected
    rate = f"{true_rate(labels).value:.1%}"
    assert texts(page, "#estimates b")[0] == rate

    click(page, "#tab-downloads")
    press(page, "y")  # not an answer here
    pick(page, "#by [value=day]")
    click(page, "#report")
    assert rate in tab.saved("in-report.html").read_text("utf-8")
    reads(page, "#report-status", "could be read either way")
    assert texts(page, "#review-count") == ["11 of 100 labelled"]


def test_one_button_teaches_and_scores_again(page, tab):
    tab.open()
    tab.score(table())
    click(page, "#tab-review")
    answer(page, 1, lambda _: "n")
    click(page, "#teach")
    shown(page, "#teach-status .problem")
    click(page, "#undo")
    expect(page, "#review-count", ["0 of 100 labelled"])

    answer(page, 100, lambda text: "y" if is_sarcastic(text) else "n")
    shown(page, "#reviewed")
    click(page, "#teach")
    shown(page, "#lesson")
    shown(page, "#optimistic")
    expect(page, "#review-count", ["100 of 100 labelled"])
    click(page, "#tab-list")
    reads(page, "#rows-shown", "of 120 rows")
    assert sum(map(is_sarcastic, texts(page, ".rows .message")[:10])) >= 8
