"""The parts that show a field: its text, its placeholder, the selection and the caret."""

from __future__ import annotations

from typing import TYPE_CHECKING

from talos.ui.widgets.parts import OVERLAY, cover, place, shift
from talos.ui.widgets.scrolling import bring_into

if TYPE_CHECKING:
    from talos.ui.layout.text import TextBlock
    from talos.ui.node import Node

Span = tuple[int, int]
_CARET_ROOM = 2.0  # pixels kept after the last character


class Sheet:
    """Indices are those of the text that is shown, which for a password or a composition is not the value."""

    def __init__(self, field: Node, rows: int | None) -> None:
        self._field, self._rows = field, rows
        self.window = field.add_part("value")
        self.text, self._placeholder, self._caret = map(self.window.add_part, ("text", "placeholder", "caret"))
        self.offset = (0.0, 0.0)  # how far the text was scrolled when it was last arranged
        self._frame(None)
        self._slide()
        place(self._placeholder, position="absolute", left=0, top=0, width="100%", white_space=self._white_space)
        place(self._caret, display="none")

    @property
    def block(self) -> TextBlock | None:
        return None if self.text.box is None else self.text.box.text

    @property
    def reach(self) -> tuple[float, float]:
        """How far the text can be scrolled."""
        block, box = self.block, self.window.box
        if block is None or box is None:
            return 0.0, 0.0
        if self._rows is None:
            return max(0.0, block.paragraphs.widest + _CARET_ROOM - box.layout.width), 0.0
        return 0.0, max(0.0, block.height - box.layout.height)

    def write(self, text: str, placeholder: str) -> None:
        """Show this text, or else the placeholder."""
        # The space keeps an empty field one line high, and gives the caret a line to stand on.
        self.text.text, self._placeholder.text = text or " ", "" if text else placeholder
        self._field.placeholder_shown = bool(self._placeholder.text)

    def arrange(
        self, scroll: tuple[float, float], follow: int | None, caret: int | None, marks: dict[str, Span]
    ) -> bool:
        """Scroll, as little more as shows the index `follow`. Place the caret, and a part over each marked span."""
        block, box = self.block, self.window.box
        if block is None or box is None:
            return sum(cover(self.window, name, []) for name in marks) > 0
        (x, y), (across, down) = scroll, self.reach
        if follow is not None:
            rect = block.caret(follow)
            x = bring_into(x, rect.x, _CARET_ROOM, box.layout.width)
            y = bring_into(y, rect.y, rect.height, box.layout.height)
        self.offset = x, y = min(max(x, 0.0), across), min(max(y, 0.0), down)
        moved = self._frame(block) | self._slide()
        for name, span in marks.items():
            rects = [rect._replace(x=rect.x - x, y=rect.y - y) for rect in block.selection(*span)]
            moved |= cover(self.window, name, [r for r in rects if r.bottom > 0 and r.y < box.layout.height])
        if caret is None:
            return place(self._caret, display="none") or moved
        rect, (red, green, blue, alpha) = block.caret(caret), self._field.style.caret_color
        left = max(0.0, min(rect.x - x, box.layout.width - _CARET_ROOM))
        color = f"rgba({red * 255:.0f},{green * 255:.0f},{blue * 255:.0f},{alpha:.3f})"
        style: dict[str, str | float] = {"left": left, "top": rect.y - y, "height": rect.height, "min_width": 1}
        return place(self._caret, **OVERLAY, background_color=color, **style) or moved

    @property
    def _white_space(self) -> str:
        return "pre" if self._rows is None else "pre-wrap"

    def _frame(self, block: TextBlock | None) -> bool:
        style: dict[str, str | float] = {"display": "block", "position": "relative", "overflow": "hidden"}
        if block is not None:
            fills = self._rows is not None and self._field.style.height is not None
            style["height"] = "100%" if fills else (self._rows or 1) * block.line_height
        return place(self.window, width="100%", min_width=0, **style)

    def _slide(self) -> bool:
        return place(
            self.text,
            white_space=self._white_space,
            overflow_wrap="break-word",
            text_overflow="clip",
            text_transform="none",  # "ß" in capitals is two letters, and the caret would be off by one
            transform=shift(-self.offset[0], -self.offset[1]),
        )
