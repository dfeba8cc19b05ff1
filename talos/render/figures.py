"""Poses the animated models for one picture: bones and weights for the vertex shader, and a box round each part."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from talos.animation.components import Animator
from talos.animation.machine import CUT
from talos.animation.plugin import AnimationPlugin
from talos.animation.rig import rig_of
from talos.animation.sampling import Poses, at_bind, place
from talos.assets.shapes import BUILT_IN_MESHES
from talos.ecs import Columns, table_of, value_of
from talos.render import bones
from talos.render.culling import BINS
from talos.render.palette import ROOM_TO_MOVE, Palette
from talos.render.skeletons import FIRST_BONE, SKINNED, Skeleton, skeleton_of

if TYPE_CHECKING:
    from talos.animation.troupe import Troupe
    from talos.assets.model import Floats
    from talos.core.app import App

Rows = NDArray[np.int64]
_CHECKER = 9  # in a paint. Only a built-in has a checker, so a bent part says there where its pose starts


@dataclass(frozen=True)
class Posed:
    """One table's pieces, each with a part of its own, in the arrays that a `Palette` has for parts."""

    pieces: NDArray[np.uint32]
    bins: NDArray[np.int32]
    boxes: Floats
    matrices: Floats
    offset: NDArray[np.bool_]
    paints: Floats


