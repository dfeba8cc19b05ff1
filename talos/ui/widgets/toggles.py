"""Checkboxes and radio groups."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from talos.ui.hit import lineage
from talos.ui.widget import Widget
from talos.ui.widgets.values import as_flag, as_text

if TYPE_CHECKING:
    from talos.ui.node import Node
    from talos.ui.ui import Ui


class Checkbox(Widget):
    def __init__(self, node: Node, ui: Ui) -> None:
        super().__init__(node, ui)
        node.add_part("mark")

    @property
    def value(self) -> Any:
        return self.node.checked

    def set(self, name: str, value: Any) -> bool:
        if name not in ("value", "checked"):
            return False
        self.node.checked = as_flag(self.node, name, value)
        return True

    def activate(self) -> None:
        self.node.checked = not self.node.checked
        self.ui.changed(self.node)
        super().activate()

    def save(self) -> bool | None:
        return None if self.node.checked == ("checked" in self.node.attributes) else self.node.checked

    def load(self, data: Any) -> None:
        self.node.checked = as_flag(self.node, "checked", data)


class Radio(Checkbox):
    """One of those with its `name` on its screen. Its value is the group's: that of the checked one."""

    def __init__(self, node: Node, ui: Ui) -> None:
        super().__init__(node, ui)
        if node.checked and any(each.checked and each.widget is not None for each in self._group):
            node.set_attribute("checked", None)  # of several that the markup checks, the first stays so

    @property
    def _group(self) -> list[Node]:
        node, name = self.node, self.node.attributes.get("name")
        nodes = lineage(node)[-1].walk()
        return [each for each in nodes if each.role == "radio" and each.attributes.get("name") == name]

    @property
    def value(self) -> str | None:
        return next((_value_of(each) for each in self._group if each.checked), None)

    def set(self, name: str, value: Any) -> bool:
        if name == "value":
            wanted = None if value is None else as_text(self.node, name, value)
            self._check(next((each for each in self._group if _value_of(each) == wanted), None))
        elif name == "checked":
            if as_flag(self.node, name, value):
                self._check(self.node)
            else:
                self.node.checked = False
        return name in ("value", "checked")

    def activate(self) -> None:
        if not self.node.checked:
            self._check(self.node)
            self.ui.changed(self.node)
        self.ui.activated(self.node)

    def _check(self, chosen: Node | None) -> None:
        for each in self._group:
            each.checked = each is chosen


def _value_of(radio: Node) -> str:
    return radio.attributes.get("value", radio.id)
