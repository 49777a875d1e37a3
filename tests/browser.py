"""Headless Chromium, for the tests of the page and the report."""

import shutil

import pytest
from selenium import webdriver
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
