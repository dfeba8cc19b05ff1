"""A recorded frame, and what a run of them comes to."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

CELLS = 4  # of a span: its name, the id of its entity or "", and its start and end by `perf_counter`


class Frame(NamedTuple):
    """`cells` holds the spans end to end, because an object for each would cost the tick and the collector more."""

    number: int
    cells: Sequence[Any]

    def spans(self) -> Iterator[tuple[str, str, float, float]]:
        """Give each span's name, entity, start and end, in the order in which they ended."""
        return zip(*(self.cells[cell::CELLS] for cell in range(CELLS)), strict=True)


class SpanCost(Struct, frozen=True):
    """What all the calls of one span cost together in a frame, over some frames. A frame without any counts as 0."""

    name: str
    calls: int
    mean_ms: float
    p95_ms: float
    max_ms: float


def summarize(frames: Sequence[Frame]) -> list[SpanCost]:
    """Return the cost of each span in `frames`, the costliest first."""
    names, starts, ends = (
        list(chain.from_iterable(frame.cells[cell::CELLS] for frame in frames)) for cell in (0, 2, 3)
    )
    if not names:
        return []
    rows = {name: row for row, name in enumerate(dict.fromkeys(names))}
    row = np.fromiter(map(rows.__getitem__, names), np.intp, len(names))
    column = np.repeat(np.arange(len(frames)), [len(frame.cells) // CELLS for frame in frames])
    ms = (np.array(ends) - np.array(starts)) * 1000
    costs = np.bincount(row * len(frames) + column, ms, len(rows) * len(frames)).reshape(len(rows), -1)
    costs.sort(axis=1)
    p95 = costs[:, -(-95 * len(frames) // 100) - 1]
    figures = np.column_stack([costs.mean(axis=1), p95, costs[:, -1]]).round(5).tolist()
    spans = [
        SpanCost(name, calls, *each) for name, calls, each in zip(rows, np.bincount(row).tolist(), figures, strict=True)
    ]
    return sorted(spans, key=lambda span: -span.mean_ms)
