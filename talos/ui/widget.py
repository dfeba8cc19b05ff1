"""What the UI asks of a widget. It finds the node that input is for; the widget says what that input does."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from talos.ui.node import Node
    from talos.ui.ui import Ui

PLACED = ";/*widget*/"  # in a `style` attribute, what follows it is a widget's and what comes before is the author's


class Stroke(NamedTuple):
    """A key. The accelerators arrive as "copy", "cut", "paste" and "select-all", and a pad's directions as arrows."""

    name: str
    shift: bool = False
    word: bool = False  # ctrl, cmd or alt is down
    pad: bool = False


class Touch(NamedTuple):
    """The pointer, in logical pixels. The widget that takes a "down" gets all the rest, to an "up" or a "cancel"."""

    phase: Literal["down", "move", "up", "cancel"]
    x: float
    y: float
    over: Node | None  # what the hit test finds there
    clicks: int = 1  # 2 for a double click, 3 for a triple
    shift: bool = False


class Widget:
    """The behaviour of a node. Those that return a bool say whether they used the input; if not, it goes on upward."""

    focusable = True
    takes_text = False

    def __init__(self, node: Node, ui: Ui) -> None:
        self.node, self.ui = node, ui

    @property
    def value(self) -> Any:
        """What its events carry, and `ui.get(id)` returns."""
        return None

    def set(self, name: str, value: Any) -> bool:
        """Take a property from code or a binding, raising no event. Raise `TalosError` for a bad value."""
        return False

    def get(self, name: str) -> Any:
        """Return a property that `set` takes, or None if it is not this widget's."""
        return None

    def activate(self) -> None:
        """It was clicked, or had the focus when Enter, Space or a pad's A went unused by `key`."""
        self.ui.activated(self.node)

    def touch(self, touch: Touch) -> bool:
        """Follow the pointer. An "up" that is not used, over the same node, calls `activate`."""
        return False

    def key(self, stroke: Stroke) -> bool:
        """Take a key, which starts at the focus. Unused, Tab and the arrows move the focus and Escape goes back."""
        return False

    def wheel(self, dx: float, dy: float) -> bool:
        """Take the wheel, which starts at the node under the pointer."""
        return False

    def type(self, text: str) -> None:
        """Take typed characters, if it `takes_text` and has the focus."""

    def compose(self, text: str) -> None:
        """Show an input method's unfinished text, likewise."""

    def focus(self, gained: bool) -> None:
        """The focus came or went."""

    def reveal(self, node: Node) -> None:
        """Bring a descendant into view, since it has gained the focus."""

    def localised(self) -> None:
        """The locale has changed, and with it the text of the nodes that have a key."""

    def tick(self) -> None:
        """A tick has passed in which it had the focus or the pointer."""

    def arranged(self) -> bool:
        """Its screen was laid out. Place the parts that go by sizes, changing nothing saved; say if any moved."""
        return False

    def save(self) -> Any:
        """Return its state as plain data, or None if it is as its markup made it."""
        return None

    def load(self, data: Any) -> None:
        """Take back what `save` returned, just after it was made. Raise an error if that will not do."""
