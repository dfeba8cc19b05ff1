"""Turns the requests that write a game into its own edits, and shows its resources. All of it runs on its thread."""

import msgspec
from msgspec import UNSET

from talos import wire
from talos.api.live.numbers import Scrubber
from talos.game import Game
from talos.game.cvars import Variable
from talos.game.edits import carry_out
from talos.game.history.log import Despawn, Spawn, Tune, Write
from talos.game.props import own_resources, props_of
from talos.game.switching import SceneError, switch_scene
from talos.host.runner import Runner


def set_component(game: Game, id: str, request: wire.SetRequest) -> wire.EditResponse:
    return wire.EditResponse(carry_out(game, Write(id, request.component, request.props, request.module)), game.frame)


def spawn(game: Game, request: wire.SpawnRequest) -> wire.EditResponse:
    document = msgspec.structs.asdict(request)
    id, parent = document.pop("id"), document.pop("parent")
    document["components"] = [msgspec.structs.asdict(part) for part in request.components]
    return wire.EditResponse(carry_out(game, Spawn(document, id, parent)), game.frame)


def despawn(game: Game, id: str) -> wire.EditResponse:
    return wire.EditResponse(carry_out(game, Despawn(id)), game.frame)


def resources(game: Game, scrub: Scrubber) -> wire.ResourcesView:
    own = {name: props_of(game, each, game.world.resource(each.cls)) for name, each in own_resources(game).items()}
    declared = {name: _declaration(variable) for name, variable in game.cvars.declared.items()}
    return wire.ResourcesView(scrub.value(own), scrub.value(dict(game.hud)), dict(game.cvars), declared, game.frame)


def set_resources(game: Game, request: wire.ResourcesRequest, scrub: Scrubber) -> wire.ResourcesView:
    parts = msgspec.structs.asdict(request)
    carry_out(game, Tune(**{name: part for name, part in parts.items() if part is not UNSET}))
    return resources(game, scrub)


def load_scene(game: Game, request: wire.SceneRequest) -> wire.SceneResponse:
    try:
        switch_scene(game, request.scene)
    except SceneError as error:
        raise wire.ApiError("not_found" if error.code == "scene-missing" else "bad_request", str(error)) from None
    return wire.SceneResponse(str(game.scene_path), game.frame, len(game.world))


def reload(runner: Runner, request: wire.ReloadRequest) -> wire.ReloadResponse:
    outcome = runner._reload(*request.paths)
    errors = [wire.ReloadFailure(each.file, each.line, each.message) for each in outcome.errors]
    return wire.ReloadResponse(outcome.ok, runner.game.frame, outcome.reloaded, errors, outcome.notes)


def set_camera(game: Game, request: wire.CameraRequest) -> wire.CameraResponse:
    game.camera.override(request.pos, request.look)
    return wire.CameraResponse(request.pos is not None, game.frame)


def _declaration(variable: Variable) -> wire.CvarView:
    return msgspec.convert({**msgspec.structs.asdict(variable), "type": type(variable.default).__name__}, wire.CvarView)
