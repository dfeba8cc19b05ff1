"""The routes that read what the game last published."""

from talos.api.handlers import parameters
from talos.api.handlers.call import Call, Reply, state_for
from talos.wire import ApiError, StateStampView, no_such_entity


def entities(call: Call) -> Reply:
    selector = parameters.entity_selector(call.request)
    state = state_for(call, details=True)
    page = state.entities(selector)
    return Reply(page.json, state.stamp, paging(page.total, page.next_cursor))


def paging(total: int, next_cursor: int | None) -> tuple[tuple[str, str], ...]:
    """Return the headers of one page of an answer."""
    following = () if next_cursor is None else (("x-argus-next-cursor", str(next_cursor)),)
    return (("x-argus-total", str(total)), *following)


def entity(call: Call) -> Reply:
    id = call.path["id"]
    if "at" not in call.request.params and id not in call.source.feed.state:
        raise no_such_entity(id)  # before asking for details, since a refusal never waits on the game
    state = state_for(call, details=True)
    found = state.entity(id)
    if found is None:
        raise no_such_entity(id)
    return Reply(found, state.stamp)


def events(call: Call) -> Reply:
    feed = call.source.feed
    stamp = feed.state.stamp  # first, so that every event of that state is in the list
    return Reply(feed._kept_events(parameters.event_filter(call.request)), stamp)


def frame(call: Call) -> Reply:
    stamp = call.source.feed.state.stamp
    return Reply(stamp.frame, stamp)


def state(call: Call) -> Reply:
    feed, readers, jobs = call.source.feed, call.readers, call.exact_jobs
    stamp, contacts = feed._stamps()
    return Reply(StateStampView(stamp, contacts, readers.in_use, readers.most, jobs.in_use, jobs.most), stamp)


def perf(call: Call) -> Reply:
    state = state_for(call)
    return Reply(state.perf(), state.stamp)


def stream(call: Call) -> Reply:
    """A real upgrade is taken off the connection before it gets here."""
    raise ApiError("bad_request", "/stream is a WebSocket; open it with a WebSocket client, or poll GET /events")


def control(call: Call) -> Reply:
    """Like `stream`, this sees only a request that is not an upgrade."""
    raise ApiError("bad_request", '/control is a WebSocket; open it, and send {"id": "1", "method": "status"}')
