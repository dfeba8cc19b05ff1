"""The tools that make, place and edit prefabs."""

from typing import Literal

from talos.agents.editing.buffer import Json, JsonFile
from talos.agents.editing.editor import Status
from talos.agents.editing.object_tools import Rotation, Triple
from talos.agents.editing.outline import with_keys
from talos.agents.editing.stage import nested
from talos.agents.host import Host
from talos.agents.tool import tool
from talos.assets.reading import FORMAT
from talos.errors import TalosError


@tool(camel=True)
def create_prefab(host: Host, object_id: str, path: str, link: bool = True, force: bool = False) -> Json:
    """Write an object and all below it as a prefab file, and list that in the scene, as one undo step.

    Args:
        path: The new file, such as prefabs/enemy.json. Its stem names the prefab.
        link: Make the object an instance of the prefab. Its children then live in the prefab, without ids.
        force: Overwrite a file that is there.
    """
    editor = host.editor
    editor.leave_prefab_first("make new ones from the scene")
    file = JsonFile(editor.require_project().root, path, "prefabs/enemy.json")
    if file.name == editor.scene:
        raise TalosError(f"{file.name} is the open scene; choose another path, such as prefabs/enemy.json")
    with editor.editing(f"create_prefab {object_id}") as draft:
        entity, name = draft.entity(object_id), draft.prefab_name(file.name, declare=False)
        prefab = with_keys(nested(draft, object_id), position=None)
        if link:
            draft.delete(*draft.children().get(object_id, ()))
            kept = {key: entity.get(key) for key in ("parent", "position")}
            draft.put(with_keys({"id": object_id}, prefab=name, **kept))
        # Tried inline first, so that no file is written for an edit that is refused.
        draft.configure("prefabs", {name: prefab})
        editor.approve(editor.document, draft.document())
        file.save({"format": FORMAT, **prefab}, force)
        draft.configure("prefabs", {name: file.name})
    return {"id": object_id, "path": file.name, "prefab": name}


@tool
def instantiate_prefab(
    host: Host,
    path: str,
    id: str | None = None,
    parent: str | None = None,
    position: Triple | None = None,
    rotation: Rotation | None = None,
    scale: Triple | float | None = None,
) -> Json:
    """Add an instance of a prefab to the open scene, as one undo step.

    Args:
        path: A prefab file's path, or the name of one of the scene's prefabs.
        id: By default the prefab's name, with a number if that is taken.
        rotation: A quaternion [x, y, z, w], or the text "w x y z".
    """
    with host.editor.editing(f"instantiate_prefab {path}") as draft:
        name = draft.prefab_name(path)
        id = draft.free_id(name) if id is None else id
        draft.create(id, parent, name, position=position, rotation=rotation, scale=scale)
    return {"id": id, "prefab": name}


@tool
def open_prefab(host: Host, path: str) -> Status:
    """Edit a prefab in the scene's place, with the same tools and an undo history of its own. Its root has the
    prefab's name as its id. The scene waits as it is until close_prefab.

    Args:
        path: A prefab file's path, or the name of one of the scene's prefabs.
    """
    host.editor.open_prefab(path)
    return host.editor.status()


@tool
def save_prefab(host: Host, force: bool = False) -> Status:
    """Write the open prefab's file. One that is inline goes into its scene, which save_scene then writes.

    Args:
        force: Overwrite the file though it has changed on disk since it was opened.
    """
    host.editor.save_prefab(force)
    return host.editor.status()


@tool
def close_prefab(host: Host, policy: Literal["save", "discard"]) -> Status:
    """Return from the open prefab to the scene.

    Args:
        policy: What becomes of the prefab's unsaved changes.
    """
    if policy == "save":
        host.editor.save_prefab()
    host.editor.close_prefab()
    return host.editor.status()
