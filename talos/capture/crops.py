"""Finds the part of a picture that a node of the UI takes up."""

from __future__ import annotations

from typing import TYPE_CHECKING

from talos.capture.requests import CaptureRequestError
from talos.errors import suggest

if TYPE_CHECKING:
    from talos.ui.ui import Ui


def crop_of(ui: Ui | None, id: str, size: tuple[int, int]) -> tuple[int, int, int, int]:
    """Return the left, top, right and bottom of a node's pixels in a picture, or refuse if it has none."""
    refusal = f'cannot crop the picture to the node "{id}"'
    if ui is None or not ui.screens:
        raise CaptureRequestError(f"{refusal}: no screen is open; push one first")
    from talos.render.ui.marks import snapped

    ui.settle(size)
    nodes = ui.find(id)
    if not nodes:
        ids = [node.qualified if ":" in id else node.id for screen in ui.screens for node in screen.nodes]
        raise CaptureRequestError(f"{refusal}: no open screen has it{suggest(id, ids)}")
    if len(nodes) > 1:
        names = " or ".join(f'"{node.qualified}"' for node in nodes)
        raise CaptureRequestError(f"{refusal}: several screens have it; say {names}")
    if (box := nodes[0].box) is None:
        raise CaptureRequestError(f"{refusal}: it or an ancestor has display: none")
    if box.shown.empty:
        cause = "it has no width or no height" if box.logical.empty else "it is clipped away; scroll it into view"
        raise CaptureRequestError(f"{refusal}: {cause}")
    left, top, width, height = map(int, snapped(box.shown.scaled(box.scale)))
    left, top = min(left, size[0] - 1), min(top, size[1] - 1)
    return left, top, min(left + width, size[0]), min(top + height, size[1])
