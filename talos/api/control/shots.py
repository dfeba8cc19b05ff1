"""Pictures of the game's frame, and the rule that their files stay in the project."""

from __future__ import annotations

import io
from pathlib import Path

from talos.api.control.desk import Desk, Rectangle, Size
from talos.api.control.params import Region
from talos.assets.files import at, within
from talos.core.files import write_atomically
from talos.errors import TalosError
from talos.scene.look import LARGEST_PICTURE

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}


def inside(root: Path, name: str, given: str) -> Path:
    """Return where the parameter `name` points, which must be under the project's root."""
    with at(f"`{name}`"):
        if (path := within(root, given)) == root:
            raise TalosError("that is the project's own folder; give a path in it, such as captures/first.png")
    return path


def framing(whole: Size, region: Region | None, scale: float = 1.0) -> tuple[Size, Rectangle]:
    """Return the size to draw at, and the left, top, right and bottom of what to keep."""
    part = region or Region(0, 0, *whole)
    if part.x + part.width > whole[0] or part.y + part.height > whole[1]:
        raise TalosError(
            f"{part.width}x{part.height} at ({part.x}, {part.y}) reaches past the frame, which is "
            f"{whole[0]}x{whole[1]}; give a region within it, from its top left"
        )
    across, down = (max(1, round(side * scale)) for side in whole)
    if max(across, down) > LARGEST_PICTURE:
        raise TalosError(f"a frame of {across}x{down} is over {LARGEST_PICTURE} pixels a side; make it smaller")
    width, height = max(1, round(part.width * scale)), max(1, round(part.height * scale))
    left, top = min(round(part.x * scale), across - width), min(round(part.y * scale), down - height)
    return (across, down), (left, top, left + width, top + height)


def screenshot(desk: Desk, output: str, region: Region | None) -> dict[str, object]:
    """Draw the frame now, and write it or a region of it."""
    path = inside(desk.game.project.root, "output", output)
    if (format := _FORMATS.get(path.suffix.lower())) is None:
        raise TalosError(f'`output` "{output}" does not name a picture; end it with .png or .jpg')
    size, box = framing(desk.pixels(), region)
    whole, frame = desk.picture(size)
    picture, file = whole.crop(box), io.BytesIO()
    picture.save(file, format, compress_level=1, quality=92)
    write_atomically(path, file.getvalue())
    return {"status": "finished", "output": path, "width": picture.width, "height": picture.height, "frame": frame}
