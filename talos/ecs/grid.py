"""Grid: entities sorted into cells by position, so that a system finds its neighbours in linear time."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from talos.ecs.fields import Field, NDArray
from talos.ecs.jit.kernel import kernel
from talos.ecs.layout import WORD
from talos.ecs.memory import address_of, singles, words
from talos.ecs.table import Table

Box = tuple[int, int, int, int, int, int]
Cursor = tuple[int, int, int, int]  # the next entity to test, the end of its row of cells, and that row's Y and Z

FOUND = 64  # the room that `collect` needs
_ENOUGH = 16  # a caller may want only the first few, so it stops at the end of a row once it has this many

_PER_CELL = 1.5
_MOST_SORTINGS = 8
_SAMPLE = 256
_STRAYS = 64  # one in this many, at each end of each axis, is left to the border cells


class Cells:
    """A grid's header. The address of each copied field's cells follows."""

    COUNTS = 0  # three words: how many cells along each axis
    FRAME = 3  # four float32: the lowest corner, and cells to the metre
    STARTS = 5  # address of each cell's first entity
    POINTS = 6  # address of the sorted positions
    HANDLES = 7
    SIZE = 8


def _cell(grid: int, axis: int, position: float) -> int:
    """Return the cell along one axis. Whatever lies outside, NaN included, belongs to a border cell."""
    frame = singles(grid + Cells.FRAME * WORD)
    at, last = (position - frame[axis]) * frame[3], words(grid)[Cells.COUNTS + axis] - 1
    return (int(at) if at < last else last) if at > 0 else 0


def cover(grid: int, x: float, y: float, z: float, radius: float) -> Box:
    """Return the first and last cell, along each axis, that a sphere touches."""
    return (
        _cell(grid, 0, x - radius),
        _cell(grid, 0, x + radius),
        _cell(grid, 1, y - radius),
        _cell(grid, 1, y + radius),
        _cell(grid, 2, z - radius),
        _cell(grid, 2, z + radius),
    )


def begin(box: Box) -> Cursor:
    """Return the cursor that stands before the first entity."""
    return 0, 0, box[2] - 1, box[4]


def collect(
    grid: int, sphere: tuple[float, float, float, float], box: Box, cursor: Cursor, found: Any
) -> tuple[int, Cursor]:
    """Put the next entities inside a sphere in `found`. Return how many, 0 at the end, and where to go on from."""
    head, (x, y, z, radius) = words(grid), sphere
    starts, points = words(head[Cells.STARTS]), singles(head[Cells.POINTS])
    reach, count = radius * abs(radius), 0
    at, end, cell_y, cell_z = cursor
    while count < _ENOUGH:
        if at >= end:
            cell_y += 1
            if cell_y > box[3]:
                cell_y, cell_z = box[2], cell_z + 1
            if cell_z > box[5]:
                break
            # Cells that are neighbours along X are neighbours in memory, so a whole row is one range.
            row = (cell_z * head[Cells.COUNTS + 1] + cell_y) * head[Cells.COUNTS]
            at, end = starts[row + box[0]], starts[row + box[1] + 1]
        stop = min(at + FOUND - _ENOUGH, end)
        while at < stop:
            # No branch on the test, which is as good as random: mispredicting it took half of a flock's time.
            dx, dy, dz = points[3 * at] - x, points[3 * at + 1] - y, points[3 * at + 2] - z
            found[count] = at
            count += dx * dx + dy * dy + dz * dz <= reach
            at += 1
    return count, (at, end, cell_y, cell_z)


@kernel("void(i8, const f4[:, ::1], i8[::1], i8[::1], i8[::1])")
def _sort(grid: int, points: NDArray, cells: NDArray, starts: NDArray, order: NDArray) -> None:
    """Counting sort by cell, which keeps the order within a cell."""
    across, up = words(grid)[Cells.COUNTS], words(grid)[Cells.COUNTS + 1]
    for at in range(len(points)):
        x, y, z = 1.0 * points[at, 0], 1.0 * points[at, 1], 1.0 * points[at, 2]
        cells[at] = (_cell(grid, 2, z) * up + _cell(grid, 1, y)) * across + _cell(grid, 0, x)
        starts[cells[at]] += 1
    for cell in range(1, len(starts)):
        starts[cell] += starts[cell - 1]
    for at in range(len(points) - 1, -1, -1):
        starts[cells[at]] -= 1
        order[starts[cells[at]]] = at


def _frame(points: NDArray) -> tuple[list[float], float, list[int]]:
    """Return a corner, a cell size and cell counts that fit the crowd, whatever its scale and its strays."""
    sample = points[:: len(points) // _SAMPLE + 1]
    sample = np.sort(sample[np.isfinite(sample).all(axis=1)], axis=0)
    if not len(sample):
        return [0.0] * 3, 1.0, [1] * 3
    low, high = sample[len(sample) // _STRAYS].tolist(), sample[-1 - len(sample) // _STRAYS].tolist()
    extents = [b - a for a, b in zip(low, high, strict=True)]
    size, spread = 1.0, sorted(extent for extent in extents if extent > 0)
    while spread:
        size = (math.prod(spread) * _PER_CELL / len(points)) ** (1 / len(spread))
        if spread.pop(0) >= size:  # an axis thinner than a cell does not share the cells out
            break
    return low, max(size, 1e-30), [int(extent / max(size, 1e-30)) + 1 for extent in extents]


def _gather(tables: Sequence[Table], field: Field) -> NDArray:
    parts = [table.columns[field].cells[: len(table)] for table in tables]
    return parts[0] if len(parts) == 1 else np.concatenate([np.empty((0, *field.shape), field.dtype), *parts])


class Sorting:
    """The entities of some tables, in the order of their cells."""

    def __init__(self, tables: Sequence[Table], position: Field, mark: int) -> None:
        self.mark, points = mark, _gather(tables, position)
        if position.kind == "vec2":
            points = np.pad(points, ((0, 0), (0, 1)))
        corner, size, counts = _frame(points)
        self.header = header = np.zeros(Cells.SIZE, np.int64)
        header[Cells.COUNTS : Cells.FRAME] = counts
        header[Cells.FRAME : Cells.STARTS].view(np.float32)[:] = *corner, 1 / size
        self._starts, self.order = np.zeros(math.prod(counts) + 1, np.int64), np.empty(len(points), np.int64)
        _sort(address_of(header), points, np.empty_like(self.order), self._starts, self.order)
        self.points = points.take(self.order, axis=0)
        handles = [table.handles[: len(table)] for table in tables]
        self.handles = np.concatenate([self.order[:0], *handles]).take(self.order)
        header[Cells.STARTS :] = [address_of(array) for array in (self._starts, self.points, self.handles)]


class Sortings:
    """A world's latest sortings, which its systems share for as long as nobody moves."""

    def __init__(self, mark: Callable[[], int]) -> None:
        self._mark = mark
        self._kept: dict[tuple[Field, tuple[Table, ...]], Sorting] = {}

    def of(self, tables: tuple[Table, ...], position: Field) -> Sorting:
        """Return the sorting of some tables as they are now."""
        sorting = self._kept.pop((position, tables), None)
        if sorting is None or any(table.written_since(sorting.mark, [position]) for table in tables):
            sorting = Sorting(tables, position, self._mark())
        self._kept[position, tables] = sorting
        if len(self._kept) > _MOST_SORTINGS:
            del self._kept[next(iter(self._kept))]
        return sorting


class Grid:
    """Copies of some fields of a query's entities, as they were when it was last built."""

    def __init__(self, position: Field, fields: Sequence[Field], copied: Sequence[Field]) -> None:
        self._position, self._fields, self._copied = position, fields, copied
        self._header = np.zeros(Cells.SIZE + len(fields), np.int64)
        self.address = address_of(self._header)
        self.copies: dict[Field, NDArray] = {}
        _sort.prepare()

    def build(self, matches: Sequence[Table], sortings: Sortings) -> None:
        """Take the entities of some tables as they are now."""
        tables = tuple(table for table in matches if len(table))
        self.sorting = sorting = sortings.of(tables, self._position)
        for field in self._copied:
            shared = field is self._position and field.kind == "vec3"
            self.copies[field] = sorting.points if shared else _gather(tables, field).take(sorting.order, axis=0)
        self._header[: Cells.SIZE] = sorting.header
        self._header[Cells.SIZE :] = [address_of(self.copies.get(field, sorting.points)) for field in self._fields]
