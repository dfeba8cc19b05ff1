"""Values on their way to the wire and back, so that a test sees the numbers that it would see in-process."""

from collections.abc import Iterable, Sequence
from math import isfinite
from numbers import Real
from typing import Any

import msgspec
import numpy as np

from talos.core.plain import plain
from talos.ecs.fields import Field, VectorField
from talos.errors import TalosError
from talos.math import Vec3

Numbers = Sequence[float]
Words = Iterable[str] | str


def encode(body: object, what: str) -> bytes:
    """Return a request's body as JSON. A NaN is refused: JSON would carry it as null, which means "leave it"."""
    try:
        data = msgspec.to_builtins(body, str_keys=True, enc_hook=lambda value: _unwrap(value, what))
        text = msgspec.json.encode(data)
    except (TypeError, ValueError, RecursionError) as error:
        raise TalosError(f"{what}: the body cannot be sent as JSON: {error}") from None
    if b"null" in text:
        _require_finite(data, what, "the body")
    return text


def _unwrap(value: object, what: str) -> object:
    # Entities come by their id, wherever one is named.
    return getattr(value, "id", None) or plain(value, f"{what}: {value!r}")


def _require_finite(data: object, what: str, place: str) -> None:
    if isinstance(data, float) and not isfinite(data):
        raise TalosError(f"{what}: {place} takes finite numbers, not {data}")
    if isinstance(data, dict):
        for key, item in data.items():
            _require_finite(item, what, f"`{key}`")
    elif isinstance(data, list | tuple):
        for item in data:
            _require_finite(item, what, place)


def singles(numbers: Numbers) -> list[float]:
    """Return the float32s that the wire wrote in their shortest form: 0.9 is 0.8999999761581421 in a game."""
    return [float(np.float32(number)) for number in numbers]


def vector(numbers: Numbers) -> Vec3:
    """Return a position or a direction from the wire."""
    return Vec3(*singles(numbers))


def typed(field: Field, value: Any) -> Any:
    """Return a component's field from the wire as the class has it. Entities stay ids, and objects plain data."""
    if field.kind == "float":
        return singles([value])[0]
    if isinstance(field, VectorField):
        return field.base(*singles(value))
    return field.from_json(value) if field.kind in ("enum", "shared") else value


def per_axis(scale: Numbers | float | None) -> Any:
    """Return a scale for each axis, given those or one for all."""
    return (scale,) * 3 if isinstance(scale, Real) else scale


def many(given: Any) -> tuple[Any, ...]:
    """Return one thing or many as many."""
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)


def known(items: Iterable[Any], kinds: Any) -> list[Any]:
    """Return tagged objects as members of the union `kinds`, less those of a kind that a later engine has added."""
    tags = {kind.__struct_config__.tag for kind in kinds.__args__}
    try:
        return [msgspec.convert(item, kinds) for item in items if item.get("type") in tags]
    except msgspec.ValidationError as error:
        raise TalosError(f"the game sent a record that this client cannot read ({error}); upgrade Talos") from None
