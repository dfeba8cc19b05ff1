"""Crowd: one tick of every agent, from reading their orders to telling what became of them."""

import math

import numpy as np
from numpy.typing import NDArray

from talos.core.app import App
from talos.core.transform import Transform
from talos.nav import rows as r
from talos.nav.avoidance import MOST_CONTACTS, OTHER_COLUMNS, avoid
from talos.nav.components import NavAgent
from talos.nav.graph import Graph
from talos.nav.herd import Herd, hand_back
from talos.nav.level import Level
from talos.nav.minds import Minds
from talos.nav.poses import Floats
from talos.nav.striding import ADRIFT, WAITING, steer, stride, take_stock
from talos.nav.surface import CLIMB

KERNELS = (take_stock, steer, avoid, stride, hand_back)
_EVENTS = {r.ARRIVED: "nav_arrived", r.STUCK: "nav_stuck", r.UNREACHABLE: "nav_unreachable"}


class Crowd:
    """All its state is in the agents' components and in `minds`."""

    def __init__(self, app: App, level: Level, minds: Minds) -> None:
        self._app, self._level, self.minds = app, level, minds
        self._query = app.world.query(NavAgent, Transform)
        self._version = -1
        self._graph: Graph | None = None

    def __len__(self) -> int:
        return len(self._query)

    def step(self, dt: float, rebaked: bool) -> None:
        """Move everyone. `rebaked` says that the mesh is not the one on which they were last moved."""
        if self._version != self._query._membership:
            self._muster()
        herd, minds = self._herd, self.minds
        if not len(herd.handles):
            return
        graph = self._level.graph
        herd.read()
        if graph is not self._graph:
            self._graph, self._kinds = graph, np.array([*(r.LINK_KINDS.index(link.kind) for link in graph.links), 0.0])
            # A save may have been made before the level's models were edited.
            rebaked = rebaked or minds.rows[:, r.POLY].max() >= len(graph.ground.polys)
        if rebaked:
            minds.forget_the_mesh()
            herd.states[herd.states == r.UNREACHABLE] = r.MOVING  # there may be a way now
        shapes, polys, detail, _, frame = graph.ground
        agents, states = herd.agents, herd.states
        before, links = states.copy(), minds.rows[:, r.LINK].copy()
        needs = take_stock(agents, minds.rows, states, dt)
        if needs & ADRIFT:
            minds.locate(graph)
        if needs & WAITING:
            minds.plan(graph, self._kinds, agents[:, r.GOAL : r.GOAL + 3])
        steer(shapes, polys, frame[CLIMB], agents, minds.rows, states, minds.corners, self._app.frame, dt)
        avoid(agents, minds.rows, states, *self._scratch, self._level.settings.agent_height, dt)
        changes = stride(shapes, polys, detail, agents, minds.rows, states, dt)
        herd.write(changes, minds.rows[:, r.LINK])
        if changes & r.CARRIED or states.tobytes() != before.tobytes():
            self._announce(before, links if changes & r.CARRIED else None)

    def route(self, handle: int) -> Floats:
        """Return where an agent was when it last moved and the corners before it, in the world; or no points."""
        rows = (self.minds.handles == handle).nonzero()[0]
        return self._route(int(rows[0])) if len(rows) else np.empty((0, 3))

    def routes(self) -> list[Floats]:
        """Return the route of each agent that is on its way, in entity order."""
        world, handles = self._app.world, self.minds.handles
        rows = world.has(handles, NavAgent).nonzero()[0]
        rows = rows[np.isin(world.read(handles[rows], NavAgent, "state"), (r.MOVING, r.STUCK))]
        routes = map(self._route, rows[world._serials(handles[rows]).argsort()].tolist())
        return [route for route in routes if len(route)]

    def _route(self, row: int) -> Floats:
        ahead = self.minds.ahead(row)
        return self._level.to_world(
            np.concatenate([self.minds.rows[row : row + 1, :3], ahead]) if len(ahead) else ahead
        )

    def _muster(self) -> None:
        self._version, self._herd = self._query._membership, Herd(self._app, self._level)
        self.minds.arrange(self._herd.handles)
        count = len(self._herd.handles)
        width = max(1 << math.isqrt(count).bit_length(), 16)
        cells, contacts = np.zeros(width * width + 2, np.int64), np.zeros(MOST_CONTACTS, np.int64)
        self._scratch = np.zeros((count, OTHER_COLUMNS)), cells, contacts, width

    def _announce(self, before: NDArray[np.int64], links: Floats | None) -> None:
        """Tell each agent's own behaviours of a new state, and of a link that it has set out on."""
        states, handles, minds = self._herd.states, self._herd.handles, self.minds.rows
        news = (states != before) & (states != r.MOVING)
        began = news & False if links is None else (links == 0) & (minds[:, r.LINK] > 0)
        if not len(rows := (news | began).nonzero()[0]):
            return
        app = self._app
        for row in rows[app.world._serials(handles[rows]).argsort()].tolist():
            handle = int(handles[row])
            data: dict[str, object] = {"entity": app._ids.id_of(handle)}
            if began[row]:
                start, end = self._level.to_world(minds[row, r.LINK_START : r.LINK_END + 3].reshape(2, 3)).tolist()
                link = {"kind": r.LINK_KINDS[int(minds[row, r.LINK])], "start": start, "end": end}
                app.events.emit("nav_link", data | link, handle, handle)
            if news[row] and states[row] in _EVENTS:
                app.events.emit(_EVENTS[int(states[row])], data, handle, handle)
