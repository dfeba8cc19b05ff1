"""The routes that save, restore and rewind."""

from talos.api.handlers.call import Call, Reply, state_for


def snapshot(call: Call) -> Reply:
    wanted = state_for(call).stamp if "at" in call.request.params else None
    body, stamp = call.source.snapshot()
    if wanted not in (None, stamp):
        state_for(call)  # the game moved on before it could be asked, which this refuses as stale
    return Reply(body, stamp)


def restore(call: Call) -> Reply:
    return Reply(*call.source.restore(call.body))


def state_hash(call: Call) -> Reply:
    return Reply(*call.source.state_hash())


def rewindable(call: Call) -> Reply:
    return Reply(*call.source.rewindable())


def rewind(call: Call) -> Reply:
    return Reply(*call.source.rewind(call.body))
