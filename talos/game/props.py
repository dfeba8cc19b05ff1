"""Components and resources in JSON's terms, as a tool reads and writes them: an entity is its id, never its handle."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from talos.ecs import Schema
from talos.ecs.fields import ArrayField, Field
from talos.errors import TalosError, suggest
from talos.game.values import show

if TYPE_CHECKING:
    from talos.game.game import Game


def own_resources(game: "Game") -> dict[str, Schema]:
    """Return the resources that the game itself has declared and set, in order of name."""
    world = game.world
    declared = (each for each in world._schemas() if each.role == "resource" and not each.internal)
    own = (each for each in declared if not each.cls.__module__.startswith("talos.") and world.has_resource(each.cls))
    return {each.name: each for each in sorted(own, key=lambda each: each.name)}


def props_of(game: "Game", schema: Schema, view: object) -> dict[str, Any]:
    """Return every field of a value or a view. One that refers to no living entity is left out."""
    shown = {field.json_name: _shown(game, field, getattr(view, field.name)) for field in schema.fields}
    return {key: value for key, value in shown.items() if value is not None}


def values_from(game: "Game", schema: Schema, props: Mapping[str, Any]) -> dict[str, Any]:
    """Return checked values by field name, from keys in either spelling. Raises `TalosError` naming the key."""
    fields = {field.json_name: field for field in schema.fields}
    values = {}
    for key, value in props.items():
        field = fields.get(key) or schema.by_name.get(key)
        if field is None:
            raise TalosError(f'unknown prop "{key}"{suggest(key, fields)}')
        try:
            values[field.name] = _read(game, field, value)
        except (TalosError, TypeError, ValueError, OverflowError) as error:
            raise TalosError(f'prop "{key}": {error}') from None
    return values


def _shown(game: "Game", field: Field, value: Any) -> Any:
    if field.kind == "handle":
        return game._ids.id_of(value) if value in game.world else None
    if isinstance(field, ArrayField) and field.element.kind == "handle":
        return [_shown(game, field.element, handle) or "" for handle in value.tolist()]
    return show(value) if field.kind == "object" else field.to_json(value)


def _read(game: "Game", field: Field, value: Any) -> Any:
    if field.kind == "handle":
        if not isinstance(value, str | None):
            raise TalosError(f"must be an entity's id, or null for none, not {value!r}")
        return game[value].handle if value else 0
    if isinstance(field, ArrayField):
        if not isinstance(value, list):
            raise TalosError(f"must be a list, not {value!r}")
        return field.coerce([_read(game, field.element, item) for item in value])
    return field.from_json(value)
