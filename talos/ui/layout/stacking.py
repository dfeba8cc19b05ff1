"""The order in which nodes are painted."""

from talos.ui.css.style import Style
from talos.ui.node import Node


def in_order(node: Node) -> list[Node]:
    """Return the children that are displayed, as `order` sorts them."""
    children = [child for child in node.children if child.style.display != "none"]
    if node.style.display != "block":
        children.sort(key=lambda child: child.style.order)
    return children


def paint_order(root: Node) -> list[Node]:
    """Return a screen's displayed nodes from back to front. A widget's fixed parts, its popups, are in front of all."""
    popups: list[Node] = []
    order = _context(root, popups)
    for popup in popups:
        order += _context(popup, popups)
    return order


def _context(root: Node, popups: list[Node]) -> list[Node]:
    """Return a stacking context's nodes from back to front.

    After its root come those with a negative `z-index`, those in the flow, and then those that are positioned,
    transformed or raised.
    """
    layers: list[tuple[int, list[Node]]] = []

    def gather(node: Node, flow: list[Node]) -> None:
        for child in in_order(node):
            style = child.style
            if child.part and style.position == "fixed":
                popups.append(child)
                continue
            level = _level(style, node.style)
            if level is not None:
                layers.append((level, _context(child, popups)))
                continue
            layer = flow
            if style.position != "static":
                layers.append((0, layer := []))
            layer.append(child)
            if child.children:
                gather(child, layer)

    flow: list[Node] = []
    gather(root, flow)
    layers.sort(key=lambda layer: layer[0])
    behind = [node for level, nodes in layers if level < 0 for node in nodes]
    return [root, *behind, *flow, *(node for level, nodes in layers if level >= 0 for node in nodes)]


def _level(style: Style, parent: Style) -> int | None:
    """Return the level of the stacking context that a node starts, if it does."""
    if style.z_index is not None and (style.position != "static" or parent.display != "block"):
        return style.z_index
    return 0 if style.transform or style.position == "fixed" else None
