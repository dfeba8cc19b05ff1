"""The pointer: what it hovers over, what it presses, and the widget that it drags."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from talos.ui.hit import disabled, focusable, lineage, pressable, visible
from talos.ui.widget import Touch

if TYPE_CHECKING:
    from talos.ui.node import Node
    from talos.ui.ui import Ui

_QUICK, _NEAR = 0.4, 4.0  # the seconds and pixels within which a second click makes a double one


class Pointer:
    """Each method that takes a place says whether the UI is there, so that the world should not hear of it."""

    def __init__(self, ui: Ui) -> None:
        self._ui = ui
        self.at: tuple[float, float] | None = None
        self.hovered: Node | None = None
        self.pressed: Node | None = None  # what letting go over it would activate
        self.holder: Node | None = None  # whose widget took the press
        self.last: tuple[int, float, float, int] = (0, 0.0, 0.0, 0)  # the last press: frame, x, y and its count

    def move(self, x: float, y: float) -> bool:
        self.at = x, y
        self.hover(self._ui.hit(x, y))
        if self.holder is not None:
            self.holder.widget.touch(self._touch("move"))
        return self.hovered is not None

    def leave(self) -> None:
        """The pointer has left the window. A drag goes on when it comes back."""
        if self.holder is None:
            self.at = None
            self.hover(None)

    def down(self, x: float, y: float, shift: bool = False) -> bool:
        ui = self._ui
        self.cancel()
        over = self.move(x, y)
        frame, last_x, last_y, count = self.last
        again = (ui.frame - frame) * ui.dt <= _QUICK and max(abs(x - last_x), abs(y - last_y)) <= _NEAR
        self.last = ui.frame, x, y, count % 3 + 1 if again else 1
        chain = lineage(self.hovered)
        owner = next((node for node in lineage(ui.popup) if node.widget is not None and not node.part), None)
        if owner is not None and owner not in chain:  # a press elsewhere only closes a popup
            owner.widget.focus(False)
            owner.widget.focus(ui.focus is owner)
            return True
        if not over:
            if ui.typing:
                ui.focusing.move(None)
            return False
        ui.focusing.show(False)
        target = next(filter(pressable, chain), None)
        self.press(None if target is None or disabled(target) else target)
        wanted = next(filter(focusable, chain), None)
        if wanted is not None and ui.screen_of(wanted) in ui.reachable:
            ui.focusing.move(wanted, reveal=False)
        touch = self._touch("down", shift)
        self.holder = next((n for n in chain if n.widget and not disabled(n) and n.widget.touch(touch)), None)
        return True

    def up(self, x: float, y: float) -> bool:
        over = self.move(x, y) if (x, y) != self.at else self.hovered is not None
        holder, pressed, touch = self.holder, self.pressed, self._touch("up")
        self.holder = None
        self.press(None)
        used = holder is not None and holder.widget.touch(touch)
        if not used and pressed is not None and pressed in lineage(touch.over) and not disabled(pressed):
            self._ui.press(pressed)
        return over

    def wheel(self, x: float, y: float, dx: float, dy: float) -> bool:
        over = self.move(x, y)
        any(node.widget and not disabled(node) and node.widget.wheel(dx, dy) for node in lineage(self.hovered))
        return over

    def cancel(self) -> None:
        """End a press with no click."""
        holder, self.holder = self.holder, None
        self.press(None)
        if holder is not None:
            holder.widget.touch(self._touch("cancel"))

    def keep(self) -> None:
        """Look again at what is under the pointer, since the screens have changed."""
        held = [node for node in (self.holder, self.pressed) if node is not None]
        if any(self._ui.screen_of(node) is None or not visible(node) or disabled(node) for node in held):
            self.cancel()
        if self.at is not None:
            self.hover(self._ui.hit(*self.at))

    def hover(self, node: Node | None) -> None:
        """Mark a node, and all that holds it, as under the pointer."""
        if node is not self.hovered:
            over = lineage(node)
            for each in (*lineage(self.hovered), *over):
                each.hovered = each in over
            self.hovered = node

    def press(self, node: Node | None) -> None:
        """Mark a node as held down."""
        if self.pressed is not None:
            self.pressed.pressed = False
        self.pressed = node
        if node is not None:
            node.pressed = True

    def _touch(self, phase: Literal["down", "move", "up", "cancel"], shift: bool = False) -> Touch:
        x, y = self.at or (0.0, 0.0)
        return Touch(phase, x, y, self.hovered, self.last[3], shift)
