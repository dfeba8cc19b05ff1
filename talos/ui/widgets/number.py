"""A field that takes only a number."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from talos.ui.widget import Stroke
from talos.ui.widgets.editing import Editor
from talos.ui.widgets.field import Field
from talos.ui.widgets.values import LARGEST, Range, as_number, number_in, spelled

if TYPE_CHECKING:
    from talos.ui.node import Node
    from talos.ui.ui import Ui

_SO_FAR = re.compile(r"-?[0-9]{0,15}(?:[.,][0-9]{0,15})?")


class NumberField(Field):
    """Its value is always within its range; its text is brought there when it is submitted or left."""

    def __init__(self, node: Node, ui: Ui) -> None:
        super().__init__(node, ui)
        self._range = Range.of(node, -LARGEST, LARGEST, 1.0)

    @property
    def value(self) -> float:
        return self._range.plain(self._range.fit(number_in(super().value.replace(",", ".")) or 0.0))

    def set(self, name: str, value: Any) -> bool:
        if name not in ("value", "text") or value == "":
            return super().set(name, value)
        number = self._range.fit(as_number(self.node, name, value))
        # A binding hands back 1 for the "1." that is being typed.
        return (self.node.focused and number == self.value) or super().set(name, number)

    def key(self, stroke: Stroke) -> bool:
        # Up and down are left to move the focus. A pad has no digits, so its left and right count.
        steps = {"page-down": -1, "page-up": 1} | ({"left": -1, "right": 1} if stroke.pad else {})
        if stroke.name not in steps:
            return super().key(stroke)
        self._rewrite(self._range.fit(self.value + steps[stroke.name] * (self._range.step or 1.0)))
        return True

    def focus(self, gained: bool) -> None:
        if not gained and super().value:
            self._rewrite(self.value)
        super().focus(gained)

    def _accepts(self, text: str) -> bool:
        return _SO_FAR.fullmatch(text) is not None or len(text) < len(super().value)

    def _submit(self) -> None:
        self._rewrite(self.value)
        super()._submit()

    def _rewrite(self, number: float) -> None:
        self._insert(spelled(number), Editor(super().value, 0, len(super().value)))
        self._refresh()
