"""Puts a game on another version of its files: it is started on them unseen, and then given its state back."""

import gc
import sys
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from talos.core.schedule import Rank, Step
from talos.ecs import System
from talos.game import state
from talos.game.blame import blaming
from talos.game.entity import Entity
from talos.game.modules import PREFIX
from talos.game.reloading.draft import Version
from talos.game.snapshot import Snapshot

if TYPE_CHECKING:
    from talos.game.game import Game


@contextmanager
def unseen(game: "Game") -> Iterator[None]:
    """Record no event meanwhile, and have the game's code write no file."""
    game.history._rerunning = game.events._muted = True
    try:
        yield
    finally:
        game.history._rerunning = game.events._muted = False


def start(game: "Game", version: Version) -> list[Entity]:
    """Start a game on `version`. Return the references to entities that its `setup` may have kept."""
    game._scripts.load([])  # so that no behaviour disposes
    game._withdraw(game._library)
    game._withdraw(game._level)
    game._library, game._bare = version.library, version.bare
    game._modules, game._catalog = version.library.modules, version.library.catalog
    weakref.finalize(game, game._modules.close)
    for schema in game.world._schemas():
        game._catalog.learn(schema.cls)
    scenes = game._session.scenes
    game.world.load(scenes._blank)
    if version.setup is not None:
        game._enter(version.bare if version.level.scene.path else version.level)
        with blaming(game.project.root), game._adding(version.library, Rank.GAME):
            version.setup(game)
        game._ready()
        scenes.note_opening()
    if version.setup is None or version.level.scene.path:
        game._enter(version.level)
    if version.setup is None and version.level.setup is None:
        return []
    return [each for each in gc.get_referrers(game) if type(each) is Entity and _is_current(game, each)]


def resume(game: "Game", snapshot: Snapshot, kept: list[Entity]) -> None:
    """Restore a game that has just been started, and point what its `setup` has kept at the entities of those ids."""
    game._subsystems.wake(snapshot._plugins)
    apply = state.check(game, snapshot)
    game._subsystems.keep(snapshot._plugins)
    apply()
    for entity in kept:
        entity._handle = game._ids.handle_of(entity.id)


def rebind(game: "Game", notes: list[str]) -> Callable[[], None]:
    """Find the new code of the systems that hooks have added in play. Return what switches to it."""
    switches: list[tuple[Step, object, Callable[[], object]]] = []
    for step in (step for steps in game._schedule.steps.values() for step in steps):
        home = getattr(step.system, "__module__", "")
        if not home.startswith(PREFIX) or game._modules.owns(step.system):
            continue
        name = getattr(step.system, "__name__", "")
        found = None
        if getattr(sys.modules.get(home), name, None) is step.system:
            found = getattr(game._modules.counterpart(home), name, None)
        if isinstance(found, System):
            game.world._prepare(found)
            switches.append((step, found, partial(_run, game, found)))
        elif callable(found):
            switches.append((step, found, partial(_call, game, found)))
        else:
            notes.append(f'the system "{step.name}" was added in play, and keeps its old code; add it in setup(game)')

    def switch() -> None:
        for step, system, run in switches:
            step.system, step.run = system, run

    return switch


def _run(game: "Game", system: System) -> None:
    game.world.run(system, dt=game.dt)


def _call(game: "Game", function: Callable[["Game", float], object]) -> None:
    function(game, game.dt)


def _is_current(game: "Game", entity: Entity) -> bool:
    return entity.alive and game._ids.id_of(entity.handle) == entity.id
