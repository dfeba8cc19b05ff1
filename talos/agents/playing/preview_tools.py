"""The tools that show one screen or one animation without playing, in a game that is started for the picture."""

import io
import math
from pathlib import PurePosixPath
from typing import Annotated, Any

from msgspec import Meta, Struct

from talos import wire
from talos.agents.host import Host
from talos.agents.playing.evidence_tools import Side, capture
from talos.agents.playing.launching import posed
from talos.agents.playing.outputs import Album
from talos.agents.playing.ui_tools import MOST_WIDGETS, widgets
from talos.agents.tool import Answer, tool
from talos.assets.store import Assets
from talos.capture.photo import ViewName
from talos.client import RemoteGame
from talos.errors import TalosError, suggest

_Scale = Annotated[float, Meta(ge=0.1, le=16)]
_Inset = Annotated[float, Meta(ge=0, le=4096)]
_Insets = tuple[_Inset, _Inset, _Inset, _Inset]
_POSE = "talos-preview"
_MODELS = (".glb", ".gltf")


class Device(Struct, frozen=True, forbid_unknown_fields=True):
    """A display to lay a screen out for."""

    width: Side
    height: Side
    scale: _Scale = 1.0
    insets: _Insets = (0, 0, 0, 0)


@tool
def preview_ui(
    host: Host,
    file: str,
    width: Side | None = None,
    height: Side | None = None,
    scale: _Scale = 1.0,
    insets: _Insets = (0, 0, 0, 0),
    contexts: Annotated[tuple[Device, ...], Meta(max_length=6)] = (),
    props: dict[str, Any] | None = None,
    theme: str | None = None,
    locale: str | None = None,
    path: str | None = None,
    inline: bool = True,
) -> Answer:
    """Draw one screen alone, with the open scene's stylesheets, and answer with its widgets' rects and its mistakes.

    Args:
        file: The screen's .html file, or its name in the scene's meta.ui.screens.
        width: Of the display, in pixels; by default the project's window's.
        scale: The display's pixels to a logical one.
        insets: Top, right, bottom and left, in logical pixels, as for a notch.
        contexts: Several displays, for a picture of each, in place of the four arguments above.
        props: Values that the screen's markup reads by name.
        theme: One that a stylesheet declares with [data-theme="NAME"].
        locale: Such as "de", for the scene's strings.
        path: A .png file of the project to write it to.
    """
    album, project, document = Album(host, "preview_ui", path, inline), host.editor.require_project(), _scene(host)
    meta = document.get("meta", {})
    ui = meta.get("ui") or {}
    screens = dict(ui.get("screens", {}))
    name = file if file in screens else next((key for key, each in screens.items() if each == file), None)
    if name is None:
        if not file.lower().endswith((".html", ".htm")):
            raise TalosError(f'"{file}" is neither an .html file nor a screen of the scene{suggest(file, screens)}')
        name = PurePosixPath(file).stem.replace(":", "-")
        screens[name] = file
    project.file(screens[name])
    devices = contexts or (Device(width or project.size[0], height or project.size[1], scale, insets),)
    with posed(host.editor, document | {"meta": meta | {"ui": ui | {"screens": screens, "open": []}}}) as game:
        for _ in game.ui.stack:  # which the game's own code has opened
            game.ui.pop()
        if theme is not None:
            game.ui.set_theme(theme)
        if locale is not None:
            game.ui.set_locale(locale)
        game.ui.push(name, props)
        layouts, pictures = zip(*(_lay_out(game, device) for device in devices), strict=True)
        value = {"screen": name, "problems": game.ui.screens().problems}
    return album.answer({**value, **({"contexts": layouts} if contexts else layouts[0])}, pictures)


