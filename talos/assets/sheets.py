"""Sprite sheets: an image cut into frames, and the animations that run through them."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct, field
from numpy.typing import NDArray

from talos.assets.files import at
from talos.assets.images import MAX_SIDE, Filter, Image
from talos.assets.reading import convert, read_json, versioned
from talos.assets.store import Assets
from talos.errors import TalosError, suggest

MAX_PICTURES = 65_536
Side = Annotated[int, Meta(ge=1, le=MAX_SIDE)]
Gap = Annotated[int, Meta(ge=0, le=MAX_SIDE)]
Share = Annotated[float, Meta(ge=-100, le=100)]


class _AnimationDoc(Struct, forbid_unknown_fields=True):
    frames: Annotated[list[int], Meta(min_length=1, max_length=MAX_PICTURES)]
    fps: Annotated[float, Meta(ge=0.001, le=1000)] = 10.0
    durations: list[Annotated[float, Meta(ge=0.001, le=1000)]] | None = None
    mode: Literal["loop", "once", "pingpong"] = "loop"
    next: str = ""


class _SheetDoc(Struct, forbid_unknown_fields=True, rename="camel"):
    image: str
    format: int = 1
    frame_size: tuple[Side, Side] | None = None
    margin: Gap = 0
    spacing: Gap = 0
    rects: Annotated[list[tuple[Gap, Gap, Side, Side]], Meta(max_length=MAX_PICTURES)] = field(default_factory=list)
    views: Annotated[int, Meta(ge=1, le=64)] = 1
    pivot: tuple[Share, Share] = (0.5, 0.5)
    pixels_per_meter: Annotated[float, Meta(ge=0.001, le=1e6)] = 16.0
    filter: Filter = "nearest"
    animations: dict[str, _AnimationDoc] = field(default_factory=dict)


class Animation(Struct, frozen=True):
    """One run through some frames. A ping-pong is written out, there and back."""

    frames: tuple[int, ...]
    entries: tuple[int, ...]  # the place of each frame in the list that the sheet gave
    ends: tuple[float, ...]  # seconds from the start to the end of each
    loops: bool
    next: str


@dataclass(frozen=True, eq=False)
class Sheet:
    """Frame `f`, seen from view `v`, is picture `f * views + v`."""

    name: str
    image: Image | None  # None if its file is missing
    rects: NDArray[np.int64]  # left, top, width and height of each picture
    views: int
    pivot: tuple[float, float]  # shares of a picture, from its bottom left corner
    pixels_per_meter: float
    filter: Filter
    animations: Mapping[str, Animation]

    @property
    def frames(self) -> int:
        return len(self.rects) // self.views

    def animation(self, name: str) -> Animation:
        """Return an animation, or raise `TalosError`."""
        if name not in self.animations:
            hint = suggest(str(name), self.animations) or '; list it under a sheet\'s "animations"'
            raise TalosError(f'{self.name} has no animation "{name}"{hint}')
        return self.animations[name]

    def check_frame(self, frame: object) -> None:
        """Raise `TalosError` unless the sheet has this frame."""
        if not isinstance(frame, int | np.integer) or not 0 <= frame < self.frames:
            raise TalosError(f"{self.name} has no frame {frame!r}; use one from 0 to {self.frames - 1}")


def read_sheet(assets: Assets, path: Path) -> Sheet:
    """Return the sheet that a .json file describes. Any other file is an image, and is a sheet of one frame."""
    name = assets._relative(path)
    if path.suffix.lower() == ".json":
        doc = convert(versioned(read_json(path)), _SheetDoc)
        image = assets._image_in(path, doc.image)
    else:
        doc, image = _SheetDoc(path.name), assets._image_in(path, path.name)
    rects = _cut(doc, image)
    if len(rects) % doc.views:
        raise TalosError(f'has {len(rects)} pictures, and each frame takes {doc.views}; mend "views" or "frameSize"')
    animations: dict[str, Animation] = {}
    sheet = Sheet(name, image, rects, doc.views, doc.pivot, doc.pixels_per_meter, doc.filter, animations)
    for called, animation in doc.animations.items():
        with at(f'animation "{called}"'):
            if not called:
                raise TalosError("an empty name stands for a still frame; give it a name")
            if animation.next and animation.next not in doc.animations:
                raise TalosError(f'its next, "{animation.next}", is unknown{suggest(animation.next, doc.animations)}')
            for frame in animation.frames:
                sheet.check_frame(frame)
            animations[called] = _animation(animation)
    return sheet


def _cut(doc: _SheetDoc, image: Image | None) -> NDArray[np.int64]:
    if doc.rects and doc.frame_size:
        raise TalosError('has both "rects" and "frameSize"; remove one')
    if doc.rects:
        for number, (x, y, width, height) in enumerate(doc.rects):
            if image and (x + width > image.width or y + height > image.height):
                raise TalosError(f"rects[{number}] leaves the image, which is {image.width} by {image.height}; move it")
        return np.array(doc.rects, np.int64)
    if image is None:  # nothing says how many frames there are, so none is refused
        return np.broadcast_to(np.array([0, 0, *(doc.frame_size or (16, 16))]), (MAX_PICTURES * doc.views, 4))
    width, height = doc.frame_size or (image.width, image.height)
    lefts = np.arange(doc.margin, image.width - width + 1, width + doc.spacing)
    tops = np.arange(doc.margin, image.height - height + 1, height + doc.spacing)
    if not 0 < (count := len(lefts) * len(tops)) <= MAX_PICTURES:
        raise TalosError(
            f"a frameSize of {width} by {height} cuts its image, {image.width} by {image.height}, into {count:,} "
            f"pictures; choose one that gives from 1 to {MAX_PICTURES:,}"
        )
    return np.array([(x, y, width, height) for y in tops for x in lefts], np.int64)


def _animation(doc: _AnimationDoc) -> Animation:
    count = len(doc.frames)
    durations = [1 / doc.fps] * count if doc.durations is None else doc.durations
    if len(durations) != count:
        raise TalosError(f"has {count} frames and {len(durations)} durations; give seconds for each frame")
    if doc.next and doc.mode != "once":
        raise TalosError('it never ends, so "next" would never play; add "mode": "once"')
    entries = (*range(count), *(range(count - 2, 0, -1) if doc.mode == "pingpong" else ()))
    ends = np.cumsum([durations[entry] for entry in entries]).tolist()
    return Animation(tuple(doc.frames[entry] for entry in entries), entries, tuple(ends), doc.mode != "once", doc.next)
