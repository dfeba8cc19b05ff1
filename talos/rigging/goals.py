"""Brings each look-at's and reach's goal and weight up to date, once a tick.

They are kept in the component, in the model's frame, so a restored game makes the same pose from them alone.
"""

import math

import numpy as np
from numpy.typing import NDArray

from talos.core.app import App
from talos.core.hierarchy import WorldTransform
from talos.core.transform import Transform
from talos.ecs import Columns, World, value_of
from talos.rigging.components import LookAt
from talos.rigging.joints import Complain, Ints, owners_of


def aim(app: App, cls: type, columns: Columns, dt: float, complain: Complain) -> None:
    """Move one table on by a tick. One whose target is gone fades out, and keeps its last goal meanwhile."""
    world = app.world
    symbols, which = np.unique(columns.target, return_inverse=True)
    ids = [value_of(symbol) for symbol in symbols.tolist()]
    targets = np.array([app.ids.handle_of(id) if id else 0 for id in ids], np.int64)
    there = (world.has(targets, Transform) | np.array([not id for id in ids]))[which]
    if len(lost := (~there & ~columns.goal.any(axis=1)).nonzero()[0]):  # never found, rather than gone since
        id = ids[which[lost[0]]]
        complain(int(columns.handles[lost[0]]), cls, f'its target "{id}" is no entity with a transform')
    owners = owners_of(world, cls, columns)
    with np.errstate(all="ignore"):  # what is not finite, as under a scale of 0, counts as gone
        away = _placed(world, targets, "position")[which] + columns.point - _placed(world, owners, "position")
        goals = _unturned(_placed(world, owners, "rotation"), away) / _placed(world, owners, "scale")
        there &= np.isfinite(goals.astype(np.float32)).all(axis=1)
        if cls is LookAt:
            lags, each = np.unique(columns.damp, return_inverse=True)
            # Not numpy's exp, whose last bit depends on the processor.
            kept = np.array([math.exp(-dt / lag) if lag > 0 else 0.0 for lag in lags.tolist()])[each]
            goals += (columns.goal - goals) * (kept * (columns.applied > 0))[:, None]
        columns.goal[there] = goals[there]
        wanted, most = np.nan_to_num(columns.weight).clip(0, 1) * there, dt / np.fmax(columns.fade, 1e-9)
        columns.applied[:] = wanted.clip(columns.applied - most, columns.applied + most)


def _placed(world: World, handles: Ints, field: str) -> NDArray[np.float64]:
    """Return one field of each entity's pose in the world; zeros for what has none."""
    values = np.zeros((len(handles), 4 if field == "rotation" else 3))
    for cls in (Transform, WorldTransform):
        if (having := world.has(handles, cls)).any():
            values[having] = world.read(handles[having], cls, field)
    return values


def _unturned(rotations: NDArray[np.float64], vectors: NDArray[np.float64]) -> NDArray[np.float64]:
    axes = -rotations[:, :3]
    twice = 2 * np.cross(axes, vectors)
    return np.asarray(vectors + rotations[:, 3:] * twice + np.cross(axes, twice))
