"""Fits the state that the old files made to what the new ones declare."""

from dataclasses import MISSING
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from talos.core.events import ScriptErrorRecord
from talos.core.input import InputMap
from talos.ecs import schema_of
from talos.ecs.schema import Role
from talos.ecs.state import TableState, WorldState
from talos.errors import TalosError
from talos.game.behavior import Behavior, default_of
from talos.game.reloading.draft import Version
from talos.game.snapshot import Part, Snapshot
from talos.game.values import decode, show
from talos.scene.documents import PrefabDoc

if TYPE_CHECKING:
    from talos.game.game import Game


def shed(game: "Game", old: Version, new: Version) -> None:
    """Take from every entity the components that the scene used to give, and that are no longer declared."""
    for cls in sorted(old.level.blueprints.classes, key=lambda cls: schema_of(cls).name):
        if old.library.modules.owns(cls) and new.library.catalog.resolve(schema_of(cls).name) is None:
            game.world.remove(game.world.query(cls).handles(), cls)


def carry(game: "Game", saved: Snapshot, fresh: Snapshot, old: Version, reshaped: bool) -> Snapshot:
    """Return `saved` as the game can take it, now that it has started on the new files and made `fresh`.

    `reshaped` says that a file which colliders are made from has changed.
    """
    was, now = old.level.scene.meta, game.meta
    plugins = {name: part for name, part in saved._plugins.items() if name in game._plugins}
    scripts = msgspec.msgpack.decode(plugins["behaviors"].data)
    stumbled = _stumbled(game)
    scripts = [script for script in scripts if _refit(game, script, old, stumbled)]
    plugins["behaviors"] = replace(plugins["behaviors"], data=msgspec.msgpack.encode(scripts))
    core, start = (msgspec.msgpack.decode(each._core.data, type=dict[str, msgspec.Raw]) for each in (saved, fresh))
    if _seats(old.level.scene.meta.input) != _seats(now.input):
        core["input"] = start["input"]
    hud = {**msgspec.msgpack.decode(start["hud"]), **msgspec.msgpack.decode(core["hud"])}
    hud |= {name: new.value for name, new in now.hud.items() if name in was.hud and was.hud[name].value != new.value}
    carried = replace(
        saved,
        _world=_world(game, saved._world, fresh._world),
        _core=Part(saved._core.version, msgspec.msgpack.encode({**core, "hud": hud})),
        _plugins=plugins,
    )
    if (ui := plugins.get("ui")) is not None:
        listed = now.ui.screens if now.ui else {}
        screens = [screen for screen in msgspec.msgpack.decode(ui.data)["screens"] if screen["name"] in listed]
        settings = {key: getattr(now.ui, key, None) for key in ("theme", "scale", "locale")}
        edited = {key: value for key, value in settings.items() if now.ui and value != getattr(was.ui, key, None)}
        carried = carried._amended("ui", screens=screens, **edited)
    # The solver's own bytes hold its gravity, its time step and its shapes.
    same = (was.gravity, was.physics, was.tick_rate) == (now.gravity, now.physics, now.tick_rate)
    return carried if same and not reshaped else carried.without_solver()


def _seats(map: InputMap | None) -> object:
    """Return all of an input map that the state of the controls is laid out by: not its bindings."""
    return map and (map.players, {name: list(actions) for name, actions in map.contexts.items()})


def _world(game: "Game", saved: WorldState, fresh: WorldState) -> WorldState:
    """Drop the resources and events whose classes are gone, and add the resources that `setup` has begun to set."""
    met = {(schema.role, schema.name) for schema in game.world._schemas()}

    def declared(table: TableState, role: Role) -> bool:
        return all((role, name) in met or game._catalog.resolve(name, role) for name in table.components)

    for name in (name for table in saved.tables for name in table.components):
        if ("component", name) not in met and not game._catalog.resolve(name) and not name.startswith("talos."):
            raise TalosError(f'entities have the component "{name}", which is declared no more; put it back or restart')
    held = {name for table in saved.resources for name in table.components}
    resources = [table for table in saved.resources if declared(table, "resource")]
    resources += [table for table in fresh.resources if held.isdisjoint(table.components)]
    channels = [channel for channel in saved.channels if declared(channel.table, "event")]
    return replace(saved, resources=resources, channels=channels)


def _stumbled(game: "Game") -> set[tuple[str, str]]:
    """Return the entity and the module of each behaviour whose latest error was in `init`."""
    errors = (record for record in game.events.since(0) if isinstance(record, ScriptErrorRecord))
    latest = {(each.entity, each.module): each.phase for each in errors}
    return {key for key, phase in latest.items() if phase == "init"}


def _refit(game: "Game", script: dict[str, Any], old: Version, stumbled: set[tuple[str, str]]) -> bool:
    """Amend a saved behaviour for its new class. Return False for one that has left with its class."""
    was, id, module = old.library.modules.find_class(script["cls"]), script["id"], script["module"]
    assert issubclass(was, Behavior)
    if not old.library.modules.owns(was):
        game._modules.name_of(was)  # which is how a class that was made inside a function is found again
        return True
    try:
        cls = game._modules.find_class(script["cls"])
    except TalosError:
        try:
            cls = game._catalog.behavior(module)  # it has been renamed
        except TalosError:
            if any(module in part.props.values() for doc in _documents(old) for part in doc.components):
                return False  # the scene was read without a mistake, so it has let go of it too
            cause = f'entity "{id}" has the behaviour {script["cls"]}, which is gone; put it back or restart'
            raise TalosError(cause) from None
    if not issubclass(cls, Behavior):
        raise TalosError(f'entity "{id}" has {script["cls"]}, which is a behaviour no more; make it one or restart')
    script["cls"] = game._modules.name_of(cls)
    if not script["enabled"]:  # it raised, and this may be the mend
        script["enabled"], script["started"] = True, script["started"] and (id, module) not in stumbled
    blueprint = old.level.blueprints.entities.get(id)
    authored = {name for use in (blueprint.scripts if blueprint else ()) if use.cls is was for name in use.state}
    for name in (was._defaults.keys() & cls._defaults.keys() & script["state"].keys()) - authored:
        before, after = default_of(was._defaults[name]), default_of(cls._defaults[name])
        if before is MISSING or after is MISSING or show(before) == show(after):
            continue
        if show(before) == show(decode(game, script["state"][name])):
            del script["state"][name]  # play has left it at its default, so it takes the new one
    return True


def _documents(version: Version) -> list[PrefabDoc]:
    scene = version.level.scene
    documents: list[PrefabDoc] = [*scene.entities.values(), *scene.prefabs.values()]
    for document in documents:
        documents += document.children
    return documents
