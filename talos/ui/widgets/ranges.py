"""Progress bars and sliders."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from msgspec import convert

from talos.ui.widget import Stroke, Touch, Widget
from talos.ui.widgets.parts import local, percent, place
from talos.ui.widgets.values import Range, as_number, attribute

if TYPE_CHECKING:
    from talos.ui.node import Node
    from talos.ui.ui import Ui

_MOST_STROKES = 100  # to cross a slider, however fine its steps
_PAGES = 10


class Progress(Widget):
    focusable = False

    def __init__(self, node: Node, ui: Ui) -> None:
        super().__init__(node, ui)
        # The number is kept as it was given, so that it does not matter whether it or a limit is set first.
        self._range, self._number = self._initial = self._build()
        self._show()

    @property
    def value(self) -> float:
        return self._range.plain(self._range.fit(self._number))

    def get(self, name: str) -> Any:
        return dict(zip(("min", "max", "step"), self._range, strict=True)).get(name)

    def set(self, name: str, value: Any) -> bool:
        if name == "value":
            self._number = as_number(self.node, name, value)
        elif name in ("min", "max", "step"):
            self._range = self._range.having(self.node, name, value)
        else:
            return False
        self._show()
        return True

    def save(self) -> list[float] | None:
        return None if (self._range, self._number) == self._initial else [*self._range, self._number]

    def load(self, data: Any) -> None:
        for name, number in zip(("min", "max", "step", "value"), convert(data, list[float]), strict=True):
            self.set(name, number)

    def _build(self) -> tuple[Range, float]:
        self._fill = self.node.add_part("fill")
        return Range.of(self.node, 0.0, 1.0, 0.0), attribute(self.node, "value", 0.0)

    def _show(self) -> None:
        place(self._fill, width=percent(self._range.fraction(self._number)))


class Slider(Progress):
    focusable = True

    def touch(self, touch: Touch) -> bool:
        point, box = local(self._track, touch), self._track.box
        if touch.phase != "cancel" and point is not None and box is not None and box.layout.width > 0:
            least, most, _ = self._range
            self._slide(least + (most - least) * point[0] / box.layout.width)
        return touch.phase != "up"

    def key(self, stroke: Stroke) -> bool:
        least, most, step = self._range
        small, page = (max(step, (most - least) / count) for count in (_MOST_STROKES, _PAGES))
        if stroke.shift:
            small = step or small / _PAGES
        moves = {"left": -small, "right": small, "page-down": -page, "page-up": page}
        moves |= {"home": least - most, "end": most - least}
        if stroke.name in moves:
            self._slide(self.value + moves[stroke.name])
        return stroke.name in moves

    def _slide(self, number: float) -> None:
        if self._range.fit(number) != self.value:
            self.set("value", self._range.fit(number))
            self.ui.changed(self.node)

    def _build(self) -> tuple[Range, float]:
        self._track = self.node.add_part("track")
        self._fill, self._thumb = self._track.add_part("fill"), self._track.add_part("thumb")
        limits = Range.of(self.node, 0.0, 100.0, 1.0)
        return limits, attribute(self.node, "value", (limits.least + limits.most) / 2)

    def _show(self) -> None:
        super()._show()
        place(self._thumb, position="absolute", left=percent(self._range.fraction(self._number)))
