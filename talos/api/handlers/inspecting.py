"""The inspector's files, and the outline of entities that it shows."""

from talos.api import inspector
from talos.api.handlers import parameters
from talos.api.handlers.call import Call, Reply
from talos.errors import suggest
from talos.wire import ApiError


def file(call: Call) -> Reply:
    name = call.path.get("file", inspector.PAGE)
    if name not in inspector.file_names():
        raise ApiError("not_found", f'the inspector has no file "{name}"' + suggest(name, inspector.file_names()))
    data, media = inspector.read(name)
    return Reply(data, call.source.feed.state.stamp, inspector.HEADERS, media)


def tree(call: Call) -> Reply:
    return Reply(*call.source.tree(parameters.tree_query(call.request)))
