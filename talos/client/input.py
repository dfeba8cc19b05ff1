"""`game.input` of a served game."""

from typing import Any

from talos.client.connection import Connection
from talos.client.entity import RemoteEntity
from talos.client.values import Numbers
from talos.core.input.bindings import BUILT_IN
from talos.core.input.devices import KEYS
from talos.errors import TalosError, suggest
from talos.wire import InputEvent, InputResponse, InputStateView


class RemoteInput:
    """A player's hands. What is placed is first seen by the next tick."""

    def __init__(self, api: Connection) -> None:
        self._api = api

    def press(self, action: str, frames: int | None = 1, *, entity: RemoteEntity | str | None = None) -> None:
        """Hold a button for `frames` ticks, at most 600; with None, until `release`."""
        if frames is None:
            self.axis(action, (1.0, 0.0), None, entity=entity)
        else:
            self._hold(action, entity, type="action", held=True, frames=frames)

    def release(self, action: str, *, entity: RemoteEntity | str | None = None) -> None:
        """End a hold that `press` or `axis` began."""
        self._hold(action, entity, type="action")

    def axis(
        self, action: str, value: Numbers | float, frames: int | None = 1, *, entity: RemoteEntity | str | None = None
    ) -> None:
        """Hold an axis at `value` for `frames` ticks, at most 600; with None, until it is placed again."""
        pair = (value, 0.0) if isinstance(value, int | float) else value
        self._hold(
            action, entity, type="axis", value=pair, **({"sustain": True} if frames is None else {"frames": frames})
        )

    def key(self, code: str, down: bool = True) -> None:
        """Put a key down, or let it up. `code` is a scene's spelling ("W", "LShift") or winit's ("KeyW")."""
        if self._place({"type": "key", "code": code, "down": bool(down)}).unbound:
            raise TalosError(f'there is no key "{code}"{suggest(code, KEYS)}')

    def mouse(self, dx: float, dy: float, frames: int = 1) -> None:
        """Move the mouse by these pixels, +y down, on each of `frames` ticks."""
        self._place({"type": "mouse", "delta": (dx, dy), "frames": frames})

    def send(self, *events: InputEvent) -> InputResponse:
        """Place events of any kind, all before one tick. A name that nothing reads is reported, not refused."""
        return self._place(*events)

    def state(self) -> InputStateView:
        """Return the running scene's input map, its live context, and the entity that input reaches."""
        return self._api.get("/input", InputStateView)

    def _place(self, *events: object) -> InputResponse:
        return self._api.post("/input", {"actions": events}, InputResponse)

    def _hold(self, action: str, entity: RemoteEntity | str | None, **event: Any) -> None:
        if not self._place({"name": action, **event, **({} if entity is None else {"entity": entity})}).unbound:
            return
        # As in-process, a misspelling is refused, and an action that merely has no listener is not.
        authored = self.state().input
        names = {
            name for actions in (authored["contexts"] if authored else BUILT_IN.contexts).values() for name in actions
        }
        if action not in names:
            raise TalosError(f'the input map has no action "{action}"{suggest(action, names)}')
