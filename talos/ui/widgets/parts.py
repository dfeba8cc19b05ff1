"""Places a widget's parts, by way of their inline styles."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from talos.ui.layout.geometry import Rect
    from talos.ui.node import Node
    from talos.ui.widget import Touch

ABOVE_ALL = "1000000"  # a z-index
# For parts that come and go with layout. The pointer never rests on one, so no snapshot names one.
OVERLAY = {"position": "absolute", "pointer_events": "none"}
_OURS = re.compile(r";?/\*widget\*/.*?/\*end\*/")  # the rest of a `style` attribute is the author's


def place(node: Node, **properties: str | float) -> bool:
    """Replace what widgets have declared for a node, and say if that changed it. A number is in pixels."""
    before = node.attributes.get("style", "")
    ours = ";".join(
        f"{name.replace('_', '-')}:{value if isinstance(value, str) else pixels(value)}"
        for name, value in properties.items()
    )
    after = _OURS.sub("", before) + (f";/*widget*/;{ours};/*end*/" if ours else "")
    node.set_attribute("style", after or None)
    return after != before


def pixels(length: float) -> str:
    return f"{length:.2f}px"


def percent(fraction: float) -> str:
    return f"{fraction * 100:.4f}%"


def shift(x: float, y: float) -> str:
    """Return a transform, which unlike `left` and `top` adds nothing to what can be scrolled."""
    return f"translate({pixels(x)},{pixels(y)})"


def cover(parent: Node, name: str, rects: list[Rect]) -> bool:
    """Keep one part of this name over each rectangle, and say if anything changed."""
    parts = [child for child in parent.children if child.part == name]
    changed = len(parts) != len(rects)
    if spare := set(parts[len(rects) :]):
        parent.set_children([child for child in parent.children if child not in spare])
    for number, (x, y, width, height) in enumerate(rects):
        if number == len(parts):
            parts.append(parent.add_part(name))
            parts[-1].id += f"-{number}"
        changed |= place(parts[number], **OVERLAY, left=x, top=y, width=width, height=height)
    return changed


def local(node: Node, touch: Touch) -> tuple[float, float] | None:
    """Return where the pointer is from a node's top left corner, however the node is transformed."""
    point = None if node.box is None else node.box.to_layout(touch.x, touch.y)
    if node.box is None or point is None:
        return None
    return point[0] - node.box.layout.x, point[1] - node.box.layout.y


def within(node: Node | None, outer: Node) -> bool:
    """Say whether a node is `outer` or lies below it."""
    return node is not None and (node is outer or outer in node.ancestors())
