"""The tools that read and set components and behaviours, whatever declares them."""

from pathlib import Path
from typing import Any

from talos.agents.editing.buffer import Json
from talos.agents.editing.containment import contained
from talos.agents.editing.draft import authored
from talos.agents.editing.kinds import Kind, Kinds
from talos.agents.editing.sources import Declaration
from talos.agents.host import Host
from talos.agents.paging import Limit, Offset, page
from talos.agents.tool import tool
from talos.errors import TalosError


@tool(read_only=True)
def list_addable_components(
    host: Host,
    component: str | None = None,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Json:
    """List the project's behaviours and components, and the engine's, or describe the properties of one.

    Args:
        component: The one to describe: each property's kind, default and limits.
    """
    root = host.editor.require_project().root
    with host.editor.kinds() as kinds:
        if component:
            kind = kinds.describe(kinds.identify(component))
            return _entry(kind) | {"fields": [prop.info for prop in kind.props]}
        entries = [*(_own_entry(root, kinds, each) for each in kinds.declared), *map(_entry, kinds.engine())]
    shown, rest = page(entries, offset, limit)
    answer = {"components": shown, "total": len(entries)}
    return answer | ({"next_offset": rest} if rest else {})


@tool(read_only=True)
def get_component(host: Host, id: str, component: str) -> Json:
    """Return a component of an object in the open scene: every value in `properties`, the names of those that the
    object sets itself in `authored`, and each one's kind and limits in `fields`.

    Args:
        component: Its name, a behaviour's file or class, "transform", or "entity" for name, tags and static.
    """
    with host.editor.reading() as draft:
        slot = draft.find(id, component)
        return {
            "id": id,
            "component": str(slot),
            "properties": draft.values(id, slot),
            "authored": list(authored(draft.entity(id), slot)),
            "fields": [prop.info for prop in draft.kinds.describe(slot).props],
        }


@tool
def set_component(
    host: Host, id: str, component: str, properties: dict[str, Any] | None = None, **fields: object
) -> Json:
    """Set properties of an object's component in the open scene, as one undo step. If one is wrong, none is set. For
    a running game, use set_runtime_property.

    Args:
        component: Its name, a behaviour's file or class, "transform", or "entity" for name, tags and static.
        properties: By name; they may stand beside `id` too. Null gives one back its prefab's value, or its default.
    """
    if not (changes := fields | (properties or {})):
        raise TalosError('nothing to set; give properties, as in {"position": [0, 1, 0]}')
    with host.editor.editing(f"set_component {id} {component}") as draft:
        slot = draft.change(id, component, changes)
    return {"id": id, "component": str(slot), "properties": authored(draft.effective(id), slot)}


@tool
def add_component(
    host: Host, id: str, component: str, properties: dict[str, Any] | None = None, **fields: object
) -> Json:
    """Give an object of the open scene a component or a behaviour, as one undo step.

    Args:
        component: A name from list_addable_components, or a behaviour's class or file name.
        properties: Those that differ from their defaults.
    """
    with host.editor.editing(f"add_component {id} {component}") as draft:
        slot = draft.add(id, component, fields | (properties or {}))
    return {"id": id, "component": str(slot), "properties": authored(draft.entity(id), slot)}


@tool
def remove_component(host: Host, id: str, component: str) -> Json:
    """Take a component or a behaviour off an object of the open scene, as one undo step."""
    with host.editor.editing(f"remove_component {id} {component}") as draft:
        slot = draft.remove(id, component)
    return {"id": id, "removed": str(slot)}


def _entry(kind: Kind) -> Json:
    entry = {"name": str(kind.slot), "kind": "behavior" if kind.slot.module else "component"}
    return entry | {key: value for key, value in {"summary": kind.summary, "source": kind.source}.items() if value}


def _own_entry(root: Path, kinds: Kinds, declaration: Declaration) -> Json:
    try:
        with contained(root):
            return _entry(kinds.describe(kinds.slot_of(declaration)))
    except TalosError as error:
        return {"name": declaration.name, "kind": declaration.kind, "source": declaration.path, "problem": str(error)}
