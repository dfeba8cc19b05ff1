"""JSON Schemas plain enough for every client: no references, no tuples, no nulls, and no array without `items`."""

from typing import Any

import msgspec

Json = dict[str, Any]


def inlined_schema(kind: object) -> Json:
    """Return the schema of an argument's type."""
    (schema,), definitions = msgspec.json.schema_components([kind], schema_hook=_anything, ref_template="{name}")
    return _plain(schema, definitions, ())


def _anything(kind: type) -> Json:
    if kind is not object:
        raise TypeError(f"a tool cannot take a {kind.__name__}; annotate the argument with a type that JSON has")
    return {"description": "Any JSON value."}


def _plain(schema: Json, definitions: Json, within: tuple[str, ...]) -> Json:
    schema = {key: value for key, value in schema.items() if key not in ("title", "discriminator")}
    if name := schema.pop("$ref", None):
        if name in within:  # a type that holds itself
            return {"type": "object"} | schema
        return _plain(definitions[name], definitions, (*within, name)) | schema
    if schema.get("default", True) is None:
        del schema["default"]
    if "anyOf" in schema:
        shapes = [_plain(shape, definitions, within) for shape in schema.pop("anyOf") if shape != {"type": "null"}]
        return (shapes[0] if len(shapes) == 1 else {"anyOf": shapes}) | schema
    if places := schema.pop("prefixItems", None):
        schema["items"] = places[0] if all(place == places[0] for place in places) else {}
    if schema.get("type") == "array":
        schema["items"] = _plain(schema.get("items") or {}, definitions, within)
    if isinstance(schema.get("additionalProperties"), dict):
        schema["additionalProperties"] = _plain(schema["additionalProperties"], definitions, within)
    if "properties" in schema:
        schema["properties"] = {key: _plain(each, definitions, within) for key, each in schema["properties"].items()}
    if "enum" in schema and all(isinstance(each, str) for each in schema["enum"]):
        schema["type"] = "string"
    return schema
