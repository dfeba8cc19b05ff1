"""Images and textures. Loading reads an image's header alone, so a game that draws nothing decodes nothing."""

import io
import logging
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from talos.errors import TalosError

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

MAX_SIDE = 8192
MAX_BYTES = 128 * 2**20
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TGA")
Filter = Literal["linear", "nearest"]
Wrap = Literal["repeat", "clamp", "mirror"]
log = logging.getLogger(__name__)


class ImageTooLargeError(TalosError):
    """A side is over `MAX_SIDE`. This is refused even where another unusable image would only be left out."""


@dataclass(frozen=True, eq=False)
class Image:
    """An encoded picture. Two are equal only if they are one object, so that one can be the key of its upload."""

    name: str  # for messages
    width: int
    height: int
    data: bytes = field(repr=False)

    def decode(self) -> NDArray[np.uint8]:
        """Return (height, width, 4) straight RGBA, the top row first, or raise `TalosError` if it is damaged."""
        with _opened(self.data) as picture:
            if picture.mode.startswith("I"):  # 16-bit grey, which `convert` would clip rather than scale
                grey = (np.asarray(picture) >> 8).astype(np.uint8)
                return np.dstack([grey, grey, grey, np.full_like(grey, 255)])
            return np.asarray(picture.convert("RGBA"))

    def pixels(self, otherwise: tuple[int, int, int, int] = (255, 255, 255, 255)) -> NDArray[np.uint8]:
        """Do as `decode`, but for a damaged image warn, and return one pixel of the colour `otherwise`."""
        try:
            return self.decode()
        except TalosError as error:
            log.warning("%s: %s; drawing without it", self.name, error)
            return np.array([[otherwise]], np.uint8)


class Sampler(Struct, frozen=True):
    """How an image is read between its pixels and beyond its edges."""

    magnify: Filter = "linear"
    minify: Filter = "linear"
    mipmaps: Filter | None = "linear"  # between levels; None for no levels
    wrap_u: Wrap = "repeat"
    wrap_v: Wrap = "repeat"


class UvTransform(Struct, frozen=True):
    """Scales, then turns (anticlockwise, in radians), then moves texture coordinates, as `KHR_texture_transform`."""

    offset: tuple[float, float] = (0.0, 0.0)
    rotation: float = 0.0
    scale: tuple[float, float] = (1.0, 1.0)

    def matrix(self) -> NDArray[np.float32]:
        """Return the (2, 3) matrix that takes (u, v, 1) to the coordinates to read."""
        cos, sin, (x, y) = np.cos(self.rotation), np.sin(self.rotation), self.scale
        return np.array([[cos * x, sin * y, self.offset[0]], [-sin * x, cos * y, self.offset[1]]], np.float32)


class Texture(Struct, frozen=True):
    """An image as a surface uses it. (0, 0) is the image's top left corner."""

    image: Image
    sampler: Sampler = Sampler()
    transform: UvTransform = UvTransform()
    uv: int = 0  # which of a primitive's sets of coordinates: 0 or 1


def read_image(name: str, data: bytes) -> Image:
    """Return an image, having checked its format and size."""
    with _opened(data) as picture:
        return Image(name, picture.width, picture.height, data)


@contextmanager
def _opened(data: bytes) -> Iterator["Picture"]:
    import PIL.Image  # a game without images does not pay for it

    limit = f"an image is at most {MAX_SIDE} pixels on a side; scale it down"
    try:
        with warnings.catch_warnings(action="ignore", category=PIL.Image.DecompressionBombWarning):
            picture = PIL.Image.open(io.BytesIO(data), formats=_FORMATS)
        with picture:
            if max(picture.size) > MAX_SIDE:
                raise ImageTooLargeError(f"is {picture.width} by {picture.height}, and {limit}")
            yield picture
    except PIL.Image.DecompressionBombError:
        raise ImageTooLargeError(f"is far too large: {limit}") from None
    except PIL.UnidentifiedImageError:
        raise TalosError("is not a PNG, JPEG, WebP, BMP, GIF or TGA image; save it as one of those") from None
    except (OSError, ValueError, SyntaxError, EOFError, struct.error) as error:
        raise TalosError(f"is damaged or cut off ({error}); save it again") from None
