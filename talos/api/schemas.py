"""JSON Schemas, made from the same wire types that check each body."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, get_args, get_origin

import msgspec
from msgspec import Struct

from talos import wire
from talos.api.route import Route
from talos.errors import suggest
from talos.wire.ui_driving import UiRequest

Json = dict[str, Any]

# These keep part of a body as raw JSON, for speed, so their own schemas would say nothing about that part.
_DESCRIBED_AS: dict[object, object] = {wire.WorldStateBody: wire.WorldStateView}
# Required fields that have several spellings, of which a body gives exactly one. A type cannot say so.
_SPELLINGS = {"RaycastRequest": (("from", "origin"), ("dir", "direction"))}
# The names by which clients of API 1.0.0 ask for these.
_OTHER_NAMES: dict[str, object] = {
    "AtOpts": wire.AtCapture,
    "ClipOpts": wire.ClipCapture,
    "FrameOpts": wire.FrameCapture,
    "MaterialOpts": wire.MaterialCapture,
    "ViewsOpts": wire.ViewsCapture,
    "UiActionRequest": UiRequest,
    "UiActionResponse": wire.UiResponse,
}


def body_types(route: Route) -> list[object]:
    """Return the types that describe the bodies which `route` takes."""
    shapes = [route.takes or type(example) for example in (route.example, route.batch) if example is not None]
    return [_DESCRIBED_AS.get(shape, shape) for shape in shapes]


@cache
def named_types() -> dict[str, object]:
    """Return each struct and alias that `talos.wire` exports, by each name that it has."""
    exported = {name: getattr(wire, name) for name in wire.__all__} | _OTHER_NAMES
    return {
        name: value
        for name, value in sorted(exported.items())
        if get_origin(value) or (isinstance(value, type) and issubclass(value, Struct) and value not in _DESCRIBED_AS)
    }


def describe(types: Sequence[object], routes: Iterable[Route], folder: str) -> tuple[tuple[Json, ...], Json]:
    """Return a schema for each of `types`, and the definitions under `folder` that those refer to."""
    # The route, and not a tag, tells the UI's bodies apart, and msgspec describes no such union.
    groups = [get_args(shape) if shape is UiRequest else (shape,) for shape in types]
    parts, definitions = msgspec.json.schema_components(
        [shape for group in groups for shape in group], ref_template=f"#/{folder}/{{name}}"
    )
    each = iter(parts)
    schemas = tuple({"anyOf": [next(each) for _ in group]} if len(group) > 1 else next(each) for group in groups)
    _, accepted = msgspec.json.schema_components([shape for route in routes for shape in body_types(route)])
    for name in definitions.keys() - accepted.keys():
        config = getattr(named_types().get(name), "__struct_config__", None)
        if config is not None and config.omit_defaults:
            _drop_nulls(definitions[name]["properties"])
    for name in definitions.keys() & _SPELLINGS.keys():
        definitions[name]["allOf"] = [{"oneOf": [{"required": [key]} for key in keys]} for keys in _SPELLINGS[name]]
    _fold_tuples([*schemas, definitions])
    return schemas, definitions


def schema_named(name: str, routes: Iterable[Route]) -> Json:
    """Return one schema that stands alone, in draft 2020-12."""
    if name not in named_types():
        raise wire.ApiError("not_found", f'no schema "{name}" in GET /schema' + suggest(name, named_types()))
    (schema,), definitions = describe([named_types()[name]], routes, "$defs")
    # A struct's own fields go at the top, where a reader looks. It stays among the definitions if it refers to itself.
    if (own := schema.get("$ref", "").removeprefix("#/$defs/")) in definitions:
        nested = f'"#/$defs/{own}"'.encode() in msgspec.json.encode(definitions)
        schema = definitions[own] if nested else definitions.pop(own)
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return head | schema | {"title": name} | ({"$defs": definitions} if definitions else {})


def _drop_nulls(properties: Json) -> None:
    """In a struct that is only ever sent, a field that defaults to None is left out, and is never null."""
    for field in properties.values():
        if "anyOf" in field and field.get("default", True) is None:
            del field["default"]
            others = [shape for shape in field.pop("anyOf") if shape != {"type": "null"}]
            field.update(others[0] if len(others) == 1 else {"anyOf": others})


def _fold_tuples(node: object) -> None:
    """Spell a tuple of one type, such as a vector, as an array of a fixed length. Many tools misread `prefixItems`."""
    if isinstance(node, dict):
        places = node.get("prefixItems")
        if isinstance(places, list) and all(place == places[0] for place in places):
            node["items"] = node.pop("prefixItems")[0]
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            _fold_tuples(child)
