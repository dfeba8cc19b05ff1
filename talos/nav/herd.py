"""Herd: copies the agents' components into the array that the kernels take, and the outcome back."""

import math

import numpy as np
from numpy.typing import NDArray

from talos.core.app import App
from talos.core.hierarchy import Parent, WorldTransform
from talos.core.transform import Transform, Velocity
from talos.ecs import kernel, schema_of, symbol_of, table_of
from talos.ecs.table import Column
from talos.errors import TalosError
from talos.nav import rows as r
from talos.nav.components import NavAgent
from talos.nav.level import Level
from talos.nav.poses import Floats, Handles, placed, product, rotated
from talos.physics.components import Controller, RigidBody
from talos.physics.survey import blamed

Rows = NDArray[np.intp]
Cells = NDArray[np.float32]
_SETTINGS = {
    "speed": r.SPEED,
    "acceleration": r.ACCELERATION,
    "turn_speed": r.TURN_SPEED,
    "radius": r.RADIUS,
    "avoid": r.AVOID,
    "stop_distance": r.STOP,
    "patience": r.PATIENCE,
    "remaining": r.REMAINING,
}
_PLACE, _VELOCITY, _GOAL = (slice(first, first + 3) for first in (0, r.VELOCITY, r.GOAL))
_ROTATION = slice(r.ROTATION, r.ROTATION + 4)
_READ = (
    *((NavAgent, name, column) for name, column in _SETTINGS.items()),
    (NavAgent, "velocity", r.VELOCITY),
    (NavAgent, "destination", r.GOAL),
    *((cls, "position", 0) for cls in (Transform, WorldTransform)),
    *((cls, "rotation", r.ROTATION) for cls in (Transform, WorldTransform)),
)
_PLACED, _WALKS, _RADIUS, _LIFT = range(3, 7)  # a target's columns, after its place
_TARGET = (
    *((cls, "position", 0) for cls in (Transform, WorldTransform)),
    (Transform, None, _PLACED),
    (NavAgent, None, _WALKS),
    (NavAgent, "radius", _RADIUS),
    (NavAgent, "lift", _LIFT),
)
_WRITTEN = (
    *((NavAgent, name) for name in ("state", "crossing", "velocity", "remaining")),
    *((Transform, name) for name in ("position", "rotation")),
)
_CROSSINGS = np.array([symbol_of(kind) for kind in r.LINK_KINDS])
_DYNAMIC = symbol_of("dynamic")
_UNDO = np.array([-1.0, -1.0, -1.0, 1.0])


@kernel(
    "void(const f8[:, ::1], const i8[::1], const f8[:], const i8[::1], const f8[:, :], const f8[:, :], i8, i8, i8,"
    " i8[::1], i8[::1], f4[:, ::1], f4[::1], f4[:, ::1], f4[:, ::1])"
)
def hand_back(
    agents: Floats,
    states: Handles,
    links: Floats,
    crossings: Handles,
    velocities: Floats,
    places: Floats,
    axes: int,
    first: int,
    stop: int,
    state: Handles,
    crossing: Handles,
    velocity: Cells,
    remaining: Cells,
    position: Cells,
    rotation: Cells,
) -> None:
    """Write the agents `first:stop` to one table's `_WRITTEN`. In 2D `axes` is 2, since Z only orders what is drawn."""
    for at in range(first, stop):
        row, changed = at - first, int(agents[at, r.CHANGED])
        state[row], crossing[row], remaining[row] = states[at], crossings[int(links[at])], agents[at, r.REMAINING]
        for axis in range(3):
            velocity[row, axis] = velocities[at, axis]
        for axis in range(axes if changed & r.MOVED else 0):
            position[row, axis] = places[at, axis]
        for axis in range(4 if changed & r.TURNED else 0):
            rotation[row, axis] = agents[at, r.ROTATION + axis]


