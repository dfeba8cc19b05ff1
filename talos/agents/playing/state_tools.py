"""The tools that say how things stand: the host, the game's log, its last events and what its frames cost."""

from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import asdict

from talos import wire
from talos.agents.host import Host
from talos.agents.playing.journal import most_telling
from talos.agents.playing.run import Run
from talos.agents.tool import tool
from talos.client import RefusedError, UnreachableError

_LONGEST_LINE = 2000

_Count = Annotated[int, Meta(ge=1, le=1000)]


@tool(read_only=True)
def get_state(host: Host) -> dict[str, Any]:
    """Say what is open and whether it is saved, and how the game stands: stopped, paused, playing, or ended and why."""
    state: dict[str, Any] = asdict(host.editor.status())
    state |= {"play_mode": "stopped", "remote_connected": False, "saved_states": list(host.player.states)}
    if (run := host.player.latest) is None:
        return state
    if run.alive and (stuck := run.stuck):
        state |= {"play_mode": "unresponsive", "problem": stuck, "frame": run.frame}
    elif run.alive:
        try:
            state |= _live(run)
        except (RefusedError, UnreachableError) as error:  # this is the tool to turn to when the rest fail
            state |= {"play_mode": "unresponsive", "problem": str(error)}
    if not run.alive and run.ending:
        crashed = run.game.process is not None and bool(run.game.process.status)
        state |= {"play_mode": "crashed" if crashed else "stopped", "problem": run.ending, "frame": run.frame}
    if errors := run.journal.errors():
        state |= {"script_errors": len(errors), "last_script_error": errors[-1].message}
    if run.recording is not None:
        state |= {"recording": not run.recording.done.is_set(), "record": run.recording.state}
    return state


@tool(read_only=True)
def console_tail(host: Host, count: _Count = 30) -> dict[str, Any]:
    """Return the last lines that the latest game printed, logged or was refused with, even if it has ended."""
    run = _caught_up(host)
    return {"lines": _tail(run, count) if run else []}


@tool(read_only=True)
def get_breadcrumbs(host: Host, count: _Count = 30) -> dict[str, Any]:
    """Return the last log lines and events of the latest run, and why it ended. They are kept past a crash or a stop.

    Args:
        count: The most lines, and the most events. Collisions are left out first, and errors last.
    """
    if (run := _caught_up(host)) is None:
        return {"running": False, "lines": [], "events": []}
    trail = {"lines": _tail(run, count), "events": most_telling(run.journal.since(), count)}
    return {"running": run.alive, "frame": run.frame, **trail} | ({"ended": run.ending} if run.ending else {})


@tool(read_only=True)
def get_profile(
    host: Host, frames: Annotated[int, Meta(ge=1, le=300)] = 120, limit: _Count = 15, save: bool = False
) -> dict[str, Any]:
    """Say what the running game's last frames cost: the totals, and the costliest phases, systems and behaviours.

    Args:
        frames: How many frames to look back over.
        limit: The most spans to answer with.
        save: Also write the frames as a Chrome trace, and answer with its path.
    """
    api = host.player.run.game.api
    profile = api.get("/profile", dict[str, Any], frames=frames)
    spans = profile.get("spans", [])
    answer = profile | {"spans": spans[:limit], "total_spans": len(spans), "perf": api.get("/perf", wire.PerfSample)}
    return answer | ({"capture": api.post("/profile/capture")} if save else {})


def _live(run: Run) -> dict[str, Any]:
    run.catch_up()
    perf, resources = run.game.api.get("/perf", wire.PerfSample), run.game.api.get("/resources", wire.ResourcesView)
    memory = round(perf.heap_mb * 2**20)
    run.most_memory = max(run.most_memory, memory)
    return {
        "play_mode": "paused" if perf.paused else "playing",
        "remote_connected": True,
        "remote_url": run.game.api.url,
        "remote_attached": not run.launched,
        "remote_scene": run.game.scene_path,
        "remote_selected": run.selected,
        "remote_object_count": perf.entities,
        "frame": perf.frame,
        "hud": resources.hud,
        "cvars": resources.cvars,
        "mem_rss": memory,
        "mem_rss_peak": run.most_memory,
    }


def _caught_up(host: Host) -> Run | None:
    run = host.player.latest
    if run is not None and run.alive and not run.stuck:
        run.catch_up()
    return run


def _tail(run: Run, count: int) -> list[str]:
    return [line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}..." for line in run.log[-count:]]
