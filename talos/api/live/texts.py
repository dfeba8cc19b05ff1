"""Columns of JSON text: a piece for each row, made and joined without a Python object for any of them."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from talos.api.live.digits import LONGEST_FLOAT, POWERS, weave, widen, write_floats
from talos.api.live.numbers import Scrubber

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

_LARGEST_REUSED = 1 << 24
_ENCODER = msgspec.json.Encoder()


class Texts(NamedTuple):
    """Row n is `sizes[n]` bytes of `text` from `starts[n]`. Rows may share their bytes, and may be empty."""

    text: NDArray[np.uint8]
    starts: Ints
    sizes: Ints

    @classmethod
    def of(cls, values: Iterable[object]) -> Self:
        """Encode each value."""
        text = np.frombuffer(_ENCODER.encode_lines(values), np.uint8)
        ends = np.flatnonzero(text == ord("\n"))  # JSON has no other line breaks
        sizes = np.diff(ends, prepend=-1) - 1
        return cls(text, ends - sizes, sizes)

    @classmethod
    def where(cls, mask: Mask, text: bytes, otherwise: bytes = b"") -> Self:
        """Choose between two texts."""
        both = np.frombuffer(text + otherwise, np.uint8)
        return cls(both, np.where(mask, 0, len(text)), np.where(mask, len(text), len(otherwise)))

    def take(self, rows: NDArray[Any]) -> "Texts":
        return Texts(self.text, self.starts[rows], self.sizes[rows])

    def spread(self, rows: NDArray[Any], count: int) -> "Texts":
        """Return `count` rows, which are empty but for these at `rows`."""
        starts, sizes = np.zeros((2, count), np.int64)
        starts[rows], sizes[rows] = self.starts, self.sizes
        return Texts(self.text, starts, sizes)

    def trimmed(self) -> "Texts":
        """Cut the first byte, a comma, off each row that is not empty."""
        return Texts(self.text, self.starts + 1, np.maximum(self.sizes - 1, 0))


Part = Texts | bytes  # bytes are the same in every row


def prepare() -> None:
    """Compile or load the kernels now, so that no request has to."""
    write_floats.prepare()
    widen.prepare()
    weave.prepare()
    # glibc hands back freed blocks larger than any it has seen, and faulting them in again doubles an answer's time.
    np.empty(_LARGEST_REUSED, np.uint8)


def floats(column: NDArray[np.float32], scrub: Scrubber) -> Texts:
    """Write each row's numbers with commas between them, and no brackets."""
    values = np.ascontiguousarray(column[:, None] if column.ndim == 1 else column, np.float32)
    text, bounds = np.empty(values.size * LONGEST_FLOAT, np.uint8), np.zeros(len(values) + 1, np.int64)
    scrub.add(write_floats(values, values.view(np.uint32), POWERS, text, bounds))
    return Texts(text[: bounds[-1]], bounds[:-1], np.diff(bounds))


def join(parts: Sequence[Part], count: int) -> Texts:
    """Return each row's parts end to end. The rows lie end to end in its `text` too."""
    parts = _merged(parts)
    starts, sizes = np.empty((2, len(parts), count), np.int64)
    offset = 0
    for index, part in enumerate(parts):
        if isinstance(part, bytes):
            starts[index], sizes[index] = offset, len(part)
        else:
            np.add(part.starts, offset, out=starts[index])
            sizes[index] = part.sizes
        offset += len(part if isinstance(part, bytes) else part.text)
    source = np.frombuffer(b"".join(part if isinstance(part, bytes) else part.text.data for part in parts), np.uint8)
    text, bounds = np.empty(int(sizes.sum()), np.uint8), np.zeros(count + 1, np.int64)
    weave(source, starts, sizes, text, bounds)
    return Texts(text, bounds[:-1], np.diff(bounds))


def stack(columns: Sequence[Texts]) -> Texts:
    """Return the rows of each column, one column after another."""
    offsets = accumulate((len(column.text) for column in columns), initial=0)
    starts = [column.starts + offset for column, offset in zip(columns, offsets, strict=False)]
    text, _, sizes = zip(*columns, strict=True)
    return Texts(np.concatenate(text), np.concatenate(starts), np.concatenate(sizes))


def velocities(linear: NDArray[np.float32], angular: NDArray[np.float32], scrub: Scrubber) -> Texts:
    """Write each row's `velocity` field, with the comma before it."""
    parts = b',"velocity":{"linear":[', floats(linear, scrub), b'],"angular":[', floats(angular, scrub), b"]}"
    return join(parts, len(linear))


def enclosed(opening: bytes, inner: Texts, closing: bytes = b"") -> list[Part]:
    """Return the parts that put each row of `inner` between two texts, and leave its empty rows empty."""
    filled = inner.sizes > 0
    if filled.all():
        return [opening, inner, closing]
    if not filled.any():
        return []
    return [Texts.where(filled, opening), inner, *([Texts.where(filled, closing)] if closing else ())]


def array(rows: Texts) -> bytes:
    """Return a JSON array of rows that `join` made, each of which ends in a comma."""
    return b"".join((b"[", rows.text[:-1].data, b"]"))


def _merged(parts: Sequence[Part]) -> list[Part]:
    merged: list[Part] = []
    for part in parts:
        if isinstance(part, bytes) and merged and isinstance(merged[-1], bytes):
            merged[-1] += part
        else:
            merged.append(part)
    return merged
