"""Ties voices to the world: where their entities are, what their components say, and where the listener is."""

import numpy as np
from numpy.typing import NDArray

from talos.audio import rows as r
from talos.audio.components import HIGHEST, LOWEST, Audio
from talos.audio.voices import Mask, Voices
from talos.core.hierarchy import WorldTransform, world_pose
from talos.core.transform import Transform
from talos.core.view import View
from talos.ecs import World
from talos.math import Vec3
from talos.scene.mixing import LOUDEST

_RIGHT, _BACK = Vec3(1, 0, 0), Vec3(0, 0, 1)
_Indices = NDArray[np.intp]


class Sources:
    """Only reads the world. What it keeps is derived, and is made again when the world or the voices change shape."""

    def __init__(self, world: World, voices: Voices) -> None:
        self._world, self._voices = world, voices
        self._components = world.query(Audio)
        self._sorted_for: tuple[int, int] | None = None
        self._followed = np.zeros(0, np.int64)  # for each voice, the entity that it is heard from or 0
        self._pick_places = world.picker((Transform, "position", r.X), (WorldTransform, "position", r.X))
        self._pick_own = world.picker((Audio, "volume", 0), (Audio, "pitch", 1))
        self._own: _Indices = np.zeros(0, np.intp)
        self._orphans: Mask | None = None
        self._looked, self._mark = -1, world._mark()

    def changed(self) -> bool:
        """Return whether a component may have come or been written since the last call."""
        world = self._world
        if self._looked == world._structure and not self._components._was_written(self._mark):
            return False
        self._looked, self._mark = world._structure, world._mark()
        return True

    def unnoticed(self) -> list[int]:
        """Return the entities whose components the mixer has not met, in entity order."""
        found = [table.handles[~table.noticed] for (table,) in self._components.tables(readonly=True)]
        return sorted(np.concatenate(found).tolist(), key=self._world._serial) if found else []

    def orphans(self) -> Mask | None:
        """Return the voices whose entity is gone, or whose component is; None if there are none."""
        self._sort()
        return self._orphans

    def place(self, rows: r.Table) -> None:
        """Write into the voices' rows, or into a copy of them, where their entities are."""
        self._sort()
        self._pick_places(self._followed, rows)

    def tune(self, rows: r.Table) -> None:
        """Write into them, likewise, their components' volumes and pitches."""
        self._sort()
        if len(self._own):
            own = np.empty((len(self._own), 2))
            self._pick_own(self._voices.entities[self._own], own)
            # A compiled system can write anything to a column, and these two take the bound in place of a NaN.
            volumes, pitches = own.astype(np.float32).T
            rows[self._own, r.OWN_VOLUME] = np.fmin(np.fmax(volumes, 0.0), LOUDEST)
            rows[self._own, r.OWN_PITCH] = np.fmin(np.fmax(pitches, LOWEST), HIGHEST)

    def ears(self, listener: int) -> r.Table:
        """Return the listener, which is turned as the view is, and stands at the view unless an entity is named."""
        world = self._world
        view = world.resource(View)
        turn, flat = view.rotation, view.ortho_height
        placed = listener and listener in world and world.has(listener, Transform)
        place = world_pose(world, listener)[0] if placed else view.position
        # An orthographic camera stands at no particular distance, so what counts is distance across the picture.
        blind = turn.rotate(_BACK) if flat else (0.0, 0.0, 0.0)
        return np.array([*place, *turn.rotate(_RIGHT), *blind, flat], np.float64)

    def _sort(self) -> None:
        world, voices = self._world, self._voices
        if self._sorted_for == (world._structure, voices.version):
            return
        self._sorted_for = world._structure, voices.version
        rows, entities = voices.rows, voices.entities
        self._followed, self._own, self._orphans = self._followed[:0], self._own[:0], None
        if not np.count_nonzero(entities):
            return
        orphans = (entities != 0) & ~world.alive(entities)
        if np.count_nonzero(own := rows[:, r.OWN] > 0):
            kept = own & world.has(entities, Audio)
            self._own, orphans = np.flatnonzero(kept), orphans | (own & ~kept)
        self._orphans = orphans if np.count_nonzero(orphans) else None
        self._followed = entities * ((rows[:, r.FOLLOWS] > 0) & ~orphans)
