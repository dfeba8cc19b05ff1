"""Timers and tweens. They hold names and numbers, never functions, so a snapshot keeps them."""

import math
from heapq import heapify, heappop, heappush
from numbers import Real
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import numpy as np

from talos.core.events import checked
from talos.core.plugin import Plugin
from talos.core.transform import Transform
from talos.ecs import schema_of
from talos.ecs.fields import NDArray
from talos.errors import TalosError
from talos.game.entity import Entity
from talos.game.tweens import WHOLE, SavedTrack, Track

if TYPE_CHECKING:
    from talos.game.game import Game

Target = Entity | str | int | list[Entity] | NDArray
_LONGEST = 1e9  # seconds
_ROUNDING = 1e-6  # of a tick: 0.1 s is 6 ticks, not a hair over
_AXES = ("x", "y", "z")
_Name = Annotated[str, msgspec.Meta(min_length=1)]


class _Timer(msgspec.Struct, array_like=True):
    id: int
    due: Annotated[float, msgspec.Meta(ge=0)]  # in ticks of play, with the fraction, so that a repeat never drifts
    period: Annotated[float, msgspec.Meta(ge=0)]  # 0 for one that rings once
    event: _Name
    data: Any
    owner: int
    private: bool


class _Saved(msgspec.Struct):
    issued: int
    timers: list[_Timer]
    tracks: list[SavedTrack]
    endings: list[tuple[int, _Name, int]]


def ticks_in(seconds: object, dt: float, what: str) -> float:
    """Return a length of time in ticks, or raise `TalosError` if it is not one."""
    if not isinstance(seconds, Real) or not 0 <= float(seconds) <= _LONGEST:
        raise TalosError(f"{what} takes a number of seconds from 0 to {_LONGEST:,.0f}, not {seconds!r}")
    ticks = float(seconds) / dt
    # A length that has been through a component is only as exact as a float32.
    return float(round(ticks)) if abs(ticks - round(ticks)) <= _ROUNDING * max(ticks, 1.0) else ticks


