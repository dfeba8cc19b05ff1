"""Draws labels, and the text of `game.debug`."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talos.ecs import value_of
from talos.render import programs
from talos.render.glyphs import Atlas, Face, printable
from talos.render.ink import ink
from talos.render.label import MOST_CHARACTERS, Label
from talos.render.poses import placed
from talos.render.quads import Quads

if TYPE_CHECKING:
    import moderngl

    from talos.camera.lens import Floats, Lens
    from talos.core.app import App
    from talos.render.layer import Pass, Shot, Stage
    from talos.render.poses import History

MOST_TEXTS = 1000  # in one picture: the nearest
_ATTRIBUTES = {"box": 4, "texel": 2, "anchor": 3, "zoom": 1, "color": 4}
_SIZES = (8, 11, 16, 22, 32, 45, 64, 90, 128)  # at which text that grows and shrinks is kept
_SMALLEST, _PITCH, _WEIGHT = 9, 1.25, 600
_MOST_LAYOUTS = 4096


class _Text(NamedTuple):
    text: str
    anchor: tuple[float, ...]  # -1 to 1 across the picture, up it and into it
    em: float  # as a share of the picture's height
    color: tuple[float, ...]
    on_top: bool
    scaled: bool = False  # its size changes with its distance
    outline: bool = True


class TextLayer:
    """All text is one draw call, after anti-aliasing, which would blur it. So it tests the world's depth itself."""

    def __init__(self, app: App, gl: moderngl.Context, history: History | None) -> None:
        self._app, self._gl, self._history = app, gl, history
        self._quads: dict[bool, Quads] = {}  # by whether the depth has several samples
        self._depth: moderngl.Texture
        self._atlas, self._uploaded = Atlas(), -1
        self._texture = gl.texture((1, 1), 2)
        self._layouts: dict[tuple[str, Face, bool], NDArray[np.float32]] = {}
        self._texts: list[_Text] = []
        self._corner: list[_Text] = []
        if history is not None:
            history.track(Label)

    def gather(self, shot: Shot) -> None:
        assert shot.lens is not None
        if self._atlas.tidy() or len(self._layouts) > _MOST_LAYOUTS:
            self._layouts.clear()
        notes = self._app._sketch.notes()[-MOST_TEXTS:] if shot.only is None else []
        self._texts, self._corner = list(self._labels(shot, shot.lens)), []
        pinned = [note for note in notes if note.position is not None]
        anchors, seen = _project(shot.lens, np.array([note.position for note in pinned]).reshape(-1, 3))
        for note, anchor, shown in zip(pinned, anchors.tolist(), seen, strict=True):
            if shown:
                self._texts.append(_Text(note.text, anchor[:3], note.size / 720, note.color, note.on_top))
        self._texts = sorted(self._texts, key=lambda text: (text.on_top, -text.anchor[2]))[-MOST_TEXTS:]
        if shot.hud:
            unpinned = (note for note in notes if note.position is None)
            self._corner = [_Text(note.text, (), note.size / 720, note.color, True) for note in unpinned]

    def draw(self, stage: Stage, view: Pass) -> None:
        if stage == "overlay":
            self._depth = cast("moderngl.Texture", self._gl.fbo.depth_attachment)
        if stage != "screen":
            return
        height = view.size[1]
        blocks = [self._set(text, height, True) for text in self._texts]
        down = height * 0.25  # clear of a HUD's first rows
        for text in self._corner:
            if down < height:
                down += round(_face(text, height).pixels * _PITCH) * (text.text.count("\n") + 1)
                anchor = -1 + 0.05 / view.lens.aspect, 1 - 2 * down / height, 0.0
                blocks.append(self._set(text._replace(anchor=anchor), height, False))
        if (sampled := self._depth.samples > 0) not in self._quads:
            self._quads[sampled] = Quads(self._gl, programs.build(self._gl, "text", SAMPLED=sampled), _ATTRIBUTES)
        if blocks:
            glyphs, shared = zip(*blocks, strict=True)
            each = np.repeat(np.array(shared, np.float32), list(map(len, glyphs)), axis=0)
            self._bind_atlas()
            self._depth.use(1)
            shrink = np.divide(self._depth.size, view.size)
            uniforms: dict[str, ArrayLike] = {"viewport": view.size, "world_depth": 1, "shrink": shrink}
            self._quads[sampled].draw(np.hstack([np.concatenate(glyphs), each]), uniforms, view.stats)

    def _labels(self, shot: Shot, lens: Lens) -> Iterator[_Text]:
        for pose, labels in placed(self._app.world, Label):
            position = pose.position if self._history is None else self._history.blended(pose, self._app.alpha)[0]
            points = position + labels.offset
            anchors, seen = _project(lens, points)
            left = 1 - np.linalg.norm(points - lens.position, axis=1) / np.where(labels.range > 0, labels.range, np.inf)
            opacity = np.clip(labels.opacity, 0, 1) * np.clip(left * 5, 0, 1)
            seen &= labels.visible & (opacity > 0)
            if shot.only is not None:
                seen &= np.isin(pose.handles, shot.only)
            rows = np.flatnonzero(seen)
            rows = rows[anchors[rows, 2].argsort(kind="stable")[:MOST_TEXTS]]
            metres = labels.height[rows]
            ems = np.where(metres > 0, metres / (2 * lens.half_height * anchors[rows, 3]), labels.size[rows] / 720)
            for row, em, anchor in zip(rows.tolist(), ems.tolist(), anchors[rows, :3].tolist(), strict=True):
                if 0 < em < math.inf:
                    red, green, blue, alpha = ink(value_of(int(labels.color[row])))
                    text, color = str(labels.text[row])[:MOST_CHARACTERS], (red, green, blue, alpha * opacity[row])
                    yield _Text(
                        text, anchor, em, color, labels.on_top[row], labels.height[row] > 0, labels.outline[row]
                    )

    def _set(self, text: _Text, height: int, centred: bool) -> tuple[NDArray[np.float32], tuple[float, ...]]:
        """Return a text's glyphs, and what they have in common."""
        face = _face(text, height)
        if (key := (text.text, face, centred)) not in self._layouts:
            lines = printable(text.text).split("\n")
            parts = []
            for above, line in enumerate(reversed(lines)):
                glyphs, width = self._atlas.line(face, line)
                glyphs[:, :2] -= round(width / 2) * centred, round(face.pixels * (0.3 + _PITCH * above))
                parts.append(glyphs)
            self._layouts[key] = np.concatenate(parts)
        zoom = text.em * height / face.pixels if text.scaled else 0.0
        return self._layouts[key], (*text.anchor[:2], -1.0 if text.on_top else text.anchor[2], zoom, *text.color)

    def _bind_atlas(self) -> None:
        if self._uploaded != self._atlas.version:
            self._texture.release()
            self._texture = self._gl.texture(self._atlas.pixels.shape[1::-1], 2, self._atlas.pixels)
            self._uploaded = self._atlas.version
        self._texture.use(0)


def _face(text: _Text, height: int) -> Face:
    wanted = text.em * height
    if text.scaled:
        pixels = next((size for size in _SIZES if size >= wanted), _SIZES[-1])
    else:
        pixels = min(max(round(wanted), _SMALLEST), 4 * _SIZES[-1])
    return Face(pixels, _WEIGHT, max(1, round(pixels / 13)) if text.outline else 0)


def _project(lens: Lens, points: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """Return each point's place in the picture and its clip w, and whether text there could be seen."""
    with np.errstate(all="ignore"):
        matrix = lens.matrix()
        clip = points @ matrix[:, :3].T + matrix[:, 3]
        clip[:, :3] /= clip[:, 3:]
        return clip, (clip[:, 3] > 0) & (np.abs(clip[:, :3]) <= (2, 2, 1)).all(axis=1)
