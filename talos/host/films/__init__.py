"""Where a recording's pictures go: a folder of PNGs, a GIF or an MP4. Each is written as the pictures come."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from talos.errors import TalosError

if TYPE_CHECKING:
    from PIL.Image import Image

    from talos.audio.samples import Floats

_OTHER_FORMATS = (".png", ".apng", ".jpg", ".jpeg", ".webp", ".webm", ".mov", ".avi", ".mkv", ".m4v", ".mpg", ".ogv")


class Film(Protocol):
    """One recording. It touches the disk only once it has a picture, and may raise `OSError` from then on."""

    def add(self, picture: Image) -> None:
        """Write the next picture, which has the size of the first."""

    def close(self) -> None:
        """Leave what was added as a whole recording."""


@runtime_checkable
class SoundFilm(Film, Protocol):
    """A recording of a kind that can have sound."""

    def add_sound(self, samples: Floats) -> None:
        """Write the next frames of 48 kHz stereo. The first picture comes before them."""


def film_for(out: Path, fps: float, sound: bool = False) -> Film:
    """Return the kind of film that `out`'s name asks for, or refuse a name that is taken or a rate that it lacks."""
    suffix = "" if out.is_dir() else out.suffix.lower()
    if suffix in (".gif", ".mp4") and out.exists():
        raise TalosError(f"{out} exists already; record to another name, or delete it")
    if suffix == ".gif":
        from talos.host.films.gif import Gif

        return Gif(out, fps)
    if suffix == ".mp4":
        from talos.host.films.mp4 import Mp4

        return Mp4(out, fps, sound)
    if suffix in _OTHER_FORMATS:
        raise TalosError(
            f"cannot record a {out.suffix} file; name a .gif, an .mp4, or a folder such as {out.with_suffix('')}"
        )
    from talos.host.films.folder import Folder

    return Folder(out, sound)
