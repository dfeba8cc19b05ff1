"""From Taffy's results to boxes: scrolling, transforms, clips and the place of text."""

import math
from typing import NamedTuple

from talos.ui.css.style import INITIAL, Step, Style
from talos.ui.layout.box import Box
from talos.ui.layout.geometry import IDENTITY, Affine, Rect
from talos.ui.layout.rules import Size, alignment, stretches_text
from talos.ui.layout.slot import Slot
from talos.ui.layout.text import TextBlock
from talos.ui.node import Node

_SCROLLING = ("hidden", "scroll", "auto")
_STILL = 0.0, 0.0
_HAIR = 0.01  # an overflow that is only rounding


class Frame(NamedTuple):
    """What a box takes from those that contain it."""

    transform: Affine
    clip: Rect
    clipper: Box | None
    scale: float


def scrolls(style: Style) -> bool:
    return style.overflow_x in _SCROLLING or style.overflow_y in _SCROLLING


def place_children(slot: Slot, x: float, y: float, frame: Frame) -> None:
    """Make the boxes below a slot whose content starts from (x, y), but for those that cannot have changed."""
    for child in slot.children:
        placed = child.placed
        left, top = x + placed.x, y + placed.y
        if child.anchor is not None:
            left, top = _static_position(child, child.anchor, left, top)
        where = left, top, frame
        if child.unplaced or child.where != where:
            child.where, child.unplaced = where, False
            _place(child, Rect(left, top, placed.width, placed.height), frame)


def _place(slot: Slot, layout: Rect, frame: Frame) -> None:
    node, style = slot.node, slot.style
    transform, clip, clipper, scale = frame
    if node is None:
        slot.box = Box(layout, layout, clip)
        return
    if style.transform:
        transform = transform @ _own_transform(style, layout)
    text, (text_x, text_y) = _set_text(slot)
    inner, scroll, extent = None, _STILL, _STILL
    if style.overflow_x != "visible" or style.overflow_y != "visible":
        inner = transform.bounds(layout.inset(slot.border))
        if scrolls(style):
            extent, slot.scroll = _scroll_range(slot), node.scroll
            scroll = max(0.0, min(node.scroll[0], extent[0])), max(0.0, min(node.scroll[1], extent[1]))
        elif style.overflow_x == "visible":
            inner = inner._replace(x=clip.x, width=clip.width)
        elif style.overflow_y == "visible":
            inner = inner._replace(y=clip.y, height=clip.height)
        inner = inner.intersection(clip)
    x, y = layout.x - scroll[0], layout.y - scroll[1]
    logical = layout if transform is IDENTITY else transform.bounds(layout)
    origin = x + text_x, y + text_y
    flow, text = (text, None) if slot.inlines else (None, text)
    box = Box(
        layout, logical, clip, slot.border, slot.padding, transform, clipper, scale, scroll, extent, inner, text, origin
    )
    if slot.box is not None and box == slot.box:
        box = slot.box
    node.box = slot.box = box
    if slot.children:
        if inner is not None:
            frame = Frame(transform, inner, box, scale)
        elif style.transform:
            frame = Frame(transform, clip, clipper, scale)
        place_children(slot, x, y, frame)
        if flow is not None:
            _place_inlines(slot.inlines, flow, origin, frame)


def _place_inlines(nodes: list[Node], flow: TextBlock, origin: Size, frame: Frame) -> None:
    transform, clip, clipper, scale = frame
    for node, (bounds, text) in zip(nodes, flow.runs(), strict=True):
        x, y = origin[0] + bounds.x, origin[1] + bounds.y
        layout = bounds._replace(x=x, y=y)
        logical = transform.bounds(layout)
        node.box = Box(
            layout, logical, clip, transform=transform, clipper=clipper, scale=scale, text=text, text_origin=(x, y)
        )


