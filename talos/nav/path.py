"""What the questions about a navigation mesh are answered with."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args, overload

import numpy as np
from numpy.typing import NDArray

from talos.math import Vec3

Status = Literal["complete", "partial", "start_off_mesh", "goal_off_mesh", "failed"]
STATUSES: tuple[Status, ...] = get_args(Status)  # in the order of the search's codes
Kind = Literal["jump", "drop", "generic"]


class Crossing(NamedTuple):
    """A link on a route, from `waypoints[waypoint]` to the next. `link` is its place in `game.nav.links`."""

    waypoint: int
    link: int
    kind: Kind
    action: str | None
    hold: float | None
    entity: str | None


class Path(NamedTuple):
    """A route. One that is `partial` ends as near to the goal as can be reached; the last three statuses have none."""

    status: Status
    waypoints: list[Vec3]
    length: float
    links: list[Crossing]


@dataclass(frozen=True, eq=False)
class Paths:
    """Many routes as arrays. Route `i` has `points[starts[i] : starts[i + 1]]`, and `paths[i]` is it as a `Path`."""

    statuses: NDArray[np.str_]
    lengths: NDArray[np.float64]
    starts: NDArray[np.int64]
    points: NDArray[np.float64]
    _path: Callable[[int], Path]

    def __len__(self) -> int:
        return len(self.lengths)

    @overload
    def __getitem__(self, index: int) -> Path: ...

    @overload
    def __getitem__(self, index: slice) -> list[Path]: ...

    def __getitem__(self, index: int | slice) -> Path | list[Path]:
        chosen = range(len(self))[index]
        return self._path(chosen) if isinstance(chosen, int) else [*map(self._path, chosen)]

    def __iter__(self) -> Iterator[Path]:
        return map(self._path, range(len(self)))


class Wall(NamedTuple):
    """Where a straight walk leaves the mesh. The normal points back into it."""

    point: Vec3
    normal: Vec3
    distance: float
