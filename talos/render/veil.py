"""Takes the entity that the eye is in, or against, out of the common batches, so that it can be faded or hidden."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from talos.render.frame import Batch

_SCALE = slice(8, 11)


class Veil:
    """A row that is taken is left in place with no size, so that nothing else has to be packed again."""

    def __init__(self) -> None:
        self._taken: list[tuple[Batch, NDArray[np.intp], NDArray[np.float32]]] = []

    def put_back(self) -> None:
        """Leave the rows as they were packed. It must come before they are next packed."""
        for batch, rows, values in self._taken:
            batch.rows[rows] = values

    def take(self, batches: Sequence[Batch], starts: Sequence[int], places: NDArray[np.intp]) -> list[Batch]:
        """Return `batches` without the instances at `places`, and then a batch of those for each mesh."""
        stale = {batch.mesh: rows for batch, rows, _ in self._taken}
        self._taken, common, veiled = [], [], []
        for batch, start in zip(batches, starts, strict=True):
            rows = np.sort(places[(places >= start) & (places < start + len(batch.rows))]) - start
            touched = [*rows.tolist(), *(row for row in stale.get(batch.mesh, rows).tolist() if row < len(batch.rows))]
            if len(rows):
                values = batch.rows[rows]
                self._taken.append((batch, rows, values))
                veiled.append(Batch(batch.mesh, values, int((rows < batch.casters).sum()), range(len(rows)), True))
                batch.rows[rows, _SCALE] = 0
            if touched and batch.changed:
                touched += [batch.changed[0], batch.changed[-1]]
            common.append(replace(batch, changed=range(min(touched), max(touched) + 1)) if touched else batch)
        return common + veiled