class Figures:
    """`blending` makes ready to draw between ticks. `rehearsing` takes every model for animated, and at rest."""

    def __init__(self, app: App, blending: bool = False, rehearsing: bool = False) -> None:
        self._app, self._rehearsing = app, rehearsing
        self._troupes: list[Troupe] = []
        self._poses: dict[int, Poses] = {}  # of each troupe, as drawn
        self._store, self._used, self._alpha = np.zeros((0, 4), np.float32), 0, 1.0
        bones.pose_figures.prepare()
        if blending:
            bones.between_ticks.prepare()

    @property
    def texels(self) -> Floats:
        """The poses since `begin`, end to end."""
        return self._store[: self._used]

    def begin(self, alpha: float = 1.0) -> None:
        """Start a picture, `alpha` of the way through the last tick."""
        self._troupes, self._poses, self._used, self._alpha = [], {}, 0, alpha
        if not self._rehearsing and (animation := self._app.plugin(AnimationPlugin)) is not None:
            animation.refresh()
            self._troupes = animation.troupes

    def among(self, mesh: Columns) -> bool:
        """Say whether a table's entities are animated."""
        return self._rehearsing or any(kind.schema.cls is Animator for kind in table_of(mesh).kinds)

    def pose(self, palette: Palette, mesh: Columns, pieces: NDArray[np.uint32], overrides: Floats) -> Posed:
        """Pose a table's pieces, which are of `posed_looks`. Models lose any checker that `overrides` gives them."""
        owners, parts = pieces.T
        own = np.column_stack([owners, np.arange(len(pieces), dtype=np.uint32)])
        placing = palette.boxes.take(parts, axis=0), palette.matrices.take(parts, axis=0), palette.offset[parts]
        posed = Posed(own, palette.bins[parts], *placing, palette.paints.take(parts, axis=0))
        shown, firsts = np.unique(owners, return_index=True)
        for skeleton, poses, which, rows in self._groups(mesh.handles[shown], mesh.asset[shown]):
            size, span = skeleton.texels, firsts[which, None] + np.arange(len(skeleton.parts))
            starts = self._used + size * np.arange(len(rows))
            texels = self._more(len(rows) * size).reshape(len(rows), -1)
            _pose(skeleton, poses, rows, firsts[which], texels, posed.matrices, posed.boxes, posed.bins)
            posed.offset[span] = skeleton.parts[:, SKINNED] == 0
            posed.paints[span, _CHECKER] = starts[:, None] + 3 * skeleton.parts[:, FIRST_BONE]
            if len(overrides):
                overrides[shown[which], _CHECKER] = -1
            roomy = np.array([style.shader is not None for style in palette.styles])
            if roomy.any():
                posed.boxes[span[roomy[posed.bins[span] // BINS]], 3:] *= ROOM_TO_MOVE
        return posed

    def enclose(self, handles: Rows, corners: NDArray[np.float64]) -> None:
        """Write over the least and greatest corners, (n, 2, 3), of those of these entities' models that are posed."""
        for number, which, rows in self._members(handles):
            skeleton = skeleton_of(self._troupes[number].model)
            if count := len(rows) * len(skeleton.parts):
                texels, matrices = np.empty((len(rows), 4 * skeleton.texels), "f4"), np.empty((count, 12), "f4")
                boxes, firsts = np.empty((count, 6), "f4"), np.arange(0, count, len(skeleton.parts))
                _pose(skeleton, self._drawn(number), rows, firsts, texels, matrices, boxes, np.zeros(count, "i4"))
                centre, half = boxes.reshape(len(rows), -1, 2, 3).transpose(2, 0, 1, 3)
                corners[which, 0], corners[which, 1] = (centre - half).min(axis=1), (centre + half).max(axis=1)

    def _groups(self, handles: Rows, assets: Rows) -> Iterator[tuple[Skeleton, Poses, Rows, Rows]]:
        """Yield each skeleton with some poses, those of `handles` that take them, and the row that each takes."""
        left = np.ones(len(handles), np.bool_)
        for number, which, rows in self._members(handles):
            left[which] = False
            yield skeleton_of(self._troupes[number].model), self._drawn(number), which, rows
        for symbol in np.unique(assets[left]).tolist():  # an animator that cannot run leaves its model at rest
            if (name := value_of(symbol)) not in BUILT_IN_MESHES:
                model, which = self._app.assets.model(name), (left & (assets == symbol)).nonzero()[0]
                yield skeleton_of(model), at_bind(rig_of(model)), which, np.zeros_like(which)

    def _members(self, handles: Rows) -> Iterator[tuple[int, Rows, Rows]]:
        for number, troupe in enumerate(self._troupes):
            _, which, rows = np.intersect1d(handles, troupe.handles, assume_unique=True, return_indices=True)
            if len(which):
                yield number, which, rows

    def _drawn(self, number: int) -> Poses:
        troupe = self._troupes[number]
        if self._alpha >= 1.0:
            return Poses(troupe.local, troupe.weights, troupe.matrices)
        if number not in self._poses:
            backs = np.where(troupe.happened & CUT, 0.0, 1.0 - self._alpha).astype(np.float32)
            weights = troupe.weights + (troupe.weights_before - troupe.weights) * backs[:, None]
            poses = self._poses[number] = Poses(np.empty_like(troupe.local), weights, np.empty_like(troupe.matrices))
            bones.between_ticks(troupe.local, troupe.local_before, backs, poses.local)
            place(troupe.rig.parents, poses.local, poses.matrices)
        return self._poses[number]

    def _more(self, texels: int) -> Floats:
        start, self._used = self._used, self._used + texels
        if self._used > len(self._store):
            self._store = np.pad(self._store, ((0, self._used * 3 // 2 - len(self._store)), (0, 0)))
        return self._store[start : self._used]


def _pose(
    skeleton: Skeleton, poses: Poses, rows: Rows, firsts: Rows,
    texels: Floats, matrices: Floats, boxes: Floats, bins: NDArray[np.int32],
) -> None:  # fmt: skip
    if len(skeleton.weights):
        texels[:, -len(skeleton.weights) :] = poses.weights[rows[:, None], skeleton.weights]
    bones.pose_figures(
        *(rows, firsts, poses.matrices.reshape(len(poses.matrices), -1, 12), skeleton.bone_nodes),
        *(skeleton.inverse_binds, skeleton.parts, skeleton.limb_bones, skeleton.limb_boxes, skeleton.reaches),
        *(texels, matrices, boxes, bins),
    )
