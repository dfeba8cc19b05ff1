"""The tools that list, make, move and remove the open scene's objects, and take that back."""

from typing import Any

from talos.agents.editing.buffer import Json
from talos.agents.editing.kinds import ENTITY, TRANSFORM
from talos.agents.editing.outline import Outline
from talos.agents.host import Host
from talos.agents.paging import Limit, Offset, page
from talos.agents.tool import tool

Triple = tuple[float, float, float]
Rotation = tuple[float, float, float, float] | str
MOST_LISTED = 100  # ids in an answer that does not page


@tool(read_only=True)
def list_hierarchy(
    host: Host,
    under: str | None = None,
    search: str = "",
    offset: Offset = 0,
    limit: Limit = 200,
) -> Json:
    """List the open scene's objects in the file's order, as `ids` and `parents`. For a running game's, use
    runtime_hierarchy.

    Args:
        under: Only this object and those below it.
        search: Only those whose id, name, prefab or a tag contains this.
    """
    outline = Outline(host.editor.require_project(), host.editor.document)
    ids = outline.family(under) if under else list(outline.entities)
    if search:
        ids = [id for id in ids if search.casefold() in _words(outline.effective(id))]
    shown, rest = page(ids, offset, limit)
    answer = {"ids": shown, "parents": [outline.entities[id].get("parent") for id in shown], "total": len(ids)}
    return answer | ({"next_offset": rest} if rest else {})


@tool(read_only=True)
def get_object(host: Host, id: str) -> Json:
    """Return an object of the open scene, laid over its prefab: its pose, its family and what its components set."""
    with host.editor.reading() as draft:
        whole, children = draft.effective(id), draft.children().get(id, [])
        return {
            "id": id,
            "parent": whole.get("parent"),
            "prefab": whole.get("prefab"),
            **draft.values(id, ENTITY.slot),
            "name": whole.get("name", id),
            **draft.values(id, TRANSFORM.slot),
            "world_position": [round(number, 6) for number in draft.world_pose(id).position],
            "components": whole["components"],
            "children": children[:MOST_LISTED],
            "child_count": len(children),
        }


@tool
def create_object(
    host: Host,
    id: str | None = None,
    mesh: str | None = None,
    position: Triple | None = None,
    rotation: Rotation | None = None,
    scale: Triple | float | None = None,
    material: str | dict[str, Any] | None = None,
    parent: str | None = None,
    name: str | None = None,
    tags: list[str] | None = None,
    static: bool | None = None,
    components: dict[str, dict[str, Any]] | None = None,
) -> Json:
    """Add an object to the open scene, as one undo step. Units are metres; +Y is up and -Z is forward.

    Args:
        id: Unique in the scene; by default its mesh's name and a number.
        mesh: cube, sphere, capsule, cylinder, cone, plane, gem, or a model's id or path. Without one it is not drawn.
        position: Local to its parent.
        rotation: A quaternion [x, y, z, w], or the text "w x y z".
        material: A colour such as "red" or "#c04040", a material's id or path, or a material's fields.
        static: True if it will never move.
        components: More components and behaviours with their properties, as in
            {"collider": {}, "behaviors/door.py": {"speed": 2}}.
    """
    with host.editor.editing("create_object") as draft:
        stem = (mesh or "object").replace("\\", "/").rpartition("/")[2].partition(".")[0].replace("#", "-")
        id = draft.free_id(stem or "object") if id is None else id
        draft.create(id, parent, name=name, tags=tags, static=static, position=position, rotation=rotation, scale=scale)
        draft.furnish(id, mesh, material, components or {})
    return {"id": id}


@tool
def delete_object(host: Host, id: str) -> Json:
    """Remove an object and all below it, as one undo step. Refused while another object needs one of them."""
    with host.editor.editing(f"delete_object {id}") as draft:
        gone = draft.delete(id)
    return {"deleted": gone[:MOST_LISTED], "count": len(gone)}


@tool(camel=True)
def duplicate_object(host: Host, id: str, new_id: str | None = None, position: Triple | None = None) -> Json:
    """Copy an object and all below it, as one undo step. The copies refer to each other as the originals do.

    Args:
        new_id: The copy's id; by default the original's with the next number.
        position: The copy's, local to its parent; by default the original's.
    """
    with host.editor.editing(f"duplicate_object {id}") as draft:
        made = draft.duplicate(id, new_id)
        if position is not None:
            draft.change(made[0], "transform", {"position": position})
    return {"id": made[0], "ids": made[:MOST_LISTED], "count": len(made)}


@tool(camel=True)
def rename_object(host: Host, id: str, new_id: str) -> Json:
    """Change an object's id, as one undo step. The scene's references to it follow; ids in Python files do not."""
    with host.editor.editing(f"rename_object {id}") as draft:
        draft.rename(id, new_id)
    return {"id": new_id}


@tool(camel=True)
def reparent_object(host: Host, id: str, parent: str | None = None, keep_world: bool = True) -> Json:
    """Put an object under another, as one undo step.

    Args:
        parent: Its new parent's id; left out or empty, it goes to the top.
        keep_world: Stay in place in the world; if false, keep its local pose and move with the new parent.
    """
    with host.editor.editing(f"reparent_object {id}") as draft:
        draft.reparent(id, parent, keep_world)
    return {"id": id, "parent": draft.entity(id).get("parent"), **draft.values(id, TRANSFORM.slot)}


@tool
def undo(host: Host) -> Json:
    """Take back the last edit of the open scene or prefab. Files that were written stay as they are."""
    return {"undone": host.editor.buffer.undo(), "dirty": host.editor.dirty}


@tool
def redo(host: Host) -> Json:
    """Make again the edit that was last taken back."""
    return {"redone": host.editor.buffer.redo(), "dirty": host.editor.dirty}


def _words(entity: Json) -> str:
    return "\n".join([entity["id"], entity.get("name", ""), entity.get("prefab", ""), *entity["tags"]]).casefold()
