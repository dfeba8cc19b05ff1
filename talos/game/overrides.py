"""The two truths about an entity: its components as authored, and what `entity.set` has written over them."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import field, replace
from typing import TYPE_CHECKING, Annotated, Any

import msgspec

from talos.assets.store import Assets
from talos.core.transform import Transform, Velocity
from talos.ecs import Shared, World, component, schema_of
from talos.errors import MissingComponentError, TalosError
from talos.game.needs import check_assets
from talos.game.objects import Objects
from talos.render.components import MaterialOverride, override_material

if TYPE_CHECKING:
    from talos.game.catalog import Catalog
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
    _override(game.world, game._catalog, game.assets, handle, name, fields)


def overwrite(world: World, handle: int, value: object, fields: Iterable[str]) -> None:
    """Give an entity a checked value of a component that it has, and record these fields of it."""
    schema = schema_of(type(value))
    written = (schema.by_name[name] for name in fields)
    shown = {each.json_name: _listed(each.to_json(getattr(value, each.name))) for each in written}
    world.add(handle, value)
    _record(world, handle, schema.name, shown)


def rewrite_overrides(
    world: World, catalog: "Catalog", assets: Assets, handle: int, wanted: Mapping[str, Mapping[str, Any]]
) -> None:
    """Make an entity's overrides exactly `wanted`. A field that is left out goes back to how it was authored."""
    written = overrides_of(world, handle)
    world.remove(handle, Overrides)
    if written.pop("material", None):
        world.remove(handle, MaterialOverride)
    authored = msgspec.json.decode(world.get(handle, Authored).json) if world.has(handle, Authored) else []
    props = {part["type"]: part.get("props", {}) for part in authored}
    for name, fields in written.items():
        schema, original = schema_of(catalog.find(name)), {}
        for each in schema.fields:
            if each.json_name not in fields or each.json_name in wanted.get(name, ()) or each.kind == "handle":
                continue
            if each.json_name in props.get(name, ()):
                original[each.name] = each.from_json(props[name][each.json_name])
            elif not each.required:
                original[each.name] = each.default()
        if original and world.has(handle, schema.cls):
            world.add(handle, replace(world.copy(handle, schema.cls), **original))
    for name, edited in wanted.items():
        if name == "material":
            _override(world, catalog, assets, handle, name, edited)
        else:
            _override(world, catalog, assets, handle, name, _from_json(catalog.find(name), edited))


def _from_json(cls: type, props: Mapping[str, Any]) -> dict[str, Any]:
    shared = {each.json_name: each for each in schema_of(cls).fields if each.kind == "shared"}
    try:
        return {key: shared[key].from_json(value) if key in shared else value for key, value in props.items()}
    except (TypeError, ValueError) as error:
        raise TalosError(f"{schema_of(cls).name}: {error}") from None


def _override(
    world: World, catalog: "Catalog", assets: Assets, handle: int, name: str, fields: Mapping[str, object]
) -> None:
    if name == "material":
        shown = override_material(world, handle, fields)
    else:
        shown = _write(world, assets, handle, catalog.find(name), fields)
    _record(world, handle, name, shown)


def _record(world: World, handle: int, name: str, shown: dict[str, Any]) -> None:
    if shown and world.has(handle, Overrides):
        world.get(handle, Overrides).written.setdefault(name, {}).update(shown)
    elif shown:
        world.add(handle, Overrides({name: shown}))


def _write(world: World, assets: Assets, handle: int, cls: type[Any], fields: Mapping[str, object]) -> dict[str, Any]:
    schema = schema_of(cls)
    if not world.has(handle, cls):
        raise MissingComponentError(f"it has no {schema.name}; add one first")
    values = schema.convert(fields)
    view: Any = world.get(handle, cls)
    shown, changed = {}, False
    for name, value in values.items():
        each = schema.by_name[name]
        changed = changed or getattr(view, name) != value
        # A tuple, such as a colour, would come back from a snapshot as a list, so it is made one now.
        shown[each.json_name] = _listed(each.to_json(value))
    if changed:
        # Made as a new value, so that the class's own checks see the fields together before any is written.
        whole = replace(world.copy(handle, cls), **values)
        check_assets(whole, assets)
        world.add(handle, whole)
    return shown


def _listed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _listed(item) for key, item in value.items()}
    return list(map(_listed, value)) if isinstance(value, (tuple, list)) else value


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
    found += [("script", {"module": view.module}) for view in game._scripts.views(handle)]
    return [{"type": name, "props": props} for name, props in found]
