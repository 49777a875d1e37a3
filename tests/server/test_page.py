"""The Detect and Reply tabs, and the key, in a browser."""

import threading
from types import SimpleNamespace

import pytest
from selenium.webdriver import Keys

from deadpan import Conversation
from tests.browser import MARKUP, click, expect, find, offline, press, reads, shown, texts, until

SARCASTIC = "Oh great, my flight is delayed again."


def paste(page, selector, text):
    script = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))"
    page.execute_script(script, find(page, selector), text)


def test_detect_shows_the_librarys_verdict_words_and_graph(page, models):
    text = f"😀😀 Love waiting {MARKUP} for cold pizza"
    verdict = models.default.detect(text)
    paste(page, "#detect-text", text)
    find(page, "#graph summary").click()
    assert texts(page, ".verdict > strong") == ["Sarcastic" if verdict.sarcastic else "Sincere"]
    chance = float(texts(page, ".gauge b")[0].rstrip("%"))
    assert chance == pytest.approx(100 * verdict.probability, abs=0.501)
    assert texts(page, ".shaded") == [text]
    assert texts(page, ".shaded mark") == [w.word for w in verdict.evidence if w.start is not None]
    assert verdict.effect in texts(page, ".inferred")[0]
    assert len(texts(page, ".arc")) == len(verdict.graph)
    words = page.find_elements("css selector", ".arcs .word")
    fading = [float(word.get_attribute("opacity")) for word in words]
    assert fading == pytest.approx([0.15 + 0.85 * word.mask for word in verdict.evidence])

    paste(page, "#detect-text", "a" * 100_001)
    assert "limit is 100,000" in find(page, "#detect .problem").text
    paste(page, "#detect-text", "")
    find(page, "#detect .empty")


def test_a_long_text_is_cut_between_words_and_its_graph_stays_readable(page):
    filler = "Yesterday afternoon we travelled northwards, alongside everybody else. " * 8
    paste(page, "#detect-text", f"{filler}{SARCASTIC} {filler}")
    click(page, "#graph summary")
    [excerpt] = texts(page, ".shaded")
    assert excerpt[0] == excerpt[-1] == "…"
    assert set(excerpt.strip("…").split()) <= set(f"{filler}{SARCASTIC}".split())
    reads(page, "#graph", "one passage of the text")
    graph = find(page, ".arcs")
    assert graph.rect["width"] >= 0.94 * float(graph.get_dom_attribute("width")) > 360


def test_the_context_box_changes_the_verdict_as_the_librarys_does(page, models):
    text, context = "Great, thanks.", "Your parcel is lost."
    alone, after = (models.default.detect(text, context=each) for each in (None, context))
    assert round(alone.probability, 2) != round(after.probability, 2)
    paste(page, "#detect-text", text)
    expect(page, ".gauge b", [f"{alone.probability:.0%}"])
    click(page, "#context summary")
    find(page, "#detect-context").send_keys(context)
    expect(page, ".gauge b", [f"{after.probability:.0%}"])


def test_the_verdict_comes_by_itself_once_the_service_is_back(page):
    with offline(page):
        paste(page, "#detect-text", SARCASTIC)
        reads(page, "#detect .problem", "not answering")
        assert texts(page, "#detect .problem button") == ["Try again"]
    expect(page, ".shaded", [SARCASTIC])
    assert not texts(page, "#detect .problem")


def test_a_hung_service_does_not_leave_the_old_verdict(page, start, models):
    free = threading.Event()

    def detect(text, **options):
        free.wait(60)
        return models.fast.detect(text, **options)

    page.get(start(SimpleNamespace(detect=detect, threshold=0.5)).url)
    free.set()
    paste(page, "#detect-text", "The first text")
    find(page, ".verdict")
    free.clear()
    paste(page, "#detect-text", SARCASTIC)
    reads(page, "#detect-result", "Waiting")
    reads(page, "#detect-result", "not answering")
    free.set()
    expect(page, ".shaded", [SARCASTIC])


@pytest.mark.parametrize("cached", [True, False])
def test_back_brings_the_verdict_with_the_text(page, service, cached):
    find(page, "#detect-text").send_keys(SARCASTIC)
    if not cached:  # a page that holds a lock is loaded afresh
        page.execute_script("navigator.locks.request('held', () => new Promise(() => {}))")
    page.get(f"{service.url}/healthz")
    page.back()
    expect(page, ".shaded", [SARCASTIC])


def test_the_key_is_asked_for_on_load_and_a_wrong_one_is_forgotten(page, start):
    page.get(start(key="sesame").url)
    shown(page, "#key").send_keys("wrong", Keys.ENTER)
    reads(page, "#key-hint", "not accepted")
    assert page.execute_script("return sessionStorage.getItem('key')") is None

    press(page, Keys.ESCAPE)
    find(page, "#detect-text").send_keys("Oh great, ")
    reads(page, "#detect .problem", "needs its API key")
    press(page, "more rain.")
    click(page, "#connection button")
    shown(page, "#key").send_keys("sesame", Keys.ENTER)
    expect(page, ".shaded", ["Oh great, more rain."])
    assert not texts(page, ".problem")
    page.refresh()
    click(page, "#detect .examples button")
    find(page, ".verdict")


def test_the_conversation_is_the_librarys_and_its_replies_open_into_chains(page, models):
    said = [f"I missed my train. {MARKUP}", "I missed my train", "I missed my train"]
    said += ["My grandmother died last night", "I burnt the toast"]
    results = list(map(Conversation(models.responder).reply, said))
    answered = [each for each in results if each.reply]
    first = answered[0]
    assert results[-1].declined == "sensitive"
    find(page, "#tab-detect").send_keys(Keys.ARROW_RIGHT)
    press(page, Keys.TAB, *(key for text in said for key in (text, Keys.ENTER)))
    expect(page, ".mine", said)
    expect(page, ".declined strong + p", [each.reason for each in results if each.declined])
    assert texts(page, ".best > summary") == [each.reply for each in answered]

    click(page, ".best > summary")
    event, inference, negation, reply = texts(page, ".best[open] > .stack > .chain p")
    assert (event, reply) == (first.text, first.reply)
    assert inference.endswith(first.replies[0].inference)
    assert " not " in negation

    click(page, "#new-chat")
    press(page, said[1], Keys.ENTER)
    expect(page, ".best > summary", [Conversation(models.responder).reply(said[1]).reply])


def test_another_wording_appears_on_the_screen(page):
    click(page, "#tab-reply")
    find(page, "#reply-text").send_keys("I burnt the toast", Keys.ENTER)
    click(page, ".best > summary")
    before = texts(page, ".best > summary")
    click(page, "#again")
    until(lambda: texts(page, ".best > summary") != before)
    script = "const {top, bottom} = arguments[0].getBoundingClientRect(); return [top, bottom]"
    top, bottom = page.execute_script(script, find(page, ".best > summary"))
    assert 0 <= top < bottom <= 800
