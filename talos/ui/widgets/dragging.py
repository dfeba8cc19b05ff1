"""Drag and drop. Keys and pads do it too: activate the one to pick it up, and the other to put it there."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from msgspec import Struct, convert, structs, to_builtins

from talos.ui.hit import disabled, lineage, pressable
from talos.ui.widget import Stroke, Touch, Widget
from talos.ui.widgets.parts import ABOVE_ALL, place, shift, within

if TYPE_CHECKING:
    from talos.ui.node import Node

_THRESHOLD = 4.0  # pixels that the pointer moves before a press is a drag
_CARRIED: WeakSet[Movable] = WeakSet()  # in any game; it spares each place to drop a walk of every screen


class _State(Struct, omit_defaults=True):
    pressed: tuple[float, float] | None = None
    moved: tuple[float, float] | None = None  # since then, once that is a drag
    lifted: tuple[float, float, float, float] | None = None  # its rectangle, if it is taken out of a node that clips
    carried: bool = False
    target: bool = False
    inner: Any = None


class Movable(Widget):
    """Makes a node `draggable`, `droppable` or both, and leaves all else to the widget that it had."""

    def __init__(self, inner: Widget) -> None:
        super().__init__(inner.node, inner.ui)
        self.inner, self._state = inner, _State()

    @staticmethod
    def wanted(node: Node) -> bool:
        return _kinds(node, "draggable") is not None or _kinds(node, "droppable") is not None

    @property
    def focusable(self) -> bool:  # type: ignore[override]
        """A place to drop is a stop for the focus only while something is carried that it takes."""
        return _kinds(self.node, "draggable") is not None or self._offered() is not None or self.inner.focusable

    @property
    def value(self) -> Any:
        value = self.inner.value
        return self.node.attributes.get("value") if value is None else value

    def activate(self) -> None:
        carried = self._carried()
        if carried is self:  # which is how keys and pads click on it
            self._drop(None)
            self.inner.activate()
        elif carried is not None:
            carried._drop(carried._target(self.node))
        elif _kinds(self.node, "draggable") is None:
            self.inner.activate()
        else:
            self._pick_up()

    def touch(self, touch: Touch) -> bool:
        state = self._state
        if touch.phase == "down":
            if self.inner.touch(touch):
                return True
            if _kinds(self.node, "draggable") is not None and self._carried() is None:
                state.pressed = touch.x, touch.y
            return state.pressed is not None
        if state.pressed is None:
            return self.inner.touch(touch)
        moved = touch.x - state.pressed[0], touch.y - state.pressed[1]
        if touch.phase == "move":
            if state.carried or math.hypot(*moved) >= _THRESHOLD:
                self._drag(moved, touch.over)
        elif state.carried:
            self._drop(self._target(touch.over) if touch.phase == "up" else None)
        else:
            state.pressed = None
            if touch.phase != "up" or next(filter(pressable, lineage(touch.over)), None) is not self.node:
                return False
            self.inner.activate()  # a click is still a click
        return True

    def key(self, stroke: Stroke) -> bool:
        if stroke.name == "escape" and (carried := self._carried()) is not None:
            carried._drop(None)
            return True
        return self.inner.key(stroke)

    def focus(self, gained: bool) -> None:
        if (carried := self._carried()) is not None and carried._state.pressed is None:
            carried._aim(carried._target(self.node) if gained else None)
        self.inner.focus(gained)

    def get(self, name: str) -> Any:
        return self.inner.get(name)

    def set(self, name: str, value: Any) -> bool:
        return self.inner.set(name, value)

    def wheel(self, dx: float, dy: float) -> bool:
        return self.inner.wheel(dx, dy)

    def reveal(self, node: Node) -> None:
        self.inner.reveal(node)

    def localised(self) -> None:
        self.inner.localised()

    def arranged(self) -> bool:
        return self.inner.arranged()

    def save(self) -> Any:
        return to_builtins(structs.replace(self._state, inner=self.inner.save())) or None

    def load(self, data: Any) -> None:
        self._state = convert(data, _State)
        inner, self._state.inner = self._state.inner, None
        if inner is not None:
            self.inner.load(inner)
        self._show()

    def _all(self) -> list[Movable]:
        nodes = (node for screen in self.ui.screens for node in screen.root.walk())
        return [node.widget for node in nodes if isinstance(node.widget, Movable)]

    def _carried(self) -> Movable | None:
        return next((each for each in _CARRIED if each.ui is self.ui and self.ui.screen_of(each.node)), None)

    def _offered(self) -> Movable | None:
        carried = self._carried()
        return carried if carried is not None and carried._fits(self.node) else None

    def _fits(self, place: Node) -> bool:
        takes = _kinds(place, "droppable")
        if takes is None or disabled(place) or within(place, self.node):
            return False
        return not takes or any(kind in takes for kind in _kinds(self.node, "draggable") or ())

    def _target(self, over: Node | None) -> Node | None:
        return next(filter(self._fits, lineage(over)), None)

    def _pick_up(self) -> None:
        self._state.carried = True
        self._show()
        self.ui.emit(self.node, "ui.dragged", self._about(self.node))

    def _drag(self, moved: tuple[float, float], over: Node | None) -> None:
        state, box = self._state, self.node.box
        if not state.carried:
            if box is not None and box.clipper is not None:
                state.lifted = (*box.logical,)
            self._pick_up()
        state.moved = moved
        self._show()
        self._aim(self._target(over))

    def _aim(self, target: Node | None) -> None:
        for each in self._all():
            each.node.drop_target = each._state.target = each.node is target

    def _drop(self, target: Node | None) -> None:
        self._state = _State()
        self._aim(None)
        self._show()
        if target is None:
            self.ui.emit(self.node, "ui.drag-cancelled", self._about(self.node))
            return
        for name in ("ui.dropped", *filter(None, [target.attributes.get("emit-drop")])):
            self.ui.emit(target, name, {**self._about(target), "source": self._about(self.node)})

    def _about(self, node: Node) -> dict[str, Any]:
        about = {"id": node.qualified, "screen": node.screen, "value": node.widget.value}
        if (screen := self.ui.screen_of(node)) is not None and (item := screen.item_of(node)) is not None:
            about["index"], about["item"] = item
        return about

    def _show(self) -> None:
        state = self._state
        self.node.dragging, self.node.drop_target = state.carried, state.target
        (_CARRIED.add if state.carried else _CARRIED.discard)(self)
        style: dict[str, str | float] = {}
        if state.moved is not None:
            # The hit test must see through it, to what it would be dropped on.
            style = {"transform": shift(*state.moved), "transition": "none", "pointer_events": "none"}
            style["z_index"] = ABOVE_ALL
            if state.lifted is not None:
                style |= zip(("left", "top", "width", "height"), state.lifted, strict=True)
                style |= {"position": "fixed", "box_sizing": "border-box", "margin": 0}
        place(self.node, **style)
        self.ui.repaint()


def _kinds(node: Node, name: str) -> list[str] | None:
    """Return the words of `draggable` or `droppable`, or None if the node is not so."""
    words = node.attributes.get(name, "false")
    return None if words == "false" else [word for word in words.split() if word != "true"]
