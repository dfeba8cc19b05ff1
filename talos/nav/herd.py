"""Herd: copies the agents' components into the array that the kernels take, and the outcome back."""

import numpy as np
from numpy.typing import NDArray

from talos.core.app import App
from talos.core.hierarchy import Parent, WorldTransform
from talos.core.transform import Transform, Velocity
from talos.ecs.symbols import symbol_of
from talos.errors import TalosError
from talos.nav import rows as r
from talos.nav.components import NavAgent
from talos.nav.level import Level
from talos.nav.poses import Floats, Handles, placed, product, rotated
from talos.physics.components import Controller, RigidBody
from talos.physics.survey import blamed

Rows = NDArray[np.intp]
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
_CROSSINGS = np.array([symbol_of(kind) for kind in r.LINK_KINDS])
_DYNAMIC = symbol_of("dynamic")
_UNDO = np.array([-1.0, -1.0, -1.0, 1.0])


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
        self._tables: list[tuple[slice, dict[str, NDArray[np.generic]]]] = []
        names, first = (*_SETTINGS, "lift", "target", "destination", "state", "velocity"), 0
        for agent, transform in self._query.tables(readonly=True):
            columns = {name: getattr(agent, name) for name in names}
            columns |= {"position": transform.position, "rotation": transform.rotation}
            self._tables.append((slice(first, first + len(agent)), columns))
            first += len(agent)
        self._lifts, self._targets = np.zeros(len(handles)), np.zeros(len(handles), np.int64)
        self._dynamic, self._steered = self._bodies[:0], np.zeros(len(handles), np.bool_)

    def read(self) -> None:
        """Fill `agents` and `states`. Raises `TalosError`, naming the entity, for a number that is not finite."""
        agents, world = self.agents, self._world
        for rows, columns in self._tables:
            for name, column in _SETTINGS.items():
                agents[rows, column] = columns[name]
            agents[rows, _PLACE], agents[rows, _ROTATION] = columns["position"], columns["rotation"]
            agents[rows, _VELOCITY], agents[rows, _GOAL] = columns["velocity"], columns["destination"]
            self.states[rows], self._lifts[rows], self._targets[rows] = (
                columns["state"],
                columns["lift"],
                columns["target"],
            )
        agents[:, r.FOLLOWS :] = 0
        if len(children := self._children):
            self._app.hierarchy.propagate()
            agents[children, _PLACE] = world.read(self.handles[children], WorldTransform, "position")
            agents[children, _ROTATION] = world.read(self.handles[children], WorldTransform, "rotation")
        agents[:, 1] -= self._lifts
        if self._targets.any():
            self._aim(self._targets.nonzero()[0])
        if len(self._characters) or len(self._bodies):
            self._note_physics()
        if self._level.planar:
            agents[:, r.TURN_SPEED] = 0
            for vector in (_PLACE, _VELOCITY, _GOAL):
                agents[:, vector] = self._level.to_mesh(agents[:, vector])
        if not np.isfinite(agents.sum()):
            cause = "its position, its destination and its navagent's numbers must all be finite"
            raise blamed(self._app, int(self.handles[np.isfinite(agents).all(axis=1).argmin()]), TalosError(cause))

    def write(self, changes: int, links: Floats) -> None:
        """Put back what the kernels have changed. `links` has the kind of link that each agent is on."""
        agents, first = self.agents, 0
        velocities, places = self._level.to_world(agents[:, _VELOCITY]), self._level.to_world(agents[:, _PLACE])
        places[:, 1] += self._lifts
        changed = agents[:, r.CHANGED].astype(np.int8)
        moved, turned = (changed & r.MOVED).astype(np.bool_), (changed & r.TURNED).astype(np.bool_)
        if len(self._children):
            self._make_local(self._children[changed[self._children] != 0], places)
        axes = 2 if self._level.planar else 3  # in 2D, Z only orders what is drawn
        for agent, transform in self._query.tables():
            rows, first = slice(first, first + len(agent)), first + len(agent)
            agent.state, agent.crossing = self.states[rows], _CROSSINGS[links[rows].astype(np.intp)]
            agent.velocity, agent.remaining = velocities[rows], agents[rows, r.REMAINING]
            if changes & r.MOVED:
                np.copyto(transform.position[:, :axes], places[rows, :axes], "same_kind", moved[rows, None])
            if changes & r.TURNED:
                np.copyto(transform.rotation, agents[rows, _ROTATION], "same_kind", turned[rows, None])
        if len(self._characters) or len(self._dynamic):
            self._steer(velocities, changed & r.CARRIED != 0)

    def _aim(self, rows: Rows) -> None:
        """Make each follower's target its destination. One whose target has gone stops."""
        world, agents, targets = self._world, self.agents, self._targets[rows]
        if not (there := world.has(targets, Transform)).all():
            world.write(self.handles[rows[~there]], NavAgent, "target", 0)
            self.states[rows[~there]] = r.IDLE
            rows, targets = rows[there], targets[there]
            if not len(rows):
                return
        self._app.hierarchy.propagate()
        goals = placed(world, targets, "position")
        if (walkers := world.has(targets, NavAgent)).any():  # which it would otherwise push along for ever
            room = agents[rows[walkers], r.RADIUS] + world.read(targets[walkers], NavAgent, "radius")
            agents[rows[walkers], r.STOP] = np.maximum(agents[rows[walkers], r.STOP], 1.1 * room)
            goals[walkers, 1] -= world.read(targets[walkers], NavAgent, "lift")
        agents[rows, _GOAL], agents[rows, r.FOLLOWS] = goals, 1
        world.write(self.handles[rows], NavAgent, "destination", goals)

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
