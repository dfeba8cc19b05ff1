"""Pickers: read several fields of scattered entities in one call, where numpy would take several for each field."""

from collections.abc import Callable, Sequence

import numpy as np

from talos.ecs.fields import NDArray
from talos.ecs.jit.kernel import kernel
from talos.ecs.kinds import Kind
from talos.ecs.layout import SLOT_MASK, WORD, Col, Link
from talos.ecs.memory import octets, singles, words
from talos.ecs.storage import Storage
from talos.ecs.structural import link_of, place_of, table_at
from talos.errors import TalosError

Picker = Callable[[NDArray, NDArray], None]

_COMPONENT, _FIELD, _SORT, _WIDTH, _COLUMN = range(5)  # a row of a plan
_PRESENCE, _FLOATS, _FLAG = range(3)


@kernel("void(i8, const i8[:, ::1], const i8[::1], f8[:, ::1])")
def pick(root: int, plan: NDArray, handles: NDArray, out: NDArray) -> None:
    """Carry out a plan for each handle that has a row in `out`. What would not fit in the row is left out."""
    for index in range(min(len(handles), len(out))):
        place = place_of(root, handles[index])
        if place < 0:
            continue
        table, row = table_at(root, place), place & SLOT_MASK
        for step in range(len(plan)):
            first = link_of(table, plan[step, _COMPONENT], Link.COLUMNS)
            width, at = plan[step, _WIDTH], plan[step, _COLUMN]
            if not first or at + width > out.shape[1]:
                continue
            if plan[step, _SORT] == _PRESENCE:
                out[index, at] = 1.0
                continue
            cells = words(first + plan[step, _FIELD] * Col.SIZE * WORD)[Col.CELLS]
            if plan[step, _SORT] == _FLAG:
                out[index, at] = octets(cells)[row]
            else:
                for axis in range(width):
                    out[index, at + axis] = singles(cells)[row * width + axis]


def picker(storage: Storage, wanted: Sequence[tuple[Kind, str | None, int]]) -> Picker:
    """Return what `World.picker` does."""
    plan = np.array([_step(*each) for each in wanted], np.int64).reshape(-1, _COLUMN + 1)
    compiled = pick.prepare()
    return lambda handles, out: compiled(storage.root, plan, handles, out)  # which keeps the world's memory alive


def _step(kind: Kind, name: str | None, column: int) -> tuple[int, int, int, int, int]:
    if column < 0:
        raise TalosError(f"a picker's columns count from 0, and cannot be {column}")
    if name is None:
        return kind.number, 0, _PRESENCE, 1, column
    field = kind.schema.field(name)
    if field.dtype not in (np.float32, np.bool_):
        raise TalosError(f"{field}: a picker takes floats, vectors and bools; use world.read for this")
    sort = _FLAG if field.kind == "bool" else _FLOATS
    return kind.number, kind.schema.fields.index(field), sort, field.shape[0] if field.shape else 1, column
