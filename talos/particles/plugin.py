"""Ages the particles and runs the emitters, late in each tick."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from talos.core.hierarchy import WorldTransform, generations
from talos.core.plugin import Plugin
from talos.core.transform import Transform
from talos.ecs import Columns, slot_of, value_of
from talos.particles import births
from talos.particles.components import Particles
from talos.particles.handle import Emitter
from talos.particles.pool import Pool, Saved, tint_of

if TYPE_CHECKING:
    from talos.core.app import App
    from talos.scene.meta import Meta


Cells = NDArray[Any]


class _Sheet(NamedTuple):
    """Views of one table of emitters, which are good until rows come or go."""

    effect: NDArray[np.int64]
    color: NDArray[np.int64]
    places: tuple[Cells, Cells, Cells, Cells]  # these two as `births.emit` takes them
    settings: tuple[Cells, Cells, Cells, Cells]


class ParticlesPlugin(Plugin):
    name = "particles"

    def __init__(self, meta: Meta) -> None:
        # What the last tick made of each table's effects and colours, under the spray list that it was made for.
        self._effects: dict[bytes, NDArray[np.float64]] = {}
        self._made_for: object = None
        self._tables: list[_Sheet] = []
        self._versions = -1, -1

    def build(self, game: App) -> None:
        self._app, self.pool = game, Pool(game.seed)
        roots = game.world.query(Transform, Particles, without=[WorldTransform])
        self._emitters = roots, game.world.query(WorldTransform, Particles)
        for kernel in (births.grow_older, births.emit, births.burst):
            kernel.prepare()
        game.add_context("particles", lambda entity: Emitter(game, entity.handle))
        game.add_system(lambda app, dt: self._update(dt), "late", name="particles")
        game._when_teleported(self._break_trail)

    def save(self) -> Saved:
        return self.pool.save(self._app.world)

    def exposed(self) -> object:
        return self.pool.counters.tobytes(), self.pool.tracks[:, births.TRAVELLED].sum().item()

    def check(self, data: Any) -> None:
        msgspec.convert(data, Saved).check()

    def load(self, data: Any) -> None:
        self.pool.load(msgspec.convert(data, Saved), self._app.seed, self._app.world)

    def _update(self, dt: float) -> None:
        pool = self.pool
        births.grow_older(pool.rows, pool.counters, dt)
        pool.tidy()
        known, self._effects = self._effects if self._made_for is pool.sprays else {}, {}
        self._made_for = pool.sprays
        if self._versions != (versions := (self._emitters[0]._membership, self._emitters[1]._membership)):
            self._versions = versions
            self._tables = [self._sheet(*table) for query in self._emitters for table in query.tables(readonly=True)]
        shared = pool.rows, pool.counters
        for sheet in self._tables:
            key = sheet.effect.tobytes() + sheet.color.tobytes()
            self._effects[key] = effects = known[key] if key in known else self._look_up(sheet)
            births.emit(*shared, pool.table, pool.seen, pool.tracks, *sheet.places, effects, *sheet.settings, dt)

    def _sheet(self, pose: Columns, emitters: Columns) -> _Sheet:
        slots = slot_of(pose.handles)
        self.pool.make_room(slots)
        settings = emitters.amount, emitters.scale, emitters.emitting, emitters.prewarm
        return _Sheet(emitters.effect, emitters.color, (pose.handles, slots, pose.position, pose.rotation), settings)

    def _look_up(self, emitters: _Sheet) -> NDArray[np.float64]:
        effects, which = np.unique(emitters.effect, return_inverse=True)
        colors, shade = np.unique(emitters.color, return_inverse=True)
        kinds = [self.pool.kinds_of(value_of(symbol)) for symbol in effects.tolist()]
        spans = np.array([(each.start, len(each)) for each in kinds], np.float64).reshape(-1, 2)
        tints = np.array([tint_of(value_of(symbol)) for symbol in colors.tolist()], np.float64).reshape(-1, 3)
        return np.column_stack([spans[which], tints[shade]])

    def _break_trail(self, handle: int) -> None:
        slots = slot_of(np.concatenate(generations(self._app.world, handle)))
        self.pool.tracks[slots[slots < len(self.pool.tracks)], births.TRAVELLED] = -1
