"""The tools that start and end a game, and work its clock."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from talos import client, wire
from talos.agents.host import Host
from talos.agents.playing.conditions import Until, near_miss, watch
from talos.agents.playing.journal import most_telling
from talos.agents.playing.launching import start
from talos.agents.playing.run import Run
from talos.agents.playing.stepping import run_ticks
from talos.agents.tool import tool
from talos.core.events import ScriptErrorRecord
from talos.errors import TalosError
from talos.wire.input import InputEvents

_DESKTOP = "desktop"
_MOST_ERRORS = 5


class Started(Struct, frozen=True, kw_only=True, omit_defaults=True):
    play_mode: str
    scene: str | None
    frame: int
    entities: int
    url: str
    unsaved: bool = False
    errors: list[ScriptErrorRecord] = []


class StepAnswer(wire.StepResponse, frozen=True, kw_only=True, omit_defaults=True):
    events: list[wire.EventRecord]
    events_omitted: int = 0
    until_met: bool | None = None
    hint: str | None = None


@tool
def play(
    host: Host,
    scene: str | None = None,
    force: bool = False,
    seed: Annotated[int, Meta(ge=0, le=2**63 - 1)] | None = None,
    window: bool = False,
    target: str = _DESKTOP,
) -> Started:
    """Start the open scene as a game in its own process, paused at frame 0, in place of any that is running.

    Unsaved edits are played, and stay unsaved. Go on with step. Files that you change are reloaded into the running
    game by themselves; edits of the scene reach it only once they are saved.

    Args:
        scene: A scene to open first, by its path from the project's root.
        force: Open `scene` even though that drops unsaved edits.
        seed: Replaces the scene's seed.
        window: Show the game in a window, for a person to watch.
        target: One of list_play_targets.
    """
    if target not in ("", _DESKTOP):
        raise TalosError(f'there is no play target "{target}"; the only one is "{_DESKTOP}", so leave target out')
    editor = host.editor
    editor.require_project()
    editor.leave_prefab_first("only a scene can be played")
    if scene and (force or scene != editor.scene):
        editor.open_scene(scene, force)
    if host.player.running and (problems := editor.status().problems) and editor.scene:
        raise TalosError(
            "\n".join([*problems, "Mend that and play again; the game that is running was left as it is."])
        )
    host.player.stop()  # first, so that the two never write the same saves
    host.player.begin(start(editor, seed, window))
    return _started(host.player.run)


@tool
def attach(
    host: Host,
    address: int | str | None = None,
    token: str | None = None,
    token_file: str | None = None,
    session_id: str | None = None,
    nonce: str | None = None,
) -> Started:
    """Connect to a game that is already served, as by `talos run PATH --serve`, and leave its clock as it is.

    Args:
        address: A port or a URL. By default the port in token_file, or else 7700.
        token: The game's token, if it was started with --token-file.
        token_file: That file, in place of the token; absolute, or from the project's root.
        session_id: Of a managed session, from its ready line.
        nonce: Of a managed session. Without it the game can only be observed.
    """
    root = host.editor.project.root if host.editor.project else host.path
    file = None if token_file is None else root / token_file
    game = client.attach(address, session_id=session_id, nonce=nonce, token=token, token_file=file)
    run = host.player.latest
    if run is not None and run.alive and run.launched and run.game.handshake.pid == game.handshake.pid:
        game.close()
        raise TalosError("that is the game that play started; the tools are driving it already")
    host.player.begin(Run(game))
    return _started(host.player.run)


@tool(read_only=True)
def list_play_targets(host: Host) -> dict[str, Any]:
    """List where play can run a game."""
    return {
        "target_count": 1,
        "target_ids": [_DESKTOP],
        "target_kinds": [_DESKTOP],
        "target_names": ["This computer"],
        "target_states": ["ready"],
    }


@tool
def stop(host: Host, end: bool = False) -> dict[str, Any]:
    """End the game that play started, or let go of one from attach. Its log and events can still be read.

    Args:
        end: End an attached game's process too.
    """
    run = host.player.latest if host.player.running else None
    if run is not None and end and not run.launched:
        run.game.api.post("/stop")
    host.player.stop()
    answer = {"play_mode": "stopped", "was_running": run is not None}
    return answer | ({"problem": run.ending} if run is not None and run.ending else {})


@tool
def pause(host: Host) -> wire.TimeResponse:
    """Stop the running game's clock, so that ticks run only in step."""
    return host.player.run.game.api.post("/time", wire.TimeRequest(paused=True), wire.TimeResponse)


@tool
def resume(host: Host, scale: Annotated[float, Meta(ge=0.1, le=10)] | None = None) -> wire.TimeResponse:
    """Let the game run in real time, between calls too. step is faster, and gives the same result every time.

    Args:
        scale: How many times real time, from 0.1 to 10.
    """
    return host.player.game.api.post("/time", wire.TimeRequest(scale, paused=False), wire.TimeResponse)


@tool
def step(
    host: Host,
    ticks: Annotated[int, Meta(ge=0, le=36_000)] | None = None,
    input: InputEvents = (),
    until: Until | str | None = None,
    entities: Annotated[tuple[str, ...], Meta(max_length=64)] = (),
    events: Annotated[int, Meta(ge=0, le=1024)] = 30,
) -> StepAnswer:
    """Place input, run ticks (60 a second by default), and answer with entities and the events since the last step.

    Args:
        ticks: How many to run: 1 by default. With `until` it is the most, and 600 by default.
        input: Events for the first tick, such as {"type": "axis", "name": "move", "value": [0, 1], "frames": 60}
            or {"type": "action", "name": "jump", "held": true}.
        until: Stop early, at an event's name or type, or at {"hud": "score", "at_least": 3},
            {"entity": "player", "near": "exit", "within": 1} or {"entity": "coin", "gone": true}.
        entities: The ids of the entities to answer with.
        events: The most events to answer with. Collisions are left out first, and errors last.
    """
    game, run = host.player.game, host.player.run
    for id in entities:
        game.entity(id)
    if until is None:
        done = run_ticks(run, 1 if ticks is None else ticks, input, host.cancelled)
    else:
        done = run_ticks(run, 600 if ticks is None else ticks, input, host.cancelled, watch(run, until), piece=1)
    read = game.api.post(
        "/step", wire.StepRequest((), 0, tuple(id for id in entities if id in game)), wire.StepResponse
    )
    records, raised = run.news()
    shown = most_telling(records, events)
    return StepAnswer(
        frame=read.frame,
        paused=read.paused,
        stepped=done.ticks,
        input=done.placed,
        entities=read.entities,
        events=shown,
        events_omitted=raised - len(shown),
        until_met=None if until is None else done.met,
        hint=None if until is None or done.met else near_miss(run, until),
    )


def _started(run: Run) -> Started:
    perf = run.game.api.get("/perf", wire.PerfSample)
    return Started(
        play_mode="paused" if perf.paused else "playing",
        scene=run.game.scene_path,
        frame=perf.frame,
        entities=perf.entities,
        url=run.game.api.url,
        unsaved=run.unsaved,
        errors=run.journal.errors()[-_MOST_ERRORS:],
    )
