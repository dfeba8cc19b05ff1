"""The one focus: the order in which Tab visits nodes, and the node that lies in a direction."""

from __future__ import annotations

from typing import TYPE_CHECKING

from talos.ui.hit import focusable, lineage

if TYPE_CHECKING:
    from talos.ui.layout.geometry import Rect
    from talos.ui.node import Node
    from talos.ui.screen import Screen
    from talos.ui.ui import Ui

_WAYS = {"left": (0, -1), "right": (0, 1), "up": (1, -1), "down": (1, 1)}  # the axis, and the sign along it
_SIDEWAYS = 3.0  # a pixel to the side counts as this many ahead
_SLACK = 1.0
_FAR = 1e6  # pixels: off any screen


class Focus:
    """`ring` says that the player last used keys or a pad, so that the focus should show."""

    def __init__(self, ui: Ui) -> None:
        self._ui = ui
        self.node: Node | None = None
        self.ring = False

    def order(self) -> list[Node]:
        """Return what Tab visits, on every screen that no modal one covers."""
        return [node for screen in self._ui.reachable for node in _stops(screen)]

    def place(self, node: Node | None) -> None:
        """Mark a node as the focus, and tell no one."""
        if self.node is not None:
            self.node.focused = self.node.focus_visible = False
        within = lineage(node)
        for each in lineage(self.node):
            each.focus_within = each in within
        for each in within:
            each.focus_within = True
        self.node = node
        if node is not None:
            node.focused, node.focus_visible = True, self.ring or bool(node.widget and node.widget.takes_text)

    def move(self, node: Node | None, reveal: bool = True) -> None:
        """Give a node the focus, and scroll it into view."""
        old = self.node
        self.place(node)
        if node is not old:
            for each, gained in ((old, False), (node, True)):
                if each is not None and each.widget is not None:
                    each.widget.focus(gained)
        if node is None or (screen := self._ui.screen_of(node)) is None:
            return
        screen.focus = node
        if node is not old:
            self._ui.tell("focus", node)
        for ancestor in node.ancestors() if reveal else ():
            if ancestor.widget is not None:
                self._ui.settle()
                ancestor.widget.reveal(node)

    def show(self, ring: bool) -> None:
        """Note whether the player is using keys or the pointer."""
        if ring != self.ring:
            self.ring = ring
            self.place(self.node)

    def enter(self) -> None:
        """Give the focus to the top screen: to what had it there, or asks for it, or else comes first."""
        if not (screens := self._ui.reachable):
            self.move(None)
        elif (had := screens[-1].focus) is not None and screens[-1].holds(had) and focusable(had):
            self.move(had, reveal=False)
        else:
            stops = _stops(screens[-1])
            asking = (node for node in screens[-1].nodes if "autofocus" in node.attributes and focusable(node))
            self.move(next(asking, stops[0] if stops else None))

    def keep(self) -> None:
        """Pass the focus on if its node has gone, or has been hidden or disabled."""
        if (node := self.node) is None:
            return
        if (screen := self._ui.screen_of(node)) is None:
            self.enter()
        elif not focusable(node):
            nodes = screen.nodes
            at = nodes.index(node)
            self.move(next(filter(focusable, [*nodes[at:], *reversed(nodes[:at])]), None))

    def step(self, by: int) -> bool:
        """Go to the next stop, or the one before, round the ends. Say whether there is any."""
        if not (stops := self.order()):
            return False
        here = self.node
        self.move(stops[(stops.index(here) + by) % len(stops)] if here in stops else stops[min(by, 0)])
        return True

    def navigate(self, direction: str) -> bool:
        """Go to the nearest stop that way, or from the last of a column to its first. Say whether there is any."""
        here = self.node
        if here is None or here.box is None or (screen := self._ui.screen_of(here)) is None:
            return self.step(1)
        named = screen.find(here.attributes[f"nav-{direction}"]) if f"nav-{direction}" in here.attributes else None
        if named is not None and focusable(named):
            self.move(named)
            return True
        stops = [node for node in _stops(screen) if node is not here]
        line = lineage(here)
        beside = dict.fromkeys(node for node in stops if _beside(line, node))
        upright = direction in ("up", "down")
        others = [node for node in stops if node not in beside] if upright else stops
        # What is scrolled away lies behind its list's neighbours, so a list is walked to its end before it is left.
        clipper = here.box.clipper
        inside = [node for node in others if clipper is not None and node.box and node.box.clipper is clipper]
        shown = [node for node in others if node.box and not node.box.shown.empty]
        start = here.box.logical
        hidden = [node for node in others if not _behind(line, node, direction)]
        found = next(filter(None, (_nearest(start, nodes, direction) for nodes in (inside, shown, hidden))), None)
        if found is None and upright:
            # A slider keeps left and right for itself, so the end of its column must lead to the next one.
            kept = here.role in ("slider", "textfield") and beside
            far = start._replace(y=start.y - _WAYS[direction][1] * _FAR)
            found = _nearest(far, list(beside) if kept else others or stops, direction)
        elif found is None:
            found = _nearest(start, list(beside), direction, in_row=False)
        if found is not None:
            self.move(found)
        return True


