"""The tools that take pictures of the edit world and of the running game, and record what the game does."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from talos import wire
from talos.agents.host import Host
from talos.agents.playing.conditions import Point
from talos.agents.playing.launching import posed
from talos.agents.playing.outputs import FOLDER, Album, output
from talos.agents.playing.stepping import Condition, run_ticks
from talos.agents.playing.tracing import Recorded, Recording, ids_of
from talos.agents.tool import Answer, tool
from talos.capture.requests import CaptureRequest
from talos.client import RemoteGame
from talos.errors import TalosError
from talos.scene.look import LARGEST_PICTURE
from talos.wire.input import InputEvents

Side = Annotated[int, Meta(ge=1, le=LARGEST_PICTURE)]
_Overlays = tuple[Literal["colliders", "triggers", "bounds", "rays", "navmesh", "paths"], ...]

_LONGEST_SIDE = 960  # unless a size is asked for; a larger picture costs an agent more and shows it little else
_VIEW_SIDE = 384
_GLANCE = 0.1  # seconds between looks at whether a wait has been cancelled


@tool
def screenshot(
    host: Host,
    path: str | None = None,
    width: Side | None = None,
    height: Side | None = None,
    pos: Point | None = None,
    look: Point | None = None,
    entity: str | None = None,
    overlays: _Overlays = (),
    hud: bool = True,
    inline: bool = True,
) -> Answer:
    """Take a picture of the edit world as it would start, unsaved edits included. It leaves a running game alone.

    Args:
        path: A .png file of the project to write it to, and not .talos/evidence/screenshot.png.
        pos: Look from here, and not through the scene's camera; needs `look`.
        look: The point to look at.
        entity: Show this one alone, in four pictures: front, side, top and from a corner.
        overlays: Lines to draw over it.
        inline: Whether the picture comes with the answer, as well as its path.
    """
    if host.editor.prefab and pos is None and entity is None:  # which has no camera of its own
        entity = next((each["id"] for each in host.editor.document["entities"] if not each.get("parent")), None)
    album, request = Album(host, "screenshot", path, inline), _request(pos, look, entity, overlays, hud)
    with posed(host.editor) as game:
        return _take(game, album, request, width, height)


@tool
def screenshot_game(
    host: Host,
    path: str | None = None,
    width: Side | None = None,
    height: Side | None = None,
    pos: Point | None = None,
    look: Point | None = None,
    entity: str | None = None,
    overlays: _Overlays = (),
    hud: bool = True,
    inline: bool = True,
) -> Answer:
    """Take a picture of the running game as it is now, with its HUD and screens. It changes nothing.

    Args:
        path: A .png file of the project to write it to, and not .talos/evidence/screenshot_game.png.
        pos: Look from here, and not through the game's camera; needs `look`.
        look: The point to look at.
        entity: Show this one alone, in four pictures: front, side, top and from a corner.
        overlays: Lines to draw over it.
        inline: Whether the picture comes with the answer, as well as its path.
    """
    game, album = host.player.game, Album(host, "screenshot_game", path, inline)
    return _take(game, album, _request(pos, look, entity, overlays, hud), width, height)


@tool(camel=True)
def record_trace(
    host: Host,
    path: str = f"{FOLDER}/trace.jsonl",
    seconds: Annotated[float, Meta(gt=0, le=60)] = 5.0,
    every_nth: Annotated[int, Meta(ge=1, le=3600)] = 2,
    objects: Annotated[tuple[str, ...], Meta(max_length=64)] = (),
    input: InputEvents = (),
    wait: bool = True,
) -> Recorded:
    """Record where the running game's entities are, and its events, as a .jsonl file for read_project_file.

    A sample is {"t", "frame", "dt", "mem", "objects": [{"id", "pos", "vel", "visible"}]}, and an event has a "type".
    A paused game is stepped through those seconds.

    Args:
        path: A .jsonl file of the project.
        seconds: Of the game's time.
        every_nth: Ticks between samples.
        objects: Only these ids or names; * and ? are wildcards in ids. By default all that are not static, up to 256.
        input: Events to place first, as for step.
        wait: With false, answer at once and record as the game is stepped or runs, until stop_recording.
    """
    game, run = host.player.game, host.player.run
    if run.recording is not None and not run.recording.done.is_set():
        raise TalosError(f"{run.recording.state.path} is still being recorded; call stop_recording first")
    file, ids = output(host, path, ".jsonl"), ids_of(game, objects)
    if input:
        game.input.send(*input)
    run.catch_up()
    run.recording = recording = Recording(game, run.journal, file, path, seconds, every_nth, ids)
    if not wait:
        return recording.state
    try:
        if game.paused:
            run_ticks(run, recording.length, (), host.cancelled, Condition(lambda _: recording.done.is_set()))
        while not (game.paused or host.cancelled.is_set() or recording.done.wait(_GLANCE)):
            pass
    finally:
        recording.finish()
    return _written(recording)


@tool
def stop_recording(host: Host) -> Recorded:
    """End the recording that record_trace began with wait=false, if it has not ended, and say what its file holds."""
    run = host.player.latest
    if run is None or run.recording is None:
        raise TalosError("nothing is being recorded; begin with record_trace and wait=false")
    run.recording.finish()
    return _written(run.recording)


def capture(game: RemoteGame, request: dict[str, Any]) -> list[wire.CaptureFrame]:
    """Return the pictures that a body of `POST /capture` asks for."""
    return game.api.post("/capture", request, wire.CaptureResponse, format="json").frames


def _written(recording: Recording) -> Recorded:
    if recording.state.error:
        raise TalosError(recording.state.error)
    return recording.state


def _request(pos: Point | None, look: Point | None, entity: str | None, lines: _Overlays, hud: bool) -> dict[str, Any]:
    if (pos is None) != (look is None):
        raise TalosError("pos and look go together: where to stand, and the point to look at")
    if pos is not None and entity is not None:
        raise TalosError("entity chooses its own views; leave out either it, or pos and look")
    request: dict[str, Any] = {"kind": "frame", "hud": hud, "overlays": [{"type": each} for each in lines]}
    if entity is not None:
        request |= {"kind": "views", "entity": entity}
    elif pos is not None:
        request |= {"kind": "at", "pos": pos, "look": look}
    try:
        msgspec.convert(request, CaptureRequest)
    except msgspec.ValidationError as error:
        raise TalosError(f"that picture cannot be taken: {error}") from None
    return request


def _take(game: RemoteGame, album: Album, request: dict[str, Any], width: int | None, height: int | None) -> Answer:
    if "entity" in request:
        game.entity(request["entity"])
    wide, tall = (_VIEW_SIDE, _VIEW_SIDE) if "entity" in request else game.ui.screens().viewport
    scale = width / wide if width else height / tall if height else min(1, _LONGEST_SIDE / max(wide, tall))
    fitted = [min(max(1, round(side * scale)), LARGEST_PICTURE) for side in (wide, tall)]
    frames = capture(game, request | {"width": width or fitted[0], "height": height or fitted[1]})
    first = frames[0]
    value: dict[str, object] = {"width": first.width, "height": first.height, "frame": first.frame_index}
    value |= {"views": [each.view for each in frames]} if first.view else {"camera": first.camera}
    return album.answer(value, [each.png for each in frames])
