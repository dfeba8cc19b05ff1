"""What a row of the route table holds. The server, its guard and its descriptions of itself all read the same row."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from talos.api.handlers.call import Call, Reply
from talos.wire import Capability


class Parameter(NamedTuple):
    """A query parameter or response header. `type` is an annotation, and a list may be repeated."""

    name: str
    type: object
    description: str
    required: bool = False


class Route(NamedTuple):
    """One method on one path. It answers 501 if the source lacks what the handler calls."""

    method: str
    path: str
    needs: tuple[Capability, ...]
    summary: str
    handler: Callable[[Call], Reply]
    answers: object = None
    """The annotation that describes the body of a 200."""
    example: Struct | None = None
    """A valid body. Its type is the route's, and a caller who sends a bad one is shown it."""
    batch: Struct | None = None
    """A body of its other shape, which is known by its first key."""
    query: tuple[Parameter, ...] = ()
    headers: tuple[Parameter, ...] = ()
    """The response headers that it adds to those of every route."""
    socket: bool = False
    """Whether it is a WebSocket, whose handler sees only the requests that are not an upgrade."""
    takes: object = None
    """The annotation of its body, where that is a tagged union and the example only one member."""
    media: str | None = None
    """What a 200 may be that is not JSON. With no `answers`, it always is."""

    @property
    def drives(self) -> bool:
        """Whether it uses the input or the clock, and so is kept for whoever has the lease."""
        return "input" in self.needs or "time" in self.needs

    def __str__(self) -> str:
        return f"{self.method} {self.path}"
