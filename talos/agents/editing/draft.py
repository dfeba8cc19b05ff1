"""`Draft`: the edits of one undo step, which reach the open scene together or not at all."""

import json
import re
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

import msgspec

from talos.agents.editing.buffer import Json, JsonFile
from talos.agents.editing.kinds import BUILT_IN, ENTITY, TRANSFORM, Kind, Kinds, Slot, folded
from talos.agents.editing.outline import Outline, with_keys
from talos.assets.files import at
from talos.assets.reading import convert
from talos.core.identity import BARE, check_id
from talos.errors import TalosError, suggest
from talos.game.blueprints import SCRIPT
from talos.game.values import show
from talos.scene.documents import EntityDoc, PrefabDoc
from talos.scene.project import Project
from talos.scene.scene import MAX_ENTITIES


class Draft(Outline):
    """A scene that is being edited. `root` is the object that holds all others while a prefab is open."""

    def __init__(self, project: Project, document: Json, kinds: Kinds, root: str | None = None) -> None:
        super().__init__(project, document)
        self.kinds, self.root = kinds, root
        self._numbers: dict[str, int] = {}  # so that many copies do not each count up from 2

    def document(self) -> Json:
        """Return the scene as it now is."""
        unchanged = not self.entities and "entities" not in self._document
        return self._document if unchanged else with_keys(self._document, entities=list(self.entities.values()))

    def configure(self, section: str, changes: Mapping[str, Any]) -> None:
        """Set keys of the scene's `meta`, `assets` or `prefabs`; null takes one out."""
        if changes:
            merged = {**self._document.get(section, {}), **plain(changes)}
            kept = {key: value for key, value in merged.items() if changes.get(key, True) is not None}
            self._document = with_keys(self._document, **{section: kept or None})
            self._read.clear()

    def free_id(self, wanted: str, taken: Container[str] = ()) -> str:
        """Return `wanted`, or the like of it with the next number that no object has."""
        stem, id = re.sub(r"-\d+$", "", wanted), wanted
        while id in self.entities or id in taken:
            self._numbers[stem] = self._numbers.get(stem, 1) + 1
            id = f"{stem}-{self._numbers[stem]}"
        return id

    def create(self, id: str, parent: str | None = None, prefab: str | None = None, **keys: Any) -> str:
        """Add an object at the end. `keys` are the properties of its `transform` and its `entity`."""
        self._claim(id)
        if len(self.entities) >= MAX_ENTITIES:
            raise TalosError(f"a scene has at most {MAX_ENTITIES:,} objects; spawn large crowds with world.spawn_batch")
        if parent := parent or self.root:
            self.entity(parent)
        both = Kind(Slot("an object"), "", TRANSFORM.props + ENTITY.props)
        values = _tidy(both.changed({}, plain(keys)))
        self.put(with_keys({"id": id}, parent=parent or None, prefab=prefab and self.prefab_name(prefab), **values))
        return id

    def furnish(self, id: str, mesh: str | None, material: Any, components: Mapping[str, Mapping[str, Any]]) -> None:
        """Give a new object its components."""
        drawn = {key: value for key, value in {"asset": mesh, "material": material}.items() if value}
        wanted = {"mesh": drawn} | dict(components) if drawn else components
        for component, properties in wanted.items():
            self.add(id, component, drawn | dict(properties) if component == "mesh" else properties)

    def put(self, entity: Json) -> None:
        """Store an object under its id, unless its keys are of the wrong shape."""
        with at(f'object "{entity["id"]}"'):
            convert(entity, EntityDoc)
        self.entities[entity["id"]] = entity

    def delete(self, *ids: str) -> list[str]:
        """Remove objects and all below them, and return their ids."""
        for id in ids:
            self._spare_root(id, "deleted")
        gone = self.family(*ids)
        for each in gone:
            del self.entities[each]
        return gone

    def duplicate(self, id: str, new_id: str | None = None) -> list[str]:
        """Copy an object and all below it, which then refer to each other. Return the new ids, the copy's first."""
        self._spare_root(id, "duplicated")
        family = self.family(id)
        names = {id: self._claim(new_id) if new_id else self.free_id(id)}
        taken = set(names.values())
        for each in (each for each in family if each != id):
            names[each] = self.free_id(each, taken)
            taken.add(names[each])
        copies = [self._renamed(self.entities[each], names) for each in family]
        entities, place = list(self.entities.values()), list(self.entities).index(family[-1]) + 1
        self._replace([*entities[:place], *copies, *entities[place:]])
        return list(names.values())

    def rename(self, id: str, new_id: str) -> None:
        """Change an object's id, and the references to it from the scene's objects and inline prefabs."""
        self._spare_root(id, "renamed")
        self.entity(id)
        if new_id != id:
            names = {id: self._claim(new_id)}
            self._replace([self._renamed(entity, names) for entity in self.entities.values()])
            for name, prefab in self.prefabs.items():
                with suppress(TalosError):  # a file is not this edit's to change, nor a malformed prefab
                    convert(prefab, PrefabDoc)
                    if (repointed := self._repointed(prefab, names)) is not prefab:
                        self.configure("prefabs", {name: repointed})

    def reparent(self, id: str, parent: str | None, keep_world: bool = True) -> None:
        """Put an object under another, or at the top. It stays where it is in the world, if `keep_world`."""
        self._spare_root(id, "given a parent")
        entity, parent = self.entity(id), parent or self.root
        if parent is not None and id in self.lineage(self.entity(parent)["id"]):
            raise TalosError(f'"{parent}" is "{id}" or below it; move it out first, or choose another parent')
        pose = self._pose_under(id, parent) if keep_world and parent != entity.get("parent") else {}
        self.put(with_keys(entity, parent=parent, **pose))

    def slots(self, id: str) -> list[Slot]:
        """Return an object's components, its prefab's included."""
        return [Slot.of(part) for part in self.effective(id)["components"]]

    def find(self, id: str, component: str) -> Slot:
        """Return the slot of a component that an object has."""
        slots = self.slots(id)
        slot = self.kinds.identify(component, slots)
        if slot not in slots and slot not in BUILT_IN:
            has = ", ".join(map(str, [*BUILT_IN, *slots]))
            raise TalosError(f'"{id}" has no {slot}, only {has}; add_component adds it')
        return slot

    def values(self, id: str, slot: Slot) -> Json:
        """Return a component's properties as the game would start with them."""
        kind = self.kinds.describe(slot)
        values = {prop.name: prop.default for prop in kind.props if not prop.readonly}
        names = {folded(name): name for name in values}
        given = authored(self.effective(id), slot)
        return values | {names.get(folded(key), key): value for key, value in given.items()}

    def add(self, id: str, component: str, properties: Mapping[str, Any]) -> Slot:
        """Give an object a component that it lacks."""
        component, properties = _unwrapped(component, properties)
        slots = self.slots(id)
        slot = self.kinds.identify(component, slots)
        if slot in slots or slot in BUILT_IN:
            raise TalosError(f'"{id}" has {slot} already; change it with set_component')
        self._write(id, slot, self.kinds.describe(slot).changed({}, plain(properties)))
        return slot

    def change(self, id: str, component: str, properties: Mapping[str, Any]) -> Slot:
        """Set some of a component's properties. Null gives one back its prefab's value, or its default."""
        component, properties = _unwrapped(component, properties)
        slot, entity = self.find(id, component), self.entity(id)
        before = authored(entity, slot)
        values = self.kinds.describe(slot).changed(before, plain(properties))
        if slot in BUILT_IN:
            self.put(with_keys(entity, **dict.fromkeys(before) | _tidy(values)))
        elif values or before:
            self._write(id, slot, values if values or not self._inherits(id, slot) else None)
        return slot

    def remove(self, id: str, component: str) -> Slot:
        """Take a component off an object."""
        slot = self.find(id, component)
        if slot in BUILT_IN:
            raise TalosError(f"every object has its {slot}; set its properties to null to clear them")
        if self._inherits(id, slot):
            prefab = self.entity(id)["prefab"]
            raise TalosError(f'"{id}" has its {slot} from the prefab "{prefab}"; remove it there, after open_prefab')
        self._write(id, slot, None)
        return slot

    def prefab_name(self, reference: str, declare: bool = True) -> str:
        """Return the name of a prefab that is given by name or by path. A file that the scene lacks gets listed."""
        if reference in self.prefabs:
            return reference
        if not reference.endswith(".json"):
            hint = suggest(reference, self.prefabs) or "; give a prefab file's path, or make one with create_prefab"
            raise TalosError(f'the scene has no prefab "{reference}"{hint}')
        path = JsonFile(self.project.root, reference, "prefabs/enemy.json").name
        for name, listed in self.prefabs.items():
            if isinstance(listed, str) and PurePosixPath(listed.replace("\\", "/")).as_posix() == path:
                return name
        name = stem = PurePosixPath(path).name.partition(".")[0].replace("#", "-") or "prefab"
        number = 1
        while name in self.prefabs or name == BARE:
            name = f"{stem}-{(number := number + 1)}"
        if declare:
            self.project.file(path)
            self.configure("prefabs", {name: path})
        return name

    def _inherits(self, id: str, slot: Slot) -> bool:
        return slot in map(Slot.of, self.inherited(id)["components"])

    def _write(self, id: str, slot: Slot, values: Json | None) -> None:
        entity = self.entity(id)
        parts = list(entity.get("components", ()))
        place = next((place for place, part in enumerate(parts) if Slot.of(part) == slot), len(parts))
        parts[place : place + 1] = [] if values is None else [_part(slot, values)]
        self.put(with_keys(entity, components=parts or None))

    def _claim(self, id: str) -> str:
        check_id(id)
        if id in self.entities:
            raise TalosError(f'the scene has an object "{id}" already; choose another id, such as "{self.free_id(id)}"')
        return id

    def _spare_root(self, id: str, done: str) -> None:
        if id == self.root:
            raise TalosError(f'"{id}" is the open prefab itself, and cannot be {done}; close_prefab leaves it')

    def _replace(self, entities: Iterable[Json]) -> None:
        self.entities = {entity["id"]: entity for entity in entities}

    def _renamed(self, entity: Json, names: Mapping[str, str]) -> Json:
        keys = {key: names[entity[key]] for key in ("id", "parent") if entity.get(key) in names}
        if "id" in keys and entity.get("name") == entity["id"]:
            keys["name"] = keys["id"]
        return self._repointed(entity | keys if keys else entity, names)

    def _repointed(self, entity: Json, names: Mapping[str, str]) -> Json:
        """Return an entity in which the properties that refer to objects have their new ids."""
        parts = list(entity.get("components", ()))
        for place, part in enumerate(parts):
            slot = Slot.of(part)
            values = _values_of(part)
            if (swapped := _swapped(values, names)) != values:  # only then is its code worth importing
                links = {folded(prop.name) for prop in self.kinds.describe(slot).props if prop.refers}
                if kept := {key: value for key, value in swapped.items() if folded(key) in links}:
                    parts[place] = _part(slot, values | kept)
        lists = {"components": parts, "children": [self._repointed(each, names) for each in entity.get("children", ())]}
        changed = {key: items for key, items in lists.items() if items != entity.get(key, [])}
        return entity | changed if changed else entity

    def _pose_under(self, id: str, parent: str | None) -> Json:
        """Return the keys that must change for an object to stay where it is under a new parent."""
        pose, frame = self.world_pose(id), self.world_pose(parent)
        if not all(frame.scale):
            raise TalosError(f'"{parent}" has a scale of 0, under which nothing keeps its place; pass keepWorld=false')
        back = frame.rotation.inverse()
        local = {
            "position": [a / b for a, b in zip(back.rotate(pose.position - frame.position), frame.scale, strict=True)],
            "rotation": list(back * pose.rotation),
            "scale": [a / b for a, b in zip(pose.scale, frame.scale, strict=True)],
        }
        now = self.values(id, TRANSFORM.slot)
        now["scale"] = now["scale"] if isinstance(now["scale"], list) else [now["scale"]] * 3
        moved = (key for key in local if any(abs(a - b) > 1e-6 for a, b in zip(local[key], now[key], strict=True)))
        return {key: _tidy([round(number, 7) for number in local[key]]) for key in moved}


