"""The two truths about an entity: its components as authored, and what `entity.set` has written over them."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import field, replace
from typing import TYPE_CHECKING, Annotated, Any

import msgspec

from talos.core.transform import Transform, Velocity
from talos.ecs import Shared, World, component, schema_of
from talos.errors import MissingComponentError
from talos.game.objects import Objects
from talos.render.components import override_material

if TYPE_CHECKING:
    from talos.game.game import Game


@component(name="talos.authored", internal=True)
class Authored:
    """An entity's `components` as its scene or prefab wrote them, in JSON. Every copy of a prefab shares one."""

    json: Annotated[str, Shared] = "[]"


@component(name="talos.overrides", internal=True)
class Overrides:
    """The fields that `entity.set` has written, by component, as JSON spells them."""

    written: dict[str, dict[str, Any]] = field(default_factory=dict)


def override(game: "Game", handle: int, name: str, fields: Mapping[str, object]) -> None:
    """Write `fields` of the component called `name`, all or none, and record them."""
    world = game.world
    if name == "material":
        shown = override_material(world, handle, fields)
    else:
        shown = _write(world, handle, game.catalog.find(name), fields)
    if shown and world.has(handle, Overrides):
        world.get(handle, Overrides).written.setdefault(name, {}).update(shown)
    elif shown:
        world.add(handle, Overrides({name: shown}))


def _write(world: World, handle: int, cls: type[Any], fields: Mapping[str, object]) -> dict[str, Any]:
    schema = schema_of(cls)
    if not world.has(handle, cls):
        raise MissingComponentError(f"it has no {schema.name}; add one first")
    values = schema.convert(fields)
    view: Any = world.get(handle, cls)
    if any(getattr(view, name) != value for name, value in values.items()):
        # Made as a new value, so that the class's own checks see the fields together before any is written.
        world.add(handle, replace(world.copy(handle, cls), **values))
    return {each.json_name: each.to_json(values[each.name]) for each in schema.fields if each.name in values}


def overrides_of(world: World, handle: int) -> dict[str, dict[str, Any]]:
    """Return a copy of what has been written over an entity."""
    return deepcopy(world.get(handle, Overrides).written) if world.has(handle, Overrides) else {}


def components_of(game: "Game", handle: int) -> list[dict[str, Any]]:
    """Return an entity's components in a scene's form: as authored, or for one spawned from code, as they are now."""
    world = game.world
    if world.has(handle, Authored):
        return msgspec.json.decode(world.get(handle, Authored).json, type=list[dict[str, Any]])
    schemas = [schema_of(cls) for cls in world.components(handle) if cls not in (Transform, Velocity)]
    found = [(s.name, s.to_props(world.get(handle, s.cls))) for s in schemas if not s.internal]
    if world.has(handle, Objects):
        found += world.get(handle, Objects).bag.shown().items()
    found += [("script", {"module": view.module}) for view in game.scripts.views(handle)]
    return [{"type": name, "props": props} for name, props in found]
