"""Reads a scene file and the prefab files that it names, and checks how its entities refer to each other."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from talos.assets.reading import versioned
from talos.assets.store import Assets
from talos.core.hierarchy import MAX_DEPTH
from talos.core.identity import BARE, check_id
from talos.errors import TalosError
from talos.scene.documents import AssetDoc, EntityDoc, PrefabDoc, SceneDoc
from talos.scene.environment import check_files, check_panorama
from talos.scene.meta import Meta
from talos.scene.project import Project
from talos.scene.reading import Problems, convert, read_json

MAX_ENTITIES = 200_000


@dataclass
class Scene:
    """The parts of a scene that could be read. A game that is all code has an empty one, with no path."""

    assets: Assets
    path: str | None = None
    meta: Meta = field(default_factory=Meta)
    prefabs: dict[str, PrefabDoc] = field(default_factory=dict)
    prefab_places: dict[str, str] = field(default_factory=dict)  # how messages name each prefab, readable or not
    entities: dict[str, EntityDoc] = field(default_factory=dict)

    def place(self, id: str) -> str:
        """Return how messages name an entity."""
        return f'{self.path}: entity "{id}"'


def read_scene(project: Project, relative: str, problems: Problems) -> Scene:
    """Return all that is sound in a scene file, and note the rest in `problems`."""
    scene = Scene(Assets(project.root))
    with problems.at(""):
        path, source = project.scene_file(relative)
        scene.path, scene.assets = project.relative(path), Assets(project.root, path.parent)
        with problems.at(scene.path):
            _read_parts(scene, project, read_json(source), problems)
    return scene


def scene_from(project: Project, relative: str, data: Any, problems: Problems, assets: Assets | None = None) -> Scene:
    """Do as `read_scene` for a document that is not in its file. `assets` may be those of an earlier version."""
    scene = Scene(assets or Assets(project.root, (project.root / relative).parent), relative)
    with problems.at(relative):
        _read_parts(scene, project, data, problems)
    return scene


def prefab_in(path: Path) -> PrefabDoc:
    """Return the prefab in a file."""
    content = versioned(read_json(path))
    if isinstance(content, dict):
        content.pop("format", None)
    return convert(content, PrefabDoc)


def _read_parts(scene: Scene, project: Project, document: Any, problems: Problems) -> None:
    outline = convert(versioned(document), SceneDoc)
    _read_meta(scene, outline.meta, problems)
    _read_assets(scene, outline.assets, problems)
    for name, data in outline.prefabs.items():
        _read_prefab(scene, project, name, data, problems)
    _read_entities(scene, outline.entities, problems)


def _read_meta(scene: Scene, data: dict[str, Any], problems: Problems) -> None:
    sound = {}
    for key, value in data.items():
        with problems.at(f"{scene.path}: meta"):
            convert({key: value}, Meta)
            sound[key] = value
    scene.meta = convert(sound, Meta)


def _read_assets(scene: Scene, listed: dict[str, Any], problems: Problems) -> None:
    assets = scene.assets
    for name, data in listed.items():  # all are declared before any is read, since one may name a later one
        with problems.at(f'{scene.path}: asset "{name}"'):
            asset = convert(data, AssetDoc)
            assets._declare(name, asset.kind, asset.path)
    for name, (kind, _) in assets._declared.items():
        with problems.at(f'{scene.path}: asset "{name}"'):
            if kind == "texture":
                assets.texture(name)
            elif kind == "envmap":
                check_panorama(name, assets)
            else:
                assets._load(name, kind)
    with problems.at(f"{scene.path}: meta: environment"):
        check_files(scene.meta.environment, assets)


def _read_prefab(scene: Scene, project: Project, name: str, data: Any, problems: Problems) -> None:
    scene.prefab_places[name] = f'{scene.path}: prefab "{name}"'
    with problems.at(scene.prefab_places[name]):
        check_id(name)
        if name == BARE:
            raise TalosError(f'"{BARE}" names the entities that have no id; rename this prefab')
        if not isinstance(data, str):
            scene.prefabs[name] = convert(data, PrefabDoc)
            return
        path = project.file(data)
        scene.prefab_places[name] = f'{project.relative(path)}: prefab "{name}"'
        with problems.at(scene.prefab_places[name]):
            scene.prefabs[name] = prefab_in(path)


def _read_entities(scene: Scene, entities: list[Any], problems: Problems) -> None:
    if len(entities) > MAX_ENTITIES:
        raise TalosError(f"has over {MAX_ENTITIES:,} entities; spawn large crowds with world.spawn_batch")
    ids: dict[str, None] = {}  # with those that are wrong in other ways, so that their children are not blamed too
    for number, data in enumerate(entities, 1):
        id = data.get("id") if isinstance(data, dict) else None
        with problems.at(scene.place(id) if isinstance(id, str) else f"{scene.path}: entity {number}"):
            if isinstance(id, str):
                if id in ids:
                    raise TalosError(f"entity {number} has this id too; give each its own")
                ids[id] = None
                check_id(id)
            entity = convert(data, EntityDoc)
            scene.entities[entity.id] = entity
    for id, entity in scene.entities.items():
        with problems.at(scene.place(id)):
            if entity.parent is not None and entity.parent not in ids:
                hint = problems.suggest(entity.parent, ids)
                raise TalosError(f'its parent "{entity.parent}" is not in the scene{hint}')
            depth_of(scene, id)


def depth_of(scene: Scene, id: str) -> int:
    """Return how many ancestors an entity has. Raises `TalosError` if it is among them, or they are too many."""
    chain = [id]
    while (parent := scene.entities[chain[-1]].parent) in scene.entities and parent is not None:
        if parent in chain:
            raise TalosError(f'its parents go round in a circle: {" -> ".join([*chain, parent])}; remove one "parent"')
        if len(chain) > MAX_DEPTH:
            raise TalosError(f"entities nest at most {MAX_DEPTH} deep; attach this one nearer the root")
        chain.append(parent)
    return len(chain) - 1
