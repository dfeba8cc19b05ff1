"""Reads what clients send as strings: "3" for a number, "1" for true, JSON for an object, "2 3 4" for a vector."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect as shapes

_TRUTHS = {"1": True, "true": True, "0": False, "false": False}
_ARRAYS = (shapes.CollectionType, shapes.TupleType, shapes.NamedTupleType)
_OBJECTS = (shapes.DictType, shapes.StructType, shapes.DataclassType, shapes.TypedDictType)


def coerce(value: object, kind: Any) -> object:
    """Return `value`, with each string read as what `kind` wants in its place. What does not fit is left as it is.

    Text stays text wherever text is allowed. Numbers keep their order: a quaternion's is for the caller to change.
    """
    return _fit(value, _shape(kind))


@cache
def _shape(kind: Any) -> shapes.Type:
    return shapes.type_info(kind)


def _fit(value: object, shape: shapes.Type) -> object:
    options = _options(shape)
    if any(isinstance(each, shapes.AnyType | shapes.CustomType) for each in options):
        return value
    if isinstance(value, str):
        value = _read(value, options)
    if isinstance(value, dict) and all(isinstance(each, shapes.CollectionType) for each in options):
        value = [value]  # one event, where a list of them is wanted
    if isinstance(value, list):
        return _fit_array(value, [each for each in options if isinstance(each, _ARRAYS)])
    if isinstance(value, dict):
        return _fit_object(value, [each for each in options if isinstance(each, _OBJECTS)])
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _fit_number(value, {type(each) for each in options})
    return value


def _options(shape: shapes.Type) -> list[shapes.Type]:
    if isinstance(shape, shapes.Metadata):
        return _options(shape.type)
    if isinstance(shape, shapes.UnionType):
        return [option for each in shape.types for option in _options(each)]
    return [shape]


def _read(text: str, options: Sequence[shapes.Type]) -> object:
    kinds = {type(each) for each in options}
    arrays = any(isinstance(each, _ARRAYS) for each in options)
    objects = any(isinstance(each, _OBJECTS) for each in options)
    bare = text.strip()
    if (arrays and bare.startswith("[")) or ((arrays or objects) and bare.startswith("{")):
        with suppress(msgspec.DecodeError, RecursionError, UnicodeError):
            return msgspec.json.decode(bare)
        return text
    if shapes.StrType in kinds or any(isinstance(each, shapes.LiteralType) and text in each.values for each in options):
        return text
    if shapes.BoolType in kinds and bare.lower() in _TRUTHS:
        return _TRUTHS[bare.lower()]
    if kinds & {shapes.IntType, shapes.FloatType, shapes.LiteralType} and (number := _number(bare)) is not None:
        return number
    return _split(bare, options) if arrays else text


def _split(text: str, options: Sequence[shapes.Type]) -> list[str]:
    """Names may have spaces in them, so only commas part those."""
    items = [each.item_type for each in options if isinstance(each, shapes.CollectionType)]
    if any(isinstance(option, shapes.StrType | shapes.LiteralType) for item in items for option in _options(item)):
        return [part.strip() for part in text.split(",") if part.strip()]
    return text.replace(",", " ").split()


def _number(text: str) -> int | float | None:
    with suppress(ValueError):
        return int(text)
    with suppress(ValueError):
        return float(text) if math.isfinite(float(text)) else None
    return None


def _fit_number(number: int | float, kinds: set[type[shapes.Type]]) -> object:
    if shapes.FloatType in kinds:
        return number
    if shapes.IntType in kinds:
        return int(number) if isinstance(number, float) and number.is_integer() else number
    if shapes.BoolType in kinds and number in (0, 1):
        return bool(number)
    return number


def _fit_array(items: list[object], options: Sequence[shapes.Type]) -> list[object]:
    for shape in options:
        if isinstance(shape, shapes.CollectionType):
            return [_fit(item, shape.item_type) for item in items]
        if isinstance(shape, shapes.TupleType) and len(shape.item_types) == len(items):
            return [_fit(*pair) for pair in zip(items, shape.item_types, strict=True)]
        if isinstance(shape, shapes.NamedTupleType) and len(shape.fields) == len(items):
            return [_fit(item, field.type) for item, field in zip(items, shape.fields, strict=True)]
    return items


def _fit_object(fields: dict[str, object], options: Sequence[shapes.Type]) -> dict[str, object]:
    for shape in options:
        if isinstance(shape, shapes.DictType):
            return {key: _fit(value, shape.value_type) for key, value in fields.items()}
        if (
            isinstance(shape, shapes.StructType)
            and shape.tag_field
            and fields.get(shape.tag_field, shape.tag) != shape.tag
        ):
            continue
        if isinstance(shape, shapes.StructType | shapes.DataclassType | shapes.TypedDictType):
            kinds = {field.encode_name: field.type for field in shape.fields}
            return {key: _fit(value, kinds[key]) if key in kinds else value for key, value in fields.items()}
    return fields
