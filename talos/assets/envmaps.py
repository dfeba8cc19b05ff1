"""Panoramas for skies: Radiance .hdr files, and ordinary images."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from talos.assets import images
from talos.assets.colors import from_srgb
from talos.assets.files import read_bytes
from talos.errors import TalosError

if TYPE_CHECKING:
    from talos.assets.store import Assets

Bytes = NDArray[np.uint8]
Light = NDArray[np.float32]

_WIDEST = 4096  # a wider one is halved, or it would take 400 MB as floats
_HEADER = re.compile(rb"#\?.*?\r?\n\r?\n([-+])Y (\d{1,9}) \+X (\d{1,9})\r?\n", re.DOTALL)
_DAMAGED = "is damaged or cut off; save it again"


@dataclass(frozen=True, eq=False)
class Envmap:
    """An equirectangular picture of all that is round the scene."""

    path: str
    coded: Callable[[], Bytes] = field(repr=False)
    decode: Callable[[Bytes], Light] = field(repr=False)

    @cached_property
    def pixels(self) -> Light:
        """(height, width, 3) linear light, the top row first. A game that draws nothing never asks."""
        coded = self.coded()
        height, width = coded.shape[:2]
        if width <= _WIDEST:
            return self.decode(coded)
        corners = (self.decode(coded[y : height // 2 * 2 : 2, x : width // 2 * 2 : 2]) for y in (0, 1) for x in (0, 1))
        return np.asarray(sum(corners) / 4, np.float32)


def read_envmap(assets: "Assets", path: Path) -> Envmap:
    """Return the panorama in a file."""
    name, data = assets._relative(path), read_bytes(path, images.MAX_BYTES, "scale it down")
    if path.suffix.lower() == ".exr":
        raise TalosError("is OpenEXR, which Talos does not read; save it as Radiance .hdr")
    if data.startswith(b"#?") or path.suffix.lower() == ".hdr":
        coded = _read_radiance(data)
        return Envmap(name, lambda: coded, _from_rgbe)
    image = images.read_image(name, data)
    _check_shape(image.width, image.height)
    return Envmap(name, image.pixels, _from_srgb)


def _check_shape(width: int, height: int) -> None:
    if width > images.MAX_SIDE:
        raise TalosError(f"is {width} by {height}, and a panorama is at most {images.MAX_SIDE} wide; scale it down")
    if not 0 < 1.5 * height <= width <= 2.5 * height:
        raise TalosError(f"is {width} by {height}; use an equirectangular panorama, twice as wide as it is high")


def _read_radiance(data: bytes) -> Bytes:
    header = _HEADER.match(data[:65536])
    if header is None or b"xyze" in header[0]:
        raise TalosError("is not a Radiance picture of RGBE rows; save it again as .hdr")
    height, width, at = int(header[2]), int(header[3]), header.end()
    _check_shape(width, height)
    coded = np.empty((height, width, 4), np.uint8)
    for row in coded:
        if data[at : at + 4] == bytes([2, 2, width >> 8, width & 255]):
            planes, at = _expanded(data, at + 4, 4 * width)
            row[:] = np.frombuffer(planes, np.uint8).reshape(4, width).T
        elif at + 4 * width <= len(data):
            row[:] = np.frombuffer(data, np.uint8, 4 * width, at).reshape(width, 4)
            at += 4 * width
        else:
            raise TalosError(_DAMAGED)
    return coded if header[1] == b"-" else coded[::-1]


def _expanded(data: bytes, at: int, size: int) -> tuple[bytearray, int]:
    """Return `size` bytes from the runs that start `at`, and where they end."""
    row, end = bytearray(), len(data)
    while len(row) < size and at < end and (count := data[at]):
        if count > 128:
            row += data[at + 1 : at + 2] * (count - 128)
            at += 2
        else:
            row += data[at + 1 : at + 1 + count]
            at += 1 + count
    if len(row) != size:
        raise TalosError(_DAMAGED)
    return row, at


def _from_rgbe(coded: Bytes) -> Light:
    # Capped far above any real sun, so that no sum over the picture overflows.
    scale = np.ldexp(np.float32(1), np.minimum(np.arange(256), 158) - 136) * (np.arange(256) > 0)
    light: Light = (coded[..., :3] + np.float32(0.5)) * scale[coded[..., 3:]]
    return light


def _from_srgb(coded: Bytes) -> Light:
    level = np.arange(256, dtype=np.float32) / 255
    light: Light = from_srgb(level)[coded[..., :3]]
    return light
