"""A project's icon, for its window and its export."""

from __future__ import annotations

from typing import TYPE_CHECKING

from talos.assets.files import at, read_bytes
from talos.assets.images import MAX_BYTES, read_image
from talos.scene.project import PROJECT_FILE, Project

if TYPE_CHECKING:
    from PIL.Image import Image


def icon_of(project: Project, side: int) -> Image | None:
    """Return the icon as a square, with clear margins if it has another shape; None if the project names none."""
    if project.icon is None:
        return None
    from PIL import Image, ImageOps

    with at(f"{PROJECT_FILE}: icon"):
        path = project.file(project.icon)
        with at(project.icon):
            picture = Image.fromarray(read_image(project.icon, read_bytes(path, MAX_BYTES)).decode())
    method = Image.Resampling.NEAREST if 2 * max(picture.size) <= side else Image.Resampling.LANCZOS  # pixel art
    return ImageOps.pad(picture, (side, side), method, (0, 0, 0, 0))
