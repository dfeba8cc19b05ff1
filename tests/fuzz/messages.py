"""Targets for what arrives over a wire: requests to a game that is served on loopback, control and MCP messages."""

import json
import threading
from itertools import count
from pathlib import Path
from urllib.parse import quote

import msgspec
from websockets.sync.client import connect

from talos.agents.host import Host
from talos.agents.protocol.endpoint import Endpoint
from talos.agents.protocol.messages import decode
from talos.agents.toolbox import tools
from talos.api.limits import Limits
from talos.api.routes import ROUTES
from talos.api.schemas import body_types
from talos.errors import TalosError
from tests.api.conftest import Served
from tests.fuzz.files import NAMES, furnish
from tests.fuzz.mutations import REAL, WHOLE, WORDS
from tests.fuzz.saves import busy_game

# Those that end the game, wait for it, or take as long as they are asked to.
_LEFT_OUT = ("/stop", "/time", "/step", "/capture", "/frame.png", "/profile/capture", "/stream", "/control")
_EDITING = """set_scene_settings list_hierarchy get_object create_object delete_object duplicate_object rename_object
reparent_object undo redo list_addable_components get_component set_component add_component remove_component
create_prefab instantiate_prefab list_paintable_assets paint_asset erase_cell read_project_file list_project_files
list_assets get_python_api get_state console_tail"""
_IDS = ["player", "lamp", "quay", "cart", "dancer", "walker", "a", "a:a", "light", "transform", "collider", "default"]


def encoded(mutator, message):
    data = json.dumps(message).encode()
    return mutator.bytes(data) if mutator.random() < 0.05 else data


def serve(folder, stack):
    stack.callback((api := Served(busy_game(folder, stack), Limits())).close)
    return api


def requests(folder, stack):
    api = serve(folder, stack)
    routes = [route for route in ROUTES if route.path not in _LEFT_OUT and (route.example or route.query)]
    schemas = {str(route): [msgspec.json.schema(shape) for shape in body_types(route)] for route in routes}
    moment = api.get("/snapshot")

    def body_for(mutator, route):
        if route.path == "/snapshot":
            return mutator.tree(moment)
        if mutator.random() < 0.4:
            return mutator.tree(json.loads(msgspec.json.encode(route.example)))
        schema = mutator.choice(schemas[str(route)])
        return mutator.note(mutator.fitting(schema, schema, NAMES + _IDS))

    def case(mutator):
        route = mutator.choice(routes + [each for each in routes if each.path == "/snapshot"] * 3)
        path, odd = route.path.format(id=mutator.choice(_IDS[:6])), [*WORDS, *WHOLE, *REAL, *_IDS]
        if names := [each.name for each in route.query if each.name != "at"]:  # a state yet to come is waited for
            values = (",".join(map(str, mutator.choices(odd, k=mutator.choice((1, 1, 4, 6))))) for _ in mutator.few())
            path += "?" + "&".join(f"{mutator.choice(names)}={quote(value)}" for value in values)
        body = encoded(mutator, body_for(mutator, route)) if route.example else None
        reply = api.call(route.method, mutator.note(path), body)
        assert reply.status < 500, reply.body
        if reply.status != 200:
            raise TalosError(reply.body)
        if route.example:
            try:
                api.post("/step")
                api.get("/entities")
            finally:
                api.post("/snapshot", **moment)

    return case


def control(folder, stack):
    api = serve(folder, stack)
    socket = stack.enter_context(connect(f"ws://127.0.0.1:{api.server.ws_port}/control", proxy=None, close_timeout=1))

    def ask(data):
        socket.send(data)
        return json.loads(socket.recv())

    status = ask(json.dumps({"id": "0", "method": "status"}))["result"]
    signed = {"protocolVersion": status["protocolVersion"], "authToken": Path(status["tokenFile"]).read_text()}
    begin = {"agent": "a", "task": "b", "ttlSeconds": "3600", **signed}
    lease = {"leaseId": ask(json.dumps({"id": "0", "method": "drive.begin", "params": begin}))["result"]["leaseId"]}
    seeds = {
        "ping": {},
        "drive.begin": begin,
        "drive.touch": lease,
        "window.setFrame": {"x": 0, "y": 0, "width": 64, "height": 48.0},
        "workspace.drag": {"operationId": "a", "from": "a:nothing", "to": "a:a", **lease},
        "workspace.cancelOperation": {"operationId": "a", **lease},
        "capture.screenshotRegion": {"output": "a.txt", "x": 0, "y": 0, "width": 8, "height": 8, **signed},
    }

    def case(mutator):
        method = mutator.note(mutator.choice(list(seeds)))
        message = {"id": "1", "method": method, "params": seeds[method]}
        message = mutator.tree(message) if mutator.random() < 0.4 else message | {"params": mutator.tree(seeds[method])}
        if not (answer := ask(encoded(mutator, message).decode(errors="replace")))["ok"]:
            raise TalosError(answer["error"])

    return case


def mcp(folder, stack):
    """Only the tools that read or edit the open scene: the rest start processes, or reach outside the project."""
    furnish(folder)
    endpoint, names, ids = Endpoint(stack.enter_context(Host(folder))), _EDITING.split(), count()
    (desk := threading.Thread(target=endpoint.desk.work, daemon=True)).start()
    stack.callback(desk.join)
    stack.callback(endpoint.desk.finish)

    def call(name, arguments):
        params = {"name": name, "arguments": arguments, "_meta": {"io.modelcontextprotocol/protocolVersion": None}}
        return {"jsonrpc": "2.0", "id": next(ids), "method": "tools/call", "params": params}

    def case(mutator):
        schema = tools()[name := mutator.choice(names)].listing["inputSchema"]
        message = call(*mutator.note((name, mutator.fitting(schema, schema, NAMES[:4] * 3 + _IDS[8:] + NAMES))))
        if mutator.random() < 0.3:
            method = mutator.choice(["tools/call", "tools/call", "initialize", "notifications/cancelled"])
            message = mutator.tree(message | {"method": method})
        reply = endpoint.receive(decode(encoded(mutator, message))).result()
        msgspec.json.encode(reply)
        if reply and ("error" in reply or reply["result"].get("isError")):
            raise TalosError(reply)
        endpoint.receive(call("undo", {})).result()

    return case


TARGETS = [requests, control, mcp]
