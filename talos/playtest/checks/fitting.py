"""`ui-overflow`: text or a control that leaves the box which shows it, or the window, where no scrolling helps."""

from collections.abc import Iterator
from typing import NamedTuple

from talos.ui.hit import lineage, pressable, visible
from talos.ui.layout.box import Box
from talos.ui.layout.geometry import Rect
from talos.ui.node import Node
from talos.ui.screen import Screen

_SLACK = 1.0  # logical pixels
_LEADING = 0.25  # of a line's height: what is above and below the letters
_SCROLLS = ("auto", "scroll")


class Overflow(NamedTuple):
    """`node` sticks out of `holder` by some `pixels`. A holder with no parent stands for the window."""

    node: Node
    holder: Node
    pixels: float


def overflows(screen: Screen, window: Rect) -> Iterator[Overflow]:
    """Yield each overflow of a screen that is laid out."""
    for node in screen.root.walk():
        box = node.box
        if box is None or not (box.text or pressable(node)) or not shows(node):
            continue
        # A widget's parts are its own business: a field's text runs past its end by design.
        if any(each.role == "part" for each in lineage(node)):
            continue
        # A control of which nothing shows is out of reach, or else is drawn by its label.
        found = _escape(node, box.logical, 0.0, window, own=False) if pressable(node) and not box.shown.empty else None
        if box.text is not None and box.text.text.strip() and not found:
            found = _escape(node, _ink(box), _LEADING * box.text.line_height, window, own=True)
        if found:
            yield found


def shows(node: Node) -> bool:
    """Say whether a node is meant to be seen: it is not hidden, faded out, folded away, or slid out of sight."""
    if node.box is None or not visible(node):
        return False
    for each in lineage(node):
        if each.style.opacity <= 0 or each.box is None:
            return False
        if each is not node and each.box.inner_clip is not None and each.box.padding_box.empty:
            return False
        if each.style.transform and each.box.shown.empty and not _scrolled(each):
            return False
    return True


def _scrolled(node: Node) -> bool:
    return any(each.style.overflow_x in _SCROLLS or each.style.overflow_y in _SCROLLS for each in node.ancestors())


def _ink(box: Box) -> Rect:
    """Return the bounds of a box's lines, in logical space."""
    assert box.text is not None
    lines, (x, y) = box.text.lines, box.text_origin
    left, right = min(line.xs[0] for line in lines), max(line.xs[0] + line.width for line in lines)
    return box.transform.bounds(Rect(x + left, y, right - left, box.text.height))


def _escape(node: Node, rect: Rect, leading: float, window: Rect, own: bool) -> Overflow | None:
    """Follow a rectangle outwards through the boxes round it, which with `own` start at the node's."""
    assert node.box is not None
    clippers, clipper = set[int](), node.box.clipper
    while clipper is not None:
        clippers.add(id(clipper))
        clipper = clipper.clipper
    line, loose, moved = lineage(node), False, False
    for holder in line:
        box, style = holder.box, holder.style
        if box is not None and (own or holder is not node):
            clips = box.inner_clip is not None and (holder is node or id(box) in clippers)
            if clips and moved:  # a ticker or a carousel
                return None
            if clips or (_drawn(holder) and not (loose or moved)):
                scrolls = clips and style.overflow_x in _SCROLLS, clips and style.overflow_y in _SCROLLS
                rect = _scrolled_into(rect, box, scrolls)
                if (pixels := _beyond(rect, box.logical, leading)) > 0:
                    return Overflow(node, holder, pixels)
        loose, moved = loose or style.position in ("absolute", "fixed"), moved or bool(style.transform)
    pixels = _beyond(rect, window, leading)
    return Overflow(node, line[-1], pixels) if pixels > 0 else None


def _drawn(node: Node) -> bool:
    style = node.style
    painted = style.background_color[3] or style.background_image or style.border_image_source
    return bool(painted or (node.box is not None and all(node.box.border)))


def _scrolled_into(rect: Rect, box: Box, scrolls: tuple[bool, bool]) -> Rect:
    """Along an axis that scrolls, all of a scroller's box is needed to see its content, so that must fit instead."""
    view = box.logical
    if scrolls[0] and box.scroll_range[0]:
        rect = rect._replace(x=view.x, width=view.width)
    if scrolls[1] and box.scroll_range[1]:
        rect = rect._replace(y=view.y, height=view.height)
    return rect


def _beyond(rect: Rect, room: Rect, leading: float) -> float:
    """Return how far a rectangle sticks out, or 0 if that is not enough to be seen."""
    across, down = max(room.x - rect.x, rect.right - room.right), max(room.y - rect.y, rect.bottom - room.bottom)
    return max(across if across > _SLACK else 0.0, down if down > _SLACK + leading else 0.0)
