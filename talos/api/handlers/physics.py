"""The routes that ask the solver."""

from talos.api.handlers import parameters
from talos.api.handlers.call import Call, Reply, json_array, state_for
from talos.wire import RaycastBatch


def contacts(call: Call) -> Reply:
    wanted = parameters.wanted_stamp(call.request)
    state = call.source.with_contacts()
    if wanted is not None and wanted != state.stamp:
        state = state_for(call)
        if state.contacts() is None:  # it came while this request waited, and had too many to publish unasked
            call.source.with_contacts()
            state = state_for(call)
    return Reply(json_array(call, state.contacts() or ()), state.stamp)


def raycast(call: Call) -> Reply:
    batch = isinstance(call.body, RaycastBatch)
    hits, stamp = call.source.raycast(call.body.rays if batch else [call.body])
    return Reply(hits if batch else hits[0], stamp)
