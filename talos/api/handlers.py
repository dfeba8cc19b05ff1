"""What each route does: parse the request, ask the source, shape the answer."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
from falcon import Request

from talos.api import parameters
from talos.api.ceiling import Ceiling
from talos.api.limits import Limits
from talos.api.source import QuerySource, State
from talos.wire import ApiError, RaycastBatch, StateStamp, no_such_entity


class Call(NamedTuple):
    """One request, with its body decoded as the route's table row says."""

    source: QuerySource
    limits: Limits
    exact_jobs: Ceiling
    request: Request
    path: Mapping[str, str]
    body: Any


class Reply(NamedTuple):
    value: object
    stamp: StateStamp
    headers: tuple[tuple[str, str], ...] = ()


def entities(call: Call) -> Reply:
    selector = parameters.entity_selector(call.request)
    state = _state(call, details=True)
    page = state.entities(selector)
    headers: tuple[tuple[str, str], ...] = (("x-argus-total", str(page.total)),)
    if page.next_cursor is not None:
        headers += (("x-argus-next-cursor", str(page.next_cursor)),)
    return Reply(_array(page.batches), state.stamp, headers)


def entity(call: Call) -> Reply:
    id = call.path["id"]
    if "at" not in call.request.params and id not in call.source.feed.state:
        raise no_such_entity(id)  # before asking for details, since a refusal never waits on the game
    state = _state(call, details=True)
    found = state.entity(id)
    if found is None:
        raise no_such_entity(id)
    return Reply(found, state.stamp)


def events(call: Call) -> Reply:
    feed = call.source.feed
    stamp = feed.state.stamp  # first, so that every event of that state is in the list
    return Reply(feed.events(parameters.event_filter(call.request)), stamp)


def frame(call: Call) -> Reply:
    stamp = call.source.feed.state.stamp
    return Reply(stamp.frame, stamp)


def perf(call: Call) -> Reply:
    state = _state(call)
    return Reply(state.perf(), state.stamp)


def contacts(call: Call) -> Reply:
    wanted = parameters.wanted_stamp(call.request)
    state = call.source.with_contacts()
    if wanted is not None and wanted != state.stamp:
        state = _state(call)
        if state.contacts() is None:  # it came while this request waited, and had too many to publish unasked
            call.source.with_contacts()
            state = _state(call)
    return Reply(_array(state.contacts() or ()), state.stamp)


def raycast(call: Call) -> Reply:
    batch = isinstance(call.body, RaycastBatch)
    hits, stamp = call.source.raycast(call.body.rays if batch else [call.body])
    return Reply(hits if batch else hits[0], stamp)


def time(call: Call) -> Reply:
    return Reply(*call.source.set_time(call.body))


def input(call: Call) -> Reply:
    return Reply(*call.source.send_input(call.body))


def teleport(call: Call) -> Reply:
    return Reply(*call.source.teleport(call.path["id"], call.body))


def rewind(call: Call) -> Reply:
    return Reply(*call.source.rewind(call.body))


def step(call: Call) -> Reply:
    return Reply(*call.source.step(call.body))


def snapshot(call: Call) -> Reply:
    wanted = _state(call).stamp if "at" in call.request.params else None
    body, stamp = call.source.snapshot()
    if wanted not in (None, stamp):
        _state(call)  # the game moved on before it could be asked, which this refuses as stale
    return Reply(body, stamp)


def restore(call: Call) -> Reply:
    return Reply(*call.source.restore(call.body))


def state_hash(call: Call) -> Reply:
    return Reply(*call.source.state_hash())


def stream(call: Call) -> Reply:
    """A real upgrade is taken off the connection before it gets here."""
    raise ApiError("bad_request", "/stream is a WebSocket; open it with a WebSocket client, or poll GET /events")


def _array(batches: Iterable[Sequence[object]]) -> msgspec.Raw:
    # One call of the encoder holds the GIL throughout, so each batch gets its own and the game ticks in between.
    return msgspec.Raw(b"[" + b",".join(msgspec.json.encode(batch)[1:-1] for batch in batches) + b"]")


def _state(call: Call, details: bool = False) -> State:
    """Return the state that `at` names, or else the latest."""
    wanted = parameters.wanted_stamp(call.request)
    if details:
        call.source.want_details()
    state = call.source.feed.state
    if wanted is None or wanted == state.stamp:
        return state
    call.exact_jobs.take()
    try:
        return call.source.feed.state_at(wanted, call.limits.patience)
    finally:
        call.exact_jobs.release()
