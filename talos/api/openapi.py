"""The OpenAPI document, made from the route table."""

import re
from collections.abc import Iterator, Sequence

import msgspec

from talos import wire
from talos.api.route import Parameter, Route
from talos.api.schemas import Json, body_types, describe, named_types

_STAMPS = (
    Parameter("x-argus-api", str, "The API's version.", required=True),
    Parameter("x-argus-frame", wire.FrameIndex, "The tick that the response describes.", required=True),
    Parameter("x-argus-stamp", wire.StampText, "The state that the response describes.", required=True),
)
_SCHEMES = {
    "token": {"type": "http", "scheme": "bearer", "description": "The second line of the server's token file."},
    "session": {"type": "apiKey", "in": "header", "name": "x-argus-session", "description": "The session's id."},
    "nonce": {"type": "apiKey", "in": "header", "name": "x-argus-nonce", "description": "From the ready line."},
}
_STAMPED = {header.name: {"$ref": f"#/components/headers/{header.name}"} for header in _STAMPS}
_LEASE: Json = {
    "name": wire.LEASE_HEADER,
    "in": "header",
    "description": "The `leaseId`, while a lease from /control is held.",
    "schema": {"type": "string"},
}
_REFUSED = {"$ref": "#/components/responses/Refusal"}


def document(routes: Sequence[Route], root: str, token: bool, managed: bool) -> Json:
    """Describe the routes, under the path `root`, with the credentials that this server asks for."""
    types = list(dict.fromkeys([*named_types().values(), *(each for route in routes for each in _types(route))]))
    described, definitions = describe(types, routes, "components/schemas")
    schemas = dict(zip(types, described, strict=True))
    paths: dict[str, Json] = {}
    for route in routes:
        operation = _operation(route, schemas)
        if route.needs and (token or managed):
            anyone: Json = {"token": []} if token else {}
            operation["security"] = [anyone | {"session": [], "nonce": []}, anyone] if managed else [anyone]
        paths.setdefault(route.path, {})[route.method.lower()] = operation
    refusal = {"description": "A refusal.", "headers": _STAMPED, **_content(schemas[wire.ErrorBody])}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Talos query API", "version": wire.API_VERSION},
        "servers": [{"url": root or "/"}],
        "paths": paths,
        "components": {
            "schemas": {name: schemas[shape] for name, shape in named_types().items()} | definitions,
            "headers": {header.name: _value(header, schemas) for header in _STAMPS},
            "responses": {"Refusal": refusal},
            "securitySchemes": _SCHEMES,
        },
    }


def _types(route: Route) -> Iterator[object]:
    yield from body_types(route)
    yield from (value.type for value in (*route.query, *route.headers, *_STAMPS))
    yield route.answers


def _operation(route: Route, schemas: dict[object, Json]) -> Json:
    named: list[Json] = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string", "minLength": 1}}
        for name in re.findall(r"\{(\w+)\}", route.path)
    ]
    named += [_LEASE] if route.drives else []
    headers = _STAMPED | {header.name: _value(header, schemas) for header in route.headers}
    answer = {"description": route.summary, "headers": headers}
    content = {} if route.answers is None else _content(schemas[route.answers])["content"]
    content |= {route.media: {}} if route.media else {}
    answers = {"101": answer} if route.socket else {"200": answer | {"content": content}}
    operation: Json = {
        "operationId": "_".join([route.method.lower(), *(re.findall(r"\w+", route.path) or ["index"])]),
        "summary": route.summary,
        "x-capabilities": route.needs,
        "parameters": [*named, *({"name": each.name, "in": "query", **_value(each, schemas)} for each in route.query)],
        "responses": answers | {"4XX": _REFUSED, "5XX": _REFUSED},
    }
    if shapes := [schemas[shape] for shape in body_types(route)]:
        example = msgspec.json.decode(msgspec.json.encode(route.example))
        operation["requestBody"] = _content(shapes[0] if len(shapes) == 1 else {"anyOf": shapes}, example=example)
    return operation


def _value(parameter: Parameter, schemas: dict[object, Json]) -> Json:
    return {"description": parameter.description, "required": parameter.required, "schema": schemas[parameter.type]}


def _content(schema: Json, **more: object) -> Json:
    return {"content": {"application/json": {"schema": schema, **more}}}
