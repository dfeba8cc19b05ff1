"""A select: shows its chosen option, and opens a list of them all."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from msgspec import Struct, convert, to_builtins

from talos.ui.hit import lineage
from talos.ui.widget import Stroke, Widget
from talos.ui.widgets.entries import Entry, Item, as_items, index_of, make_options, text_of, value_of
from talos.ui.widgets.parts import ABOVE_ALL, place
from talos.ui.widgets.scrolling import Scroller

if TYPE_CHECKING:
    from talos.ui.node import Node
    from talos.ui.ui import Ui

_PAGE = 8  # options
_MARGIN = 4.0  # pixels between the list and the select, and between the list and the screen's edge
_TALLEST = 320.0


class _Saved(Struct):
    items: list[Item] | None
    chosen: int | None
    lit: int | None = None
    open: bool = False


class _List(Scroller):
    focusable = False  # the select keeps the focus


class Select(Widget):
    def __init__(self, node: Node, ui: Ui) -> None:
        super().__init__(node, ui)
        options = [child for child in node.children if child.role == "option"]
        node.set_children([])
        self._label, _, self._popup = (node.add_part(name) for name in ("value", "arrow", "popup"))
        self._popup.widget = _List(self._popup, ui)
        self._items: list[Item] | None = None  # once code has replaced the markup's
        self._lit: int | None = None  # the option that Enter would choose
        self._adopt(options)
        marked = next((index for index, option in enumerate(options) if option.selected), None)
        named = index_of(node, options, node.attributes.get("value"))
        self._chosen = self._initial = next((i for i in (named, marked, *self._usable()) if i is not None), None)
        self._show()

    @property
    def value(self) -> str | None:
        return None if self._chosen is None else value_of(self._options[self._chosen])

    def get(self, name: str) -> Any:
        if name != "items":
            return None
        return [{"text": text_of(each), "value": value_of(each), "disabled": each.disabled} for each in self._options]

    def set(self, name: str, value: Any) -> bool:
        if name == "items":
            self._fill(as_items(self.node, name, value))
        elif name == "value":
            if value is None or value != self.value:  # of two with one value, the chosen one stays so
                self._chosen = index_of(self.node, self._options, value)
        else:
            return False
        self._show()
        return True

    def activate(self) -> None:
        self._open(not self.node.open)
        self._reveal()
        super().activate()

    def key(self, stroke: Stroke) -> bool:
        if not self.node.open:
            return False
        if stroke.name in ("escape", "tab"):
            self._open(False)
            return stroke.name == "escape"
        usable = self._usable()
        if stroke.name in ("enter", "space"):
            if self._lit in usable:
                self._options[self._lit].widget.activate()
            self._open(False)
        elif usable:
            self._lit = self._sought(stroke.name, usable)
            self._show()
            self._reveal()
        return True

    def focus(self, gained: bool) -> None:
        if not gained:
            self._open(False)

    def localised(self) -> None:
        self._show()

    def arranged(self) -> bool:
        return self._place_popup()

    def save(self) -> Any:
        saved = _Saved(self._items, self._chosen, self._lit, self.node.open)
        return None if saved == _Saved(None, self._initial) else to_builtins(saved)

    def load(self, data: Any) -> None:
        saved = convert(data, _Saved)
        if saved.items is not None:
            self._fill(saved.items)
        self._open(saved.open)
        places = range(len(self._options))
        self._chosen, self._lit = (None if index is None else places[index] for index in (saved.chosen, saved.lit))
        self._show()

    def _usable(self) -> list[int]:
        return [i for i, option in enumerate(self._options) if not (option.disabled or "hidden" in option.attributes)]

    def _sought(self, key: str, usable: list[int]) -> int | None:
        """Return the option that a key leads to. A letter leads to the next one that starts with it."""
        at = usable.index(self._lit) if self._lit in usable else -1
        moves = {"up": -1, "down": 1, "page-up": -_PAGE, "page-down": _PAGE, "home": -len(usable), "end": len(usable)}
        if key in moves:
            return usable[min(max(at + moves[key], 0), len(usable) - 1)]
        onward = usable[at + 1 :] + usable[: at + 1]
        return next((index for index in onward if text_of(self._options[index])[:1].lower() == key), self._lit)

    def _adopt(self, options: list[Node]) -> None:
        self._options = options
        self._popup.set_children([*options, *(child for child in self._popup.children if child.part)])
        for option in options:
            option.widget = option.widget or Entry(option, self.ui, self._choose, focusable=False)

    def _fill(self, items: list[Item]) -> None:
        if items != self._items:
            value, made = self.value, [] if self._items is None else self._options
            self._items = items
            self._adopt(make_options(self.node, items, made))
            kept = index_of(self.node, self._options, value)
            self._chosen = next(iter(self._usable()), None) if kept is None else kept
            self._lit = self._chosen if self.node.open else None

    def _choose(self, option: Node) -> None:
        before, self._chosen = self._chosen, self._options.index(option)
        self._open(False)
        if before != self._chosen:
            self.ui.changed(self.node)

    def _open(self, opened: bool) -> None:
        self.node.open, self._lit = opened, self._chosen if opened else None
        if opened:
            self.ui.popup = self._popup
        elif self.ui.popup is self._popup:
            self.ui.popup = None
        self._show()

    def _reveal(self) -> None:
        if self._lit is not None:
            self.ui.settle()
            self._popup.widget.reveal(self._options[self._lit])

    def _text(self) -> str:
        # The space keeps a select with nothing chosen one line high.
        return ("" if self._chosen is None else text_of(self._options[self._chosen])) or "\u00a0"

    def _show(self) -> None:
        for index, option in enumerate(self._options):
            option.checked, option.selected = index == self._chosen, index == self._lit
        self._label.text = self._text()
        self._place_popup()
        self.ui.repaint()

    def _place_popup(self) -> bool:
        """Put the list below the select, or above it if it does not fit there and would fit better."""
        box, screen = self.node.box, lineage(self.node)[-1].box
        if not self.node.open or box is None or screen is None:
            return place(self._popup, display="none")
        view, rect, popup = screen.clip, box.logical, self._popup.box
        below, above = view.bottom - rect.bottom - 2 * _MARGIN, rect.y - view.y - 2 * _MARGIN
        width, height = (0.0, 0.0) if popup is None else popup.layout[2:]
        height = min(_TALLEST, height + (0.0 if popup is None else popup.scroll_range[1]))
        up = height > below + 1 and above > below
        room = min(_TALLEST, max(0.0, above if up else below))
        return place(
            self._popup,
            position="fixed",
            z_index=ABOVE_ALL,
            box_sizing="border-box",
            overflow_y="auto",
            left=max(view.x, min(rect.x, view.right - width)),
            top=rect.y - _MARGIN - min(height, room) if up else rect.bottom + _MARGIN,
            min_width=rect.width,
            max_height=room,
        )
