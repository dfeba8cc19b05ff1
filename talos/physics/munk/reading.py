"""Reads the bodies that moved out of a pymunk space, through its batch API."""

from collections.abc import Mapping

import numpy as np
import pymunk
from numpy.typing import NDArray
from pymunk.batch import BodyFields, Buffer, get_space_bodies

from talos.physics.backend import Motion, SolverError

_STATE = BodyFields.ANGLE | BodyFields.POSITION | BodyFields.VELOCITY | BodyFields.ANGULAR_VELOCITY  # in this order
_ID_AND_STATE = BodyFields.BODY_ID | _STATE
_FEW = 50  # reading one body alone costs about as much as this many in a batch
_LARGEST = 1e30


def state_of(body: pymunk.Body) -> tuple[float, ...]:
    """Return what a row of the batch holds: the angle, the position, the velocity and the spin."""
    return (body.angle, *body.position, *body.velocity, body.angular_velocity)


class Reader:
    """The batch lists the awake bodies, then the space's static body, then the sleepers, in an order that changes."""

    def __init__(self, space: pymunk.Space, bodies: Mapping[int, pymunk.Body], depths: Mapping[int, float]) -> None:
        self._space, self._bodies, self._depths = space, bodies, depths
        self._buffer, self._static = Buffer(), space.static_body.id
        self._dynamic: dict[int, int] = {}  # from pymunk's id to the entity
        self._awake: list[int] = []
        self.stirred = True  # whether a sleeper may have been woken; the batch visits them all, so it is not asked idly
        self._order = b""  # the ids up to the static body's, for which the next three hold
        self._rows: NDArray[np.intp] | slice = slice(0)
        self._entities, self._z = np.empty(0, np.int64), np.empty(0, np.float32)

    def track(self, entity: int, body: pymunk.Body, dynamic: bool) -> None:
        """Note that a body is new, or gone, or of another kind, or at another z."""
        if dynamic:
            self._dynamic[body.id] = entity
        else:
            self._dynamic.pop(body.id, None)
        self._order, self.stirred = b"", True

    def read(self) -> Motion:
        """Return the dynamic bodies that are awake, and those that have fallen asleep since the last call."""
        if not (self.stirred or self._awake):
            return _STILL
        self.stirred = False
        buffer, whole = self._buffer, len(self._awake) * _FEW >= len(self._bodies)
        buffer.clear()
        get_space_bodies(self._space, _ID_AND_STATE if whole else BodyFields.BODY_ID, buffer)
        ids, slept = buffer.int_buf(), []
        if not self._order or ids[: len(self._order)] != self._order:
            slept = self._reorder(np.frombuffer(ids, np.uintp))
        states = np.frombuffer(buffer.float_buf()).reshape(-1, 6)[self._rows] if whole else self._states(self._awake)
        motion = _motion(self._entities, states, self._z)
        if not slept:
            return motion
        states = self._states(slept)
        states[:, 3:] = 0  # pymunk leaves a sleeper the little speed that it had
        return motion.joined(_motion(np.array(slept, np.int64), states, self._depths_of(slept)))

    def _reorder(self, ids: NDArray[np.uintp]) -> list[int]:
        """Learn the batch's new order, and return the entities that have dropped out of its awake part."""
        count = int(np.argmax(ids == self._static))
        found = np.array(list(map(self._dynamic.get, ids[:count].tolist(), [0] * count)), np.int64)
        self._order = ids[: count + 1].tobytes()
        self._rows = slice(count) if found.all() else np.flatnonzero(found)
        self._entities = found[self._rows]
        before, self._awake = self._awake, self._entities.tolist()
        self._z = self._depths_of(self._awake)
        dropped = sorted(set(before).difference(self._awake))
        return [entity for entity in dropped if entity in self._bodies and self._bodies[entity].is_sleeping]

    def _states(self, entities: list[int]) -> NDArray[np.float64]:
        return np.array([state_of(self._bodies[entity]) for entity in entities]).reshape(-1, 6)

    def _depths_of(self, entities: list[int]) -> NDArray[np.float32]:
        return np.array(list(map(self._depths.__getitem__, entities)), np.float32)


def _motion(entities: NDArray[np.int64], states: NDArray[np.float64], z: NDArray[np.float32]) -> Motion:
    table = np.zeros((13, len(entities)), np.float32)  # a row for each number, so that each is written in one run
    if len(entities):
        if not np.abs(states).max() < _LARGEST:  # pymunk carries a NaN on without complaint
            culprit = int(entities[np.argmin((np.abs(states) < _LARGEST).all(axis=1))])
            raise SolverError("a body's state stopped being finite; look for extreme masses, sizes or speeds", culprit)
        angle, table[0], table[1], table[7], table[8], table[12] = states.T
        half = angle / 2
        table[2], table[5], table[6] = z, np.sin(half), np.cos(half)
    return Motion(entities, table[:3].T, table[3:7].T, table[7:10].T, table[10:].T)


_STILL = _motion(np.empty(0, np.int64), np.empty((0, 6)), np.empty(0, np.float32))