@tool
def preview_animation(
    host: Host,
    asset: str,
    clip: str | None = None,
    frames: Annotated[int, Meta(ge=1, le=24)] = 8,
    view: ViewName | None = None,
    size: Annotated[int, Meta(ge=16, le=1024)] = 240,
    path: str | None = None,
    inline: bool = True,
) -> Answer:
    """Draw a model's clip, or a sprite sheet's animation, as one sheet of poses in reading order.

    Args:
        asset: A .glb or .gltf model or a sprite sheet: its path, or its id among the open scene's assets.
        clip: By default "idle", or else the first. The answer lists them all.
        frames: How many poses, spread evenly over the clip. A sheet's animation has its own.
        view: Where to look from; by default the side for a model, and the front for a sheet.
        size: Of each pose, in pixels.
        path: A .png file of the project to write it to.
    """
    album, project, document = (
        Album(host, "preview_animation", path, inline),
        host.editor.require_project(),
        _scene(host),
    )
    declared = document.get("assets", {})
    assets = Assets(project.root, (project.root / host.editor.scene).parent if host.editor.scene else None)
    for id, each in declared.items():
        assets._declare(id, each.get("kind", ""), each.get("path", ""))
    is_model = (declared[asset].get("path", "") if asset in declared else asset).lower().endswith(_MODELS)
    lengths = (
        {each.name: each.duration for each in assets.model(asset).clips}
        if is_model
        else {name: each.ends[-1] for name, each in assets._sheet(asset).animations.items()}
    )
    if not lengths:
        raise TalosError(f'"{asset}" has no animation; screenshot shows things that stand still')
    chosen = clip or next((name for name in lengths if name.lower() == "idle"), min(lengths))
    if chosen not in lengths:
        raise TalosError(f'"{asset}" has no clip "{chosen}"{suggest(chosen, lengths)}')
    if is_model:
        phases = [number / max(frames - 1, 1) for number in range(frames)]
        poses = [_model_pose(asset, chosen, phase) for phase in phases]
        value: dict[str, object] = {"times": [round(phase * lengths[chosen], 4) for phase in phases]}
    else:
        shown = list(assets._sheet(asset).animations[chosen].frames)[:64]
        poses = [[{"type": "sprite", "props": {"asset": asset, "frame": frame}}] for frame in shown]
        value = {"sheet_frames": shown}
    added = [{"id": f"{_POSE}-{number}", "components": parts} for number, parts in enumerate(poses)]
    with posed(host.editor, document | {"entities": [*document.get("entities", ()), *added]}) as game:
        wanted = view or ("side" if is_model else "front")
        requests = ({"kind": "views", "entity": each["id"], "width": size, "height": size} for each in added)
        pictures = [next(each.png for each in capture(game, request) if each.view == wanted) for request in requests]
    return album.answer({"clip": chosen, "clips": lengths, **value}, [_contact_sheet(pictures, size)])


def _scene(host: Host) -> dict[str, Any]:
    """Return the open scene, whose entities the project's entry may need; or none, for a project that is all code."""
    return host.editor.document if host.editor.scene or host.editor.dirty else {"format": 1}


def _lay_out(game: RemoteGame, device: Device) -> tuple[dict[str, object], bytes]:
    game.ui.input([wire.UiResize(device.width, device.height, device.scale, device.insets)])
    nodes = [node for node in game.ui.nodes(visible=True) if node.role != "part"]
    size = {"width": device.width, "height": device.height}
    [picture] = capture(game, {"kind": "frame", "ui_only": True, **size})
    return {**size, "widgets": widgets(nodes[:MOST_WIDGETS], game.ui.screens()), "total": len(nodes)}, picture.png


def _model_pose(asset: str, clip: str, phase: float) -> list[dict[str, Any]]:
    held = {"states": {"pose": {"clip": clip, "loop": False}}, "phase": phase, "speed": 0}
    return [{"type": "mesh", "props": {"asset": asset}}, {"type": "animator", "props": held}]


def _contact_sheet(pictures: list[bytes], side: int) -> bytes:
    from PIL import Image

    columns = min(len(pictures), max(4, math.ceil(math.sqrt(len(pictures)))))
    sheet = Image.new("RGB", (columns * side, math.ceil(len(pictures) / columns) * side))
    for number, picture in enumerate(pictures):
        sheet.paste(Image.open(io.BytesIO(picture)), (number % columns * side, number // columns * side))
    sheet.save(file := io.BytesIO(), "PNG")
    return file.getvalue()