def _set_text(slot: Slot) -> tuple[TextBlock | None, Size]:
    """Return a slot's text, and its corner from the slot's."""
    paragraphs, style = slot.paragraphs, slot.style
    if paragraphs is None:
        return None, _STILL
    if slot.setting is not None:
        return slot.block, slot.setting
    if slot.run is not None:
        x, y, width, height = slot.run.placed
        room, shares = width, _STILL
    else:
        x, y = slot.border.left + slot.padding.left, slot.border.top + slot.padding.top
        (width, height), shares = slot.content_size, alignment(style, INITIAL)
        room = width
        if not stretches_text(style):
            room = min(paragraphs.widest, width if paragraphs.style.ellipsis else max(width, paragraphs.narrowest))
    block = slot.block
    if block is None or block.paragraphs is not paragraphs or block.room != room:
        block = slot.block = TextBlock(paragraphs, room)
    slot.setting = x + (width - room) * shares[0], y + (height - block.height) * shares[1]
    return block, slot.setting


def _scroll_range(slot: Slot) -> Size:
    right, bottom = _reach(slot, padded=True)
    across = right - slot.placed.width + slot.border.right
    down = bottom - slot.placed.height + slot.border.bottom
    return across if across > _HAIR else 0.0, down if down > _HAIR else 0.0


def _reach(slot: Slot, *, padded: bool) -> Size:
    """Return how far right and down a slot's content goes. A scrolling box has its padding after that too."""
    if slot.reach is None:
        after, below = (slot.padding.right, slot.padding.bottom) if padded else _STILL
        block, (x, y) = _set_text(slot)
        right, bottom = _STILL if block is None else (x + block.width + after, y + block.height + below)
        for child in slot.children:
            if child.node is None:
                continue
            (x, y, width, height), style = child.placed, child.style
            across, down = _STILL
            if style.overflow_x == style.overflow_y == "visible":
                across, down = child.reach or _reach(child, padded=False)
            if padded and style.position not in ("absolute", "fixed"):
                right = max(right, x + width, x + across, x + width + child.margin.right + after)
                bottom = max(bottom, y + height, y + down, y + height + child.margin.bottom + below)
            else:
                right, bottom = max(right, x + width, x + across), max(bottom, y + height, y + down)
        slot.reach = right, bottom
    return slot.reach


def _static_position(slot: Slot, anchor: Slot, x: float, y: float) -> Size:
    """Along an axis with no inset, an absolute node stays where its own parent would have put it."""
    if anchor.box is None or anchor.parent is None:
        return x, y
    style, margin, (_, _, width, height) = slot.style, slot.margin, slot.placed
    across, down = alignment(anchor.parent.style, style)
    if style.left is None and style.right is None:
        x = anchor.box.layout.x + margin.left - across * (margin.left + width + margin.right)
    if style.top is None and style.bottom is None:
        y = anchor.box.layout.y + margin.top - down * (margin.top + height + margin.bottom)
    return x, y


def _own_transform(style: Style, layout: Rect) -> Affine:
    x = layout.x + style.transform_origin[0].of(layout.width)
    y = layout.y + style.transform_origin[1].of(layout.height)
    transform = Affine(e=x, f=y)
    for step in style.transform:
        transform = transform @ _matrix(step, layout)
    return transform @ Affine(e=-x, f=-y)


def _matrix(step: Step, layout: Rect) -> Affine:
    numbers = step.numbers
    match step.kind:
        case "translate":
            x, y, across, down = numbers
            return Affine(e=x + across * layout.width / 100, f=y + down * layout.height / 100)
        case "scale":
            return Affine(a=numbers[0], d=numbers[1])
        case "rotate":
            cosine, sine = math.cos(math.radians(numbers[0])), math.sin(math.radians(numbers[0]))
            return Affine(cosine, sine, -sine, cosine)
        case "skew":
            return Affine(b=math.tan(math.radians(numbers[1])), c=math.tan(math.radians(numbers[0])))
    return Affine(*numbers)
