import json
import socket
import time
from contextlib import suppress

import pytest

from tests.browser import until
from tests.server.client import answer

UNFINISHED = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nX-Slow: "


def is_closed_while_sending(connection, piece):
    connection.settimeout(0.02)
    for _ in range(1000):
        try:
            connection.sendall(piece)
            with suppress(TimeoutError):
                if not connection.recv(65_536):
                    return True
        except ConnectionError:
            return True
    return False


@pytest.mark.parametrize(
    ("limits", "opening", "piece"),
    [
        ({"header_seconds": 0.2}, b"", b""),
        ({"header_seconds": 0.2}, UNFINISHED, b"a"),
        ({"header_seconds": 0.2}, UNFINISHED + b"a\r\n\r\n" + UNFINISHED, b"a"),
        ({"header_seconds": 600}, UNFINISHED, b"a" * 10_000),
    ],
    ids=["silent", "trickling", "second request", "endless"],
)
def test_headers_that_never_end_lose_their_connection(start, limits, opening, piece):
    with socket.create_connection(("127.0.0.1", start(**limits).port)) as connection:
        connection.sendall(opening)
        assert is_closed_while_sending(connection, piece)


def test_the_time_for_headers_does_not_cut_a_request_short(start):
    body = json.dumps({"texts": ["Hello"]}).ljust(200_000).encode()
    connection = start(header_seconds=0.5).announce("/v1/detect", len(body))
    time.sleep(1)
    connection.send(body)
    assert answer(connection).status == 200


def test_an_answer_that_nobody_reads_loses_its_connection(start):
    with start(body_seconds=0.2).not_reading() as connection, pytest.raises(ConnectionError):
        until(lambda: connection.sendall(b"\r\n"))
