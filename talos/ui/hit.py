"""What a player can see and reach, and the one hit test."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from talos.ui.widget import Widget

if TYPE_CHECKING:
    from talos.ui.node import Node
    from talos.ui.screen import Screen

HIT_MODES = {
    "auto": "It takes the pointer, and keeps it from what is under its screen only where something is drawn.",
    "all": "It takes the pointer even where it draws nothing, and on a click-through screen.",
    "none": "The pointer passes through it.",
}
_ACTIONS = frozenset({"emit", "opens", "closes"})


def lineage(node: Node | None) -> list[Node]:
    """Return a node and its ancestors, the nearest first."""
    return [] if node is None else [node, *node.ancestors()]


def visible(node: Node) -> bool:
    """Say whether it is laid out and not hidden. It may yet be scrolled out of sight."""
    return node.box is not None and node.style.visibility == "visible"


def clipped(node: Node) -> bool:
    """Say whether the viewport or an ancestor cuts off all of it."""
    return node.box is not None and not node.box.logical.empty and node.box.shown.empty


def hittable(node: Node) -> bool:
    """Say whether the pointer could land on it, if nothing were over it."""
    return node.box is not None and visible(node) and node.style.pointer_events != "none" and not node.box.shown.empty


def disabled(node: Node) -> bool:
    """Say whether it or an ancestor is disabled."""
    return node.disabled or (node.parent is not None and disabled(node.parent))


def pressable(node: Node) -> bool:
    """Say whether a click on it, or on what it holds, is for it."""
    if (widget := node.widget) is not None and (widget.focusable or type(widget).activate is not Widget.activate):
        return True
    return _acts(node)


def focusable(node: Node) -> bool:
    """Say whether it can have the focus."""
    wants = (node.widget is not None and node.widget.focusable) or _acts(node) or "tabindex" in node.attributes
    return wants and visible(node) and not disabled(node)


def hit_test(screens: Sequence[Screen], popup: Node | None, x: float, y: float) -> Node | None:
    """Return the node at a logical point, or None where the pointer reaches the world."""
    for screen in reversed(screens):
        # Upright bounds rule out nearly every node, at a fraction of the exact test's cost.
        near = [node for node in screen.order if node.box and node.box.logical.contains(x, y)]
        under = [node for node in reversed(near) if node.box and node.box.contains(x, y) and hittable(node)]
        if popup is not None:
            under.sort(key=lambda node: popup not in lineage(node))
        if screen.click_through:
            under = [n for n in under if n.style.pointer_events == "all" or any(map(pressable, lineage(n)))]
        elif not screen.modal and not any(map(_solid, under)):
            continue
        if under or screen.modal:
            return under[0] if under else screen.root
    return None


def _acts(node: Node) -> bool:
    return node.parent is not None and (node.role == "button" or not _ACTIONS.isdisjoint(node.attributes))


def _solid(node: Node) -> bool:
    style = node.style
    drawn = style.background_color[3] or style.background_image or style.border_image_source or style.border_top_width
    content = node.text or node.natural_size or (node.box is not None and any(node.box.scroll_range))
    return bool(drawn or content or style.pointer_events == "all" or pressable(node))
