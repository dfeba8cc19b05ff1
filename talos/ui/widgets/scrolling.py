"""Scrolls any node whose style lets it overflow: by the wheel, the keys, its bars and the focus."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta, Struct, convert, to_builtins

from talos.ui.widget import Stroke, Touch, Widget
from talos.ui.widgets.parts import local, place, shift
from talos.ui.widgets.values import as_number

if TYPE_CHECKING:
    from talos.ui.layout.box import Box
    from talos.ui.node import Node
    from talos.ui.ui import Ui

Axis = Annotated[int, Meta(ge=0, le=1)]
_SCROLLS = ("auto", "scroll")
_AXES = ("horizontal", "vertical")
_LINE = 40.0  # pixels to an arrow
_PAGE = 0.875  # of the view, so that a line or so is seen twice
_SHORTEST_BAR = 24.0
_SLACK = 0.5  # layout's rounding is nothing to scroll to


class _Saved(Struct, omit_defaults=True):
    scroll: tuple[float, float] = (0.0, 0.0)
    grip: tuple[Axis, float] | None = None
    hovered: Axis | None = None  # the bar under the pointer, which a restore looks for before there is a layout


def bring_into(scroll: float, start: float, length: float, view: float) -> float:
    """Return the nearest scroll at which a stretch of the content shows, or at least its start."""
    return min(max(scroll, start + length - view), start)


class Scroller(Widget):
    """The widget of each node that has no other, since only the style says which of them scroll."""

    def __init__(self, node: Node, ui: Ui) -> None:
        super().__init__(node, ui)
        self._bars: dict[int, Node] = {}  # by axis
        self._grip: tuple[int, float] | None = None  # the axis of the bar that is held, and how far along it

    @property
    def focusable(self) -> bool:  # type: ignore[override]
        """Text that scrolls takes the focus, or else only a mouse could read it all."""
        return any(self._reach()) and not any(
            "tabindex" in node.attributes or (node.widget is not None and node.widget.focusable)
            for child in self.node.children
            for node in child.walk()
        )

    def get(self, name: str) -> Any:
        if name not in ("scroll", "scroll-x"):
            return None
        self.ui.settle()
        return 0.0 if self.node.box is None else self.node.box.scroll[name == "scroll"]

    def set(self, name: str, value: Any) -> bool:
        if name not in ("scroll", "scroll-x"):
            return False
        (x, y), distance = self.node.scroll, max(0.0, as_number(self.node, name, value))
        self._move((x, distance) if name == "scroll" else (distance, y))
        return True

    def wheel(self, dx: float, dy: float) -> bool:
        across, down = self._reach()
        return self._scroll_by(dx or dy, 0.0) if across and not down else self._scroll_by(dx, dy)

    def key(self, stroke: Stroke) -> bool:
        reach, box = self._reach(), self.node.box
        if box is None or not any(reach):
            return False
        axis = int(reach[1] > 0)
        page = box.padding_box[2 + axis] * _PAGE
        jumps = {"page-up": -page, "page-down": page, "home": -reach[axis], "end": reach[axis]}
        if stroke.name in jumps:
            self._scroll_by(*((0.0, jumps[stroke.name]) if axis else (jumps[stroke.name], 0.0)))
            return True
        steps = {"left": (-_LINE, 0.0), "right": (_LINE, 0.0), "up": (0.0, -_LINE), "down": (0.0, _LINE)}
        return self.node.focused and stroke.name in steps and self._scroll_by(*steps[stroke.name])

    def touch(self, touch: Touch) -> bool:
        point, box = local(self.node, touch), self.node.box
        if touch.phase == "down":
            axis = next((axis for axis, bar in self._bars.items() if bar is touch.over), None)
            if axis is not None and point is not None and box is not None:
                self._grip = axis, point[axis] - _extent(box, axis)[0]
            return self._grip is not None
        if self._grip is None:
            return False
        axis, along = self._grip
        if touch.phase != "move":
            self._grip = None
        elif (
            point is not None and box is not None and (travel := box.padding_box[2 + axis] - _extent(box, axis)[1]) > 0
        ):
            by = (point[axis] - along) / travel * box.scroll_range[axis] - box.scroll[axis]
            self._scroll_by(*((0.0, by) if axis else (by, 0.0)))
        return True

    def reveal(self, node: Node) -> None:
        if not any(self._reach()):
            return
        self.ui.settle()
        if (box := self.node.box) is not None and node.box is not None:
            view, rect = box.content, node.box.layout
            dx, dy = (bring_into(0.0, rect[axis] - view[axis], rect[2 + axis], view[2 + axis]) for axis in (0, 1))
            self._scroll_by(dx, dy)

    def arranged(self) -> bool:
        box = self.node.box
        if not self._bars and (box is None or box.scroll_range == (0.0, 0.0)):
            return False
        moved = False
        for axis, reach in enumerate(self._reach()):
            if box is not None and reach and not self.node.text:  # a node with text of its own holds no parts
                moved |= self._place_bar(box, axis)
            elif bar := self._bars.pop(axis, None):
                self.node.set_children([child for child in self.node.children if child is not bar])
                moved = True
        return moved

    def save(self) -> Any:
        hovered = next((axis for axis, bar in self._bars.items() if bar.hovered), None)
        saved = _Saved(self.node.scroll, self._grip, hovered)
        return None if saved == _Saved() else to_builtins(saved)

    def load(self, data: Any) -> None:
        saved = convert(data, _Saved)
        self.set("scroll-x", saved.scroll[0])
        self.set("scroll", saved.scroll[1])
        self._grip = saved.grip
        if saved.hovered is not None:
            place(self._bar(saved.hovered), position="absolute")

    def _reach(self) -> tuple[float, float]:
        """How far a player can scroll it each way."""
        box, style = self.node.box, self.node.style
        x, y = (0.0, 0.0) if box is None else box.scroll_range
        return (
            x if x > _SLACK and style.overflow_x in _SCROLLS else 0.0,
            y if y > _SLACK and style.overflow_y in _SCROLLS else 0.0,
        )

    def _scroll_by(self, dx: float, dy: float) -> bool:
        self.ui.settle()
        if self.node.box is None:
            return False
        (x, y), (across, down) = self.node.box.scroll, self._reach()
        to = min(max(x + dx, 0.0), across) if across else x, min(max(y + dy, 0.0), down) if down else y
        if to == (x, y):
            return False
        self._move(to)
        self.ui.scrolled(self.node)
        return True

    def _move(self, scroll: tuple[float, float]) -> None:
        self.node.scroll = scroll
        self.ui.repaint()

    def _bar(self, axis: int) -> Node:
        if axis not in self._bars:
            self._bars[axis] = self.node.add_part("scrollbar")
            self._bars[axis].id += f"-{_AXES[axis]}"
            self._bars[axis].set_class(_AXES[axis], True)
            # The vertical one is in front where they cross, whichever came first, as it is after a restore.
            self.node.set_children(sorted(self.node.children, key=lambda child: child is self._bars.get(1)))
        return self._bars[axis]

    def _place_bar(self, box: Box, axis: int) -> bool:
        bar, (start, length), (x, y) = self._bar(axis), _extent(box, axis), box.scroll
        # A bar is content too, and so is moved back by as much as the content has moved.
        if axis:
            return place(bar, position="absolute", top=0, right=0, height=length, transform=shift(x, y + start))
        return place(bar, position="absolute", left=0, bottom=0, width=length, transform=shift(x + start, y))


def _extent(box: Box, axis: int) -> tuple[float, float]:
    """Return where a bar starts, and its length."""
    view, reach = box.padding_box[2 + axis], box.scroll_range[axis]
    if not reach:
        return 0.0, view
    length = min(view, max(_SHORTEST_BAR, view * view / (view + reach)))
    return (view - length) * box.scroll[axis] / reach, length