class Timing(Plugin):
    """Does the work of `after`, `tween` and `cancel`. Both kinds draw their ids from one count."""

    name = "timing"

    def build(self, game: "Game") -> None:
        self._game = game
        self.clear()
        game.add_system(self._ring, name="timers")
        game.add_system(self._move, name="tweens")

    def clear(self) -> None:
        """Forget everything, for a new scene."""
        self._issued = self._cancelled = 0
        self._timers: dict[int, _Timer] = {}
        self._queue: list[tuple[float, int]] = []  # a heap, which may still hold timers that were cancelled
        self._tracks: dict[tuple[str, str, int], Track] = {}
        self._endings: dict[int, tuple[str, int]] = {}  # by tween: the event to raise, and who raises it

    def after(self, seconds: float, event: str, data: object, repeat: bool, owner: int, private: bool) -> int:
        """Start a timer, which ends with `owner` if that is a handle, and return its id."""
        ticks, data = max(ticks_in(seconds, self._game.dt, "after"), 1.0), checked(event, data)
        self._issued += 1
        timer = _Timer(self._issued, self._now() + ticks, ticks if repeat else 0.0, event, data, owner, bool(private))
        self._timers[timer.id] = timer
        heappush(self._queue, (timer.due, timer.id))
        return timer.id

    def tween(
        self, target: Any, field: str, to: Any, seconds: float, ease: str, delay: float, loop: str, done: str | None
    ) -> int:
        """Start a tween of an entity, or of an array of handles, and return its id."""
        game = self._game
        times = self._now() + ticks_in(delay, game.dt, "delay"), max(ticks_in(seconds, game.dt, "tween"), 1.0)
        if done is not None:
            checked(done, None)
        track, handles = self._track(field), self._handles(target)
        lacking = handles[~game.world.has(handles, track.cls)]
        if len(lacking):
            raise TalosError(f'entity "{game.entity(lacking[0]).id}" has no {track.key[0]} to tween; add one first')
        track.add(game.world, handles, self._issued + 1, to, times, ease, loop)
        self._issued += 1
        self._tracks[track.key] = track
        if done is not None:
            self._endings[self._issued] = done, int(handles[0]) if len(handles) == 1 else 0
        return self._issued

    def cancel(self, which: int | str, owner: int | None = None) -> bool:
        """Stop a timer or a tween by its id, or the timers of an event: all of them, or those of `owner`."""
        if isinstance(which, str):
            ids = [t.id for t in self._timers.values() if t.event == which and owner in (None, t.owner)]
            return sum(map(self.cancel, ids)) > 0
        if not isinstance(which, int | np.integer):
            raise TalosError(f"cancel takes the id that after or tween returned, or an event's name, not {which!r}")
        self._cancelled += 1
        if self._timers.pop(which, None):
            if len(self._queue) > 2 * len(self._timers) + 64:  # a long timer that is put off in every tick
                self._requeue()
            return True
        self._endings.pop(which, None)
        return sum(track.cancel(which) for track in self._tracks.values()) > 0

    def save(self) -> _Saved:
        tracks = [track.save() for _, track in sorted(self._tracks.items()) if len(track.rows)]
        running = self._running()
        endings = [(id, *ending) for id, ending in self._endings.items() if id in running]
        return _Saved(self._issued, list(self._timers.values()), tracks, endings)

    def exposed(self) -> object:
        return self._issued, self._cancelled

    def check(self, data: Any) -> None:
        self._revive(msgspec.convert(data, _Saved))

    def load(self, data: Any) -> None:
        saved = msgspec.convert(data, _Saved)
        self._issued, self._tracks = saved.issued, self._revive(saved)
        self._timers = {timer.id: timer for timer in saved.timers}
        self._endings = {id: (event, by) for id, event, by in saved.endings}
        self._requeue()

    def postponed(self, data: Any, ticks: int) -> _Saved:
        """Return saved timers and tweens as they must be to keep their places when the clock is put on by `ticks`."""
        saved = msgspec.convert(data, _Saved)
        for timer in saved.timers:
            timer.due = max(timer.due + ticks, 0.0)
        tracks = self._revive(saved).values()
        for track in tracks:
            track.postpone(ticks)
        saved.tracks = [track.save() for track in tracks]
        return saved

    def _now(self) -> int:
        return self._game.frame - self._game._held

    def _requeue(self) -> None:
        self._queue = [(timer.due, timer.id) for timer in self._timers.values()]
        heapify(self._queue)

    def _running(self) -> set[int]:
        tracks = self._tracks.values() if self._endings else ()
        return {id for track in tracks for id in np.unique(track.rows["id"]).tolist()}

    def _ring(self, game: "Game", dt: float) -> None:
        while self._queue and self._queue[0][0] <= self._now() + _ROUNDING:
            timer = self._timers.get(heappop(self._queue)[1])
            if timer is None:
                continue
            wanted = not timer.owner or timer.owner in game.world
            if wanted:
                game.events.emit(timer.event, timer.data, timer.owner, to=timer.owner if timer.private else 0)
            if wanted and timer.period:
                # In a very late frame the rounding is itself rounded away, and the timer would ring for ever.
                soonest = max(self._now() + 2 * _ROUNDING, math.nextafter(self._now() + _ROUNDING, math.inf))
                timer.due = max(timer.due + timer.period, soonest)
                heappush(self._queue, (timer.due, timer.id))
            else:
                del self._timers[timer.id]

    def _move(self, game: "Game", dt: float) -> None:
        if not self._tracks:
            return
        # In the order of their keys, a tween of one axis comes after a tween of the whole vector, and wins.
        arrived = [track.advance(game.world, self._now()) for _, track in sorted(self._tracks.items())]
        self._tracks = {key: track for key, track in self._tracks.items() if len(track.rows)}
        if not self._endings:
            return
        for id in np.unique(np.concatenate(arrived)).tolist():
            if id in self._endings:
                event, by = self._endings.pop(id)
                game.events.emit(event, {"tween": id, "entity": game._ids.id_of(by) if by else None}, by)
        if len(self._endings) > 2 * sum(len(track.rows) for track in self._tracks.values()):
            running = self._running()  # the others were replaced, or lost their entities
            self._endings = {id: ending for id, ending in self._endings.items() if id in running}

    def _track(self, path: str) -> Track:
        names = path.split(".") if isinstance(path, str) else []
        if names and names[0] in ("position", "rotation", "scale"):
            names.insert(0, "transform")
        axis = _AXES.index(names.pop()) if len(names) == 3 and names[2] in _AXES else WHOLE
        if len(names) != 2:
            raise TalosError(f'tween takes a field, such as "position", "scale.y" or "light.intensity", not {path!r}')
        if names[0] == "material":
            raise TalosError(
                f'{path} cannot be tweened; tween "mesh.tint", or use entity.set("material", ...) in update'
            )
        cls = Transform if names[0] == "transform" else self._game._catalog.find(names[0])
        name = schema_of(cls).field(names[1]).name
        return self._tracks.get((names[0], name, axis)) or Track(cls, name, axis)

    def _handles(self, target: Any) -> NDArray:
        if isinstance(target, np.ndarray) and target.ndim == 1 and target.dtype == np.int64:
            return target
        many = target if isinstance(target, list | tuple) else [target]
        return np.array([self._game.entity(one).handle for one in many], np.int64)

    def _revive(self, saved: _Saved) -> dict[tuple[str, str, int], Track]:
        """Return the saved tracks, but for those of a field that has since gone or changed its type."""
        met = {schema.name: schema.cls for schema in self._game.world._schemas() if schema.role == "component"}
        tracks = {}
        for part in saved.tracks:
            cls = met.get(part.component) or self._game._catalog.resolve(part.component)
            if cls and any((field.name, field.kind) == (part.field, part.kind) for field in schema_of(cls).fields):
                track = Track(cls, part.field, part.axis)
                track.load(part.rows)
                tracks[track.key] = track
        return tracks
