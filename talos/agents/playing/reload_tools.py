"""The tools that take changed files into a running game, and say whether that worked."""

from talos import wire
from talos.agents.host import Host
from talos.agents.playing.runtime_tools import scripts_of
from talos.agents.tool import tool
from talos.errors import TalosError


@tool
def reload_script(host: Host, id: str | None = None, file: str | None = None) -> wire.ReloadResponse:
    """Reload the running game's behaviours and systems, with every other file that has changed. State is kept.

    A broken edit is refused with its file and line, and the old version goes on running.

    Args:
        id: Reload this entity's behaviours even if their files seem unchanged.
        file: Likewise this file, from the project's root.
    """
    files = [file] if file else []
    if id:
        scripts = scripts_of(host.player.run.game.entity(id).read())
        if not scripts:
            raise TalosError(f'entity "{id}" has no behaviour; leave id out to reload all that has changed')
        files += [script.module.partition(":")[0] for script in scripts]
    return _reload(host, files)


@tool
def reload_ui(host: Host, file: str | None = None) -> wire.ReloadResponse:
    """Reload the running game's screens and stylesheets, with every other file that has changed.

    A broken edit is refused with its file and line, and the old screen stays up.

    Args:
        file: Reload this one even if it seems unchanged.
    """
    return _reload(host, [file] if file else [])


@tool
def reload_anim(host: Host, file: str | None = None) -> wire.ReloadResponse:
    """Reload the running game's models, clips and sprite sheets, with every other file that has changed.

    Args:
        file: Reload this one even if it seems unchanged.
    """
    return _reload(host, [file] if file else [])


def _reload(host: Host, files: list[str]) -> wire.ReloadResponse:
    done = host.player.run.game.reload(*files)
    if done.ok:
        return done
    lines = ["the old version goes on running; mend this and reload again:"]
    for error in done.errors:
        place = f"{error.file}:{error.line}" if error.line else error.file
        lines.append(error.message if error.message.startswith(place) else f"{place}: {error.message}")
    raise TalosError("\n".join(lines + [f"These were reloaded: {', '.join(done.reloaded)}"] * bool(done.reloaded)))
