"""The rays that were cast lately, for the `rays` overlay. Nothing in the simulation reads them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from talos.physics.backend import RayHit
from talos.physics.rays import Line

Cast = tuple[Line, RayHit | None]
_MOST = 4096  # of one frame


class RayLog:
    """Holds the rays of one frame, and apart from them an onlooker's, which outlast it."""

    def __init__(self) -> None:
        self._frame = -1
        self._casts: list[Cast] = []
        self._pinned: list[Cast] = []

    def note(self, frame: int, lines: Sequence[Line], hits: Sequence[RayHit | None]) -> None:
        if frame != self._frame:
            self._frame, self._casts = frame, []
        self._casts += zip(lines[: _MOST - len(self._casts)], hits, strict=False)

    @contextmanager
    def pinning(self, frame: int) -> Iterator[None]:
        """Keep the rays cast inside, in place of the last that were pinned."""
        before, self._frame, self._casts = (self._frame, self._casts), frame, []
        try:
            yield
        finally:
            self._pinned, (self._frame, self._casts) = self._casts, before

    def recent(self, frame: int) -> list[Cast]:
        """Return this frame's rays, and the pinned ones."""
        return (self._casts if frame == self._frame else []) + self._pinned
