"""Tweens as rows of numbers: one array for each field that is moving, advanced as a whole."""

from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
import numpy as np

from talos.ecs import World, schema_of
from talos.ecs.fields import NDArray
from talos.errors import TalosError, suggest
from talos.game.easing import EASINGS

LOOPS = ("once", "repeat", "yoyo")
WHOLE = -1  # in place of an axis
_CURVES = tuple(EASINGS.values())
_WIDTHS = {"float": 1, "int": 1, "vec2": 2, "vec3": 3, "quat": 4}
_NO_IDS = np.zeros(0, np.int64)


class SavedTrack(msgspec.Struct, array_like=True):
    """A track in a snapshot."""

    component: str
    field: str
    axis: Annotated[int, msgspec.Meta(ge=WHOLE, le=2)]
    kind: str
    rows: bytes


class Track:
    """The tweens of one field, or of one axis of it. An entity has at most one row. Times are in ticks of play."""

    def __init__(self, cls: type, name: str, axis: int) -> None:
        schema = schema_of(cls)
        self.cls, self.field, self.axis = cls, schema.field(name), axis
        self.key = schema.name, self.field.name, axis
        kind = self.field.kind
        if kind not in _WIDTHS:
            raise TalosError(f"{self.field} is not a number, a vector or a rotation, so it cannot be tweened")
        if axis != WHOLE and (kind not in ("vec2", "vec3") or axis >= _WIDTHS[kind]):
            raise TalosError(f'{self.field} has no axis "{"xyz"[axis]}" to tween; name the field alone')
        self._width = _WIDTHS[kind] if axis == WHOLE else 1
        ends = [(end, "<f8", (self._width,)) for end in ("start", "end")]
        times = [("begins", "<f8"), ("length", "<f8")]
        self._layout = np.dtype([("handle", "<i8"), ("id", "<i8"), *times, ("ease", "<i4"), ("loop", "<i4"), *ends])
        self._rows: NDArray = np.zeros(0, self._layout)
        self._fresh: list[bytes] = []  # joined when next read, so that starting many one by one is not quadratic

    @property
    def rows(self) -> NDArray:
        """The tweens, oldest first."""
        if self._fresh:
            rows = np.frombuffer(b"".join([self._rows.tobytes(), *self._fresh]), self._layout)
            _, from_end = np.unique(rows["handle"][::-1], return_index=True)
            self._rows, self._fresh = rows[np.sort(len(rows) - 1 - from_end)], []
        return self._rows

    def add(
        self, world: World, handles: NDArray, id: int, to: Any, times: Sequence[float], ease: str, loop: str
    ) -> None:
        """Send these entities from their present values `to` another. `times` is the first tick, and the length."""
        for what, name, known in (("easing", ease, list(EASINGS)), ("loop", loop, list(LOOPS))):
            if name not in known:
                raise TalosError(f'there is no {what} "{name}"{suggest(str(name), known)}')
        rows = np.zeros(len(handles), self._layout)
        rows["handle"], rows["id"], (rows["begins"], rows["length"]) = handles, id, times
        rows["ease"], rows["loop"] = list(EASINGS).index(ease), LOOPS.index(loop)
        rows["end"] = self._ends(to, len(handles))
        now = world.read(handles, self.cls, self.field.name)
        rows["start"] = (now if self.axis == WHOLE else now[:, self.axis]).reshape(-1, self._width)
        self._fresh.append(rows.tobytes())

    def cancel(self, id: int) -> bool:
        """Stop a tween where it is, and return whether it was here."""
        found = self.rows["id"] == id
        self._rows = self._rows[~found]
        return bool(found.any())

    def advance(self, world: World, now: int) -> NDArray:
        """Write every value as of the tick `now`, and return the ids of the rows that have arrived."""
        rows = self.rows
        present = world.has(np.ascontiguousarray(rows["handle"]), self.cls)
        if not present.all():
            rows = self._rows = rows[present]
        waiting = rows["begins"] >= now
        if waiting.any():
            rows = rows[~waiting]
        if not len(rows):
            return _NO_IDS
        laps, loop = (now - rows["begins"]) / rows["length"], rows["loop"]
        share = np.minimum(laps, 1.0)
        if loop.any():
            share = np.choose(loop, [share, laps - np.ceil(laps) + 1, 1 - np.abs(laps % 2 - 1)])
        self._write(world, rows, share)
        arrived = (laps >= 1) & (loop == 0)
        if not arrived.any():
            return _NO_IDS
        self._rows = np.delete(self._rows, np.flatnonzero(~waiting)[arrived])
        return np.asarray(rows["id"][arrived])

    def save(self) -> SavedTrack:
        """Return this track as data."""
        return SavedTrack(*self.key, self.field.kind, self.rows.tobytes())

    def load(self, data: bytes) -> None:
        """Take the rows that `save` gave, or raise `TalosError`."""
        rows = np.frombuffer(data, self._layout, len(data) // self._layout.itemsize)
        known = np.isin(rows["ease"], range(len(_CURVES))) & np.isin(rows["loop"], range(len(LOOPS)))
        timed = np.isfinite(rows["begins"] + rows["length"]) & (rows["length"] >= 1)
        # A start is whatever the field held, which need not be finite, but was no wider than the field.
        starts, largest = rows["start"][np.isfinite(rows["start"])], np.finfo(np.float32).max
        held = (np.abs(starts) <= largest).all() and (np.abs(rows["end"]) <= largest).all()
        if rows.nbytes != len(data) or not (held and (known & timed).all()):
            raise TalosError(f"the tweens of {self.field} are damaged")
        self._rows = rows

    def postpone(self, ticks: int) -> None:
        """Make every tween begin this much later."""
        self._rows = self.rows.copy()
        self._rows["begins"] += ticks

    def _ends(self, to: Any, count: int) -> NDArray:
        width = self._width
        try:
            ends = np.asarray(to).astype(np.float64, casting="same_kind")
            ends = np.broadcast_to(ends.reshape(-1, 1) if width == 1 and ends.ndim < 2 else ends, (count, width))
        except (TypeError, ValueError):
            wanted = "a number" if width == 1 else f"{width} numbers"
            raise TalosError(f"{self.field} is tweened to {wanted}, or to that for each entity, not {to!r}") from None
        if not (np.abs(ends) <= (2.0**53 if self.field.kind == "int" else np.finfo(np.float32).max)).all():
            raise TalosError(f"{self.field} is tweened to a finite value that it can hold, not {to!r}")
        for test, word, limit in self.field.bounds:
            if not np.all(test(ends, limit)):
                raise TalosError(f"{self.field} must be {word} {limit:g}, so it cannot be tweened to {to!r}")
        if self.field.kind != "quat":
            return ends
        lengths = np.linalg.norm(ends, axis=1, keepdims=True)
        if np.ndim(to) == 0 or not lengths.all():
            raise TalosError(f"{self.field} is tweened to a rotation, such as Quat.from_yaw(1.5), not {to!r}")
        return np.asarray(ends / lengths)

    def _write(self, world: World, rows: NDArray, share: NDArray) -> None:
        way, eases = np.empty_like(share), rows["ease"]
        for ease in np.flatnonzero(np.bincount(eases)).tolist():
            chosen = eases == ease
            way[chosen] = _CURVES[ease](share[chosen])
        way[share == 1] = 1
        way, start, end = way[:, None], rows["start"], rows["end"]
        values = _slerp(start, end, way) if self.field.kind == "quat" else start * (1 - way) + end * way
        if self.field.kind == "int":
            values = np.rint(values)
        for test, _, limit in self.field.bounds:  # an easing that overshoots must not leave what the field allows
            values = np.where(test(values, limit), values, np.where(way < 0.5, start, end))
        handles = np.ascontiguousarray(rows["handle"])
        if self.axis != WHOLE:
            part, values = values[:, 0], world.read(handles, self.cls, self.field.name)
            values[:, self.axis] = part
        world.write(handles, self.cls, self.field.name, values.reshape(-1, *self.field.shape))


def _slerp(start: NDArray, end: NDArray, way: NDArray) -> NDArray:
    """Turn at an even rate, the short way round."""
    dot = (start * end).sum(axis=1, keepdims=True)
    angle = np.maximum(np.arccos(np.minimum(np.abs(dot), 1.0)), 1e-6)
    start = np.where(dot < 0, -start, start)
    return np.asarray((start * np.sin((1 - way) * angle) + end * np.sin(way * angle)) / np.sin(angle))
