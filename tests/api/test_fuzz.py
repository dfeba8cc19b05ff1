"""Schemathesis against the OpenAPI document. For a longer run, set TALOS_FUZZ to the examples wanted for each route."""

import json
import os
import re

import msgspec
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.specs.openapi import checks

from talos.api.routes import ROUTES

EXAMPLES = int(os.environ.get("TALOS_FUZZ", "6"))
FUZZED = [route for route in ROUTES if route.example or route.query or "{" in route.path]
CONFORMS = [checks.status_code_conformance, checks.content_type_conformance, checks.response_schema_conformance]


@pytest.fixture
def schema(api):
    config = schemathesis.Config.from_dict({"generation": {"mode": "all"}})
    return schemathesis.openapi.from_dict(api.get("/openapi.json"), config=config)


def test_no_request_gets_a_500_half_applies_or_breaks_its_schema(api, schema):
    def fuzz(route):
        operation = schema[route.path][route.method]
        cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode])

        @settings(
            max_examples=EXAMPLES,
            derandomize=True,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(cases, st.sampled_from(["ball", "player", "lamp", None]))
        def run(case, id):
            if id and route.path.startswith("/entity/") and case.path_parameters:
                case.path_parameters["id"] = id  # or nearly every case would stop at a 404
            if isinstance(case.body, dict):
                _keep_short(case.body)
            if isinstance(case.query, dict) and "at" in case.query:
                # Of another artifact, since a state yet to come is waited for.
                case.query["at"] = re.sub(r"^0*1\.", "2.", str(case.query["at"]))
            before = api.get("/hash") if route.method == "POST" else None
            response = case.call(base_url=api.server.handshake.endpoints.http, proxies={"http": ""})
            assert response.status_code < 500, response.text
            case.validate_response(response, checks=CONFORMS)
            if before and response.status_code != 200:
                assert api.get("/hash") == before

        run()

    for route in FUZZED:
        fuzz(route)
    assert api.post("/step")["stepped"] == 1


def test_no_example_with_one_value_spoilt_gets_a_500_or_stops_the_game(api):
    """These reach further in than made-up bodies do, since all of their other names are real."""
    api.post("/step", step=121)
    for route in (route for route in FUZZED if route.example):
        for body in _spoilt(json.loads(msgspec.json.encode(route.example))):
            stamp = api.call("GET", "/frame").stamp
            reply = api.call("POST", route.path.format(id="ball"), body)
            assert reply.status < 500, (route.path, body, reply.json)
            assert reply.status == 200 or reply.stamp == stamp, (route.path, body)
        assert api.post("/step")["stepped"] == 1


def _spoilt(value):
    """Yield copies of `value`, each with one part replaced. A list's first item stands for them all."""
    if isinstance(value, dict):
        yield from ({**value, key: part} for key in value for part in _spoilt(value[key]))
    elif isinstance(value, list) and value:
        yield from ([part, *value[1:]] for part in _spoilt(value[0]))
    if isinstance(value, str):
        yield from ("", "\0", "é" * 5000)
    yield from (None, -1e308, 2**64)


def _keep_short(body):
    """Leave the clock paused, so that only requests change the world, and run few ticks."""
    if body.get("paused") is False:
        body["paused"] = True
    if type(body.get("step")) is int and 0 <= body["step"] <= 3600:
        body["step"] %= 8
    if body.get("kind") in ("frame", "at", "clip", "views", "material"):  # and draw few, small pictures
        body |= {side: 16 for side in ("width", "height") if body.get(side) in (None, *range(17, 4097))}
        if type(body.get("seconds")) in (int, float) and 0 < body["seconds"] <= 60:
            body["seconds"] /= 1000
