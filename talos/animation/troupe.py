"""`Troupe`: the entities that share a model and a graph, and are advanced and posed together."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from talos.animation import machine, sampling
from talos.animation import tables as t
from talos.animation.graph import Graph
from talos.animation.minds import Memory
from talos.animation.tables import Table
from talos.assets.model import Model


class Troupe:
    """Each array has a row for each of `handles`, which ascend. `minds` is the state, and the rest follows from it."""

    def __init__(self, asset: str, model: Model, graph: Graph, handles: NDArray[np.int64], minds: Table) -> None:
        self.asset, self.model, self.graph, self.handles, self.minds = asset, model, graph, handles, minds
        self.rig, self.settings, count = graph.rig, graph.settings, len(handles)
        self.memory = Memory(graph.names, graph.clips, graph.params, handles, minds)
        self.local, self.local_before = np.zeros((2, count, *self.rig.bind.shape), np.float32)
        self.weights, self.weights_before = np.zeros((2, count, len(self.rig.bind_weights)), np.float32)
        self.matrices = np.zeros((count, len(self.rig.names), 3, 4), np.float32)
        self.mixes = np.zeros((count, graph.widest, 3))
        self.leading = np.zeros(count, np.int64)  # the heaviest clip
        self.senses = np.zeros((count, t.SENSES))
        self.scales = self.senses[:, t.SCALE]
        # Of the last tick: `machine`'s flags, the state that ended or -1, the events, and root motion along X and Z.
        self.happened, self.ended = np.zeros(count, np.int64), np.full(count, -1)
        self.fired = np.zeros((count, len(graph.settings.events)), bool)
        self.travel = np.zeros((count, 2))
        self._strayed, self._scratch = np.zeros((count, 2)), np.zeros((2, len(graph.tables.points)))

    def take_over(self, earlier: Sequence["Troupe"], *, last_two: bool) -> None:
        """Give each row the latest local pose that it had in another troupe, or its `last_two`. Pose the newcomers."""
        left = np.ones(len(self.handles), bool)
        for other in earlier:
            if other.rig is self.rig:
                _, rows, sources = np.intersect1d(self.handles, other.handles, assume_unique=True, return_indices=True)
                left[rows] = False
                self.local[rows], self.weights[rows] = other.local[sources], other.weights[sources]
                if last_two:
                    self.local_before[rows] = other.local_before[sources]
                    self.weights_before[rows] = other.weights_before[sources]
                    self.happened[rows] = other.happened[sources]
        if left.any():
            new = Troupe(self.asset, self.model, self.graph, self.handles[left], self.minds[left])
            new.pose()
            self.local[left] = self.local_before[left] = new.local
            self.weights[left] = self.weights_before[left] = new.weights

    def advance(self, dt: float) -> bool:
        """Run the state machine for a tick. Return whether anything is in `ended` or `fired`."""
        self.local, self.local_before = self.local_before, self.local
        self.weights, self.weights_before = self.weights_before, self.weights
        self.fired.fill(False)
        given = self.settings.fade, self.minds, self.senses, dt, self._scratch
        return bool(machine.advance(*self.graph.tables, *given, self.happened, self.ended, self.fired, self.travel))

    def pose(self) -> None:
        """Make the poses that the minds stand for."""
        graph = self.graph
        machine.mix(*graph.tables[:3], self.minds, self._scratch[0], self.mixes, self.leading, self._strayed)
        sampling.blend(self.rig, self.mixes, self.local, self.weights)
        if graph.travels:
            for axis in range(2):  # not a matrix product, whose last bit may depend on the number of rows
                self.local[:, self.rig.root, :3] -= self._strayed[:, axis, None] * graph.ground[axis]
        self.place()

    def place(self) -> None:
        """Bring `matrices` up to date with `local`."""
        sampling.place(self.rig.parents, self.local, self.matrices)

    def row_of(self, handle: int) -> int | None:
        """Return an entity's row, if it is here."""
        row = int(self.handles.searchsorted(handle))
        return row if row < len(self.handles) and self.handles[row] == handle else None
