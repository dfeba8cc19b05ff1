"""Every route of the API, in one table."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Raw

from talos import wire
from talos.api.handlers import (
    about,
    control,
    feel,
    inspecting,
    navigation,
    physics,
    pictures,
    reads,
    recordings,
    state,
    ui,
)
from talos.api.route import Parameter, Route

_JUMP = wire.ActionInput("jump", held=True, frames=2)
_WALK = wire.AxisInput("move", (0.0, 1.0), frames=6)
_RAY = wire.RaycastRequest((0, 50, 0), (0, -1, 0), 100)
_BOX = wire.SpawnRequest(position=(0, 3, 0), components=(wire.SpawnPart("mesh", {"asset": "cube"}),))
_STATE = wire.WorldStateBody(frame=130, entities=Raw(b'[{"id":"player","position":[0,1,0]}]'))

_OBSERVE: tuple[wire.Capability] = ("observe",)
_EDIT: tuple[wire.Capability] = ("snapshot-restore",)

_Count = Annotated[int, Meta(ge=0)]
_AT = Parameter("at", wire.StampText, "Answer from exactly this state, or refuse.")
_LIMIT = Parameter("limit", _Count, "The most to answer with.")
_FILTERS = (
    Parameter("id", str, "Ids, separated by commas. `*` and `?` are wildcards."),
    Parameter("name", str, "A pattern that the name matches."),
    Parameter("tag", list[str], "Tags, all of which it has."),
    Parameter("component", list[str], "Component types, all of which it has."),
    Parameter("near", str, "A sphere that holds it: x,y,z,radius."),
    Parameter("inside", str, "A box that holds it: minX,minY,minZ,maxX,maxY,maxZ."),
    Parameter("fields", str, "The fields to keep besides `id`, separated by commas."),
    _LIMIT,
    Parameter("cursor", _Count, "Where the page starts, from `x-argus-next-cursor`."),
    _AT,
)
_PAGED = (
    Parameter("x-argus-total", _Count, "How many matched, before paging."),
    Parameter("x-argus-next-cursor", _Count, "The next page's `cursor`. The last page has none."),
)
_FEEL = (
    Parameter("section", str, "Of player, camera, animators, audio, animator_misses and clips, separated by commas."),
    Parameter("fields", str, "The fields of an animator to keep besides `entity`; `gait` is all those about feet."),
    *(each for each in _FILTERS if each.name != "fields"),
)
_EVENTS = (
    Parameter("after_seq", _Count, "Only events after this one."),
    Parameter("since", _Count, "Only events from this frame on."),
    Parameter("filter", str, "Types, and names of custom events, separated by commas."),
    _LIMIT,
)
_TRACE = (
    Parameter("frames", _Count, "How many frames; 60 by default."),
    Parameter("before", _Count, "Only frames before this one."),
)
_TRUNCATED = (Parameter("x-argus-trace-truncated", _Count, "How many older frames did not fit. Absent if all did."),)
_PROFILED = (Parameter("frames", _Count, "How many of the recorder's last frames; 120 by default."),)
_POLYGONS = (
    Parameter("bounds", str, "Only the polygons that touch this box: minX,minY,minZ,maxX,maxY,maxZ."),
    Parameter("limit", _Count, "Refuse if there are more polygons than this; 20,000 by default, and at most."),
)
_NODES = (
    Parameter("id", str, "Ids, qualified or bare, separated by commas."),
    Parameter("screen", str, "Names of screens, separated by commas."),
    Parameter("role", str, "Roles, separated by commas."),
    Parameter("visible", str, "1, true or yes keeps the nodes that are visible; 0, false or no keeps the rest."),
    _AT,
)
_TREE = (
    Parameter("open", list[str], "Ids whose children are listed; at most 1,000."),
    Parameter("reveal", str, "An id whose ancestors are opened, and whose place is answered."),
    Parameter("search", str, "Text that the id or the name holds, in any case."),
    *(each for each in _FILTERS if each.name in ("tag", "component")),
    Parameter("limit", _Count, "The most rows to answer with; 200 by default, and at most 1,000."),
    Parameter("cursor", _Count, "The row at which the page starts."),
)
_FORMAT = Parameter("format", Literal["png", "json"], "`json` gets JSON, and so the buffers, for one picture too.")
_FRESH = Parameter("fresh", str, "1, true or yes draws a picture now.")
_LIVE = Parameter("x-argus-live-frame", wire.FrameIndex, "The game's tick; `x-argus-frame` is the picture's.", True)

ROUTES = (
    Route(
        "GET",
        "/entities",
        _OBSERVE,
        "entities, filtered and paged",
        reads.entities,
        list[wire.EntitySnapshot],
        query=_FILTERS,
        headers=_PAGED,
    ),
    Route("GET", "/entity/{id}", _OBSERVE, "one entity", reads.entity, wire.EntitySnapshot, query=(_AT,)),
    Route("GET", "/events", _OBSERVE, "recent events", reads.events, list[wire.EventRecord], query=_EVENTS),
    Route(
        "GET",
        "/entity/{id}/get",
        _OBSERVE,
        "the present values of one component",
        control.component,
        wire.ComponentView,
        query=(Parameter("component", str, "Its name in scenes, or a behaviour's class; `transform` if absent."),),
    ),
    Route("GET", "/frame", _OBSERVE, "the tick", reads.frame, wire.FrameIndex),
    Route("GET", "/perf", _OBSERVE, "the cost of the last frame", reads.perf, wire.PerfSample, query=(_AT,)),
    Route("GET", "/stream", _OBSERVE, "events over a WebSocket", reads.stream, socket=True),
    Route("GET", "/control", _OBSERVE, "leases, the window and recordings", reads.control, socket=True),
    Route(
        "POST",
        "/time",
        ("time",),
        "pausing, scaling and stepping",
        control.time,
        wire.TimeResponse,
        wire.TimeRequest(0.5, True, 1),
    ),
    Route(
        "POST",
        "/input",
        ("input",),
        "synthetic input",
        control.input,
        wire.InputResponse,
        wire.InputRequest((_JUMP, _WALK)),
    ),
    Route(
        "POST",
        "/step",
        ("time", "input"),
        "input, ticks and a read at once",
        control.step,
        wire.StepResponse,
        wire.StepRequest((_WALK,), 6, ("player",)),
    ),
    Route(
        "POST",
        "/entity/{id}/teleport",
        _EDIT,
        "teleporting",
        control.teleport,
        wire.TeleportResponse,
        wire.TeleportRequest((2.0, 0.0, -7.0), 3.14),
    ),
    Route("GET", "/contacts", _OBSERVE, "contact points", physics.contacts, list[wire.ContactRecord], query=(_AT,)),
    Route(
        "POST",
        "/raycast",
        _OBSERVE,
        "ray casts",
        physics.raycast,
        wire.HitView | list[wire.HitView | None] | None,
        _RAY,
        wire.RaycastBatch((_RAY,)),
    ),
    Route("GET", "/rewind", _OBSERVE, "how far a rewind reaches", state.rewindable, wire.RewindView),
    Route("POST", "/rewind", _EDIT, "rewinding", state.rewind, wire.RewindResponse, wire.RewindRequest(120)),
    Route("GET", "/", _OBSERVE, "the list of routes", about.index, wire.ApiIndex),
    Route("GET", "/schema", _OBSERVE, "the list of schemas", about.schema_names, list[str]),
    Route("GET", "/schema/{name}", _OBSERVE, "one JSON Schema", about.schema, dict[str, Any]),
    Route("GET", "/openapi.json", _OBSERVE, "the OpenAPI document", about.openapi, dict[str, Any]),
    Route("GET", "/inspect", _OBSERVE, "the inspector", inspecting.file, media="text/html"),
    Route("GET", "/inspect/{file}", (), "the inspector's scripts and styles", inspecting.file, media="*/*"),
    Route("GET", "/tree", _OBSERVE, "the hierarchy, as an outline", inspecting.tree, wire.TreeView, query=_TREE),
    Route("GET", "/session", (), "the session handshake", about.session, wire.SessionHandshake),
    Route("GET", "/state", _OBSERVE, "the stamp and the ceilings", reads.state, wire.StateStampView),
    Route("GET", "/input", _OBSERVE, "the input map", control.input_state, wire.InputStateView),
    Route(
        "GET",
        "/trace",
        _OBSERVE,
        "the trace of transforms",
        recordings.trace,
        list[wire.FrameDelta],
        query=_TRACE,
        headers=_TRUNCATED,
    ),
    Route(
        "POST",
        "/path",
        _OBSERVE,
        "path finding",
        navigation.path,
        list[tuple[float, float, float]] | wire.PathResult | None,
        wire.PathRequest((0, 0, 0), (4, 0, 4)),
        query=(Parameter("detail", str, "1, true or yes gets the status, the length and the links too."),),
    ),
    Route("GET", "/navmesh", _OBSERVE, "the navigation mesh", navigation.navmesh, wire.NavMeshView, query=_POLYGONS),
    Route(
        "GET",
        "/frame.png",
        ("capture",),
        "the last picture",
        pictures.last_frame,
        query=(_FRESH,),
        headers=(_LIVE,),
        media=pictures.PNG,
    ),
    Route(
        "POST",
        "/capture",
        ("capture",),
        "captures",
        pictures.capture,
        wire.CaptureResponse,
        wire.AtCapture(pos=(0, 10, 10), look=(0, 0, 0), width=160, height=90, overlays=(wire.CollidersOverlay(),)),
        query=(_FORMAT, _AT),
        takes=wire.CaptureRequest,
        media=pictures.PNG,
    ),
    Route(
        "POST",
        "/camera",
        ("camera",),
        "overriding the view",
        control.set_camera,
        wire.CameraResponse,
        wire.CameraRequest((0, 12, 12), (0, 0, 0)),
    ),
    Route("GET", "/environment", _OBSERVE, "reading the sky", control.environment, wire.EnvironmentView),
    Route(
        "POST",
        "/environment",
        ("reload",),
        "changing the sky",
        control.set_environment,
        wire.EnvironmentResponse,
        wire.EnvironmentRequest(wire.SkyChange(preset="dusk", rotation=1.25)),
    ),
    Route("GET", "/feel", _OBSERVE, "measures of game feel", feel.feel, wire.FeelView, query=_FEEL, headers=_PAGED),
    Route(
        "GET", "/snapshot", ("snapshot-read",), "saving the world", state.snapshot, wire.WorldStateView, query=(_AT,)
    ),
    Route("POST", "/snapshot", _EDIT, "restoring the world", state.restore, wire.RestoreResponse, _STATE),
    Route("GET", "/hash", ("snapshot-read",), "the state hash", state.state_hash, wire.HashView),
    Route(
        "POST",
        "/scene",
        ("reload",),
        "switching scenes",
        control.load_scene,
        wire.SceneResponse,
        wire.SceneRequest("scenes/main.scene.json"),
    ),
    Route("POST", "/reload", ("reload",), "hot reload", control.reload, wire.ReloadResponse, wire.ReloadRequest()),
    Route("POST", "/stop", ("stop",), "ending the process", about.stop, wire.StopResponse),
    Route("POST", "/spawn", _EDIT, "spawning", control.spawn, wire.EditResponse, _BOX),
    Route("POST", "/entity/{id}/despawn", _EDIT, "despawning", control.despawn, wire.EditResponse),
    Route(
        "POST",
        "/entity/{id}/set",
        _EDIT,
        "writing components",
        control.set_component,
        wire.EditResponse,
        wire.SetRequest("light", {"intensity": 2}),
    ),
    Route("GET", "/resources", _OBSERVE, "reading resources", control.resources, wire.ResourcesView),
    Route(
        "POST",
        "/resources",
        _EDIT,
        "writing resources",
        control.set_resources,
        wire.ResourcesView,
        wire.ResourcesRequest(hud={"score": 10}),
    ),
    Route("GET", "/profile", _OBSERVE, "the flight recorder", recordings.profile, wire.ProfileView, query=_PROFILED),
    Route("POST", "/profile/capture", _OBSERVE, "saving a profile", recordings.save_capture, wire.ProfileCapture),
    Route("GET", "/profile/captures", _OBSERVE, "the saved profiles", recordings.captures, list[wire.ProfileCapture]),
    Route("GET", "/profile/captures/{id}", _OBSERVE, "one saved profile", recordings.capture, wire.ProfileTrace),
    Route("GET", "/ui", _OBSERVE, "the UI tree", ui.tree, wire.UiTreeView, query=_NODES),
    Route("GET", "/ui/screens", _OBSERVE, "the screen stack", ui.screens, wire.UiScreensView, query=(_AT,)),
    Route("GET", "/ui/schema", _OBSERVE, "what the UI supports", ui.schema, wire.UiSchemaView),
    *(
        Route("POST", f"/ui/{verb}", ("input",), summary, ui.drive, wire.UiResponse, example)
        for verb, summary, example in (
            ("activate", "activating a UI node", wire.UiActivateRequest("pause:resume")),
            ("focus", "moving the UI's focus", wire.UiFocusRequest(direction="down")),
            ("input", "UI input", wire.UiInputRequest((wire.UiClick(320, 130), wire.UiKey("escape")))),
            ("theme", "UI themes", wire.UiThemeRequest("default")),
            ("scale", "UI scale", wire.UiScaleRequest(1.5)),
            ("locale", "UI locales", wire.UiLocaleRequest("de")),
            ("push", "opening a screen", wire.UiPushRequest("pause", {"title": "Paused"})),
        )
    ),
    Route("POST", "/ui/pop", ("input",), "closing a screen", ui.pop, wire.UiResponse),
)
