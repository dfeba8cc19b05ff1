"""The tools that read and write a running game's entities, and put questions to its world."""

import re
from typing import Any
from urllib.parse import quote

from talos import wire
from talos.agents.editing.kinds import folded
from talos.agents.host import Host
from talos.agents.paging import Limit, Offset
from talos.agents.playing.conditions import Point
from talos.agents.playing.strings import like
from talos.agents.tool import tool
from talos.client import RefusedError, RemoteGame
from talos.errors import TalosError, suggest
from talos.wire.input import InputEvents


@tool(read_only=True)
def runtime_hierarchy(
    host: Host,
    id: str | None = None,
    name: str | None = None,
    tag: str | None = None,
    component: str | None = None,
    fields: tuple[str, ...] = (),
    limit: Limit = 200,
    offset: Offset = 0,
) -> dict[str, Any]:
    """List the running game's entities as `ids` and `parents`, in order of spawning. list_hierarchy has the scene's.

    Args:
        id: Keep these ids, separated by commas; * and ? are wildcards.
        name: Keep names that match this pattern.
        tag: Keep those with this tag.
        component: Keep those with this component.
        fields: Also answer with `entities` that have these fields, such as position, velocity, tags, script or live.
    """
    game = host.player.game
    query = {"id": id, "name": name, "tag": tag, "limit": limit, "cursor": offset, "fields": ("parent", *fields)}
    for spelling in _spellings(component) if component else [None]:
        reply = game.api.request("GET", "/entities", query=query | {"component": spelling})
        if int(reply.headers["x-argus-total"]):
            break
    rows = reply.json(list[wire.EntitySnapshot])
    answer = {
        "ids": [row.id for row in rows],
        "parents": [row.parent or "" for row in rows],
        "total": int(reply.headers["x-argus-total"]),
        "frame": int(reply.headers["x-argus-frame"]),
        "scene": game.scene_path,
        "selected": host.player.run.selected,
        "play_mode": "paused" if game.paused else "playing",
    }
    following = reply.headers.get("x-argus-next-cursor")
    return answer | ({"entities": rows} if fields else {}) | ({"next_offset": int(following)} if following else {})


@tool
def runtime_select(host: Host, id: str) -> dict[str, Any]:
    """Choose the entity of the running game that runtime_state describes when it is given no id. "" chooses none."""
    host.player.run.selected = host.player.game.entity(id).id if id else None
    return {"selected": host.player.run.selected}


@tool(read_only=True)
def runtime_state(host: Host, id: str | None = None, component: str | None = None) -> dict[str, Any]:
    """Describe one entity of the running game: its place in the world, and its components' present values.

    Args:
        id: By default the one from runtime_select.
        component: Only this one, by its name in scenes or by a behaviour's class or file.
    """
    game = host.player.game
    if not (id := id or host.player.run.selected):
        raise TalosError("no entity is selected; give an id from runtime_hierarchy, or call runtime_select")
    shown = game.entity(id).read()
    answer: dict[str, Any] = {"object": id, "ready": True, "frame": shown.frame}
    if component is not None:
        return answer | {"components": {component: _found(game, shown, component)[2]}}
    present = {}
    for kind in dict.fromkeys(["transform", *(part.type for part in shown.components or ()), *(shown.live or ())]):
        if kind != "script" and (props := _if_present(game, id, kind)) is not None:
            present[kind] = props
    kept = ("name", "tags", "parent", "position", "rotation", "scale", "velocity", "anim", "vehicle", "sprite")
    return (
        answer
        | {key: value for key in kept if (value := getattr(shown, key))}
        | {"components": present, "scripts": scripts_of(shown)}
    )


@tool
def set_runtime_property(
    host: Host,
    id: str,
    component: str,
    property: str | None = None,
    value: Any = None,
    properties: dict[str, Any] | None = None,
) -> dict[str, Any]:
    """Write a component of the running game, at once. It is not in the scene, and undo does not take it back.

    Args:
        component: Its name in scenes; "transform", "velocity" or "material"; or a behaviour's class or file.
        property: The field to give `value`.
        properties: Several fields with their values, in place of `property` and `value`; all are written, or none.
    """
    if (property is None) == (properties is None):
        raise TalosError("give either property and value, or properties")
    game = host.player.game
    given = {property: value} if property is not None else properties or {}
    kind, module, now = _writable(game, id, component)
    props = {key: like(_held(now, key), key, each) for key, each in given.items()}
    done = game.api.post(f"{_route(id)}/set", wire.SetRequest(kind, props, module), wire.EditResponse)
    return {"id": id, "component": component, "properties": props, "frame": done.frame}


@tool
def set_cvar(host: Host, name: str | None = None, value: bool | float | str | None = None) -> dict[str, Any]:
    """Tune a console variable of the running game. With no name, list those that it has declared."""
    game = host.player.game
    held = game.api.get("/resources", wire.ResourcesView)
    if name is None and value is None:
        return {"cvars": held.cvars, "declared": held.declared}
    if name is None or value is None:
        raise TalosError("give both name and value, or neither to list the console variables")
    if name not in held.cvars:
        remedy = suggest(name, held.cvars) or "; it has none, so declare one with game.cvars.declare(name, default)"
        raise TalosError(f'the game has no console variable "{name}"{remedy}')
    fitted = like(held.cvars[name], name, value)
    if held.declared[name].type == "int" and isinstance(fitted, float) and fitted.is_integer():
        fitted = int(fitted)
    after = game.api.post("/resources", {"cvars": {name: fitted}}, wire.ResourcesView)
    return {"name": name, "value": after.cvars[name], "was": held.cvars[name], "frame": after.frame}


