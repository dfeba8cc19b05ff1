"""Places the events of `POST /input` in a game, by the same doors that a player's devices use."""

import math
from collections.abc import Sequence

from talos.core.input.devices import key_name
from talos.core.view import View
from talos.game import Game
from talos.math import Quat, Vec3
from talos.physics.components import Controller
from talos.wire import ActionInput, AxisInput, InputEvent, InputResponse, KeyInput, MouseInput, SteerInput


def targets(events: Sequence[InputEvent]) -> list[str]:
    """Return the ids that `events` name."""
    return [id for event in events if (id := getattr(event, "entity", None)) is not None]


def place(game: Game, events: Sequence[InputEvent]) -> InputResponse:
    """Queue `events` for the next tick. One that nothing would read is reported, never refused."""
    unbound = [name for event in events if (name := _place(game, event)) is not None]
    return InputResponse(len(events), game.frame, tuple(dict.fromkeys(unbound)))


def _place(game: Game, event: InputEvent) -> str | None:
    """Queue one event, or return the name to list as unbound."""
    if isinstance(event, KeyInput):
        if key_name(event.code) is None:
            return event.code
        game.input.key(event.code, event.down)
    elif isinstance(event, MouseInput):
        if not any(each.mouse == "delta" for actions in game.input.map.contexts.values() for each in actions.values()):
            return "mouse"
        game.input.mouse(*event.delta, frames=event.frames)
    elif isinstance(event, SteerInput):
        stick = _stick(game, event) if _reaches(game, "move", event.entity) else None
        if stick is None:
            return "steer"
        game.input.axis("move", stick, event.frames)
    elif not _reaches(game, event.name, event.entity):
        return event.name
    else:
        _hold(game, event)
    return None


def _hold(game: Game, event: ActionInput | AxisInput) -> None:
    if isinstance(event, AxisInput):
        game.input.axis(event.name, event.value, None if event.sustain else event.frames)
    elif event.held:
        game.input.press(event.name, event.frames)
    else:
        game.input.release(event.name)


def _reaches(game: Game, action: str, entity: str | None) -> bool:
    """A game has one set of actions, the player's; sent for another entity, it would move the wrong one."""
    return game.input.knows(action) and (entity is None or game.ids.handle_of(entity) == game.player)


def _stick(game: Game, steer: SteerInput) -> tuple[float, float] | None:
    """Return where the move stick walks the player along `steer.dir`; None if there is no character to walk."""
    if not game.player or not game.world.has(game.player, Controller):
        return None
    controller = game.world.get(game.player, Controller)
    length = math.hypot(*steer.dir)
    if not length or not controller.speed:
        return 0.0, 0.0
    push = 1.0 if steer.speed is None else min(steer.speed / controller.speed, 1.0)
    way = Vec3(steer.dir[0] / length, 0, steer.dir[1] / length) * push
    if controller.input_basis == "camera":
        way = Quat.from_yaw(-game.world.resource(View).rotation.yaw()).rotate(way)
    x, y = (max(-1.0, min(1.0, part)) if math.isfinite(part) else 0.0 for part in (way.x, -way.z))
    return x, y
