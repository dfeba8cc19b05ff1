"""Accessors as numpy arrays: interleaved, normalised, sparse, or with no buffer at all."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from talos.assets.files import at
from talos.assets.gltf.container import Container
from talos.assets.gltf.document import Accessor, Sparse, inconsistent, pick
from talos.assets.model import Floats
from talos.errors import TalosError

MAX_NUMBERS = 100_000_000  # counting an accessor each time that it is used, since a few bytes can claim any number
_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Accessors:
    """Reads the accessors of one file. Each comes back with a row for each element."""

    def __init__(self, container: Container) -> None:
        self._container = container
        self._numbers = 0

    def floats(self, index: int, *types: str, mend: bool = False) -> Floats:
        """Return an accessor of one of `types`. With `mend`, what is not finite becomes 0 instead of an error."""
        accessor, raw = self._read(index, types)
        values = raw.astype(np.float32)
        if accessor.normalized and raw.dtype.kind != "f":
            values = np.maximum(values / np.float32(np.iinfo(raw.dtype).max), np.float32(-1))
        elif not (sound := np.abs(values) <= 1e30).all():
            if not mend:
                raise inconsistent(f"accessor {index} holds a number that is not finite")
            values[~sound] = 0
        return values

    def fractions(self, index: int, *types: str) -> Floats:
        """Do as `floats` for colours and weights, whose integers are shares even if the file forgets to say so."""
        values, accessor = self.floats(index, *types, mend=True), self._container.document.accessors[index]
        kind = np.dtype(_TYPES[accessor.component_type])
        if kind.kind != "f" and not accessor.normalized:
            values /= np.iinfo(kind).max
        return np.maximum(values, np.float32(0))

    def integers(self, index: int, type: str) -> NDArray[np.uint32]:
        """Return an accessor of indices or joints."""
        _, raw = self._read(index, (type,))
        if raw.dtype.kind != "u" and not ((raw >= 0) & (raw < 2.0**32)).all():
            raise inconsistent(f"accessor {index} holds indices, and one is negative or not finite")
        return raw.astype(np.uint32)

    def spend(self, numbers: int) -> None:
        """Count numbers that are about to be held, and refuse a model that has too many."""
        self._numbers += numbers
        if self._numbers > MAX_NUMBERS:
            raise TalosError(f"brings the model to over {MAX_NUMBERS:,} numbers; simplify it, or split it")

    def _read(self, index: int, types: tuple[str, ...]) -> tuple[Accessor, NDArray[Any]]:
        accessor = pick(self._container.document.accessors, index, "accessor")
        with at(f"accessor {index}"):
            if accessor.type not in types:
                raise inconsistent(f"is {accessor.type} where {' or '.join(types)} is needed")
            shape, kind = (accessor.count, _WIDTHS[accessor.type]), _TYPES[accessor.component_type]
            if accessor.buffer_view is None:
                self.spend(shape[0] * shape[1])
                values = np.zeros(shape, kind)
            else:
                values = self._window(accessor.buffer_view, accessor.byte_offset, shape, kind)
                self.spend(values.size)
            return accessor, values if accessor.sparse is None else self._patched(values, accessor.sparse)

    def _window(self, view: int, offset: int, shape: tuple[int, int], kind: str) -> NDArray[Any]:
        data, item = self._container.view(view), np.dtype(kind).itemsize
        (count, width), size = shape, item * shape[1]
        stride = self._container.document.buffer_views[view].byte_stride or size
        if stride < size:
            raise inconsistent(f"its elements are {size} bytes long, and buffer view {view} spaces them by {stride}")
        if not count:
            return np.zeros(shape, kind)
        end = offset + stride * (count - 1) + size  # the last element needs no padding after it
        if end > len(data):
            raise inconsistent(f"its {count:,} elements end at byte {end:,}, and buffer view {view} has {len(data):,}")
        return np.ndarray((count, width), kind, data, offset, (stride, item))

    def _patched(self, values: NDArray[Any], sparse: Sparse) -> NDArray[Any]:
        where, what = sparse.indices, sparse.values
        rows = self._window(where.buffer_view, where.byte_offset, (sparse.count, 1), _TYPES[where.component_type])
        if rows.size and rows.max() >= len(values):
            raise inconsistent(f"its sparse index {rows.max()} is out of range for {len(values)} elements")
        values = values.copy()
        shape = sparse.count, values.shape[1]
        values[rows[:, 0]] = self._window(what.buffer_view, what.byte_offset, shape, values.dtype.str)
        return values
