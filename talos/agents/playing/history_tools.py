"""The tools that take a running game back: to a saved state, or to a recent frame."""

from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from talos import wire
from talos.agents.host import Host
from talos.agents.jail import inside
from talos.agents.playing.outputs import output
from talos.agents.tool import tool
from talos.client import RemoteSnapshot
from talos.errors import TalosError, suggest

_MOST_STATES = 32

_Name = Annotated[str, Meta(min_length=1, max_length=100)]
_Frames = Annotated[int, Meta(ge=0, le=2**53)]


@tool
def save_state(host: Host, name: _Name = "quick", path: str | None = None) -> dict[str, Any]:
    """Keep this exact moment of the running game, for restore_state. It outlasts stop and play.

    Args:
        name: What to keep it as, in the host's memory; an earlier state of that name is replaced.
        path: Write it to this .json file of the project instead.
    """
    snapshot, states = host.player.game.snapshot(), host.player.states
    answer = {"frame": snapshot.frame, "bytes": len(snapshot.json)}
    if path is not None:
        file = output(host, path, ".json")
        if file.exists() and not _is_state(file):
            raise TalosError(f'"{path}" exists and is not a saved state; give another path')
        snapshot.save(file)
        return {"path": path, **answer}
    if name not in states and len(states) >= _MOST_STATES:
        raise TalosError(f"{_MOST_STATES} states are kept already; reuse one of their names, or give a path")
    states[name] = snapshot
    return {"name": name, **answer}


@tool
def restore_state(host: Host, name: _Name = "quick", path: str | None = None) -> wire.RestoreResponse:
    """Put the running game back, or on, to a moment from save_state. The clock stays paused or running.

    Args:
        path: Read it from this file of the project instead.
    """
    game, states = host.player.game, host.player.states
    if path is not None:
        snapshot = RemoteSnapshot.load(inside(host.editor.require_project().root, path))
    elif name in states:
        snapshot = states[name]
    else:
        raise TalosError(f'there is no saved state "{name}"{suggest(name, states) or "; make one with save_state"}')
    return game.api.post("/snapshot", snapshot.json, wire.RestoreResponse)


@tool
def rewind(host: Host, frame: _Frames | None = None, ticks: _Frames | None = None) -> wire.RewindResponse:
    """Take the running game back to a frame of the last 30 seconds, exactly as it was. A reload is as far as it goes.

    Args:
        frame: The frame to go to.
        ticks: How many frames to go back, in place of `frame`.
    """
    if (frame is None) == (ticks is None):
        raise TalosError("give either frame, to go to it, or ticks, to go back by that many")
    game = host.player.run.game  # not reloaded first, which would drop the frames that are asked for
    wanted = max(0, game.frame - (ticks or 0)) if frame is None else frame
    return game.api.post("/rewind", wire.RewindRequest(wanted), wire.RewindResponse)


def _is_state(file: Path) -> bool:
    try:
        RemoteSnapshot.load(file)
    except TalosError:
        return False
    return True
