import csv

import pytest
from selenium.webdriver import Keys

from tests.browser import MARKUP, chromium, find, overflows, set_screen, texts, until


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        set_screen(browser, 360, 800)
        yield browser


@pytest.fixture
def page(browser, service):
    """The page at a phone's width. Afterwards, nothing may have run, broken or stuck out."""
    browser.get(service.url)
    yield browser
    assert browser.execute_script("return window.ran") is None
    assert not browser.find_elements("css selector", "main img, main script")
    assert [line for line in browser.get_log("browser") if line["source"] != "network"] == []
    assert not overflows(browser)


def paste(page, selector, text):
    script = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))"
    page.execute_script(script, find(page, selector), text)


def test_detect_shows_the_librarys_verdict_words_and_graph(page, models):
    text = f"😀😀 Love waiting {MARKUP} for cold pizza"
    verdict = models.default.detect(text)
    paste(page, "#detect-text", text)
    find(page, "#graph summary").click()
    assert texts(page, ".verdict > strong") == ["Sarcastic" if verdict.sarcastic else "Sincere"]
    shown = float(texts(page, ".gauge b")[0].rstrip("%"))
    assert shown == pytest.approx(100 * verdict.probability, abs=0.501)
    assert texts(page, ".shaded") == [text]
    assert texts(page, ".shaded mark") == [w.word for w in verdict.evidence if w.start is not None]
    assert verdict.effect in texts(page, ".inferred")[0]
    assert len(texts(page, ".arc")) == len(verdict.graph)
    words = page.find_elements("css selector", ".arcs .word")
    fading = [float(word.get_attribute("opacity")) for word in words]
    by_mask = [f for _, f in sorted(zip((w.mask for w in verdict.evidence), fading, strict=True))]
    assert by_mask == sorted(fading)

    paste(page, "#detect-text", "a" * 100_001)
    assert "limit is 100,000" in find(page, "#detect .problem").text
    paste(page, "#detect-text", "")
    find(page, "#detect .empty")


def test_reply_works_by_keyboard_and_declines_kindly(page, models):
    find(page, "#tab-detect").send_keys(Keys.ARROW_RIGHT)
    text = f"I missed my train. {MARKUP}"
    replies = models.responder.reply(text).replies
    page.switch_to.active_element.send_keys(Keys.TAB)
    page.switch_to.active_element.send_keys(text, Keys.ENTER)
    find(page, ".best")
    assert texts(page, ".reply summary") == [reply.text for reply in replies]
    event, inference, negation, reply = texts(page, ".best .chain p")
    assert (event, reply) == (text, replies[0].text)
    assert inference.endswith(replies[0].inference)
    assert " not " in negation

    find(page, "#reply .examples button:last-child").click()
    assert "kindness" in find(page, ".declined").text


def test_a_file_is_scored_counted_and_downloaded(page, models, tmp_path):
    messages = [f"Order {n} arrived today." for n in range(24)] + [f"{MARKUP} #sarcasm", ""]
    with (tmp_path / "in.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", MARKUP), *enumerate(messages)])
    downloads = {"behavior": "allow", "downloadPath": str(tmp_path)}
    page.execute_cdp_cmd("Browser.setDownloadBehavior", downloads)
    find(page, "#tab-file").click()
    (tmp_path / "large.csv").write_bytes(bytes(25_000_001))
    find(page, "#file-input").send_keys(str(tmp_path / "large.csv"))
    assert "over 25,000,000 bytes" in find(page, "#file .problem").text

    find(page, "#file-input").send_keys(str(tmp_path / "in.csv"))
    assert not find(page, "#score").is_enabled()
    find(page, "#column option[value='1']").click()
    assert texts(page, "th.chosen") == [MARKUP]
    find(page, "#score").click()
    find(page, "#download")
    for key, threshold in (Keys.HOME, 0.01), (Keys.END, 1):
        find(page, "#threshold").send_keys(key)
        flags = [v.sarcastic for v in models.default.detect_many(messages, threshold=threshold)]
        assert texts(page, ".counts b") == [str(flags.count(f)) for f in (True, False, None)]
    assert MARKUP in texts(page, ".borderline")[0]

    find(page, "#download").click()
    result = tmp_path / "in-deadpan.csv"
    until(lambda: result.exists() and result.stat().st_size)
    rows = csv.DictReader(result.read_text().splitlines())
    assert [row["deadpan_sarcastic"] for row in rows] == ["false"] * 24 + ["true", ""]


def test_a_dropped_file_opens_from_any_tab(page):
    page.execute_script("""
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["First one\\nSecond one\\n"], "notes.txt"));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    """)
    assert find(page, "#score").is_displayed()
    assert texts(page, "td") == ["First one", "Second one"]


def test_the_page_asks_for_the_key_until_it_is_right(page, start):
    page.get(start(key="sesame").url)
    find(page, "#detect .examples button").click()
    find(page, "dialog[open] input").send_keys("wrong", Keys.ENTER)
    until(lambda: "not accepted" in find(page, "#key-hint").text)
    find(page, "dialog[open] input").send_keys("sesame", Keys.ENTER)
    find(page, ".verdict")
