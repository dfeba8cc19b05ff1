"""What buttons, fields, lists and the other controls do, and which node gets which."""

from __future__ import annotations

from typing import TYPE_CHECKING

from talos.ui.widgets.buttons import Button, Label
from talos.ui.widgets.dragging import Movable
from talos.ui.widgets.field import Field, FieldView
from talos.ui.widgets.image import Picture
from talos.ui.widgets.lists import ListBox
from talos.ui.widgets.number import NumberField
from talos.ui.widgets.ranges import Progress, Slider
from talos.ui.widgets.scrolling import Scroller
from talos.ui.widgets.select import Select
from talos.ui.widgets.toggles import Checkbox, Radio

if TYPE_CHECKING:
    from talos.ui.node import Node
    from talos.ui.ui import Ui
    from talos.ui.widget import Widget

__all__ = ["Field", "FieldView", "attach"]

_BY_ROLE: dict[str, type[Widget]] = {
    "button": Button,
    "label": Label,
    "image": Picture,
    "progress": Progress,
    "slider": Slider,
    "checkbox": Checkbox,
    "radio": Radio,
    "select": Select,
    "textfield": Field,
}


def attach(root: Node, ui: Ui) -> None:
    """Give each node of a tree its widget, and each widget its parts."""
    for node in list(root.walk()):
        if node.tag != "text":
            widget = node.widget or _widget(node, ui)  # a select has given its options theirs
            node.widget = Movable(widget) if Movable.wanted(node) and not widget.takes_text else widget


def _widget(node: Node, ui: Ui) -> Widget:
    owner = None if node.parent is None else node.parent.widget
    if isinstance(owner := owner.inner if isinstance(owner, Movable) else owner, ListBox):
        return owner.entry(node)
    if node.role == "list" and "selectable" in node.attributes:
        return ListBox(node, ui)
    if node.role == "textfield" and node.attributes.get("type") == "number":
        return NumberField(node, ui)
    return _BY_ROLE.get(node.role, Scroller)(node, ui)
