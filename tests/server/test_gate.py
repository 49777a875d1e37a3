import json
from types import SimpleNamespace

import pytest

from tests.browser import until
from tests.server.client import JSON, answer

BODY = json.dumps({"texts": ["Hello"]})


def test_a_key_guards_everything_but_health_and_the_pages_files(start):
    service = start(key="sesame")
    for header in None, "Bearer sesam", "Basic sesame", "Bearer sésame", "sesame":
        headers = JSON | ({"Authorization": header} if header else {})
        for path in "/v1/detect", "/page/detect", "/page/files?name=a.csv":
            refused = service.send("POST", path, BODY, headers)
            assert (refused.status, refused.headers["WWW-Authenticate"]) == (401, "Bearer")
    keyed = {"Authorization": "Bearer sesame"}
    assert service.send("POST", "/v1/detect", BODY, JSON | keyed).status == 200
    assert [service.get("/metrics", **headers).status for headers in ({}, keyed)] == [401, 200]
    assert {
        service.get(path).status for path in ("/", "/healthz", "/theme.css", "/static/main.js")
    } == {200}
    assert service.get("/openapi.json").json["paths"]["/v1/reply"]["post"]["security"]


def test_other_origins_get_nothing(service):
    asking = {"Origin": "http://other.test", "Access-Control-Request-Method": "POST"}
    assert (
        "Access-Control-Allow-Origin"
        not in service.send("OPTIONS", "/v1/detect", None, asking).headers
    )
    assert service.send("POST", "/v1/detect", BODY, {"Content-Type": "text/plain"}).status == 422
    foreign = {"Sec-Fetch-Site": "cross-site"}
    assert service.send("POST", "/page/files?name=a.txt", "Hello", foreign).status == 403
    assert service.get("/healthz", Host="other.test").status == 400
    for host in "localhost:8000", "[::1]:8000":
        assert service.get("/healthz", Host=host).status == 200


def test_the_policy_allows_only_the_services_own_files(service):
    policy = service.get("/").headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert {word for part in policy.split("; ") for word in part.split()[1:]} == {
        "'none'",
        "'self'",
        "'script'",
    }


@pytest.mark.parametrize(
    ("path", "limit"), [("/v1/detect", 1_000_000), ("/page/files?name=a.csv", 25_000_000)]
)
def test_a_large_body_is_refused_before_it_is_sent(service, path, limit):
    refused = answer(service.announce(path, limit + 1))
    assert refused.status == 413
    assert f"{limit:,} bytes" in refused.json["error"]


def test_a_body_of_undeclared_length_has_the_same_limit(start):
    service = start(body=100)
    statuses = [
        service.send("POST", "/v1/detect", iter([BODY.encode(), b" " * (size - len(BODY))])).status
        for size in (100, 101)
    ]
    assert statuses == [200, 413]


@pytest.mark.parametrize(
    ("limits", "size", "other_size"),
    [
        ({"small_requests": 2}, 100, 5000),
        ({"large_requests": 2}, 5000, 100),
        ({"large_bytes": 14_000}, 5000, 100),
    ],
)
def test_a_full_queue_refuses_at_once_spares_the_other_and_recovers(
    start, limits, size, other_size
):
    service = start(**limits)
    waiting = [service.announce("/v1/detect", size) for _ in range(2)]
    until(lambda: service.metric("deadpan_requests_in_flight") == 2)
    refused = answer(service.announce("/v1/detect", size))
    assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
    assert service.send("POST", "/v1/detect", BODY.ljust(other_size)).status == 200
    waiting[0].close()
    waiting[1].send(BODY.ljust(size).encode())
    assert answer(waiting[1]).status == 200
    until(lambda: service.metric("deadpan_requests_in_flight") == 0)


def test_a_stalled_body_gives_up_its_place(start):
    assert answer(start(body_seconds=0.05).announce("/v1/detect", 100)).status == 408


def test_a_failure_is_logged_without_the_text(start, caplog):
    service = start(SimpleNamespace(detect_many=lambda texts, **_: map(float, texts)))
    assert service.post("/v1/detect", texts=["private words"]).status == 500
    assert "ValueError" in caplog.text
    assert "private words" not in caplog.text
