"""The routes that drive a game: its clock and its input."""

from talos.api.handlers.call import Call, Reply


def time(call: Call) -> Reply:
    return Reply(*call.source.set_time(call.body))


def input(call: Call) -> Reply:
    return Reply(*call.source.send_input(call.body))


def step(call: Call) -> Reply:
    return Reply(*call.source.step(call.body))


def teleport(call: Call) -> Reply:
    return Reply(*call.source.teleport(call.path["id"], call.body))
