"""Turns the world's meshes into batches of instances: gathered once for a frame, then culled for each pass."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from talos.assets.shapes import BUILT_IN_MESHES
from talos.ecs import Columns, World, schema_of, symbol_of, table_of
from talos.physics.components import Controller
from talos.render import culling, packing
from talos.render.components import MaterialOverride, Mesh
from talos.render.culling import BINS, BLENDED, LEFT_OUT, MIRRORED, NO_SHADOW, VEILED
from talos.render.layer import ids_of
from talos.render.palette import Palette, Style
from talos.render.poses import History, Poses, moved_since, placed, written_since

if TYPE_CHECKING:
    from talos.assets.store import Assets
    from talos.camera.lens import Floats
    from talos.core.app import App
    from talos.render.figures import Figures, Posed

_OPTIONAL = (Controller, MaterialOverride)
_OVERRIDES = ("base_color", "opacity", "emissive", "roughness", "metallic", "checker", "emissive_strength", "alpha")
_NO_MARKS, _NO_OVERRIDES = np.zeros(0, np.uint8), np.zeros((0, len(_OVERRIDES)), np.float32)
_BUILT_IN = [symbol_of(name) for name in BUILT_IN_MESHES]
_LOOK_FIELDS = [each for each in schema_of(Mesh).fields if each.name != "tint"]
_SIDES = np.array([*([*axis * sign, 1] for axis in np.eye(3) for sign in (1, -1)), [0, 0, 0, 1]])
_MOST_RUNS = 256  # draw calls for sorting see-through things among one another; past it, each mesh is sorted alone
_SPARE_LOOKS = 4096  # a game may make up new colours for ever, so the palette starts afresh now and then


@dataclass(frozen=True)
class Batch:
    """The instances of one draw call. Its rows are good until the next batches of that kind are asked for."""

    style: Style
    rows: NDArray[np.float32]
    flags: int  # of render/culling.py
    size: float  # the radius of the largest, as a share of half the picture's height


@dataclass
class _Table:
    """One table's pieces, and where they are. What nobody wrote is kept from frame to frame."""

    pieces: NDArray[np.uint32]
    ids: NDArray[np.uint32]
    casts: bool
    balls: NDArray[np.float32] = field(init=False)
    bins: NDArray[np.int32] = field(init=False)
    sizes: NDArray[np.float32] = field(init=False)
    chosen: NDArray[np.uint32] = field(init=False)
    poses: Poses = field(init=False)
    tint: NDArray[np.float32] = field(init=False)
    overrides: NDArray[np.float32] = field(init=False)
    animated: bool = False
    posed: Posed | None = None  # in an animated table, a part for each piece
    settled: bool = False  # whether `balls` and `bins` follow from the columns alone

    def __post_init__(self) -> None:
        count = len(self.pieces)
        self.balls, self.bins = np.empty((4, count), np.float32), np.empty(count, np.int32)
        self.sizes, self.chosen = np.empty(count, np.float32), np.empty((count, 2), np.uint32)


