"""The routes that read the UI and drive it."""

from msgspec.structs import fields

from talos.api.handlers import parameters
from talos.api.handlers.call import Call, Reply, state_for
from talos.api.source import UiQuery
from talos.errors import suggest
from talos.ui.tags import ROLES
from talos.wire import ApiError, UiSchemaView

_TABLES = tuple(field.encode_name for field in fields(UiSchemaView) if field.required)


def tree(call: Call) -> Reply:
    request = call.request
    ids, screens, roles = (frozenset(parameters.words(request, name)) for name in ("id", "screen", "role"))
    for role in sorted(roles.difference(ROLES)):
        raise ApiError("bad_request", f'`role` is one of {", ".join(ROLES)}, not "{role}"{suggest(role, ROLES)}')
    visible = parameters.switch(request, "visible") if "visible" in request.params else None
    state_for(call)  # waits for a state that `at` names and is yet to come
    return Reply(*call.source.ui_tree(UiQuery(ids, screens, roles, visible, parameters.wanted_stamp(request))))


def screens(call: Call) -> Reply:
    state_for(call)
    return Reply(*call.source.ui_screens(parameters.wanted_stamp(call.request)))


def schema(call: Call) -> Reply:
    document, stamp = call.source.ui_schema()
    if missing := [name for name in _TABLES if name not in document]:
        raise ApiError("internal", f"the UI's schema lacks {', '.join(missing)}, so it would mislead; mend its source")
    return Reply(document, stamp)


def drive(call: Call) -> Reply:
    return Reply(*call.source.drive_ui(call.body))


def pop(call: Call) -> Reply:
    return Reply(*call.source.drive_ui(None))
