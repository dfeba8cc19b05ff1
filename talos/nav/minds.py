"""Minds: each agent's route and its progress along it, which no component shows."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from talos.errors import TalosError
from talos.nav import rows as r
from talos.nav.graph import Graph
from talos.nav.poses import Floats, Handles
from talos.nav.search import COMPLETE

MOST_ROUTES = 256  # that are found in one tick; those who have waited longest go first
_LEAST_ROOM = 1024


class SavedMinds(Struct, array_like=True):
    """Arrays as bytes, in the order of the handles."""

    handles: bytes
    rows: bytes
    corners: bytes


class Minds:
    """A row for each agent, and all their routes in one array, which is rid of stale ones when it is full."""

    def __init__(self) -> None:
        self.handles: Handles = np.empty(0, np.int64)
        self.rows, self.corners = np.empty((0, r.MIND_COLUMNS)), np.empty((0, r.CORNER_COLUMNS))
        self._used = 0

    def arrange(self, handles: Handles) -> None:
        """Have a row for each of these agents, in their order. A newcomer has yet to be found on the mesh."""
        rows = np.zeros((len(handles), r.MIND_COLUMNS))
        rows[:, r.POLY] = -1
        _, old, new = np.intersect1d(self.handles, handles, assume_unique=True, return_indices=True)
        rows[new] = self.rows[old]
        self.handles, self.rows = handles, rows

    def forget_the_mesh(self) -> None:
        """Have every agent find itself and its way again. One that is on a link gets to the end of it first."""
        self.rows[:, [r.POLY, r.ROUTE, r.NEXT, r.END, r.BEST]] = -1, r.NEEDED, 0, 0, 0

    def locate(self, graph: Graph) -> None:
        """Take to the mesh the agents that are on no polygon and no link, if they are near it."""
        adrift = ((self.rows[:, r.POLY] < 0) & (self.rows[:, r.LINK] == 0)).nonzero()[0]
        self.rows[adrift, r.POLY], self.rows[adrift, :3] = graph.snap(self.rows[adrift, :3])

    def plan(self, graph: Graph, kinds: Floats, goals: Floats) -> None:
        """Find routes for agents that wait for one. `kinds` has a number for each link, and a last 0 for none."""
        waited = self.rows[:, r.WAITED]
        chosen = waited.nonzero()[0]
        if len(chosen) > MOST_ROUTES:
            chosen = chosen[np.argsort(-waited[chosen], kind="stable")[:MOST_ROUTES]]
        found = graph.routes(self.rows[chosen, :3], goals[chosen])
        count, ends = len(found.points), found.starts[1:]
        if self._used + count > len(self.corners):
            self.rows, kept = self._packed(self.rows)
            self._used = len(kept)
            self.corners = np.concatenate([kept, np.zeros((len(kept) + 2 * count + _LEAST_ROOM, r.CORNER_COLUMNS))])
        corners, legs = self.corners[self._used : self._used + count], np.zeros((count, 3))
        legs[1:] = found.points[1:] - found.points[:-1]
        legs[found.starts[found.starts < count]] = 0
        walked = np.sqrt((legs * legs).sum(axis=1)).cumsum()
        corners[:, :3], corners[:, r.LEADS_TO], corners[:, r.WAY_IN :] = found.points, kinds[found.links], legs[:, ::2]
        corners[:, r.TO_GO] = walked[np.repeat(ends - 1, ends - found.starts[:-1])] - walked
        rows = self.rows
        rows[chosen, r.NEXT], rows[chosen, r.END] = self._used + found.starts[:-1], self._used + ends
        rows[chosen, r.ROUTE] = np.where(found.statuses == COMPLETE, r.WHOLE, r.SHORT)
        rows[chosen, r.PLANNED : r.PLANNED + 3], rows[chosen, r.WAITED] = goals[chosen], 0
        self._used += count

    def ahead(self, row: int) -> Floats:
        """Return the corners that are still before an agent."""
        return self.corners[int(self.rows[row, r.NEXT]) : int(self.rows[row, r.END]), :3]

    def save(self) -> SavedMinds:
        """Return the same data for the same routes, wherever in the array they lie."""
        order = self.handles.argsort()
        rows, corners = self._packed(self.rows[order])
        return SavedMinds(self.handles[order].tobytes(), rows.tobytes(), corners.tobytes())

    @staticmethod
    def load(saved: SavedMinds) -> "Minds":
        """Undo `save`. Raises `TalosError` for what a kernel, which checks no index, could not be given."""
        minds = Minds()
        minds.handles = np.frombuffer(saved.handles, np.int64)
        minds.rows = rows = np.frombuffer(saved.rows).reshape(len(minds.handles), r.MIND_COLUMNS).copy()
        minds.corners = np.frombuffer(saved.corners).reshape(-1, r.CORNER_COLUMNS).copy()
        minds._used = len(minds.corners)
        first, end = rows[:, r.NEXT], rows[:, r.END]
        sound = np.isfinite(rows).all() and np.isfinite(minds.corners).all() and (np.diff(minds.handles) > 0).all()
        kinds = np.isin(np.concatenate([rows[:, r.LINK], minds.corners[:, r.LEADS_TO]]), range(len(r.LINK_KINDS)))
        whole = not (rows[:, r.POLY : r.END + 1] % 1).any() if sound else False
        if not (whole and kinds.all() and ((first >= 0) & (first <= end) & (end <= minds._used)).all()):
            raise TalosError("its agents' routes are damaged")
        return minds

    def _packed(self, rows: Floats) -> tuple[Floats, Floats]:
        """Point `rows` at a new array of only their corners, and return both."""
        counts: NDArray[np.int64] = (rows[:, r.END] - rows[:, r.NEXT]).astype(np.int64)
        ends = counts.cumsum()
        taken = np.repeat(rows[:, r.NEXT].astype(np.int64) - (ends - counts), counts) + np.arange(counts.sum())
        rows[:, r.NEXT], rows[:, r.END] = ends - counts, ends
        return rows, self.corners[taken]
