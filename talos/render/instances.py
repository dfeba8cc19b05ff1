"""Gathers the world's meshes into one array of instances, mesh by mesh, repacking only the tables that changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np
from numpy.typing import NDArray

from talos.ecs import Columns, World, table_of
from talos.physics.components import Controller
from talos.render import packing
from talos.render.components import MaterialOverride, Mesh
from talos.render.frame import INSTANCE_FLOATS, Batch
from talos.render.palette import MESH_SYMBOLS, MESHES, Palette
from talos.render.poses import History, moved_since, placed, written_since
from talos.render.veil import Veil

_GROUPS = 2 * len(MESHES)
_CAPSULE = MESHES.index("capsule")
_OPTIONAL = (Controller, MaterialOverride)
# Where each field of an override goes in an instance.
_OVERRIDES: dict[str, slice | int] = {
    "base_color": slice(12, 15),
    "emissive": slice(16, 19),
    "roughness": 3,
    "metallic": 11,
    "checker": 15,
}


@dataclass
class _Packed:
    """What is known of one table since it was last packed."""

    kinds: NDArray[np.int32]
    counts: NDArray[np.int64]  # by group
    materials: int  # how many the palette had, since it renumbers them as it grows
    starts: NDArray[np.int64] = field(default_factory=lambda: np.full(_GROUPS, -1))
    blended: bool = False
    places: NDArray[np.int32] = field(default_factory=lambda: np.zeros(0, np.int32))  # of each row; -1 if hidden


@dataclass(frozen=True)
class _Table:
    pose: Columns
    mesh: Columns
    extras: dict[type, Columns]
    packed: _Packed


class Instances:
    def __init__(self, world: World, history: History | None = None) -> None:
        self._world, self._history = world, history
        self._palette, self._veil = Palette(), Veil()
        self._rows = np.zeros((0, INSTANCE_FLOATS), np.float32)
        self._packed: dict[object, _Packed] = {}
        self._starts = np.full(_GROUPS + 1, -1)
        self._mark = world.mark()
        packing.classify.prepare()
        packing.pack.prepare()

    def gather(self, alpha: float = 1.0, veiled: Sequence[int] = ()) -> list[Batch]:
        """Return a batch for each mesh in use, `alpha` of the way through the last tick, good until the next call.

        The entities in `veiled` come in batches of their own.
        """
        self._veil.put_back()
        tables = list(self._tables())
        for table in tables:  # one table's new material renumbers those of the tables before it
            self._classify(table)
        counts = np.array([table.packed.counts for table in tables], np.int64).reshape(-1, _GROUPS)
        starts = np.concatenate([[0], counts.sum(axis=0).cumsum()])
        grown = starts[-1] > len(self._rows)
        if grown:
            self._rows = np.empty((starts[-1] * 3 // 2, INSTANCE_FLOATS), np.float32)
        offsets = starts[:-1] + counts.cumsum(axis=0) - counts
        # Each mesh has a buffer of its own, which holds its rows from the first: there, only these must stay put.
        shifted = (starts != self._starts)[:-1:2]
        repacked = np.array([self._pack(*each, alpha, grown) for each in zip(tables, offsets, strict=True)], bool)
        dirty = (counts > 0) & repacked.reshape(-1, 1)
        low = np.where(dirty, offsets, starts[-1]).reshape(-1, len(MESHES), 2).min(axis=(0, 2), initial=starts[-1])
        high = np.where(dirty, offsets + counts, 0).reshape(-1, len(MESHES), 2).max(axis=(0, 2), initial=0)
        self._packed = {table_of(table.mesh): table.packed for table in tables}
        self._starts, self._mark = starts, self._world.mark()
        batches, firsts = [], []
        for index, name in enumerate(MESHES):
            first, uncast, end = starts[2 * index : 2 * index + 3].tolist()
            if end > first:
                changed = range(end - first) if shifted[index] else range(low[index] - first, high[index] - first)
                batches.append(Batch(name, self._rows[first:end], uncast - first, changed))
                firsts.append(first)
        places = [table.packed.places[np.isin(table.mesh.handles, veiled)] for table in tables if veiled]
        return self._veil.take(batches, firsts, np.concatenate([np.zeros(0, np.intp), *places]))

    def _tables(self) -> Iterator[_Table]:
        for present in product((False, True), repeat=len(_OPTIONAL)):
            extras = [cls for cls, there in zip(_OPTIONAL, present, strict=True) if there]
            absent = [cls for cls in _OPTIONAL if cls not in extras]
            for pose, mesh, *columns in placed(self._world, Mesh, *extras, without=absent):
                packed = self._packed.get(table_of(mesh))
                if packed is None or written_since(mesh, Mesh, self._mark):
                    packed = _Packed(np.empty((len(mesh.handles), 2), np.int32), np.zeros(_GROUPS, np.int64), -1)
                table = _Table(pose, mesh, dict(zip(extras, columns, strict=True)), packed)
                self._classify(table)
                yield table

    def _classify(self, table: _Table) -> None:
        mesh, packed, palette = table.mesh, table.packed, self._palette
        columns = mesh.asset, mesh.material, mesh.visible, mesh.cast_shadow
        while packed.materials != len(palette.symbols):
            packed.counts[:] = 0
            if packing.classify(*columns, MESH_SYMBOLS, palette.symbols, packed.kinds, packed.counts):
                packed.materials = len(palette.symbols)
            else:
                palette.learn(mesh)

    def _pack(self, table: _Table, starts: NDArray[np.int64], alpha: float, forced: bool) -> bool:
        """Pack a table unless its rows are there already. Return whether it did."""
        pose, mesh, packed, history = table.pose, table.mesh, table.packed, self._history
        blending = history is not None and alpha < 1.0 and history.moved(pose)
        written = moved_since(pose, self._mark) or any(written_since(mesh, cls, self._mark) for cls in table.extras)
        displaced = ((starts != packed.starts) & (packed.counts > 0)).any()
        if not (forced or blending or packed.blended or written or displaced):
            return False
        packed.starts, packed.blended = starts, blending
        rows, places = self._rows, np.empty(len(packed.kinds), np.int32)
        surfaces, packed.places = self._palette.surfaces, places
        packing.pack(
            packed.kinds, pose.position, pose.rotation, pose.scale, mesh.tint, surfaces, starts.copy(), rows, places
        )
        if history is not None and blending:
            history.blend(mesh.handles, places, alpha, rows)
        if (controllers := table.extras.get(Controller)) is not None:
            _fit(rows, places, controllers, packed.kinds[:, 0] // 2 == _CAPSULE)
        if (overrides := table.extras.get(MaterialOverride)) is not None:
            _override(rows, places, overrides, mesh.tint)
        return True


def _fit(
    rows: NDArray[np.float32], places: NDArray[np.int32], controllers: Columns, capsules: NDArray[np.bool_]
) -> None:
    """Make each mesh fill its character's capsule, which stands on the entity's position and is not scaled."""
    shown = places >= 0
    at, width, height = places[shown], 2 * controllers.radius[shown], controllers.height[shown]
    rows[at, 1] += height / 2
    rows[at, 8] = rows[at, 10] = width
    rows[at, 9] = np.where(capsules[shown], height / 2, height)


def _override(
    rows: NDArray[np.float32], places: NDArray[np.int32], overrides: Columns, tint: NDArray[np.float32]
) -> None:
    for name, columns in _OVERRIDES.items():
        values = getattr(overrides, name)
        is_color = values.ndim > 1
        chosen = (places >= 0) & ((values[:, 0] if is_color else values) >= 0)
        rows[places[chosen], columns] = values[chosen] * tint[chosen] if is_color else values[chosen]
