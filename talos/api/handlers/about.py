"""The routes about the server itself: what it serves, whose it is, and ending it."""

from talos.api import openapi as documents
from talos.api import schemas
from talos.api.handlers.call import Call, Reply
from talos.wire import API_VERSION, ApiIndex, Endpoints, EndpointView, StopResponse


def index(call: Call) -> Reply:
    endpoints = [
        EndpointView(row.method, row.path, (*row.needs, "none")[0], row.summary, row.needs) for row in call.routes
    ]
    return call.reply(ApiIndex(API_VERSION, endpoints))


def schema_names(call: Call) -> Reply:
    return call.reply(list(schemas.named_types()))


def schema(call: Call) -> Reply:
    return call.reply(schemas.schema_named(call.path["name"], call.routes))


def openapi(call: Call) -> Reply:
    guard = call.caller.guard
    asks = guard._token is not None, guard._session is not None
    return call.reply(documents.document(call.routes, call.request.root_path, *asks))


def session(call: Call) -> Reply:
    guard, here = call.caller.guard, call.request.prefix
    endpoints = guard._endpoints or Endpoints(here, f"ws{here.removeprefix('http')}/stream")
    return call.reply(guard._handshake(endpoints, call.caller.holder))


def stop(call: Call) -> Reply:
    """The server finishes the requests in hand before it closes, so this answer still goes out."""
    call.source.stop()
    stamp = call.source.feed.state.stamp
    return Reply(StopResponse(True, stamp.frame), stamp)
