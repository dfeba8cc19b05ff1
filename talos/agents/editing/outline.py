"""Reads a scene document: its objects, their family, and what each has from its prefab."""

from collections.abc import Iterator
from contextlib import suppress

import msgspec

from talos.agents.editing.buffer import Json
from talos.assets.files import at
from talos.assets.reading import convert
from talos.core.arguments import as_rotation, as_scale, as_vector
from talos.core.hierarchy import MAX_DEPTH
from talos.core.transform import Transform
from talos.errors import TalosError, suggest
from talos.game.blueprints import lay_over
from talos.scene.documents import EntityDoc, PrefabDoc, SceneDoc
from talos.scene.project import Project
from talos.scene.reading import Problems
from talos.scene.scene import prefab_in

_SCENE_KEYS = ("format", "meta", "assets", "prefabs", "entities")
_KEYS = (
    *_SCENE_KEYS,
    "id",
    "name",
    "tags",
    "parent",
    "prefab",
    "static",
    "position",
    "rotation",
    "scale",
    "components",
    "children",
)


def check_shape(name: str, document: object) -> None:
    """Refuse a file that is too far from a scene to be edited as one. Lesser mistakes can be mended with the tools."""
    problems, ids = Problems(), set()
    with at(name):
        entities = convert(document, SceneDoc).entities
    for number, entity in enumerate(entities, 1):
        with problems.at(f"{name}: entity {number}"):
            if (id := convert(entity, EntityDoc).id) in ids:
                raise TalosError(f'an earlier one has the id "{id}" too; give each its own')
            ids.add(id)
    problems.raise_any()


def with_keys(old: Json, **changes: object) -> Json:
    """Return a scene or an entity with some keys set, or taken out by None. A new one goes where it is customary."""
    keys = list(old)
    for key in (key for key in changes if key not in old):
        later = _KEYS[_KEYS.index(key) :]
        keys.insert(next((place for place, other in enumerate(keys) if other in later), len(keys)), key)
    return {key: changes.get(key, old.get(key)) for key in keys if changes.get(key, True) is not None}


class Outline:
    """A document whose shape has been checked."""

    def __init__(self, project: Project, document: Json) -> None:
        self.project, self._document = project, document
        self.entities: dict[str, Json] = {entity["id"]: entity for entity in document.get("entities", ())}
        self._read: dict[str, PrefabDoc] = {}

    @property
    def prefabs(self) -> Json:
        """Each prefab's document, or its file's path, by name."""
        prefabs: Json = self._document.get("prefabs", {})
        return prefabs

    def entity(self, id: str) -> Json:
        """Return an object as the file has it."""
        if id not in self.entities:
            hint = suggest(str(id), list(self.entities)[:5000]) or "; create_object makes one"
            raise TalosError(f'the scene has no object "{id}"{hint}')
        return self.entities[id]

    def children(self) -> dict[str | None, list[str]]:
        """Return the ids of each parent's children, and under None those of the roots."""
        found: dict[str | None, list[str]] = {}
        for id, entity in self.entities.items():
            found.setdefault(entity.get("parent"), []).append(id)
        return found

    def family(self, *ids: str) -> list[str]:
        """Return some objects and all below them, in the file's order."""
        children, found, waiting = self.children(), set(ids), [self.entity(id)["id"] for id in ids]
        while waiting:
            waiting += (new := [child for child in children.get(waiting.pop(), ()) if child not in found])
            found.update(new)
        return [each for each in self.entities if each in found]

    def lineage(self, id: str | None) -> Iterator[str]:
        """Yield an object, its parent, and so on."""
        for _ in range(MAX_DEPTH + 1):
            if id is None or id not in self.entities:
                return
            yield id
            id = self.entities[id].get("parent")

    def inherited(self, id: str) -> Json:
        """Return what an object has from its prefab."""
        return _plain(self._resolved(PrefabDoc(prefab=self.entity(id).get("prefab"))))

    def effective(self, id: str) -> Json:
        """Return an object laid over its prefab."""
        return _plain(self._resolved(convert(self.entity(id), EntityDoc)))

    def world_pose(self, id: str | None) -> Transform:
        """Return an object's pose in the world, or the world's own for None."""
        pose = Transform()
        for above in map(self.effective, self.lineage(id)):
            rotation, scale = as_rotation(above.get("rotation", (0, 0, 0, 1))), as_scale(above.get("scale", 1))
            position = as_vector(above.get("position", (0, 0, 0)), "position") + rotation.rotate(scale * pose.position)
            pose = Transform(position, rotation * pose.rotation, scale * pose.scale)
        return pose

    def _resolved(self, doc: PrefabDoc, depth: int = 0) -> PrefabDoc:
        if doc.prefab is not None and doc.prefab in self.prefabs and depth < MAX_DEPTH:
            with suppress(TalosError):  # a broken prefab gives nothing, and the scene's problems say why
                if doc.prefab not in self._read:
                    data = self.prefabs[doc.prefab]
                    own = prefab_in(self.project.file(data)) if isinstance(data, str) else convert(data, PrefabDoc)
                    self._read[doc.prefab] = self._resolved(own, depth + 1)
                return lay_over(self._read[doc.prefab], doc)
        return doc


def _plain(doc: PrefabDoc) -> Json:
    found = msgspec.json.decode(msgspec.json.encode(doc))
    return {key: value for key, value in found.items() if value is not None}
