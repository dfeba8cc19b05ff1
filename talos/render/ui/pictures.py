"""Marks for an image: fitted to a box, or cut in nine so that its corners keep their shape."""

from __future__ import annotations

import math
from itertools import pairwise, product
from typing import TYPE_CHECKING

from talos.render.ui.marks import IMAGE, Pen, Rounded, snapped
from talos.ui.css.style import WHITE, Style
from talos.ui.layout.geometry import Rect

if TYPE_CHECKING:
    from talos.assets.images import Image


def fill_image(pen: Pen, shape: Rounded, image: Image, fit: str, style: Style) -> None:
    """Centre an image in a shape. `fit` is a value of `object-fit`."""
    room = shape.rect
    across, down = room.width / image.width, room.height / image.height
    if fit != "fill":
        across = down = {"contain": min(across, down), "cover": max(across, down)}.get(fit, pen.scale)
    width, height, (x, y) = image.width * across, image.height * down, room.centre
    whole = snapped(Rect(x - width / 2, y - height / 2, width, height))
    if (shown := whole.intersection(room)).empty:
        return
    u, v = image.width / whole.width, image.height / whole.height
    source = Rect((shown.x - whole.x) * u, (shown.y - whole.y) * v, shown.width * u, shown.height * v)
    margins = shown.y - room.y, room.right - shown.right, room.bottom - shown.bottom, shown.x - room.x
    _patch(pen, shape.grown(-max(margins))._replace(rect=shown).fitted(), image, source, style)


def fill_slices(pen: Pen, rect: Rect, image: Image, style: Style) -> None:
    """Draw a style's `border-image` over a border box."""
    sides = (image.height, image.width) * 2
    cuts = [min(cut.of(side), side) for cut, side in zip(style.border_image_slice, sides, strict=True)]
    if style.border_image_width is not None:
        pairs = zip(style.border_image_width, (rect.height, rect.width) * 2, strict=True)
        widths = [width.of(side / pen.scale) * pen.scale for width, side in pairs]
    else:
        widths = list(pen.border) if any(pen.border) else [cut * pen.scale for cut in cuts]
    share = min(1.0, rect.height / max(widths[0] + widths[2], 1e-9), rect.width / max(widths[1] + widths[3], 1e-9))
    top, right, bottom, left = (width * share for width in widths)
    xs = [round(x) for x in (rect.x, rect.x + left, rect.right - right, rect.right)]
    ys = [round(y) for y in (rect.y, rect.y + top, rect.bottom - bottom, rect.bottom)]
    us = (0, cuts[3]), (cuts[3], image.width - cuts[1]), (image.width - cuts[1], image.width)
    vs = (0, cuts[0]), (cuts[0], image.height - cuts[2]), (image.height - cuts[2], image.height)
    cells = product(zip(pairwise(xs), us, strict=True), zip(pairwise(ys), vs, strict=True))
    for number, (((x0, x1), (u0, u1)), ((y0, y1), (v0, v1))) in enumerate(cells):
        if x0 < x1 and y0 < y1 and u0 < u1 and v0 < v1 and (number != 4 or style.border_image_fill):
            _patch(pen, Rounded(Rect(x0, y0, x1 - x0, y1 - y0)), image, Rect(u0, v0, u1 - u0, v1 - v0), style)


def _patch(pen: Pen, shape: Rounded, image: Image, source: Rect, style: Style) -> None:
    shrink = min(source.width / shape.rect.width, source.height / shape.rect.height) / pen.zoom
    # Half a level sharper than a texture on a mesh would be, since nothing here moves enough to shimmer.
    level = -1.0 if style.image_rendering == "pixelated" else max(0.0, math.log2(shrink) - 0.5)
    pen.fill(shape, WHITE, kind=IMAGE, option=level, detail=source, image=image)
