"""Headless Chromium, for the tests of the page and the report."""

import shutil
from contextlib import contextmanager, suppress

import pytest
from selenium import webdriver
from selenium.common import TimeoutException
from selenium.webdriver.support.wait import WebDriverWait

MARKUP = '<script>window.ran = 1</script><img src=x onerror="window.ran = 1">'


def chromium():
    """A driver for the Chromium on PATH. Nothing is downloaded."""
    binary = shutil.which("chromium") or shutil.which("chromium-browser")
    driver = shutil.which("chromedriver")
    if not (binary and driver):
        pytest.skip("chromium and chromedriver are not on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = binary
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in (
        "--headless",
        "--no-sandbox",  # containers run as root, where Chromium has no sandbox
        "--disable-dev-shm-usage",
        "--disable-gpu",
        "--hide-scrollbars",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ):
        options.add_argument(flag)
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def until(condition):
    """The condition's first true value."""
    return WebDriverWait(None, 60, 0.05).until(lambda _: condition())


def find(browser, selector):
    """The first match, once there is one."""
    return until(lambda: browser.find_elements("css selector", selector))[0]


def texts(browser, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)"
    return browser.execute_script(script, selector)


def set_screen(browser, width, height, scheme="light", scale=1):
    metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})


def overflows(browser):
    return browser.execute_script("return document.documentElement.scrollWidth > innerWidth")


def shown(browser, selector):
    """The first match, once it can be seen."""
    script = "return [...document.querySelectorAll(arguments[0])].find(n => n.checkVisibility())"
    return until(lambda: browser.execute_script(script, selector))


def click(browser, selector):
    """Press a control as soon as a person could."""
    shown(browser, f":is({selector}):not(:disabled, [inert] *)").click()


def pick(browser, selector):
    """Choose an option, with the two events that a person's choice fires."""
    script = """
        arguments[0].selected = true;
        for (const type of ["input", "change"])
            arguments[0].parentElement.dispatchEvent(new Event(type, {bubbles: true}));
    """
    option = find(browser, selector)
    until(option.find_element("xpath", "..").is_displayed)
    browser.execute_script(script, option)


def expect(browser, selector, expected):
    """Wait for the matches to have these texts."""
    with suppress(TimeoutException):
        until(lambda: texts(browser, selector) == expected)
    assert texts(browser, selector) == expected


def reads(browser, selector, words):
    """Wait for a match to hold these words."""
    with suppress(TimeoutException):
        until(lambda: words in " ".join(texts(browser, selector)))
    assert words in " ".join(texts(browser, selector)), texts(browser, selector)


def press(browser, *keys):
    """Type wherever the focus is."""
    webdriver.ActionChains(browser, duration=0).send_keys(*keys).perform()


@contextmanager
def offline(browser):
    """While it lasts, no request reaches the service."""
    browser.execute_cdp_cmd("Network.enable", {})
    browser.execute_cdp_cmd("Network.setBlockedURLs", {"urls": ["*/page/*"]})
    try:
        yield
    finally:
        browser.execute_cdp_cmd("Network.setBlockedURLs", {"urls": []})
