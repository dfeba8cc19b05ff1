"""One component or behaviour of an entity as it is now, with the run-time fields that are never published."""

from typing import Any

from talos.api.live.numbers import Scrubber
from talos.ecs import schema_of
from talos.ecs.fields import ArrayField, Field
from talos.game import Behavior, Game
from talos.game.values import show
from talos.wire import ComponentView


def present(game: Game, id: str, name: str, scrub: Scrubber) -> ComponentView | None:
    """Return what `game[id][name]` holds, or None if the entity lacks it. "script" is its first behaviour."""
    entity = game[id]
    if name == "script":
        found = next(iter(game.scripts.on(entity.handle)), None)
    else:
        found = entity[name] if name in entity else None  # noqa: SIM401
    if found is None:
        return None
    if isinstance(found, Behavior):
        return ComponentView("script", scrub.value(show(vars(found))))
    fields = schema_of(game.catalog.find(name)).fields
    props = {field.json_name: _shown(game, field, getattr(found, field.name)) for field in fields}
    return ComponentView(name, scrub.value({key: value for key, value in props.items() if value is not None}))


def _shown(game: Game, field: Field, value: Any) -> Any:
    def named(handle: int) -> str | None:  # no handle crosses the wire
        return game.ids.id_of(handle) if handle in game.world else None

    if field.kind == "handle":
        return named(value)
    if isinstance(field, ArrayField) and field.element.kind == "handle":
        return [named(handle) or "" for handle in value.tolist()]
    return show(value) if field.kind == "object" else field.to_json(value)
