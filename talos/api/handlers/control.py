"""The routes that drive a game: its clock, its input, its scene and view, and what it holds."""

from talos.api.handlers.call import Call, Reply
from talos.wire import ApiError


def time(call: Call) -> Reply:
    return Reply(*call.source.set_time(call.body))


def input(call: Call) -> Reply:
    return Reply(*call.source.send_input(call.body))


def step(call: Call) -> Reply:
    return Reply(*call.source.step(call.body))


def teleport(call: Call) -> Reply:
    return Reply(*call.source.teleport(call.path["id"], call.body))


def input_state(call: Call) -> Reply:
    return Reply(*call.source.input_state())


def load_scene(call: Call) -> Reply:
    return Reply(*call.source.load_scene(call.body))


def reload(call: Call) -> Reply:
    return Reply(*call.source.reload(call.body))


def set_camera(call: Call) -> Reply:
    return Reply(*call.source.set_camera(call.body))


def environment(call: Call) -> Reply:
    return Reply(*call.source.environment())


def set_environment(call: Call) -> Reply:
    return Reply(*call.source.set_environment(call.body))


def component(call: Call) -> Reply:
    name = call.request.params.get("component", "transform")
    if not name or not isinstance(name, str):
        raise ApiError("bad_request", '`component` takes one name, such as "controller", or the class of a behaviour')
    return Reply(*call.source.component(call.path["id"], name))


def set_component(call: Call) -> Reply:
    return Reply(*call.source.set_component(call.path["id"], call.body))


def spawn(call: Call) -> Reply:
    return Reply(*call.source.spawn(call.body))


def despawn(call: Call) -> Reply:
    return Reply(*call.source.despawn(call.path["id"]))


def resources(call: Call) -> Reply:
    return Reply(*call.source.resources())


def set_resources(call: Call) -> Reply:
    return Reply(*call.source.set_resources(call.body))
