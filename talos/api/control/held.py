"""What was put down under a lease, and letting go of it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from talos import wire
from talos.core.input.devices import key_name
from talos.core.input.signals import Halt

if TYPE_CHECKING:
    from talos.game import Game


class Held:
    """It forgets nothing that was released meanwhile, since a restore or a rewind can bring the hold back."""

    def __init__(self) -> None:
        # Dicts, so that the releases are queued in the same order in every run.
        self._actions: dict[tuple[str, str | None], None] = {}
        self._keys: dict[str, None] = {}
        self._steered: dict[str | None, None] = {}
        self._mouse = self._pointer = False

    def note(self, body: object) -> None:
        """Remember what the body of a request would hold."""
        match body:
            case wire.InputRequest(actions=events) | wire.StepRequest(input=events):
                for event in events or ():
                    self.note(event)
            case wire.UiInputRequest():
                self._pointer |= any(isinstance(event, wire.UiDown) for event in body.events)
            case wire.AxisInput() | wire.ActionInput(held=True):
                self._actions[body.name, body.entity] = None
            case wire.KeyInput(down=True) if name := key_name(body.code):
                self._keys[name] = None
            case wire.SteerInput():
                self._steered[body.entity] = None
            case wire.MouseInput():
                self._mouse = True

    def let_go(self, game: Game) -> None:
        """On the game's thread, queue the end of each hold, so that the next tick feels none of them."""
        controls, queue = game.input, game.input._save().queue
        for action, id in tuple(self._actions):
            if controls._knows(action) and (id is None or id in game):
                controls.release(action, entity=None if id is None else game[id])
        for id in tuple(self._steered):
            if handle := game.player if id is None else id in game and game[id].handle:
                queue.append(Halt(handle))
        if self._mouse:
            queue.append(Halt())
        queue += [Halt(key=key) for key in tuple(self._keys)]
        if self._pointer and "ui" in game._plugins and (game.ui._live.pointer.holder or game.ui._live.pointer.pressed):
            game.ui._drive("cancel")
