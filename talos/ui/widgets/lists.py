"""A list from which a player chooses an entry."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from msgspec import convert

from talos.ui.widgets.entries import Entry, index_of, value_of
from talos.ui.widgets.scrolling import Scroller

if TYPE_CHECKING:
    from talos.ui.node import Node
    from talos.ui.ui import Ui


class ListBox(Scroller):
    """It keeps the chosen row's number, since new "items" make all its rows anew."""

    def __init__(self, node: Node, ui: Ui) -> None:
        super().__init__(node, ui)
        self._chosen = self._initial = next((row.index for row in node.elements if row.selected), None)

    @property
    def value(self) -> str | None:
        rows = self.node.elements
        return None if self._chosen is None or self._chosen >= len(rows) else value_of(rows[self._chosen])

    def entry(self, row: Node) -> Entry:
        """Return the widget for one of its children."""
        row.selected = row.index == self._chosen
        return Entry(row, self.ui, self._choose, focusable=True)

    def set(self, name: str, value: Any) -> bool:
        if name != "value":
            return super().set(name, value)
        if value is None or value != self.value:  # of two with one value, the chosen one stays so
            self._select(index_of(self.node, self.node.elements, value))
        return True

    def save(self) -> Any:
        saved = [self._chosen, super().save()]
        return None if saved == [self._initial, None] else saved

    def load(self, data: Any) -> None:
        chosen, scrolling = convert(data, tuple[int | None, Any])
        self._select(None if chosen is None else abs(chosen))
        if scrolling is not None:
            super().load(scrolling)

    def _choose(self, row: Node) -> None:
        if row.index != self._chosen:
            self._select(row.index)
            self.ui.changed(self.node)

    def _select(self, chosen: int | None) -> None:
        self._chosen = chosen
        for row in self.node.elements:
            row.selected = row.index == chosen
