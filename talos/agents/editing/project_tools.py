"""The tools that open, make and save projects and scenes."""

import json
from pathlib import Path
from typing import Any

from talos.agents.editing.buffer import Json, JsonFile
from talos.agents.editing.editor import Status, empty_scene
from talos.agents.host import Host
from talos.agents.tool import tool
from talos.core.files import write_atomically
from talos.errors import TalosError
from talos.scene.project import PROJECT_FILE

_FIRST_SCENE = "scenes/main.scene.json"


@tool
def new_project(host: Host, path: str = ".", name: str | None = None, force: bool = False) -> Status:
    """Make a project with one empty scene, and open it. No file is overwritten. A running game is stopped.

    Args:
        path: Its folder: absolute, or from the folder that the host started in.
        name: The game's name; by default the folder's.
        force: Drop unsaved changes.
    """
    folder = _located(host, path)
    if (folder / PROJECT_FILE).exists():
        raise TalosError(f"{folder} is a project already; open it with open_project, or choose another folder")
    host.editor.guard(force)
    scene = JsonFile(folder, _FIRST_SCENE)
    if not scene.path.exists():
        scene.save(empty_scene(), force=False)
    # A JSON string is a TOML string too, but for the one control character that JSON leaves bare.
    quoted = json.dumps(name or folder.name, ensure_ascii=False).replace("\x7f", "")
    write_atomically(folder / PROJECT_FILE, f'name = {quoted}\nscene = "{_FIRST_SCENE}"\n'.encode(errors="replace"))
    return open_project(host, str(folder), force)


@tool
def open_project(host: Host, path: str, force: bool = False) -> Status:
    """Open a project and its scene. A running game is stopped.

    Args:
        path: Its folder, or one of its scene files: absolute, or from the folder that the host started in.
        force: Drop unsaved changes.
    """
    host.editor.open_project(_located(host, path), force)
    host.player.close()
    return host.editor.status()


@tool
def close_project(host: Host, force: bool = False) -> Status:
    """Leave the open project. A running game is stopped.

    Args:
        force: Drop unsaved changes.
    """
    host.editor.close_project(force)
    host.player.close()
    return host.editor.status()


@tool
def new_scene(host: Host, scene: str | None = None, force: bool = False) -> Status:
    """Start an empty scene. Its file is made by save_scene.

    Args:
        scene: Its path in the project, such as scenes/cave.scene.json. It can be given when saving instead.
        force: Drop unsaved changes.
    """
    host.editor.new_scene(scene, force)
    return host.editor.status()


@tool
def open_scene(host: Host, scene: str, force: bool = False) -> Status:
    """Open a scene for editing. One with mistakes opens too, and `problems` lists them.

    Args:
        scene: Its path in the project.
        force: Drop unsaved changes.
    """
    host.editor.open_scene(scene, force)
    return host.editor.status()


@tool
def save_scene(host: Host, scene: str | None = None, force: bool = False) -> Status:
    """Write the open scene. What was not edited keeps its order and layout.

    Args:
        scene: Another path to save it under, which it then keeps.
        force: Overwrite a file that exists there, or that has changed on disk since it was opened.
    """
    host.editor.save_scene(scene, force)
    return host.editor.status()


@tool(read_only=True)
def get_scene_settings(host: Host) -> Json:
    """Return the open scene's `meta` and `assets`, and its prefabs' files (null for one that is inline)."""
    document = host.editor.document
    files = {name: each if isinstance(each, str) else None for name, each in document.get("prefabs", {}).items()}
    return {"meta": document.get("meta", {}), "assets": document.get("assets", {}), "prefabs": files}


@tool
def set_scene_settings(
    host: Host,
    meta: dict[str, Any] | None = None,
    assets: dict[str, Any] | None = None,
    prefabs: dict[str, Any] | None = None,
) -> Json:
    """Change what the scene has besides its objects, as one undo step. Each key given is replaced; null removes it.

    Args:
        meta: Any of seed, tickRate, gravity, bounds, physics, input, hud, environment, render, nav, audio, ui and
            strings, as in {"hud": {"score": {"value": 0, "label": "Score"}}}.
        assets: By id, as in {"tree": {"kind": "model", "path": "models/tree.glb"}}.
        prefabs: By name, a prefab file's path or an entity without an id.
    """
    host.editor.leave_prefab_first("settings belong to the scene")
    with host.editor.editing("set_scene_settings") as draft:
        for section, changes in {"meta": meta, "assets": assets, "prefabs": prefabs}.items():
            draft.configure(section, changes or {})
    return get_scene_settings(host)


def _located(host: Host, path: str) -> Path:
    start = host.path.parent if host.path.is_file() else host.path
    try:
        found = (start / Path(path).expanduser()).resolve()
        found.exists()  # which refuses a name that is too long
    except (OSError, ValueError, RuntimeError):
        raise TalosError(f"{path[:200]!r} is not a usable path; give a folder's, such as games/maze") from None
    return found
