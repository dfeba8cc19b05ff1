"""The trace: a ring of what moved in each tick, and the pages of it that `/trace` answers with."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from talos.api.live import texts
from talos.api.live.frozen import ABSENT, Members
from talos.api.live.numbers import Scrubber
from talos.api.live.texts import Texts
from talos.api.source import TracePage, TraceQuery
from talos.ecs import value_of
from talos.wire import EventRecord

KEPT_FRAMES = 300
KEPT_BYTES = 64 << 20
KEYFRAME_EVERY = 60
MOST_DELTAS = 60_000  # in a page, and so in a frame
MOST_EVENT_BYTES = 4 << 20  # in a page, unless its newest frame alone has more
_BATCH = 8000  # deltas that are written before looking whether a tick is due; they fit the processor's cache too

POSE = 10  # floats: a position, a rotation and a scale
TURNED, SCALED = 1, 2


class Row(IntEnum):
    """The columns that say whose a pose is. The id is `STEM`, a symbol, and `#NUMBER` unless that is 0."""

    SERIAL = 0
    STEM = 1
    NUMBER = 2
    CHANGES = 3  # `TURNED` and `SCALED`


class Traced(NamedTuple):
    """One tick, which never changes once it is in the ring. `events` is JSON without its brackets."""

    frame: int
    keyframe: bool
    rows: NDArray[np.int64]
    poses: NDArray[np.float32]
    omitted: int = 0
    events: bytes = b""

    @property
    def size(self) -> int:
        return self.rows.nbytes + self.poses.nbytes + len(self.events)


class _Stems:
    """The JSON of the ids' stems, each written once: a scene may give every entity its own."""

    def __init__(self, scrubber: Scrubber) -> None:
        self._scrubber = scrubber
        self._known, self._texts = Members(np.empty(0, np.int64)), Texts.of([])
        self._last = np.empty(0, np.int64), np.empty(0, np.intp)

    def of(self, symbols: NDArray[np.int64]) -> Texts:
        """Return each without its closing quote, which comes after the number."""
        if not np.array_equal(symbols, self._last[0]):  # the same entities mostly move from frame to frame
            self._last = symbols, self._places(symbols)
        return self._texts.take(self._last[1])

    def _places(self, symbols: NDArray[np.int64]) -> NDArray[np.intp]:
        places = self._known.rows_of(symbols)
        if len(new := np.unique(symbols[places == ABSENT])):
            if len(self._known.handles) > 2 * MOST_DELTAS:
                self._known, self._texts, new = Members(new[:0]), Texts.of([]), np.unique(symbols)
            written = Texts.of(self._scrubber.unchanging(list(map(value_of, new.tolist()))))
            self._texts = texts.stack([self._texts, written._replace(sizes=written.sizes - 1)])
            self._known = Members(np.append(self._known.handles, new))
            places = self._known.rows_of(symbols)
        return places


