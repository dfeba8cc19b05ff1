"""Reads a value that came as a string by what the field holds now, since its class is in another process."""

from typing import Any

from talos.agents.coercion import coerce


def like(held: object, field: str, value: object) -> object:
    """Return `value` as the kind of thing that `held` is. Text stays text where text is held, or nothing known."""
    if isinstance(held, bool):
        return coerce(value, bool)
    if not isinstance(value, str):
        return value
    if isinstance(held, int | float):
        return coerce(value, float)
    if isinstance(held, dict):
        return coerce(value, dict[str, Any])
    if not isinstance(held, list):
        return value
    if not all(isinstance(each, int | float) for each in held):
        return coerce(value, list[str])
    numbers = coerce(value, list[float])
    if not isinstance(numbers, list) or any(isinstance(each, str) for each in numbers):
        return value
    if field.lower().endswith(("rotation", "orientation")) and len(numbers) == 4 and "[" not in value:
        return [*numbers[1:], numbers[0]]  # a quaternion in a string is "w x y z"
    return numbers * 3 if field == "scale" and len(numbers) == 1 else numbers
