"""Every living particle of a game, the sprays that they are of, and what is remembered of each emitter."""

import math

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from talos.assets.colors import Color, Rgb, linear
from talos.ecs import World, slot_of
from talos.errors import TalosError
from talos.particles.births import ALIVE, BORN, KIND, PARTICLE_FLOATS, SEED, SPRAY_FLOATS, TICKS
from talos.particles.components import Effect, checked_effect, sprays_of
from talos.particles.spray import MOST_PARTICLES, Spray

_TRACK_FLOATS = 4
_SPARE_SPRAYS = 256  # code may make a new spray for every burst; past this many, those out of use are dropped


class Saved(Struct, frozen=True):
    """A pool. Sprays are numbered as they first appear among the particles, so that equal pools save alike."""

    born: int
    ticks: int
    sprays: list[Spray]
    particles: bytes
    emitters: list[int]
    tracks: bytes

    def rows(self) -> NDArray[np.float32]:
        return np.frombuffer(self.particles, "<f4").reshape(-1, PARTICLE_FLOATS)

    def check(self) -> None:
        """Raise `TalosError` or `ValueError` unless the kernels can safely be given this."""
        rows = self.rows()
        sound = len(rows) <= MOST_PARTICLES and bool(np.isin(rows[:, KIND], np.arange(len(self.sprays))).all())
        sound &= len(self.tracks) == 8 * _TRACK_FLOATS * len(self.emitters)
        if not (sound and all(0 <= number < 2**63 for number in (self.born, self.ticks, *self.emitters))):
            raise TalosError("the saved particles are damaged")


class Pool:
    """`sprays` is only ever added to, or replaced by another list."""

    sprays: list[Spray]
    table: NDArray[np.float64]  # a row for each, for the kernels

    def __init__(self, seed: int) -> None:
        self.rows = np.empty((MOST_PARTICLES, PARTICLE_FLOATS), np.float32)  # pages cost nothing until they are used
        self.counters = np.zeros(4, np.int64)
        self.counters[SEED] = seed
        self.seen = np.zeros((0, 2), np.int64)
        self.tracks = np.zeros((0, _TRACK_FLOATS))
        self._start_with([])

    @property
    def alive(self) -> NDArray[np.float32]:
        return self.rows[: self.counters[ALIVE]]

    def kinds_of(self, effect: Effect) -> range:
        """Return the rows of `table` that hold an effect's sprays."""
        if effect not in self._kinds:
            written = sprays_of(checked_effect(effect))  # a write through a view has had no check
            sprays = sprays_of(checked_effect(written))  # a preset's 70 becomes 70.0, as in a restore
            self._kinds[effect] = range(len(self.sprays), len(self.sprays) + len(sprays))
            self.sprays += sprays
            self.table = np.concatenate([self.table, _table(sprays)])
        return self._kinds[effect]

    def make_room(self, slots: NDArray[np.int64]) -> None:
        """Let `seen` and `tracks` reach these slots."""
        if (more := int(slots.max(initial=-1)) + 1 - len(self.seen)) > 0:
            padding = (0, more + len(self.seen) // 2), (0, 0)
            self.seen, self.tracks = np.pad(self.seen, padding), np.pad(self.tracks, padding)

    def tidy(self) -> None:
        """Forget the sprays that no particle is of, if there are many."""
        if len(self.sprays) > self._crowded:
            sprays, self.alive[:, KIND] = self._renumbered()
            self._start_with(sprays)

    def save(self, world: World) -> Saved:
        rows = self.alive.astype("<f4")
        sprays, rows[:, KIND] = self._renumbered()
        running = (self.seen[:, 1] == self.counters[TICKS]) & world.alive(self.seen[:, 0])
        emitters, tracks = self.seen[running, 0].tolist(), self.tracks[running].astype("<f8").tobytes()
        return Saved(int(self.counters[BORN]), int(self.counters[TICKS]), sprays, rows.tobytes(), emitters, tracks)

    def load(self, saved: Saved, seed: int, world: World) -> None:
        rows, handles = saved.rows(), np.array(saved.emitters, np.int64)
        self.counters[[ALIVE, BORN, TICKS, SEED]] = len(rows), saved.born, saved.ticks, seed
        self.alive[:] = rows
        self._start_with(list(saved.sprays))
        living = world.alive(handles)  # a damaged handle would ask for room without end
        slots = slot_of(handles[living])
        self.make_room(slots)
        self.seen[:] = 0
        self.seen[slots, 0], self.seen[slots, 1] = handles[living], saved.ticks
        self.tracks[slots] = np.frombuffer(saved.tracks, "<f8").reshape(-1, _TRACK_FLOATS)[living]

    def _start_with(self, sprays: list[Spray]) -> None:
        self.sprays = sprays
        self.table = _table(sprays)
        self._kinds: dict[Effect, range] = {}
        self._crowded = 2 * len(sprays) + _SPARE_SPRAYS

    def _renumbered(self) -> tuple[list[Spray], NDArray[np.int64]]:
        kinds = self.alive[:, KIND].astype(np.int64)
        used, first = np.unique(kinds, return_index=True)
        numbers: dict[Spray, int] = {}
        new = np.zeros(len(self.sprays), np.int64)
        for kind in used[first.argsort()]:
            new[kind] = numbers.setdefault(self.sprays[kind], len(numbers))
        return list(numbers), new[kinds]


def tint_of(color: Color) -> Rgb:
    """Return a colour as the pool keeps it."""
    return (-1.0, -1.0, -1.0) if isinstance(color, str) and not color else linear(color)


def _table(sprays: list[Spray] | tuple[Spray, ...]) -> NDArray[np.float64]:
    rows = [
        (
            *(each.rate, each.per_metre, each.burst, *each.lifetime, each.radius, *each.area),
            *(axis / math.hypot(*each.direction) for axis in each.direction),
            *(math.cos(math.radians(each.spread)), *each.speed, each.inherit),
        )
        for each in sprays
    ]
    return np.array(rows, np.float64).reshape(-1, SPRAY_FLOATS)