class Trace:
    """One thread records and never waits; any thread reads."""

    def __init__(self, scrubber: Scrubber, give_way: Callable[[], None], budget: int = KEPT_BYTES) -> None:
        self.size = 0
        self._scrubber, self._give_way, self._budget = scrubber, give_way, budget
        self._frames: deque[Traced] = deque()
        self._writing = threading.Lock()
        self._stems = _Stems(scrubber)
        self._written: dict[int, tuple[NDArray[np.int64], memoryview]] = {}  # the last page's rows and their JSON
        texts.prepare()

    def restart(self, first: Traced) -> None:
        """Forget a past that does not lead to `first`."""
        self._frames, self.size = deque([first]), first.size

    def append(self, traced: Traced) -> None:
        self._frames.append(traced)
        self._grow(traced.size)

    def add_events(self, events: Sequence[EventRecord]) -> None:
        """Add events to the newest frame."""
        newest, text = self._frames[-1], msgspec.json.encode(events)[1:-1]
        self._frames[-1] = longer = newest._replace(events=b",".join(filter(None, (newest.events, text))))
        self._grow(longer.size - newest.size)

    def page(self, query: TraceQuery, latest: int) -> TracePage:
        """Return the newest frames that fit, of those that `query` asks for up to the frame `latest`."""
        end = latest + 1 if query.before is None else min(query.before, latest + 1)
        asked = [traced for traced in self._frames.copy() if traced.frame < end][::-1][: query.frames]
        deltas = event_bytes = count = 0
        for traced in asked:
            deltas += len(traced.rows)
            event_bytes += len(traced.events)
            if count and (deltas > MOST_DELTAS or event_bytes > MOST_EVENT_BYTES):
                break
            count += 1
        return TracePage(self._json(asked[:count][::-1]), len(asked) - count)

    def _json(self, frames: Sequence[Traced]) -> bytes:
        with self._writing:  # clients that poll mostly ask for frames that the last page had
            last = self._written
            written = {f.frame: last[f.frame] for f in frames if f.frame in last and last[f.frame][0] is f.rows}
            for batch in _batches([traced for traced in frames if traced.frame not in written]):
                self._give_way()
                for traced, text in zip(batch, _transforms(batch, self._stems, self._scrubber), strict=True):
                    written[traced.frame] = traced.rows, text
            self._written = written
        parts: list[bytes | memoryview] = []
        for traced in frames:
            parts += (
                b",",
                b'{"frame":%d,"keyframe":%s,"transforms":[' % (traced.frame, b"true" if traced.keyframe else b"false"),
                written[traced.frame][1],
                b'],"events":[',
                traced.events,
                b'],"omitted":%d}' % traced.omitted if traced.omitted else b"]}",
            )
        return b"".join((b"[", *parts[1:], b"]"))

    def _grow(self, size: int) -> None:
        self.size += size
        while len(self._frames) > KEPT_FRAMES or (self.size > self._budget and len(self._frames) > 1):
            self.size -= self._frames.popleft().size


def _batches(frames: Iterable[Traced]) -> Iterator[list[Traced]]:
    batch: list[Traced] = []
    count = 0
    for traced in frames:
        batch.append(traced)
        count += len(traced.rows)
        if count >= _BATCH:
            yield batch
            batch, count = [], 0
    if batch:
        yield batch


def _transforms(frames: Sequence[Traced], stems: _Stems, scrubber: Scrubber) -> Iterator[memoryview]:
    """Give the JSON of each frame's deltas, without its brackets."""
    deltas = _deltas(frames, stems, scrubber)
    bounds = np.append(deltas.starts, len(deltas.text))[np.cumsum([0, *(len(each.rows) for each in frames)])]
    return (deltas.text[start:end][:-1].data for start, end in pairwise(bounds.tolist()))


def _deltas(frames: Sequence[Traced], stems: _Stems, scrubber: Scrubber) -> Texts:
    """Return the JSON of every delta and a comma, frame by frame and in entity order."""
    orders = [np.argsort(each.rows[:, Row.SERIAL], kind="stable") for each in frames]
    rows = np.concatenate([each.rows.take(order, axis=0) for each, order in zip(frames, orders, strict=True)])
    poses = np.concatenate([each.poses.take(order, axis=0) for each, order in zip(frames, orders, strict=True)])
    count = len(rows)
    if not count:
        return Texts.of([])
    numbered = np.flatnonzero(rows[:, Row.NUMBER])
    parts: list[texts.Part] = [
        b'{"id":',
        stems.of(rows[:, Row.STEM]),
        *texts.enclosed(b"#", Texts.of(rows[numbered, Row.NUMBER].tolist()).spread(numbered, count)),
        b'","position":[',
        texts.floats(poses[:, :3], scrubber),
    ]
    for change, opening, columns in ((TURNED, b'],"rotation":[', slice(3, 7)), (SCALED, b'],"scale":[', slice(7, 10))):
        changed = np.flatnonzero(rows[:, Row.CHANGES] & change)
        if len(changed):
            parts += texts.enclosed(opening, texts.floats(poses[changed, columns], scrubber).spread(changed, count))
    return texts.join([*parts, b"]},"], count)
