import threading
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import pytest

from deadpan import Commonsense, Detector, Responder
from deadpan.server.api import Models
from deadpan.server.app import create_app
from deadpan.server.limits import Limits
from deadpan.server.listening import listen, local_names, server_for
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
            return stack.enter_context(running(replace(models, default=detector), **options))

        yield start
