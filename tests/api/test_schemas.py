import json
import re

import msgspec
import pytest
from jsonschema import Draft202012Validator

from talos.api.routes import ROUTES


def nulls(value, path=""):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return [found for key, item in items for found in nulls(item, f"{path}/{key}")]
    return [path] if value is None else []


def test_the_index_lists_every_route_with_what_it_needs(bare):
    index = bare.get("/")
    rows = {(row["method"], row["path"]): row for row in index["endpoints"]}
    assert index["version"] == "1.0.0" and len(rows) == len(ROUTES)
    assert (rows["GET", "/session"]["capability"], rows["POST", "/step"]["needs"]) == ("none", ["time", "input"])
    assert ("GET", "/entities") in rows and ("GET", "/inspect") in rows


def test_each_listed_schema_is_valid_and_stands_alone(bare):
    names = bare.get("/schema")
    assert {"EntitySnapshot", "EventRecord", "FrameIndex", "StreamMessage", "ErrorBody"} <= set(names)
    for name in names:
        schema = bare.get(f"/schema/{name}")
        assert schema["$schema"].endswith("2020-12/schema")
        assert set(re.findall(r'"#/\$defs/([^"]+)"', json.dumps(schema))) <= set(schema.get("$defs", ()))
    Draft202012Validator.check_schema(bare.get("/schema/StepRequest"))


def test_each_kind_of_capture_and_the_uis_bodies_have_a_schema_under_the_name_that_clients_ask_for(bare):
    bodies = {
        "FrameOpts": {"kind": "frame"},
        "ClipOpts": {"kind": "clip", "seconds": 1},
        "AtOpts": {"kind": "at", "pos": [0, 1, 1], "look": [0, 0, 0]},
        "ViewsOpts": {"kind": "views", "entity": "rock"},
        "MaterialOpts": {"kind": "material", "material": "brick"},
        "UiActionRequest": {"theme": "night"},
        "UiActionResponse": bare.post("/ui/pop"),
        "UiSchemaView": bare.get("/ui/schema"),
    }
    assert bodies.keys() <= set(bare.get("/schema"))
    for name, body in bodies.items():
        schema = bare.get(f"/schema/{name}")
        fits = Draft202012Validator(schema).is_valid
        assert schema["title"] == name and fits(body) and not fits({"kind": "other", "id": 7})
    assert bodies["UiSchemaView"].keys() == bare.get("/schema/UiSchemaView")["properties"].keys()


def test_a_schema_holds_the_bounds_that_the_route_enforces(bare):
    validator = Draft202012Validator(bare.get("/schema/TimeRequest"))
    assert validator.is_valid({"scale": 10, "step": None, "future": 1}) and not validator.is_valid({"scale": 11})


def test_a_ray_s_schema_asks_for_one_spelling_of_each_end(bare):
    fits, up = Draft202012Validator(bare.get("/schema/RaycastRequest")).is_valid, [0, 1, 0]
    assert fits({"from": up, "direction": up})
    assert not fits({"from": up}) and not fits({"from": up, "origin": up, "dir": up})


def test_a_field_that_is_left_out_is_not_described_as_null(bare):
    assert bare.get("/schema/ErrorBody")["properties"]["wanted"] == {"type": "string"}


def test_a_misspelt_schema_is_told_the_nearest(bare):
    reply = bare.call("GET", "/schema/PerfSampel")
    assert reply.error == (404, "not_found") and 'did you mean "PerfSample"' in reply.json["message"]


def test_the_openapi_document_has_each_served_route_and_no_loose_reference(bare):
    document = bare.get("/openapi.json")
    listed = {f"{method.upper()} {path}" for path, item in document["paths"].items() for method in item}
    assert listed == set(map(str, ROUTES))
    for folder, name in re.findall(r'"#/components/(\w+)/([^"]+)"', json.dumps(document)):
        assert name in document["components"][folder]


@pytest.mark.parametrize("route", ROUTES, ids=str)
def test_each_row_says_what_it_answers_and_has_an_example_that_it_would_take(route):
    assert route.socket or route.media or route.answers is not None
    for example in filter(None, (route.example, route.batch)):
        assert isinstance(msgspec.json.decode(msgspec.json.encode(example), type=type(example)), type(example))


def test_every_read_is_stamped_matches_its_schema_and_holds_no_null(api):
    api.walk([0, 1], 70)
    document = api.get("/openapi.json")
    for route in ROUTES:
        path = route.path.replace("/entity/{id}", "/entity/player")
        if route.method != "GET" or route.answers is None or "{" in path or path == "/openapi.json":
            continue
        reply = api.call("GET", path)
        assert (reply.status, reply.headers["x-argus-frame"], reply.stamp.split(".")[1]) == (200, "70", "70"), path
        schema = document["paths"][route.path]["get"]["responses"]["200"]["content"]["application/json"]["schema"]
        Draft202012Validator({**schema, "components": document["components"]}).validate(reply.json)
        assert nulls(reply.json) == [], path