class Herd:
    """The agents that there are now, in the order of their tables. It is good until any comes, goes or moves table."""

    def __init__(self, app: App, level: Level) -> None:
        self._app, self._world, self._level = app, app.world, level
        self._query = app.world.query(NavAgent, Transform)
        self.handles = handles = self._query.handles()
        self.agents, self.states = np.zeros((len(handles), r.AGENT_COLUMNS)), np.zeros(len(handles), np.int64)
        self._children, self._characters, self._bodies = (
            app.world.has(handles, cls).nonzero()[0] for cls in (WorldTransform, Controller, RigidBody)
        )
        self._pick, self._pick_lifts = app.world.picker(*_READ), app.world.picker((NavAgent, "lift", 0))
        self._pick_targets = app.world.picker(*_TARGET)
        self._tables: list[tuple[slice, list[Column]]] = []
        self._destinations: list[tuple[slice, Column]] = []
        self._ints: list[tuple[slice, NDArray[np.int64], NDArray[np.int64]]] = []
        fields, first = [schema_of(cls).field(name) for cls, name in _WRITTEN], 0
        for agent, _ in self._query.tables(readonly=True):
            rows, first = slice(first, first + len(agent)), first + len(agent)
            self._tables.append((rows, [table_of(agent).columns[field] for field in fields]))
            self._destinations.append((rows, table_of(agent).columns[schema_of(NavAgent).field("destination")]))
            self._ints.append((rows, agent.state, agent.target))
        self._lifts, self._targets = np.zeros((len(handles), 1)), np.zeros(len(handles), np.int64)
        self._dynamic, self._steered = self._bodies[:0], np.zeros(len(handles), np.bool_)

    def read(self) -> None:
        """Fill `agents` and `states`. Raises `TalosError`, naming the entity, for a number that is not finite."""
        agents = self.agents
        if len(self._children):
            self._app._hierarchy.propagate()
        self._pick(self.handles, agents)
        self._pick_lifts(self.handles, self._lifts)
        for rows, states, targets in self._ints:
            self.states[rows], self._targets[rows] = states, targets
        agents[:, r.FOLLOWS :] = 0
        agents[:, 1:2] -= self._lifts
        if np.count_nonzero(self._targets):
            self._aim(self._targets.nonzero()[0])
        if len(self._characters) or len(self._bodies):
            self._note_physics()
        if self._level.planar:
            agents[:, r.TURN_SPEED] = 0
            for vector in (_PLACE, _VELOCITY, _GOAL):
                agents[:, vector] = self._level.to_mesh(agents[:, vector])
        if not math.isfinite(agents.sum()):
            cause = "its position, its destination and its navagent's numbers must all be finite"
            raise blamed(self._app, int(self.handles[np.isfinite(agents).all(axis=1).argmin()]), TalosError(cause))

    def write(self, changes: int, links: Floats) -> None:
        """Put back what the kernels have changed. `links` has the kind of link that each agent is on."""
        agents, level = self.agents, self._level
        velocities, places = level.to_world(agents[:, _VELOCITY]), level.to_world(agents[:, _PLACE])
        places[:, 1:2] += self._lifts
        if len(self._children):
            self._make_local(self._children[agents[self._children, r.CHANGED] != 0], places)
        given = agents, self.states, links, _CROSSINGS, velocities, places, 2 if level.planar else 3
        for rows, columns in self._tables:
            hand_back(*given, rows.start, rows.stop, *[column.cells for column in columns])
            *own, position, rotation = columns
            for column in own:
                column.touch()
            if changes & r.MOVED:
                position.touch()
            if changes & r.TURNED:
                rotation.touch()
        if len(self._characters) or len(self._dynamic):
            self._steer(velocities, agents[:, r.CHANGED].astype(np.int8) & r.CARRIED != 0)

    def _aim(self, rows: Rows) -> None:
        """Make each follower's target its destination. One whose target has gone stops."""
        world, agents, targets = self._world, self.agents, np.zeros((len(rows), _LIFT + 1))
        self._app._hierarchy.propagate()
        self._pick_targets(self._targets[rows], targets)
        if np.count_nonzero(targets[:, _PLACED]) < len(rows):
            there = targets[:, _PLACED] > 0
            world.write(self.handles[rows[~there]], NavAgent, "target", 0)
            self.states[rows[~there]] = r.IDLE
            rows, targets = rows[there], targets[there]
            if not len(rows):
                return
        goals = targets[:, _PLACE]
        if len(walkers := targets[:, _WALKS].nonzero()[0]):  # which it would otherwise push along for ever
            room = agents[rows[walkers], r.RADIUS] + targets[walkers, _RADIUS]
            agents[rows[walkers], r.STOP] = np.maximum(agents[rows[walkers], r.STOP], 1.1 * room)
            goals[walkers, 1] -= targets[walkers, _LIFT]
        agents[rows, _GOAL], agents[rows, r.FOLLOWS] = goals, 1
        for among, column in self._destinations:  # the others get back what was just read from them
            column.cells[: among.stop - among.start] = agents[among, _GOAL]
            column.touch()

    def _note_physics(self) -> None:
        world, agents, characters = self._world, self.agents, self._characters
        if len(self._bodies):
            self._dynamic = self._bodies[world.read(self.handles[self._bodies], RigidBody, "kind") == _DYNAMIC]
            agents[self._dynamic, r.DRIVEN] = 1
        if len(characters):
            most = world.read(self.handles[characters], Controller, "speed")
            agents[characters, r.SPEED] = np.minimum(agents[characters, r.SPEED], most)
            agents[characters, r.DRIVEN], agents[characters, r.TURN_SPEED] = 1, 0  # a controller turns itself
        self._steered[:] = agents[:, _VELOCITY].any(axis=1)

    def _steer(self, velocities: Floats, carried: NDArray[np.bool_]) -> None:
        """Give physics its orders, for the agents that move or have just stopped: the rest are others' to steer."""
        world, planar = self._world, self._level.planar
        wanted, active = velocities * ~carried[:, None], self._steered | velocities.any(axis=1)
        if len(rows := self._characters[active[self._characters]]):
            speeds = np.maximum(world.read(self.handles[rows], Controller, "speed"), 1e-6)
            moves = wanted[rows, :2] if planar else wanted[rows, ::2] * (1, -1)
            world.write(self.handles[rows], Controller, "move", moves / speeds[:, None] + 0.0)
        rows = np.concatenate([self._dynamic[active[self._dynamic]], self._characters[carried[self._characters]]])
        if len(rows := rows[world.has(self.handles[rows], Velocity)]):
            if not planar:  # gravity is left to act, except on a link
                wanted[rows, 1] = world.read(self.handles[rows], Velocity, "linear")[:, 1] * ~carried[rows]
            world.write(self.handles[rows], Velocity, "linear", wanted[rows])

    def _make_local(self, rows: Rows, places: Floats) -> None:
        """Turn these children's poses in the world into poses on their parents."""
        if len(rows):
            parents: Handles = self._world.read(self.handles[rows], Parent, "handle")
            placeable = self._world.has(parents, Transform)
            rows, parents = rows[placeable], parents[placeable]
            origins, turns, scales = (placed(self._world, parents, name) for name in ("position", "rotation", "scale"))
            places[rows] = rotated(turns * _UNDO, places[rows] - origins) / np.where(scales == 0, 1, scales)
            self.agents[rows, _ROTATION] = product(turns * _UNDO, self.agents[rows, _ROTATION])
