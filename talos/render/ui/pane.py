"""A picture of some screens that is kept between frames, so that an unchanged UI costs one draw call."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from talos.render.ui.boxes import ImageFinder
from talos.render.ui.drawing import Drawing
from talos.render.ui.marks import COLOR, NO_MARKS, Group, Marks, Run, bounds, extent, floods

if TYPE_CHECKING:
    import moderngl

    from talos.assets.images import Image
    from talos.render.frame import Stats
    from talos.render.quads import Quads
    from talos.ui.node import Node

_TILE = 32  # pixels; only the tiles that a mark touches are laid over the game
_SPARE_IMAGES = 32  # that stay uploaded though nothing shows them


class Pane:
    def __init__(self, gl: moderngl.Context, marks: Quads, overlay: Quads, find: ImageFinder) -> None:
        self._gl, self._marks, self._overlay = gl, marks, overlay
        self._drawing = Drawing(find)
        self._size = 0, 0
        self._levels: list[tuple[moderngl.Texture, moderngl.Framebuffer]] = []  # the picture, then those for groups
        self._tables: dict[int, tuple[int, moderngl.Texture]] = {}  # by texture unit: a version and its upload
        self._images: dict[Image, moderngl.Texture] = {}
        self._blank = _as_image(gl.texture((3, 3), 4))  # bound while no mark shows an image
        self._version: Hashable = None
        self._runs: list[Run] | None = None  # those on the texture, unless it must be painted whole
        self._patches = NO_MARKS

    def update(self, version: Hashable, screens: Iterable[Sequence[Node]], size: tuple[int, int], stats: Stats) -> None:
        """Paint what differs from last time, unless `version` is the same. This may bind another target."""
        if (version, size) == self._version:
            return
        if size != self._size:
            for texture, target in self._levels:
                target.release()
                texture.release()
            self._size, self._levels, self._runs = size, [], None
        if self._drawing.tidy():
            self._runs = None
        runs = self._drawing.runs(screens)
        area = (0, 0, *size) if self._runs is None else _damage(self._runs, runs)
        if area is not None:
            self._paint(runs, area, stats)
        self._version, self._runs = (version, size), runs

    def show(self, stats: Stats) -> None:
        """Lay the picture over the target that is bound."""
        self._levels[0][0].use(0)
        self._overlay.draw(self._patches, {"viewport": self._size}, stats)

    def _paint(self, runs: list[Run], area: tuple[int, ...], stats: Stats) -> None:
        atlas, ramps = self._drawing.atlas, self._drawing.ramps
        self._use_table(0, atlas.version, atlas.pixels)
        self._use_table(1, ramps.version, ramps.pixels)
        self._paint_level(0, runs, area, stats)
        self._patches = _patches(bounds(np.concatenate([NO_MARKS, *(run.marks for run in runs)])), self._size)
        shown = {image for _, image in _flattened(runs)}
        for image in [image for image in self._images if image not in shown][:-_SPARE_IMAGES]:
            self._images.pop(image).release()

    def _paint_level(self, level: int, runs: list[Run], area: tuple[int, ...], stats: Stats) -> moderngl.Texture:
        if level == len(self._levels):
            texture = self._gl.texture(self._size, 4)
            self._levels.append((_as_image(texture) if level else texture, self._gl.framebuffer(texture)))
        (texture, target), (left, top, right, bottom) = self._levels[level], area
        target.scissor = scissor = left, top, right - left, bottom - top
        color = 0.0, 0.0, 0.0, 0.0
        if runs and floods(runs[0].marks[0], area):  # a menu's backdrop, which in software is most of the cost
            color = tuple(runs[0].marks[0, COLOR].tolist())
            runs = [runs[0]._replace(marks=runs[0].marks[1:]), *runs[1:]]
        target.clear(color=color, viewport=scissor)
        for marks, image in runs:
            boxes = bounds(marks)
            within = (boxes[:, 0] < right) & (boxes[:, 1] < bottom) & (boxes[:, 2] > left) & (boxes[:, 3] > top)
            source = self._blank
            if isinstance(image, Group):
                shared = *map(max, area[:2], image.area[:2]), *map(min, area[2:], image.area[2:])
                if shared[0] < shared[2] and shared[1] < shared[3]:
                    source = self._paint_level(level + 1, image.runs, shared, stats)
            elif image is not None:
                source = self._image(image)
            source.use(2)
            target.use()
            self._marks.draw(marks[within], {"viewport": self._size, "glyphs": 0, "ramps": 1, "image": 2}, stats)
        return texture

    def _use_table(self, unit: int, version: int, pixels: NDArray[np.uint8]) -> None:
        uploaded, texture = self._tables.get(unit, (None, None))
        if texture is None or uploaded != version:
            if texture is not None:
                texture.release()
            texture = self._gl.texture((pixels.shape[1], pixels.shape[0]), pixels.shape[2], pixels)
            texture.repeat_x = texture.repeat_y = False
            self._tables[unit] = version, texture
        texture.use(unit)

    def _image(self, image: Image) -> moderngl.Texture:
        if image not in self._images:
            from PIL.Image import fromarray

            # Premultiplied, or the colour of clear pixels would seep into their neighbours.
            picture = fromarray(image.pixels((0, 0, 0, 0))).convert("RGBa")
            self._images[image] = _as_image(self._gl.texture(picture.size, 4, picture.tobytes()))
        return self._images[image]


def _as_image(texture: moderngl.Texture) -> moderngl.Texture:
    """All that the shader reads as its image are sampled alike, since software OpenGL compiles it anew for each way."""
    texture.build_mipmaps()
    texture.repeat_x = texture.repeat_y = False
    return texture


def _flattened(runs: list[Run]) -> Iterator[Run]:
    for run in runs:
        if isinstance(run.image, Group):
            yield from _flattened(run.image.runs)
            yield Run(run.marks)
        else:
            yield run


def _damage(old: list[Run], new: list[Run]) -> tuple[int, ...] | None:
    """Return the left, top, right and bottom of what may look different, or None if nothing does."""
    old, new = list(_flattened(old)), list(_flattened(new))
    if [run.image for run in old] == [run.image for run in new]:
        changed = [each for a, b in zip(old, new, strict=True) for each in _differing(a.marks, b.marks)]
    else:
        changed = [run.marks for run in (*old, *new)]
    return extent(changed)


def _differing(old: Marks, new: Marks) -> tuple[Marks, Marks]:
    """Return what is left of each without the marks that both begin with and end with."""
    for step in (1, -1):
        old, new, shared = old[::step], new[::step], min(len(old), len(new))
        same = int(np.append((old[:shared] == new[:shared]).all(axis=1), False).argmin())
        old, new = old[same:], new[same:]
    return old, new


def _patches(boxes: NDArray[np.int32], size: tuple[int, int]) -> Marks:
    """Return the left, top, right and bottom of each unbroken stretch, in a row, of the tiles that boxes touch."""
    boxes = boxes[(boxes[:, :2] < boxes[:, 2:]).all(axis=1)]
    width, height = size[0] // _TILE + 1, size[1] // _TILE + 1
    low = np.minimum(boxes[:, :2] // _TILE, (width, height))
    high = np.minimum((boxes[:, 2:] - 1) // _TILE + 1, (width, height))
    # Each box adds one at two corners and takes one at the others, so that running sums count the boxes on a tile.
    counts = np.zeros((height + 1) * (width + 1), np.int64)
    for xs, ys, sign in ((low, low, 1), (high, high, 1), (low, high, -1), (high, low, -1)):
        counts += sign * np.bincount(ys[:, 1] * (width + 1) + xs[:, 0], minlength=len(counts))
    tiles = counts.reshape(height + 1, width + 1).cumsum(axis=0).cumsum(axis=1)[:-1, :-1] > 0
    rows, columns = np.nonzero(np.diff(tiles, axis=1, prepend=False, append=False))
    return np.asarray(np.stack([columns[::2], rows[::2], columns[1::2], rows[::2] + 1], axis=1) * _TILE, np.float32)
