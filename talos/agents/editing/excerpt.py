"""Cuts a large scene down to what an edit could have broken, so that checking the edit does not check every object."""

from collections.abc import Iterator
from typing import Any

import msgspec

from talos.agents.editing.buffer import Json
from talos.agents.editing.outline import Outline
from talos.scene.project import Project

_FEW = 300  # objects, which are quickly checked whole


def excerpt(project: Project, before: Json, after: Json) -> Json:
    """Return `after` with the objects that changed, those below them, one of each make, and all that these name.

    A mistake that shows in an excerpt may come from what it leaves out, so it can clear an edit but not refuse one.
    """
    sections = (before.keys() | after.keys()) - {"entities"}
    if len(after.get("entities", ())) <= _FEW or any(before.get(key) is not after.get(key) for key in sections):
        return after
    old, outline = Outline(project, before).entities, Outline(project, after)
    entities = outline.entities
    changed = (id for id, entity in entities.items() if old.get(id) is not entity)
    orphans = (id for id, entity in entities.items() if (parent := entity.get("parent")) and parent not in entities)
    # Of the unchanged, so that a second of what a scene may have only once is seen beside the first.
    unchanged = ((id, each) for id, each in entities.items() if old.get(id) is each)
    makes = {msgspec.json.encode((each.get("prefab"), each.get("components"))): id for id, each in unchanged}
    waiting = [*outline.family(*changed, *orphans), *makes.values(), *_words(outline.prefabs)]
    kept: set[str] = set()
    while waiting:
        if (id := waiting.pop()) in entities and id not in kept:
            kept.add(id)
            waiting += _words(entities[id])
    return after | {"entities": [entity for id, entity in entities.items() if id in kept]}


def _words(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _words(item)
