"""A recording as a looping GIF. Pillow's `save_all` keeps every frame in memory, so it encodes one at a time here."""

import struct
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from talos.errors import TalosError

# A delay is a 16-bit count of hundredths of a second, and browsers play one under 2 as if it were 10.
_SLOWEST, _FASTEST = 0.01, 50
_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_END = b";"
_CLEAR = 255  # the index of a pixel that shows the frame before
_SAMPLED = 16_384  # pixels from which a palette is chosen
_NOTICEABLE = 2  # levels of 255; a smaller change is not worth its bytes
# An ordered dither breaks up the bands in a sky and, unlike error diffusion, does not crawl from frame to frame.
_DITHER = (np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]], np.int16) - 7) // 3 + 1

Pixels = NDArray[np.int16]


class Gif:
    """Each frame has its own palette, and holds only what has changed. The file is a whole GIF after every frame."""

    def __init__(self, out: Path, fps: float) -> None:
        if not _SLOWEST <= fps <= _FASTEST:
            raise TalosError(
                f"a GIF plays from {_SLOWEST:g} to {_FASTEST} frames a second, not {fps:g}; "
                "change --fps, or record an .mp4"
            )
        self._out, self._fps, self._count = out, fps, 0
        self._shown: Pixels | None = None  # each pixel as it was when last written
        self._length = 0  # of the file, without its last byte

    def add(self, picture: Image.Image) -> None:
        pixels, head = np.asarray(picture, np.int16), b""
        if self._shown is None:
            head = b"GIF89a" + struct.pack("<HHBBB", *picture.size, 0x70, 0, 0) + _LOOP_FOR_EVER
            self._shown, changed = pixels.copy(), np.ones(pixels.shape[:2], np.bool_)
        else:
            red, green, blue = np.moveaxis(np.abs(pixels - self._shown) > _NOTICEABLE, 2, 0)
            changed = red | green | blue
            changed[0, 0] |= not changed.any()  # a frame cannot be empty
            np.copyto(self._shown, pixels, where=changed[..., None])
        # Rounding the running total keeps a rate such as 30 true on average.
        delay = round((self._count + 1) * 100 / self._fps) - round(self._count * 100 / self._fps)
        self._append(head + _frame(pixels, changed, delay))
        self._count += 1

    def close(self) -> None:
        """Do nothing: the file is whole already."""

    def _append(self, data: bytes) -> None:
        self._out.parent.mkdir(parents=True, exist_ok=True)
        file = self._out.open("r+b" if self._length else "xb")
        try:
            with file:
                file.seek(self._length)
                file.write(data + _END)
        except OSError:
            self._take_back()
            raise
        self._length += len(data)

    def _take_back(self) -> None:
        """Drop a frame that did not fit on the disk."""
        if not self._length:
            self._out.unlink()
            return
        with self._out.open("r+b") as file:
            file.seek(self._length)
            file.write(_END)
            file.truncate()


def _frame(pixels: Pixels, changed: NDArray[np.bool_], hundredths: int) -> bytes:
    rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
    box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    indices, palette = _quantized(pixels[box][changed[box]], _dither(changed.shape)[box][changed[box]])
    patch = np.full(changed[box].shape, _CLEAR, np.uint8)
    patch[changed[box]] = indices
    image = Image.fromarray(patch)
    image.putpalette(palette.ljust(768, b"\0"))
    settings = {"duration": hundredths * 10, "transparency": _CLEAR, "disposal": 1, "include_color_table": True}
    chunks = GifImagePlugin.getdata(image, (int(columns[0]), int(rows[0])), **settings)
    data = b"".join(chunks)
    chunks.clear()  # the list belongs to a class that Pillow makes for each call, and waits for the cycle collector
    return data


def _dither(shape: tuple[int, ...]) -> Pixels:
    return np.tile(_DITHER, (shape[0] // 4 + 1, shape[1] // 4 + 1))[: shape[0], : shape[1]]


def _quantized(colours: Pixels, dither: Pixels) -> tuple[NDArray[np.uint8], bytes]:
    """Return an index for each colour, and the palette. Few colours, as in pixel art, are kept exactly."""
    row = _row(colours)
    if row.getcolors(_CLEAR) is not None:
        indexed = row.quantize(_CLEAR, Image.Quantize.MEDIANCUT)
    else:
        # Median cut serves the large, smooth areas, but would give a small bright thing no colour of its own.
        sample = _row(colours[:: len(colours) // _SAMPLED | 1])
        common = sample.quantize(160, Image.Quantize.MEDIANCUT).getpalette() or []
        rare = sample.quantize(_CLEAR - 160, Image.Quantize.MAXCOVERAGE).getpalette() or []
        chosen = Image.new("P", (1, 1))
        chosen.putpalette((common + rare)[: 3 * _CLEAR])
        indexed = _row(np.clip(colours + dither[:, None], 0, 255)).quantize(palette=chosen, dither=Image.Dither.NONE)
    return np.asarray(indexed)[0], bytes(indexed.getpalette() or [])


def _row(colours: Pixels) -> Image.Image:
    return Image.fromarray(colours.astype(np.uint8)[None])
