"""`game.particles` and `ctx.particles`: bursts from game code."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from numbers import Integral, Real
from typing import TYPE_CHECKING, cast

import numpy as np

from talos.assets.colors import Color
from talos.core.arguments import Numbers, as_vector
from talos.core.closed import Closed
from talos.core.hierarchy import world_pose
from talos.core.transform import Transform
from talos.errors import TalosError, suggest
from talos.math import Quat, Vec3
from talos.particles import births
from talos.particles.components import Particles, checked_effect
from talos.particles.pool import Pool, tint_of
from talos.particles.presets import PRESETS
from talos.particles.spray import MOST_PARTICLES, Spray

if TYPE_CHECKING:
    from talos.core.app import App
    from talos.particles.plugin import ParticlesPlugin

_PUFF_SECONDS = 0.5  # a spray that has no burst of its own gives this much of its rate, or a metre's worth


class Bursts:
    """`game.particles`. `wake()` switches the subsystem on, which only a burst does."""

    def __init__(self, app: App, wake: Callable[[], None] = lambda: None) -> None:
        self._app, self._wake = app, wake

    @property
    def count(self) -> int:
        """How many particles are alive in the whole game."""
        pool = self._pool()
        return 0 if pool is None else int((pool.alive[:, births.AGE] < pool.alive[:, births.LIFE]).sum())

    def clear(self) -> None:
        """Take away every particle. Emitters go on."""
        if pool := self._pool():
            pool.counters[births.ALIVE] = 0

    def emit(
        self,
        effect: str | Spray | Sequence[Spray],
        position: Numbers,
        *,
        count: int | None = None,
        direction: Numbers | None = None,
        color: Color = "",
        scale: float = 1.0,
    ) -> int:
        """Fire an effect once, with its +Y along `direction`, and return how many particles were born.

        An unknown preset does nothing, and is counted in `game.unwired`.
        """
        return self._fire(effect, position, _aimed(direction, Quat()), count, color, scale, 1.0)

    def _fire(
        self, effect: object, position: Numbers, turn: Quat, count: int | None, color: Color, scale: float,
        amount: float,
    ) -> int:  # fmt: skip
        if count is not None and not (isinstance(count, Integral) and 0 <= count <= MOST_PARTICLES):
            raise TalosError(f"particles.emit's count is a whole number from 0 to {MOST_PARTICLES:,}, not {count!r}")
        if not (isinstance(scale, Real) and 0 < scale <= 1000):
            raise TalosError(f"particles.emit's scale is above 0 and at most 1000, not {scale!r}")
        how = np.array([*as_vector(position, "particles.emit's position"), *turn, scale, *tint_of(color)], np.float64)
        if isinstance(effect, str) and effect not in PRESETS:
            return self._miss(f'there is no particle preset "{effect}"{suggest(effect, PRESETS)}')
        checked = checked_effect(effect)
        self._wake()
        pool = self._pool()
        assert pool is not None
        kinds, before = pool.kinds_of(checked), int(pool.counters[births.ALIVE])
        sprays = pool.sprays[kinds.start : kinds.stop]
        shares = np.cumsum(
            [each.burst or math.ceil(each.rate * _PUFF_SECONDS + each.per_metre) or 1 for each in sprays]
        )
        ends = np.rint(shares * (amount if count is None else count / shares[-1]))
        for kind, number in zip(kinds, np.diff(ends, prepend=0).tolist(), strict=True):
            births.burst(pool.rows, pool.counters, pool.table, kind, int(number), how)
        return int(pool.counters[births.ALIVE]) - before

    def _pool(self) -> Pool | None:
        plugin = cast("ParticlesPlugin | None", self._app._plugins.get("particles"))
        return None if plugin is None else plugin.pool

    def _miss(self, cause: str) -> int:
        self._app.unwired.count("particles_emit", cause)
        return 0


class Emitter(Closed):
    """`ctx.particles`. Any entity has one; what needs a `Particles` component is counted as unwired without it."""

    _instead = 'use start() or stop(), or write a prop with entity.set("particles", ...)'

    def __init__(self, app: App, handle: int) -> None:
        self._world, self._handle, self._bursts = app.world, handle, Bursts(app)
        self._ids = app._ids

    @property
    def emitting(self) -> bool:
        """Whether the entity's own emitter is on."""
        own = self._own()
        return own is not None and own.emitting

    def start(self) -> None:
        """Turn the entity's own emitter on."""
        self._switch(True)

    def stop(self) -> None:
        """Turn it off. The particles that it has made live on."""
        self._switch(False)

    def emit(
        self,
        effect: str | Spray | Sequence[Spray] | None = None,
        position: Numbers | None = None,
        *,
        count: int | None = None,
        direction: Numbers | None = None,
        color: Color | None = None,
        scale: float | None = None,
    ) -> int:
        """Do as `game.particles.emit`, by default at the entity. With no effect, fire the entity's own."""
        like = self._own() if effect is None else Particles()
        if like is None:
            return self._miss()
        placed = self._world.has(self._handle, Transform)
        here, turn, _ = world_pose(self._world, self._handle) if placed else (Vec3(0, 0, 0), Quat(), None)
        return self._bursts._fire(
            like.effect if effect is None else effect,
            tuple(here) if position is None else position,
            _aimed(direction, turn if effect is None else Quat()),
            count,
            like.color if color is None else color,
            like.scale if scale is None else scale,
            like.amount,
        )

    def _own(self) -> Particles | None:
        return self._world.get(self._handle, Particles) if self._world.has(self._handle, Particles) else None

    def _miss(self) -> int:
        id = self._ids.id_of(self._handle) if self._handle in self._world else "an entity that is gone"
        return self._bursts._miss(f'"{id}" has no particles component; add one')

    def _switch(self, on: bool) -> None:
        if (own := self._own()) is None:
            self._miss()
        else:
            own.emitting = on


def _aimed(direction: Numbers | None, otherwise: Quat) -> Quat:
    """Return the shortest turn from +Y to `direction`. One of no length, as of a body at rest, is no direction."""
    x, y, z = (0.0, 0.0, 0.0) if direction is None else as_vector(direction, "particles.emit's direction")
    if not (length := math.hypot(x, y, z)):
        return otherwise
    size = math.hypot(z, x, length + y)
    return Quat(z / size, 0, -x / size, (length + y) / size) if size > 1e-9 * length else Quat(1, 0, 0, 0)
