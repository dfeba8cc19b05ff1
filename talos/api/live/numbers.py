"""Floats as the wire wants them: finite, and no longer than their precision deserves."""

import math
import threading
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from talos.api.live.digits import POWERS, widen


class Scrubber:
    """Replaces NaN and infinity, which JSON lacks, with 0, and counts how many it has replaced."""

    def __init__(self) -> None:
        self.count = 0
        self._lock = threading.Lock()

    def value(self, value: Any) -> Any:
        """Return a finite copy of plain data or of a struct that holds it."""
        if isinstance(value, float):
            if math.isfinite(value):
                return value
            self.add(1)
            return 0.0
        if isinstance(value, str):  # one lone surrogate would make the whole reply unencodable
            return value if value.isascii() else value.encode(errors="replace").decode()
        if isinstance(value, dict):
            return {self.value(key): self.value(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return (tuple if isinstance(value, tuple) else list)(map(self.value, value))
        if isinstance(value, msgspec.Struct):
            return type(value)(*map(self.value, msgspec.structs.astuple(value)))
        return value

    def unchanging(self, value: Any) -> Any:
        """Like `value`, for data that nobody will change: where all is well, as it mostly is, nothing is copied."""
        try:
            if b"null" not in msgspec.json.encode(value):  # which is how the encoder spells NaN and infinity
                return value
        except UnicodeEncodeError:
            pass
        return self.value(value)

    def rows(self, column: NDArray[np.float32]) -> list[Any]:
        """Return a float32 column as lists of finite floats."""
        doubles, scrubbed = _widened(column)
        self.add(scrubbed)
        return doubles.tolist()  # type: ignore[no-any-return]

    def add(self, count: int) -> None:
        """Count values that were replaced elsewhere."""
        if count:
            with self._lock:
                self.count += count


def shortest(column: NDArray[np.float32]) -> NDArray[np.float64]:
    """Widen finite float32 values to doubles that print briefly and read back the same: 0.9, not 0.8999999761581421."""
    return _widened(column)[0]


def _widened(column: NDArray[np.float32]) -> tuple[NDArray[np.float64], int]:
    values, doubles = column.astype(np.float32, copy=False).ravel(), np.empty(column.shape)
    return doubles, widen(values, values.view(np.uint32), POWERS, doubles.ravel())
