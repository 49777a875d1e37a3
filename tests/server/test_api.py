import json
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

import pytest
import schemathesis
from hypothesis import HealthCheck, settings

from deadpan import Detector, __version__
from deadpan.server import schemas
from deadpan.server.api import Models
from deadpan.server.app import create_app
from deadpan.server.limits import Limits

TEXTS = ["Oh great, another delay 🙃", "", None, "I missed my train", "My mother died", "a\0b"]


@pytest.mark.parametrize(
    ("verb", "model", "options"),
    [
        ("detect", "default", {}),
        ("detect", "fast", {"threshold": 0, "base_rate": 0.1}),
        ("detect", "fast", {"context": "Your parcel is lost."}),
        ("reply", "responder", {}),
        ("reply", "responder", {"style": "paper", "relation": "xAttr", "seed": 3, "tact": False}),
        ("reply", "responder", {"fallback": True, "avoid": ["{opposite}"]}),
        ("reply", "responder", {"history": ["My grandmother died on Sunday"]}),
        ("reply", "responder", {"context": "Your parcel is lost."}),
        ("infer", "commonsense", {"top": 2}),
    ],
)
def test_results_are_the_librarys_records(service, models, verb, model, options):
    expected = [getattr(getattr(models, model), verb)(text, **options).to_dict() for text in TEXTS]
    named = {"model": model} if model == "fast" else {}
    answer = service.post(f"/v1/{verb}", texts=TEXTS, **named, **options).json
    assert answer == {"results": expected}
    described = getattr(schemas, f"{verb.title()}Response")
    assert described.model_validate(answer).model_dump() == answer


def test_each_text_may_have_its_own_context(service, models):
    texts, contexts = ["Great, thanks."] * 2, ["Your parcel is lost.", None]
    expected = [each.to_dict() for each in models.default.detect_many(texts, context=contexts)]
    assert service.post("/v1/detect", texts=texts, context=contexts).json == {"results": expected}
    assert service.post("/v1/detect", texts=texts, context=["one"]).status == 422


@pytest.mark.parametrize("model", ["default", "fast"])
def test_a_verdict_does_not_depend_on_the_requests_around_it(start, model):
    service, alone = start(Detector.load(model)), Detector.load(model)
    texts = [f"{word}, bus {n} is late." for word in ("Great", "Sorry") for n in range(16)]
    options = cycle([{}, {}, {"context": "It is cancelled."}, {"threshold": 0}, {"base_rate": 0.5}])
    requests = list(zip(texts, options, strict=False))

    def ask(request):
        return service.post("/v1/detect", texts=[request[0]], **request[1]).json["results"][0]

    with ThreadPoolExecutor(len(requests)) as clients:
        answers = list(clients.map(ask, requests))
    assert answers == [alone.detect(text, **each).to_dict() for text, each in requests]


def test_a_whole_number_may_have_a_point(service):
    assert len(service.post("/v1/infer", texts=["I won"], top=2.0).json["results"][0]["xAttr"]) == 2
    assert service.post("/v1/infer", texts=["I won"], top=2.5).status == 422


def test_no_texts_give_no_results(service):
    assert service.post("/v1/detect", texts=[]).json == {"results": []}


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b'{"texts": ["a"', 422, "not valid JSON"),
        (b"", 422, "Send an object"),
        (b'["a"]', 422, "Send an object"),
        (b'{"texts": ["\xff"]}', 400, "parsing"),
        pytest.param(b"[" * 100_000, 400, "parsing", id="nested"),
        (b'{"texts": "a"}', 422, "texts: Input should be a valid list"),
        (b'{"texts": ["a", 1]}', 422, "texts.1"),
        (rb'{"texts": ["\ud800"]}', 422, "surrogate"),
        (rb'{"texts": [], "\ud800": 1}', 422, ""),
        (rb'{"texts": [], "model": "\ud800"}', 422, "model"),
        (b'{"texts": [], "treshold": 1}', 422, "treshold"),
        (b'{"texts": [], "threshold": NaN}', 422, "threshold"),
        (b'{"texts": [], "threshold": "0.5"}', 422, "threshold"),
        (b'{"texts": [], "model": "models/mine"}', 422, "'default' or 'fast'"),
        pytest.param(json.dumps({"texts": ["a"] * 1001}), 422, "at most 1000", id="many"),
    ],
)
def test_a_bad_body_is_refused_with_its_cause(service, body, status, words):
    answer = service.send("POST", "/v1/detect", body)
    assert answer.status == status
    assert words in answer.json["error"]


def test_health_and_metrics(service):
    assert service.get("/healthz").json == {"status": "ok", "version": __version__}
    names = (
        'deadpan_texts_total{verb="infer"}',
        'deadpan_requests_total{route="/v1/infer",status="200"}',
    )
    before = [service.metric(name) for name in names]
    service.post("/v1/infer", texts=["a", "b", "c"])
    service.get("/made-up-path")
    assert [service.metric(name) for name in names] == [before[0] + 3, before[1] + 1]
    assert b"made-up" not in service.get("/metrics").body


def test_openapi_lists_the_public_routes_with_examples_that_work(service):
    document = service.get("/openapi.json").json
    verbs = "detect", "reply", "infer"
    assert set(document["paths"]) == {"/healthz", "/metrics", *(f"/v1/{verb}" for verb in verbs)}
    for verb in verbs:
        (example,) = document["components"]["schemas"][f"{verb.title()}Request"]["examples"]
        assert service.post(f"/v1/{verb}", **example).json["results"][0]["error"] is None


def openapi():
    unloaded = Models(None, None, None, None)
    return create_app(unloaded, threads=1, key=None, hosts=None, limits=Limits()).openapi()


# The coverage phase posts the full 1,000 texts many times over, which takes a minute.
QUICK = schemathesis.Config.from_dict({"phases": {"coverage": {"enabled": False}}})


@schemathesis.openapi.from_dict(openapi(), config=QUICK).include(path_regex="^/v1/").parametrize()
@settings(
    max_examples=15,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
def test_generated_requests_get_the_answers_that_openapi_promises(service, case):
    response = case.call(base_url=service.url)
    if "differ in number" in response.text:  # a rule that JSON Schema cannot state
        assert len(case.body["context"]) != len(case.body["texts"])
    else:
        case.validate_response(response)
