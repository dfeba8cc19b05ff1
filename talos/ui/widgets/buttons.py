"""Buttons, and the labels that stand for another control."""

from talos.ui.hit import disabled, focusable, lineage
from talos.ui.node import Node
from talos.ui.widget import Widget

_LABELLED = ("button", "checkbox", "radio", "slider", "select", "textfield")


class Button(Widget):
    @property
    def value(self) -> str | None:
        return self.node.attributes.get("value")


class Label(Widget):
    """Passes a click to the control that `for` names, or else to the first one inside it."""

    focusable = False

    def activate(self) -> None:
        control = self._control()
        if control is None:
            super().activate()
        elif not disabled(control):
            if focusable(control):  # a checkbox may be hidden, with its label styled in its place
                self.ui.move_focus(control)
            if control.role not in ("slider", "textfield"):
                control.widget.activate()

    def _control(self) -> Node | None:
        wanted = self.node.attributes.get("for")
        top = self.node if wanted is None else lineage(self.node)[-1]
        return next((node for node in top.walk() if node.role in _LABELLED and wanted in (None, node.id)), None)
