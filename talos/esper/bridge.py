"""What esper has no word for: the Talos world under the current one, and the game that runs it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from talos.errors import TalosError
from talos.esper.context import active
from talos.esper.processors import process

if TYPE_CHECKING:
    from talos.core.schedule import Phase
    from talos.ecs import World
    from talos.game import Game


def attach(game: Game, tick: Callable[[float], object] = process, phase: Phase = "update") -> None:
    """Move the current world into a game, which calls `tick(dt)` with that world current in each of its ticks.

    Closing the game leaves an empty world under that name.
    """
    from talos.esper.plugin import EsperPlugin
    from talos.game import Game

    context = active.context
    if not isinstance(game, Game):
        raise TalosError(f"esper.attach takes a talos.Game, not {game!r}")
    if not callable(tick):
        raise TalosError(f"esper.attach's tick is a function of dt, such as lambda dt: esper.process(), not {tick!r}")
    if context.game is not None:
        raise TalosError(
            f'the esper world "{context.name}" is attached to a game already; '
            "close that game, or call esper.switch_world with a new name before building this one"
        )
    if EsperPlugin.name in game._plugins:
        raise TalosError("this game has an esper world already, and takes only one; attach this one to another game")
    game.add_plugin(EsperPlugin(context, tick, phase))


def talos_world() -> World:
    """Return the Talos world that holds the current world's entities: the game's, once it is attached."""
    return active.context.linked().world


def handle_of(entity: int) -> int:
    """Return an entity's handle in `talos_world()`; raises KeyError for an unknown entity."""
    return active.context.linked().handles[entity]


def entity_of(handle: int) -> int:
    """Return the id of the entity with that handle; raises KeyError if there is none."""
    return active.context.linked().ids[handle]
