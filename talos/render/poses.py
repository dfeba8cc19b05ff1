"""Where meshes are in the world, and where they were a tick ago. The record is the renderer's, never the game's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from talos.core.hierarchy import WorldTransform, generations
from talos.core.transform import Transform
from talos.ecs import Columns, World, schema_of, slot_of, table_of
from talos.render import packing
from talos.render.components import Mesh

if TYPE_CHECKING:
    from talos.core.app import App

Poses = tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.float32]]  # position, rotation, scale


def placed(world: World, *classes: type, without: Sequence[type] = ()) -> Iterator[tuple[Columns, ...]]:
    """Yield the columns of each table with these components: its poses in the world, and then theirs."""
    roots = world.query(Transform, *classes, without=[WorldTransform, *without])
    children = world.query(WorldTransform, *classes, without=[*without])
    for query in (roots, children):
        if len(query):
            yield from query.tables(readonly=True)


def written_since(columns: Columns, cls: type, mark: int) -> bool:
    """Say whether rows came to or left the table of `columns` since `mark`, or its `cls` was written."""
    return table_of(columns).written_since(mark, schema_of(cls).fields)


def moved_since(pose: Columns, mark: int) -> bool:
    """Like `written_since`, for the poses that `placed` gave."""
    child = any(kind.schema.cls is WorldTransform for kind in table_of(pose).kinds)
    return written_since(pose, WorldTransform if child else Transform, mark)


class History:
    """Copies the poses that were written, as each tick begins, so that a frame can be drawn part of the way on."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._owners = np.zeros(0, np.int64)  # by slot: whose pose it holds
        self._poses = np.zeros((0, packing.POSE_FLOATS), np.float32)
        self._frame = -1
        self._mark = 0  # before every write
        self._open = True
        self._tracked: list[type] = [Mesh]
        packing.remember.prepare()
        packing.blend.prepare()
        app.add_system(self._remember, "input", name="poses to draw from")
        app._when_teleported(self._forget)

    def close(self) -> None:
        self._open = False

    def moved(self, pose: Columns) -> bool:
        """Say whether a table's poses may differ from those that the last tick began with."""
        return self._frame == self._app.frame and moved_since(pose, self._mark)

    def track(self, cls: type) -> None:
        """Keep the poses of the entities that have this component, as well as those of meshes."""
        if cls not in self._tracked:
            self._tracked.append(cls)
            self._mark = 0

    def blended(self, pose: Columns, alpha: float) -> Poses:
        """Return a table's poses `alpha` of the way through the last tick. A rotation may not be of unit length."""
        now = pose.position, pose.rotation, pose.scale
        if alpha >= 1.0 or not self.moved(pose):
            return now
        then = np.empty_like(now[0]), np.empty_like(now[1]), np.empty_like(now[2])
        packing.blend(pose.handles, slot_of(pose.handles), self._owners, self._poses, 1.0 - alpha, *now, *then)
        return then

    def _remember(self, app: App, dt: float) -> None:
        if not self._open:
            return
        tables = {table_of(pose): pose for cls in self._tracked for pose, _ in placed(app.world, cls)}
        for pose in tables.values():
            if moved_since(pose, self._mark):
                slots = slot_of(pose.handles)
                self._make_room(int(slots.max(initial=0)) + 1)
                packing.remember(
                    pose.handles, slots, pose.position, pose.rotation, pose.scale, self._owners, self._poses
                )
        self._frame, self._mark = app.frame, app.world._mark()

    def _forget(self, handle: int) -> None:
        slots = slot_of(np.concatenate(generations(self._app.world, handle)))
        self._owners[slots[slots < len(self._owners)]] = 0

    def _make_room(self, slots: int) -> None:
        if (more := slots - len(self._owners)) > 0:
            more += slots // 2
            self._owners = np.pad(self._owners, (0, more))
            self._poses = np.pad(self._poses, ((0, more), (0, 0)))