@tool
def send_input(host: Host, input: InputEvents = ()) -> wire.InputResponse | wire.InputStateView:
    """Place input for the running game's next tick, without running it. With none, answer with the input map.

    Args:
        input: Events as for step, such as {"type": "key", "code": "W", "down": true}. `unbound` in the answer names
            those that nothing reads.
    """
    game = host.player.game
    return game.input.send(*input) if input else game.input.state()


@tool(read_only=True)
def raycast(
    host: Host,
    from_: Point,
    dir: Point,
    max: float = 1000.0,
    exclude: tuple[str, ...] = (),
    exclude_tags: tuple[str, ...] = (),
    triggers: bool = True,
) -> dict[str, Any]:
    """Find the first collider of the running game along a ray. `hit` is null if there is none.

    Args:
        from: Where the ray starts.
        dir: Its direction, of any length.
        max: Its length in metres.
        exclude: Ids to pass over.
        triggers: Whether triggers and goals are hit.
    """
    ray = {"from": from_, "dir": dir, "max": max, "exclude": exclude, "exclude_tags": exclude_tags}
    return {"hit": host.player.game.api.post("/raycast", ray | {"triggers": triggers}, wire.HitView | None)}


@tool(read_only=True)
def find_path(host: Host, from_: Point, to: Point) -> wire.PathResult:
    """Find a route between two points over the running game's navigation mesh. `status` says whether it arrives."""
    return host.player.game.api.post("/path", {"from": from_, "to": to}, wire.PathResult, detail=1)


@tool
def teleport(host: Host, id: str, position: Point, yaw: float | None = None) -> wire.TeleportResponse:
    """Put an entity of the running game somewhere outright, with its body, and answer with where it landed.

    Args:
        position: Local to its parent.
        yaw: Radians about +Y.
    """
    game = host.player.game
    route = f"{_route(game.entity(id).id)}/teleport"
    return game.api.post(route, wire.TeleportRequest(position, yaw), wire.TeleportResponse)


@tool(read_only=True)
def get_feel(
    host: Host,
    section: tuple[str, ...] = (),
    entities: tuple[str, ...] = (),
    fields: tuple[str, ...] = (),
    limit: Limit = 8,
    offset: Offset = 0,
) -> dict[str, Any]:
    """Measure how the running game feels: the player's footing, the camera's clearance, sliding feet and the sound.

    Args:
        section: Of player, camera, animators, audio, animator_misses and clips.
        entities: Only the animators of these ids.
        fields: Only these fields of an animator; gait is all those about feet.
        limit: The most animators.
    """
    query = {"section": section or None, "id": entities or None, "fields": fields or None}
    reply = host.player.game.api.request("GET", "/feel", query=query | {"limit": limit, "cursor": offset})
    following = reply.headers.get("x-argus-next-cursor")
    return reply.json(dict[str, Any]) | ({"next_offset": int(following)} if following else {})


def scripts_of(entity: wire.EntitySnapshot) -> tuple[wire.ScriptView, ...]:
    """Return all of an entity's behaviours, which the wire spells differently for one and for several."""
    return entity.scripts or ((entity.script,) if entity.script else ())


def _route(id: str) -> str:
    return f"/entity/{quote(id, safe='', errors='replace')}"


def _spellings(component: str) -> list[str]:
    """Return the names in scenes that `HitPoints` or `RigidBodyComponent` may stand for, as in the edit world."""
    bare = component.removesuffix("Component")
    return list(dict.fromkeys([component, re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", bare).lower(), folded(bare)]))


def _present(game: RemoteGame, id: str, component: str) -> dict[str, Any]:
    return game.api.get(f"{_route(id)}/get", wire.ComponentView, component=component).props


def _if_present(game: RemoteGame, id: str, component: str) -> dict[str, Any] | None:
    try:
        return _present(game, id, component)
    except RefusedError as error:
        if error.code not in ("not_found", "bad_request"):
            raise
        return None


def _writable(game: RemoteGame, id: str, component: str) -> tuple[str, str | None, dict[str, Any]]:
    """Return the `component` and the `module` that `POST /entity/{id}/set` wants, and the values that are there."""
    shown = game.entity(id).read()
    if component == "material":  # which is written over the mesh's, and is no component to be read
        return component, None, {"roughness": 0.0, "metallic": 0.0}
    if component == "velocity":  # which the write adds if need be
        return component, None, {"linear": [0, 0, 0], "angular": [0, 0, 0]}
    return _found(game, shown, component)


def _found(game: RemoteGame, entity: wire.EntitySnapshot, component: str) -> tuple[str, str | None, dict[str, Any]]:
    """Return the type, the module and the values of one of an entity's components or behaviours."""
    for name in _spellings(component):
        if (props := _if_present(game, entity.id, name)) is not None:
            return ("script", name, props) if name[0].isupper() else (name, None, props)
    scripts = scripts_of(entity)
    for script in scripts:
        if component in (script.module, script.module.partition(":")[0].rpartition("/")[2].removesuffix(".py")):
            return "script", script.module, script.state
    has = {"transform", *(part.type for part in entity.components or ()), *(entity.live or ())} - {"script"}
    names = [*sorted(has), *(script.module for script in scripts)]
    raise TalosError(f'entity "{entity.id}" has no component "{component}"{suggest(component, names)}')


def _held(props: dict[str, Any], key: str) -> object:
    return {name.replace("_", "").lower(): value for name, value in props.items()}.get(key.replace("_", "").lower())