class Instances:
    def __init__(self, world: World, assets: Assets, history: History | None = None) -> None:
        self._world, self.assets, self._history = world, assets, history
        self.palette, self._most_looks = Palette(assets), _SPARE_LOOKS
        self._tables: dict[object, _Table] = {}
        self._rows: dict[tuple[int, int], NDArray[np.float32]] = {}
        self.figures: Figures | None = None  # without them, every model stands at rest
        self._mark = world._mark()
        for each in (culling.find_pieces, culling.enclose, culling.cull, packing.pack):
            each.prepare()

    def gather(self, alpha: float = 1.0, veiled: Sequence[int] = (), only: Sequence[int] | None = None) -> None:
        """Read the meshes, or `only` these, `alpha` of the way through the last tick. The `veiled` are kept apart."""
        afresh = self.palette.version != self.assets._version or self._looks() > self._most_looks
        if afresh:
            self.palette, self._tables = Palette(self.assets), {}
        tables: dict[object, _Table] = {}
        if self.figures is not None:
            self.figures.begin(alpha if self._history is not None else 1.0)
        for pose, mesh, extras in meshes_of(self._world):
            table, animated = self._tables.get(table_of(mesh)), self.figures is not None and self.figures.among(mesh)
            if table is None or table.animated != animated or table_of(mesh).written_since(self._mark, _LOOK_FIELDS):
                table = _Table(
                    self._pieces(mesh, animated), ids_of(mesh.handles), bool(mesh.cast_shadow.any()), animated
                )
            tables[table_of(mesh)] = table
            self._place(table, pose, mesh, extras, alpha, veiled, only)
        self._tables, self._mark = tables, self._world._mark()
        if afresh:
            self._most_looks = 2 * self._looks() + _SPARE_LOOKS

    def seen(self, clip: Floats) -> tuple[list[Batch], list[Batch]]:
        """Return what a camera sees: the opaque batches, and the see-through ones from the back to the front."""
        batches = self._select(list(self._tables.values()), _planes(clip), 0, NO_SHADOW, packing.INSTANCE_FLOATS)
        blended = [batch for batch in batches if batch.flags & BLENDED]
        # What is largest is mostly the ground and the backdrop, which then go unshaded wherever the rest hides them.
        opaque = sorted((batch for batch in batches if not batch.flags & BLENDED), key=lambda batch: batch.size)
        return opaque, _back_to_front(blended)

    def casters(self, clip: Floats) -> list[Batch]:
        """Return what casts a shadow into a light's view, however far before or behind it."""
        planes = _planes(clip)
        planes[4:6] = (0, 0, 0, 1)
        tables = [table for table in self._tables.values() if table.casts]
        still, posed = [each for each in tables if not each.animated], [each for each in tables if each.animated]
        batches = self._select(still, planes, NO_SHADOW, VEILED, packing.CASTER_FLOATS)
        # A short row has no room to say where its pose is.
        return batches + self._select(posed, planes, NO_SHADOW, VEILED, packing.INSTANCE_FLOATS) if posed else batches

    def _looks(self) -> int:
        return len(self.palette.looks) + len(self.palette.posed_looks)

    def _pieces(self, mesh: Columns, animated: bool) -> NDArray[np.uint32]:
        pieces = np.empty((len(mesh.handles), 2), np.int32)
        while True:
            looks = self.palette.posed_looks if animated else self.palette.looks
            count = culling.find_pieces(mesh.asset, mesh.material, mesh.visible, looks, pieces)
            if count < 0:
                self.palette.learn(mesh, animated)
            elif count > len(pieces):
                pieces = np.empty((count, 2), np.int32)
            else:
                return pieces[:count].view(np.uint32)

    def _place(
        self, table: _Table, pose: Columns, mesh: Columns, extras: dict[type, Columns],
        alpha: float, veiled: Sequence[int], only: Sequence[int] | None,
    ) -> None:  # fmt: skip
        poses = (pose.position, pose.rotation, pose.scale)
        blending = self._history is not None and alpha < 1.0 and self._history.moved(pose)
        if self._history is not None and blending:
            poses = self._history.blended(pose, alpha)
        if Controller in extras:
            poses = fitted(poses, mesh, extras[Controller])
        table.poses, table.tint, table.overrides = poses, mesh.tint, _NO_OVERRIDES
        if MaterialOverride in extras:
            table.overrides = np.column_stack([getattr(extras[MaterialOverride], name) for name in _OVERRIDES])
        marks = _marks(mesh.handles, table.overrides, veiled, only)
        if self.figures is not None and table.animated:
            table.posed = self.figures.pose(self.palette, mesh, table.pieces, table.overrides)
        settled = not (table.animated or blending or veiled or only is not None)
        written = moved_since(pose, self._mark) or any(written_since(mesh, cls, self._mark) for cls in extras)
        if written or not (settled and table.settled):
            pieces, parts = (table.posed or table).pieces, table.posed or self.palette
            culling.enclose(pieces, *poses, mesh.cast_shadow, marks, parts.boxes, parts.bins, table.balls, table.bins)
        table.settled = settled

    def _select(
        self, tables: list[_Table], planes: NDArray[np.float32], refused: int, ignored: int, floats: int
    ) -> list[Batch]:
        palette = self.palette
        counts = np.zeros(len(palette.styles) * BINS, np.int64)
        largest = np.zeros(len(counts), np.float32)
        found = [
            culling.cull(each.balls, each.bins, planes, refused, ~ignored, each.sizes, each.chosen, counts, largest)
            for each in tables
        ]
        if (kind := (refused, floats)) not in self._rows or sum(found) > len(self._rows[kind]):
            self._rows[kind] = np.empty((sum(found) * 3 // 2, floats), np.float32)
        rows, ends = self._rows[kind], counts.cumsum()
        cursors = (ends - counts).view(np.uint64)
        for table, count in zip(tables, found, strict=True):
            if count:
                columns = *table.poses, table.tint, table.ids, table.overrides
                pieces, source = (table.posed or table).pieces, table.posed or palette
                parts = source.matrices, source.offset, source.paints
                packing.pack(table.chosen[:count], pieces, *columns, *parts, table.balls, planes[4], cursors, rows)
        batches = [
            Batch(palette.styles[n // BINS], rows[ends[n] - counts[n] : ends[n]], n % BINS, float(largest[n]))
            for n in counts.nonzero()[0].tolist()
        ]
        return sorted(batches, key=lambda batch: (batch.style.order, batch.flags & (MIRRORED | VEILED)))


def meshes_of(world: World) -> Iterator[tuple[Columns, Columns, dict[type, Columns]]]:
    """Yield the poses and meshes of each table, and those of its other columns that bear on how they look."""
    optional = {
        cls: {table_of(each): each for each, _ in world.query(cls, Mesh).tables(readonly=True)} for cls in _OPTIONAL
    }
    for pose, mesh in placed(world, Mesh):
        table = table_of(mesh)
        yield pose, mesh, {cls: tables[table] for cls, tables in optional.items() if table in tables}


def figures_of(app: App, blending: bool = False, rehearsing: bool = False) -> Figures | None:
    """Return a new poser of the game's animated models, or None if it has no animation."""
    if "animation" not in app._plugins:
        return None
    from talos.render.figures import Figures

    return Figures(app, blending, rehearsing)


def distinct_meshes(world: World) -> list[Mesh]:
    """Return a mesh of each asset and material in the world, whether or not it is visible."""
    meshes = []
    for (mesh,) in world.query(Mesh).tables(readonly=True):
        _, rows = np.unique(np.column_stack([mesh.asset, mesh.material]), axis=0, return_index=True)
        meshes += [world.copy(handle, Mesh) for handle in mesh.handles[rows].tolist()]
    for each in meshes:
        each.visible = True
    return meshes


def fitted(poses: Poses, mesh: Columns, controllers: Columns) -> Poses:
    """Make each built-in mesh fill its character's capsule, which stands on the entity's position and is not scaled."""
    position, rotation, scale = poses
    fits, width, height = np.isin(mesh.asset, _BUILT_IN), 2 * controllers.radius, controllers.height
    size = np.column_stack([width, np.where(mesh.asset == symbol_of("capsule"), height / 2, height), width])
    position = position.copy()
    position[:, 1] += fits * height / 2
    return position, rotation, np.where(fits[:, None], size, scale).astype(np.float32)


def _marks(
    handles: NDArray[np.int64], overrides: NDArray[np.float32], veiled: Sequence[int], only: Sequence[int] | None
) -> NDArray[np.uint8]:
    if not (len(overrides) or veiled or only is not None):
        return _NO_MARKS
    marks = np.zeros(len(handles), np.uint8)
    if len(overrides):
        opacity, alpha = overrides[:, 3], overrides[:, packing.PAINT_FLOATS]
        marks[((opacity >= 0) & (opacity < 1)) | (alpha < 1)] = BLENDED
    if veiled:
        marks[np.isin(handles, veiled)] |= VEILED
    if only is not None:
        marks[~np.isin(handles, only)] |= LEFT_OUT
    return marks


def _planes(clip: Floats) -> NDArray[np.float32]:
    """Return the six planes round a view, facing in, and a seventh for how far it is to the picture's edge there."""
    planes = _SIDES @ clip
    lengths = np.sqrt(np.square(planes[:, :3]).sum(axis=1, keepdims=True))
    lengths[6] = math.hypot(*clip[1, :3].tolist())
    return np.asarray(planes / np.maximum(lengths, 1e-30), np.float32)


def _back_to_front(batches: list[Batch]) -> list[Batch]:
    if not batches:
        return []
    rows = np.concatenate([batch.rows for batch in batches])
    owners = np.repeat(np.arange(len(batches)), [len(batch.rows) for batch in batches])
    order = np.argsort(-rows[:, packing.DEPTH], kind="stable")
    if np.count_nonzero(np.diff(owners[order])) >= max(_MOST_RUNS, len(batches)):
        depths = np.array([batch.rows[:, packing.DEPTH].mean() for batch in batches])
        order = order[np.lexsort((owners[order], -depths[owners[order]]))]
    rows, owners = rows[order], owners[order]
    edges = [0, *(np.diff(owners).nonzero()[0] + 1).tolist(), len(rows)]
    runs = ((batches[owners[start]], rows[start:end]) for start, end in pairwise(edges))
    return [Batch(batch.style, run, batch.flags, batch.size) for batch, run in runs]
