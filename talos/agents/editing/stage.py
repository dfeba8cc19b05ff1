"""A prefab laid out as a scene of its own, so that the tools for objects work on it, and folded back."""

from talos.agents.editing.buffer import Buffer, Json, JsonFile
from talos.agents.editing.outline import Outline, with_keys
from talos.assets.files import at
from talos.assets.reading import convert
from talos.core.hierarchy import check_depth
from talos.scene.documents import PrefabDoc
from talos.scene.project import Project

_LOOKS = ("environment", "render", "physics")  # the rest of a scene's settings may need the scene's objects


def nested(outline: Outline, root: str, nameless: frozenset[str] = frozenset()) -> Json:
    """Return an object and all below it as a prefab. A prefab's children have no ids, so an id becomes the name."""
    children = outline.children()

    def fold(id: str, depth: int) -> Json:
        check_depth(depth)
        entity = outline.entities[id]
        below = [*entity.get("children", ()), *(fold(child, depth + 1) for child in children.get(id, ()))]
        name = entity.get("name") if id == root or id in nameless else entity.get("name", id)
        return with_keys(entity, id=None, parent=None, name=name, children=below or None)

    return fold(root, 0)


class Stage(Buffer):
    """An open prefab. `file` is None for one that is written inside its scene."""

    def __init__(self, project: Project, scene: Json, name: str, file: JsonFile | None) -> None:
        self._project, self.name, self.file = project, name, file
        content, known = file.read() if file else (scene["prefabs"][name], None)
        self._header = (
            {"format": content.pop("format")} if file and isinstance(content, dict) and "format" in content else {}
        )
        with at(file.name if file else f'prefab "{name}"'):
            convert(content, PrefabDoc)
        if file:
            file.known = known
        entities = _flattened(name, content)
        self._nameless = frozenset(id for id, entity in entities.items() if "name" not in entity)
        meta = {key: value for key, value in scene.get("meta", {}).items() if key in _LOOKS}
        super().__init__(with_keys(scene, meta=meta or None, entities=list(entities.values())))

    def prefab(self, document: Json) -> Json:
        """Return the prefab that a version of the stage stands for."""
        return nested(Outline(self._project, document), self.name, self._nameless)

    def within(self, scene: Json, document: Json) -> Json:
        """Return the scene with a version of the stage as an inline prefab."""
        return with_keys(scene, prefabs={**document.get("prefabs", {}), self.name: self.prefab(document)})

    def save(self, scene: Json, force: bool) -> Json:
        """Write the prefab's file, if it has one, and return the scene as it must now be."""
        if self.file:
            self.file.save(self._header | self.prefab(self.document), force)
        self.saved = self.document
        return (
            with_keys(scene, prefabs=self.document.get("prefabs")) if self.file else self.within(scene, self.document)
        )


def _flattened(name: str, prefab: Json) -> dict[str, Json]:
    entities: dict[str, Json] = {}

    def unfold(stem: str, entity: Json, parent: str | None) -> None:
        id, number = stem, 1
        while id in entities:
            id = f"{stem}-{(number := number + 1)}"
        # An empty list keeps the key's place for when the children are put back.
        entities[id] = with_keys(entity, id=id, parent=parent, children=[] if "children" in entity else None)
        for child in entity.get("children", ()):
            unfold((child.get("name") or child.get("prefab") or "child").replace("#", "-"), child, id)

    unfold(name, prefab, None)
    return entities
