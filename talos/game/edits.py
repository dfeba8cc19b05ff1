"""Edits that a tool makes to a running game, in JSON's terms. Each is checked whole, then applied, and is logged."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from talos.core.arguments import as_rotation, as_scale
from talos.core.hud import Hud
from talos.core.identity import BARE
from talos.core.transform import Transform, Velocity
from talos.ecs import schema_of
from talos.errors import MissingComponentError, TalosError, suggest
from talos.game.behavior import Behavior
from talos.game.blame import blaming
from talos.game.blueprints import SCRIPT, ScriptUse
from talos.game.entity import Entity
from talos.game.history.log import Despawn, Drive, Edit, Props, Relight, Spawn, Tune, Write
from talos.game.needs import check_assets
from talos.game.objects import Objects
from talos.game.overrides import override, overwrite
from talos.game.props import own_resources, props_of, values_from
from talos.game.spawner import Placing
from talos.game.stage import Stage
from talos.scene.documents import PrefabDoc
from talos.scene.reading import convert

if TYPE_CHECKING:
    from talos.game.game import Game

_DEEPEST = 100  # lists and dicts within each other; saving recurses through them
_LARGEST = 3e38  # a float32 holds it


def carry_out(game: "Game", edit: Edit) -> str:
    """Apply an edit between ticks, and return the id of its entity, or "". A `TalosError` means no change."""
    game._require_idle("edit the game")
    _check_data([getattr(edit, name) for name in edit.__struct_fields__], _DEEPEST)
    # The log and the game each get a copy, since a behaviour may go on to change a list that it was given.
    kept, given = deepcopy(edit), deepcopy(edit)
    with blaming(game.project.root):  # a class's own checks may raise anything
        return game.history._log(kept, lambda: _apply(game, given))


def _apply(game: "Game", edit: Edit) -> str:
    id = _APPLY[type(edit)](game, edit)
    game._hierarchy.propagate()  # left to a reader, this would look to the history like a write that it has not logged
    return id


def _check_data(value: object, depth: int) -> None:
    if isinstance(value, list | tuple | dict):
        if not depth:
            raise TalosError(f"the values nest over {_DEEPEST} deep; flatten them")
        for item in value.values() if isinstance(value, dict) else value:
            _check_data(item, depth - 1)
    elif isinstance(value, float) and not abs(value) < _LARGEST:
        raise TalosError(f"{value:g} is not a finite number that fits 32 bits; use one nearer 0")
    elif isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise TalosError("a whole number does not fit 64 bits; use one nearer 0")


def _write(game: "Game", edit: Write) -> str:
    entity = game[edit.entity]
    bag = game.world.get(entity.handle, Objects).bag if Objects in entity else None
    try:
        if edit.component == SCRIPT:
            _write_script(game, entity, edit.props, edit.module)
        elif edit.component == "material":
            if "mesh" not in entity:
                raise MissingComponentError("it has no mesh to put a material on")
            override(game, entity.handle, edit.component, edit.props)
        elif bag is not None and edit.component in bag.shown():
            bag.write(edit.component, edit.props)
            game.world.get(entity.handle, Objects).bag = bag  # so that the column counts as written
        else:
            _write_component(game, entity, game._catalog.find(edit.component), edit.props)
    except TalosError as error:
        raise TalosError(f'entity "{entity.id}", {edit.component}: {error}') from None
    return entity.id


def _write_component(game: "Game", entity: Entity, cls: type[Any], props: Props) -> None:
    world, handle, schema = game.world, entity.handle, schema_of(cls)
    if cls not in entity and cls is not Velocity:  # which a body lacks until its first tick
        has = [each.name for each in map(schema_of, world.components(handle)) if not each.internal]
        raise MissingComponentError(f"it has no such component; it has {', '.join(has) or 'none'}")
    if cls is Transform:
        readers: dict[str, Callable[[Any], object]] = {"rotation": as_rotation, "scale": as_scale}
        props = {key: readers[key](value) if key in readers else value for key, value in props.items()}
    values = values_from(game, schema, props)
    if not values:
        return
    value = replace(world.copy(handle, cls) if cls in entity else cls(), **values)
    check_assets(value, game.assets)
    Stage(game).try_write(handle, value)
    # Observers see a transform and a velocity as they are, and are never shown a handle.
    recorded = [name for name in values if schema.by_name[name].kind != "handle" and cls not in (Transform, Velocity)]
    overwrite(world, handle, value, recorded)


def _write_script(game: "Game", entity: Entity, props: Props, module: str | None) -> None:
    named: dict[str, Behavior] = {}
    for behavior, view in zip(game._scripts.on(entity.handle), game._scripts.views(entity.handle), strict=True):
        cls = type(behavior)
        for name in (view.module, cls.__name__, game._modules.name_of(cls)):
            named.setdefault(name, behavior)
    if not named:
        raise MissingComponentError("it has no behaviour")
    if module is not None and module not in named:
        raise TalosError(f'it has no behaviour "{module}"{suggest(module, named)}')
    behavior = next(iter(named.values())) if module is None else named[module]
    for name, value in ScriptUse.of("", type(behavior), props).values(game.entity).items():
        setattr(behavior, name, value)


def _spawn(game: "Game", edit: Spawn) -> str:
    doc = convert(edit.document, PrefabDoc)
    place = "the new entity" if edit.id is None else f'entity "{edit.id}"'
    blueprint = game._level.blueprints.improvise(doc, place, lambda id: id == edit.id or id in game)
    placing = Placing(edit.id, parent=edit.parent)
    parent = game._spawner.check(placing, blueprint.depth)
    try:
        Stage(game).try_spawn(blueprint, edit.id, parent)
    except TalosError as error:
        raise TalosError(f"{place}: {error}") from None
    return game._spawner.instantiate(blueprint, edit.id or doc.prefab or BARE, placing).id


def _despawn(game: "Game", edit: Despawn) -> str:
    entity = game[edit.entity]
    behaving = len(game._scripts.handles())
    try:
        entity.despawn()
    finally:
        if len(game._scripts.handles()) != behaving:
            game.history._disturb()  # a dispose hook may read the outside, which is logged only within a tick
    return entity.id


def _tune(game: "Game", edit: Tune) -> str:
    known = own_resources(game)
    resources = []
    for name, props in edit.resources.items():
        if name not in known:
            raise TalosError(f'the game has no resource "{name}"{suggest(name, known)}')
        schema, view = known[name], game.world.resource(known[name].cls)
        # What comes back as it was shown is left be, since not every value can be made again from its JSON.
        shown = props_of(game, schema, view)
        edited = {key: value for key, value in props.items() if key not in shown or repr(shown[key]) != repr(value)}
        try:
            if values := values_from(game, schema, edited):
                resources.append(schema.cls(**{name: getattr(view, name) for name in schema.by_name} | values))
        except TalosError as error:
            raise TalosError(f'resource "{name}": {error}') from None
    hud = Hud()
    hud.update(edit.hud)
    for field in hud:
        if game.hud._layout and field not in game.hud._layout and field not in game.hud:
            raise TalosError(f'meta.hud has no place for "{field}"{suggest(field, game.hud._layout)}')
    game.cvars.update(edit.cvars)  # the last that can refuse
    for value in resources:
        game.world.set_resource(value)
    game.hud._replace({**game.hud, **hud})
    return ""


def _relight(game: "Game", edit: Relight) -> str:
    game.environment.set(**edit.parts)
    return ""


def _drive(game: "Game", edit: Drive) -> str:
    game.ui._apply(edit.op, edit.args)
    return ""


_APPLY: dict[type, Callable[["Game", Any], str]] = {
    Write: _write,
    Spawn: _spawn,
    Despawn: _despawn,
    Tune: _tune,
    Relight: _relight,
    Drive: _drive,
}
