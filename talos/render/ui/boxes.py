"""Marks for a node's box, in the order of CSS: shadows, background, inner shadows, border, image, outline."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from talos.render.ui.gradients import Ramps, fill_gradient
from talos.render.ui.marks import Pen, Rounded
from talos.render.ui.pictures import fill_image, fill_slices
from talos.ui.css.style import Shadow, Style
from talos.ui.layout.geometry import Edges

if TYPE_CHECKING:
    from talos.assets.images import Image
    from talos.ui.layout.box import Box

ImageFinder = Callable[[str | None], "Image | None"]
_BLUR_REACH = 3  # standard deviations, past which nothing shows


def draw_box(pen: Pen, box: Box, style: Style, source: str | None, ramps: Ramps, find: ImageFinder) -> None:
    """`source` is the image that is the node's content, if it has one."""
    background, bordered = style.background_image, any(box.border)
    frame, picture = find(style.border_image_source), find(source)
    if not (style.background_color.a or background or bordered or style.box_shadow or frame or picture):
        return
    outer = Rounded.styled(pen.place(box.layout), style, pen.scale)
    inner = outer.inset(pen.border) if bordered else outer
    colors = style.border_top_color, style.border_right_color, style.border_bottom_color, style.border_left_color
    for shadow in [shadow for shadow in reversed(style.box_shadow) if not shadow.inset]:
        _outer_shadow(pen, outer, shadow)
    # Under a solid border the background stops short, or it would tint the smoothed edge of the corners.
    hidden = not frame and all(pen.border) and all(color.a == 1 for color in colors)
    ground = outer.grown(-0.5) if hidden else outer
    pen.fill(ground, style.background_color)
    if isinstance(background, str):
        if (image := find(background)) is not None:
            fill_image(pen, inner, image, style.background_size, style)
    elif background is not None:
        fill_gradient(pen, ground, inner.rect, background, ramps)
    for shadow in [shadow for shadow in reversed(style.box_shadow) if shadow.inset]:
        _inner_shadow(pen, inner, shadow)
    if frame is not None:
        fill_slices(pen, outer.rect, frame, style)
    elif bordered:
        for color in dict.fromkeys(colors):
            sides = sum(1 << side for side, each in enumerate(colors) if each == color)
            pen.fill(outer, color, hole=inner, option=sides % 15)
    if picture is not None:
        content = inner.inset(Edges(*(round(side * pen.scale) for side in box.padding)))
        fill_image(pen, content, picture, style.object_fit, style)


def draw_outline(pen: Pen, box: Box, style: Style) -> None:
    if style.outline_width > 0:
        inner = Rounded.styled(pen.place(box.layout), style, pen.scale).grown(round(style.outline_offset * pen.scale))
        pen.fill(inner.grown(pen.stroke(style.outline_width)), style.outline_color, hole=inner)


def _outer_shadow(pen: Pen, outer: Rounded, shadow: Shadow) -> None:
    shape, blur = _cast(outer, shadow, shadow.spread, pen.scale)
    quad = shape.grown(_BLUR_REACH * blur).rect
    pen.fill(shape, shadow.color, hole=outer, detail=(blur, 0.0, 0.0, 0.0), quad=quad)


def _inner_shadow(pen: Pen, inner: Rounded, shadow: Shadow) -> None:
    hole, blur = _cast(inner, shadow, -shadow.spread, pen.scale)
    pen.fill(inner, shadow.color, hole=hole, detail=(0.0, blur, 0.0, 0.0))


def _cast(shape: Rounded, shadow: Shadow, spread: float, scale: float) -> tuple[Rounded, float]:
    """Return a shadow's shape and its blur's standard deviation."""
    blur = shadow.blur * scale / 2
    rect, rx, ry = shape.grown(*(round(length * scale) for length in (spread, shadow.x, shadow.y)))
    # The shader blurs by the distance from the edge. A true blur also rounds the corners, by about this much.
    rx, ry = (tuple(math.hypot(radius, 1.7 * blur) for radius in radii) for radii in (rx, ry))
    return Rounded(rect, rx, ry).fitted(), blur