def _stops(screen: Screen) -> list[Node]:
    stops = [node for node in screen.root.walk() if focusable(node) and _tabindex(node) >= 0]
    return sorted(stops, key=lambda node: _tabindex(node) or float("inf"))


def _tabindex(node: Node) -> float:
    try:
        return float(node.attributes.get("tabindex", 0))
    except ValueError:  # which the markup's reader has reported
        return 0.0


def _branches(line: list[Node], node: Node) -> tuple[Rect, Rect] | None:
    """Return the boxes of the two siblings that hold the first of `line`, which lists its ancestors, and `node`."""
    while node.parent is not None and node.parent not in line:
        node = node.parent
    if node in line or node.parent is None or node.parent is line[0]:
        return None
    one, other = line[line.index(node.parent) - 1].box, node.box
    return None if one is None or other is None else (one.logical, other.logical)


def _overlap(one: Rect, other: Rect, axis: int) -> float:
    return min(one[axis] + one[axis + 2], other[axis] + other[axis + 2]) - max(one[axis], other[axis])


def _beside(line: list[Node], node: Node) -> bool:
    """Say whether a node is in another column."""
    pair = _branches(line, node)
    return pair is not None and _overlap(*pair, 0) < _SLACK < _overlap(*pair, 1)


def _behind(line: list[Node], node: Node, direction: str) -> bool:
    """Say whether what holds a node lies the other way, wherever the node has been scrolled to."""
    pair, (axis, sign) = _branches(line, node), _WAYS[direction]
    return pair is not None and _overlap(*pair, axis) < _SLACK and (pair[1][axis] - pair[0][axis]) * sign < 0


def _nearest(start: Rect, nodes: list[Node], direction: str, in_row: bool = True) -> Node | None:
    axis, sign = _WAYS[direction]
    side = 1 - axis
    best, least = None, float("inf")
    for node in nodes:
        if node.box is None:
            continue
        rect = node.box.logical
        ahead = (rect.centre[axis] - start.centre[axis]) * sign
        if ahead < min(start[axis + 2], rect[axis + 2]) / 2 + _SLACK:
            continue
        gap = ahead - (start[axis + 2] + rect[axis + 2]) / 2
        off = abs(rect.centre[side] - start.centre[side])
        aside = max(0.0, off - (start[side + 2] + rect[side + 2]) / 2)
        # Menus are rows: up and down go to the next row wherever its control is, and left and right stay in theirs.
        if axis == 0 and in_row and aside > max(gap, 0.0):
            continue
        cost = max(gap, 0.0) + aside * (_SIDEWAYS if axis == 0 else 0.1) + off * 0.01
        if gap > -min(start[axis + 2], rect[axis + 2]) / 2 and cost < least:
            best, least = node, cost
    return best