def authored(entity: Json, slot: Slot) -> Json:
    """Return the properties that an entity's document gives to one of its components."""
    if slot in BUILT_IN:
        return {prop.name: entity[prop.name] for prop in BUILT_IN[slot].props if prop.name in entity}
    return next((_values_of(part) for part in entity.get("components", ()) if Slot.of(part) == slot), {})


def plain(values: Mapping[str, Any]) -> Json:
    """Return a copy that is nothing but JSON, from values that may hold vectors, tuples, enums and numpy's numbers."""
    try:
        found: Json = json.loads(json.dumps(dict(values), allow_nan=False, default=show))
        msgspec.msgpack.encode(found)
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise TalosError(f"a value cannot be written in a scene ({error}); give plain, finite JSON") from None
    return found


def _values_of(part: Json) -> Json:
    props = part.get("props", {})
    values = props.get("state") if part["type"] == SCRIPT else props
    return values if isinstance(values, dict) else {}


def _part(slot: Slot, values: Json) -> Json:
    props = {"module": slot.module} | ({"state": values} if values else {}) if slot.module else values
    return {"type": slot.type} | ({"props": props} if props else {})


def _unwrapped(component: str, properties: Mapping[str, Any]) -> tuple[str, Mapping[str, Any]]:
    """Accept a behaviour as a scene spells it, too: a `script` with a `module` and a `state`."""
    if folded(component).removesuffix("component") != SCRIPT:
        return component, properties
    rest = dict(properties)
    module = str(rest.pop("module", SCRIPT))
    return module, rest.pop("state") | rest if isinstance(rest.get("state"), dict) else rest


def _swapped(value: Any, names: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _swapped(item, names) for key, item in value.items()}
    if isinstance(value, list):
        return [_swapped(item, names) for item in value]
    return names.get(value, value) if isinstance(value, str) else value


def _tidy(value: Any) -> Any:
    """Spell whole numbers as people do: 2, not 2.0."""
    if isinstance(value, dict):
        return {key: _tidy(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_tidy(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value
