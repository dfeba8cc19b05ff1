"""One request and its reply, as a handler sees them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
from falcon import Request

from talos.api.ceiling import Ceiling
from talos.api.handlers import parameters
from talos.api.http.guard import Caller
from talos.api.limits import Limits
from talos.api.source import QuerySource, State
from talos.wire import StateStamp

if TYPE_CHECKING:
    from talos.api.route import Route


class Call(NamedTuple):
    """One request, with its body decoded as the route's table row says."""

    source: QuerySource
    limits: Limits
    exact_jobs: Ceiling
    request: Request
    path: Mapping[str, str]
    body: Any
    caller: Caller
    routes: Sequence["Route"]
    readers: Ceiling

    def reply(self, value: object) -> "Reply":
        """Answer with what belongs to no one state, under the latest stamp."""
        return Reply(value, self.source.feed.state.stamp)


class Reply(NamedTuple):
    """`value` is sent as JSON, unless it is bytes, which are sent as they are."""

    value: object
    stamp: StateStamp
    headers: tuple[tuple[str, str], ...] = ()
    media: str | None = None  # of a value that is bytes, and not JSON


def json_array(call: Call, batches: Iterable[Sequence[object]]) -> msgspec.Raw:
    """Encode each batch by itself, since one call of the encoder holds the GIL throughout."""
    texts = []
    for batch in batches:
        texts.append(msgspec.json.encode(batch)[1:-1])
        call.source.feed._give_way()
    return msgspec.Raw(b"[" + b",".join(texts) + b"]")


def state_for(call: Call, details: bool = False) -> State:
    """Return the state that `at` names, or else the latest."""
    wanted = parameters.wanted_stamp(call.request)
    if details:
        call.source.want_details()
    state = call.source.feed.state
    if wanted is None or wanted == state.stamp:
        return state
    call.exact_jobs.take()
    try:
        return call.source.feed._state_at(wanted, call.limits.patience)
    finally:
        call.exact_jobs.release()
