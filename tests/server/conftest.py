import threading
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import pytest

from deadpan import Commonsense, Detector, Responder
from deadpan.server.api import Models
from deadpan.server.app import create_app
from deadpan.server.limits import Limits
from deadpan.server.listening import listen, local_names, server_for
from tests.browser import chromium, overflows, set_screen
from tests.server.client import Client


@contextmanager
def running(models, key=None, **limits):
    hosts = local_names("127.0.0.1")
    app = create_app(models, threads=2, key=key, hosts=hosts, limits=Limits(**limits))
    server = server_for(app, Limits(**limits))
    with listen("127.0.0.1", 0, loopback_only=True) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        client = Client(listener.getsockname()[1])
        thread.start()
        try:
            client.get("/healthz")
            yield client
        finally:
            server.should_exit = True
            thread.join(30)


@pytest.fixture(scope="package")
def models():
    commonsense = Commonsense.load()
    responder = Responder.load(commonsense=commonsense)
    return Models(Detector.load(), Detector.load("fast"), commonsense, responder)


@pytest.fixture(scope="module")
def service(models):
    with running(models) as client:
        yield client


@pytest.fixture
def start(models):
    """Starts a service with its own detector, key or limits."""
    with ExitStack() as stack:

        def start(detector=models.default, **options):
            own = replace(models, default=detector)
            return stack.enter_context(running(own, **options))

        yield start


@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, service):
    """A new tab at a phone's width. Afterwards, nothing may have run, broken or stuck out."""
    browser.switch_to.new_window("tab")
    set_screen(browser, 360, 800)
    browser.get(service.url)
    yield browser
    try:
        assert browser.execute_script("return window.ran") is None
        assert not browser.find_elements("css selector", "main img, main script")
        assert [line for line in browser.get_log("browser") if line["source"] != "network"] == []
        assert not overflows(browser)
    finally:
        browser.close()
        browser.switch_to.window(browser.window_handles[0])
