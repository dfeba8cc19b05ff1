"""The route that reads one component of an entity from the game itself."""

from talos.api.handlers.call import Call, Reply
from talos.wire import ApiError


def component(call: Call) -> Reply:
    name = call.request.params.get("component", "transform")
    if not name or not isinstance(name, str):
        raise ApiError("bad_request", '`component` takes one name, such as "controller", or the class of a behaviour')
    return Reply(*call.source.component(call.path["id"], name))
