"""Places the events of `POST /input` in a game, by the doors that a player's devices use, and says where they go."""

from collections.abc import Sequence
from typing import Any

import msgspec

from talos.core.input.devices import MOST_PLAYERS, key_name
from talos.game import Game
from talos.game.mentions import used_by
from talos.physics.components import Controller
from talos.physics.vehicle import Vehicle
from talos.wire import (
    ActionInput,
    AxisInput,
    InputEvent,
    InputReceiver,
    InputResponse,
    InputStateView,
    KeyInput,
    MouseInput,
    SteerInput,
)

_FASTEST = 1000.0  # metres a second; the wire sets no limit


def targets(events: Sequence[InputEvent]) -> list[str]:
    """Return the ids that `events` name."""
    return [id for event in events if (id := getattr(event, "entity", None)) is not None]


def place(game: Game, events: Sequence[InputEvent]) -> InputResponse:
    """Queue `events` for the next tick. One that nothing would read is reported, never refused."""
    unbound = [name for event in events if (name := _place(game, event)) is not None]
    return InputResponse(len(events), game.frame, tuple(dict.fromkeys(unbound)))


def routing(game: Game) -> InputStateView:
    """Return the running scene's input map, and whom it reaches."""
    return InputStateView(
        scene=game.scene_path,
        input=msgspec.to_builtins(game.meta.input),
        context=game.input.context,
        frame=game.frame,
        receiver=_receiver(game, game.player) if game.player else None,
        unrouted=tuple(game._ids.id_of(handle) for handle in _unrouted(game)),
    )


def _receiver(game: Game, handle: int) -> InputReceiver:
    world = game.world
    movers: list[Any] = [world.get(handle, cls) for cls in (Controller, Vehicle) if world.has(handle, cls)]
    scripts = tuple(script.module for script in game._scripts.views(handle) if script.enabled)
    return InputReceiver(game._ids.id_of(handle), scripts, any(mover.input == "auto" for mover in movers))


def _unrouted(game: Game) -> list[int]:
    """Return the entities that read the input of a player with no device. Any other hears its player, or the first."""
    controls = game.input
    seating = controls._save().seating
    idle = [number for number in range(1, MOST_PLAYERS + 1) if seating and not controls._save().devices(number)]
    played = filter(None, map(controls._roster.entity_of, idle))
    return [handle for handle in played if any("input" in used_by(type(each)) for each in game._scripts.on(handle))]


def _place(game: Game, event: InputEvent) -> str | None:
    """Queue one event, or return the name to list as unbound."""
    if isinstance(event, KeyInput):
        if key_name(event.code) is None:
            return event.code
        game.input.key(event.code, event.down)
    elif isinstance(event, MouseInput):
        if not any(each.mouse == "delta" for actions in game.input._map.contexts.values() for each in actions.values()):
            return "mouse"
        game.input.mouse(*event.delta, frames=event.frames)
    elif isinstance(event, SteerInput):
        if not _steer(game, event):
            return "steer"
    elif not _hold(game, event):
        return event.name
    return None


def _hold(game: Game, event: ActionInput | AxisInput) -> bool:
    """Queue an action or an axis, and say whether anything could read it."""
    entity = None if event.entity is None else game[event.entity]
    if not game.input._knows(event.name) or (entity is not None and not _listens(game, entity.handle)):
        return False
    if isinstance(event, AxisInput):
        game.input.axis(event.name, event.value, None if event.sustain else event.frames, entity=entity)
    elif event.held:
        game.input.press(event.name, event.frames, entity=entity)
    else:
        game.input.release(event.name, entity=entity)
    return True


def _steer(game: Game, steer: SteerInput) -> bool:
    """Queue a steer, and say whether there is a character that it can walk."""
    handle = game.player if steer.entity is None else game._ids.handle_of(steer.entity)
    if not handle or not game.world.has(handle, Controller):
        return False
    controller = game.world.get(handle, Controller)
    if controller.input == "script" and not (game.input._knows("move") and _scripted(game, handle)):
        return False
    speed = min(controller.speed if steer.speed is None else steer.speed, _FASTEST)
    push = min(speed / controller.speed, 1.0) if controller.speed else float(speed > 0)
    game.input._steer(game.entity(handle), steer.dir, speed, push, controller.input_basis == "camera", steer.frames)
    return True


def _listens(game: Game, handle: int) -> bool:
    driven = game.world.has(handle, Controller) or game.world.has(handle, Vehicle)
    return driven or bool(game.input._roster.player_of(handle)) or _scripted(game, handle)


def _scripted(game: Game, handle: int) -> bool:
    return any(script.enabled for script in game._scripts.views(handle))
