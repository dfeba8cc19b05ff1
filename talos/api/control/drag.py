"""Dragging one node of the UI onto another, as a hand would, a step at a time."""

import threading
from functools import partial

from talos.api.control.desk import Desk
from talos.errors import TalosError
from talos.ui.hit import lineage
from talos.ui.verbs import node_of, reach

_STEPS = 24
_PAUSE = 1 / 60  # seconds after each, so that someone who watches can follow it, and a cancel can overtake it


class Gesture:
    """Each step is a command of its own, so the game goes on meanwhile, and a paused one needs no tick."""

    def __init__(self, desk: Desk, source: str, target: str) -> None:
        self._desk, self._ui = desk, desk.game.ui
        self._source, self._target = source, target
        self._cancelled = threading.Event()
        # These belong to the game's thread.
        self._down = False
        self._was: tuple[float, float] | None = None

    def run(self) -> bool:
        """Return whether the target took the drop. Raises `TalosError` if it is refused or cancelled."""
        try:
            (x, y), (to_x, to_y) = self._desk.edit(self._press)
            for step in range(1, _STEPS + 1):
                self._cancelled.wait(_PAUSE)
                along = step / _STEPS
                self._desk.edit(partial(self._point, "move", x + (to_x - x) * along, y + (to_y - y) * along))
            return self._desk.edit(self._drop)
        except BaseException:
            self.cancel()
            raise

    def cancel(self) -> None:
        """Let the button up with no drop and no click, unless that is done. It does not wait."""
        self._cancelled.set()
        self._desk.later(self._withdraw)

    def _press(self) -> tuple[tuple[float, float], tuple[float, float]]:
        ui = self._ui._live
        source, target = (node_of(ui, id, "activate") for id in (self._source, self._target))
        if source in lineage(target):  # letting go there would be a click
            raise TalosError(f"{source.qualified} cannot be dragged onto itself or what it holds; name another node")
        start, end = reach(ui, self._source), reach(ui, self._target)
        self._was = ui.pointer.at
        self._point("down", *start)
        self._down = True
        return start, end

    def _point(self, kind: str, x: float, y: float) -> None:
        if self._cancelled.is_set():
            raise TalosError("the drag was cancelled, and nothing was dropped")
        self._ui._drive("input", [{"type": kind, "x": x, "y": y}])

    def _drop(self) -> bool:
        ui = self._ui._live
        end = reach(ui, self._target)  # lifting the source out may have moved it
        self._point("move", *end)
        taken = any(node.drop_target for node in lineage(ui.pointer.hovered))
        self._point("up", *end)
        self._withdraw()
        return taken

    def _withdraw(self) -> None:
        if self._down:
            self._down = False
            if "ui" in self._desk.game._plugins:
                self._ui._drive("cancel", self._was)
