"""A recording as a folder of numbered PNGs."""

import re
from pathlib import Path

from PIL.Image import Image

from talos.errors import TalosError

_FRAME = re.compile(r"frame_\d+\.png")


class Folder:
    """Writes frame_000000.png and on, beside whatever else the folder holds."""

    def __init__(self, out: Path) -> None:
        if out.is_dir():
            if any(_FRAME.fullmatch(path.name) for path in out.iterdir()):
                raise TalosError(f"{out} holds a recording already; record to another folder, or delete its frames")
        elif out.exists():
            raise TalosError(f"{out} is a file; name a folder for PNGs, a new .gif or a new .mp4")
        self._out, self._count = out, 0

    def add(self, picture: Image) -> None:
        path = self._out / f"frame_{self._count:06d}.png"
        # Renaming is atomic, so however the process ends, a file with a frame's name is a whole picture.
        partial = path.with_name(f".{path.name}.part")
        self._out.mkdir(parents=True, exist_ok=True)
        try:
            picture.save(partial, "PNG", compress_level=1)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
        self._count += 1

    def close(self) -> None:
        """Do nothing: each picture is whole already."""
