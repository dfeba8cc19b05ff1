"""Turns entity and prefab documents into blueprints: checked, with prefabs merged in, and ready to spawn."""

import dataclasses
from collections.abc import Callable, Mapping
from copy import copy, deepcopy
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec.structs import replace

from talos.core.arguments import as_rotation, as_scale, as_vector
from talos.core.hierarchy import check_depth
from talos.core.transform import Transform
from talos.ecs import schema_of
from talos.errors import TalosError, suggest
from talos.game.behavior import Behavior
from talos.game.catalog import Catalog, field_types
from talos.game.entity import Entity
from talos.game.needs import check_assets, check_together
from talos.math import Quat, Vec2, Vec3
from talos.scene.documents import ComponentDoc, PrefabDoc, ScriptProps
from talos.scene.reading import Problems, convert
from talos.scene.scene import MAX_ENTITIES, Scene, depth_of

SCRIPT = "script"


@dataclass(frozen=True, slots=True)
class ComponentUse:
    """A component's value, and the ids that a document gives to its `Handle` fields."""

    value: object
    links: dict[str, str]

    def make(self) -> object:
        """Return the value; a copy, if it holds a list or such that two entities must not share."""
        return deepcopy(self.value) if schema_of(type(self.value)).objects else self.value


@dataclass(frozen=True, slots=True)
class ScriptUse:
    """A behaviour, and the state that a document gives it: for each field, its type and its JSON."""

    module: str
    cls: type[Behavior]
    state: dict[str, tuple[Any, Any]]

    @staticmethod
    def of(module: str, cls: type[Behavior], state: dict[str, Any]) -> "ScriptUse":
        """Pair each key of `state`, in either spelling, with its field. Raises `TalosError` if there is none."""
        types = field_types(cls)
        names = {spelling: name for name in types for spelling in (_camel(name), name)}
        for key in state:
            if key not in names:
                raise TalosError(f'{cls.__name__} has no field "{key}"{suggest(key, types)}')
        return ScriptUse(module, cls, {names[key]: (types[names[key]], value) for key, value in state.items()})

    def make(self, entity: Callable[[str], Entity]) -> Behavior:
        """Return a new behaviour."""
        return self.cls(**self.values(entity))

    def values(self, entity: Callable[[str], Entity]) -> dict[str, Any]:
        """Return the state as its fields hold it. `entity` looks up the ids that fields of type `Entity` are given."""

        def decode(kind: type, value: Any) -> object:
            if kind is Entity and isinstance(value, str):
                return entity(value)
            if issubclass(kind, Vec2 | Vec3 | Quat):
                return kind.of(value)
            raise TalosError(f"a {kind.__name__} cannot be made from {value!r}")

        state = {}
        for name, (kind, value) in self.state.items():
            try:
                state[name] = convert(deepcopy(value), kind, decode)
            except (TalosError, TypeError) as error:
                raise TalosError(f'state "{name}": {error}') from None
        return state


@dataclass(frozen=True, slots=True)
class Blueprint:
    """All that it takes to spawn an entity and its children."""

    doc: PrefabDoc  # with its prefab merged in
    transform: Transform
    components: tuple[ComponentUse, ...]
    scripts: tuple[ScriptUse, ...]
    authored: str
    children: "tuple[Blueprint, ...]"
    size: int  # entities, itself included
    depth: int  # levels below it

    def with_state(self, values: Mapping[str, Any]) -> "Blueprint":
        """Return a copy whose behaviours start with those of `values` that name their fields, in either spelling."""
        scripts = []
        for use in self.scripts:
            names = {spelling for name in field_types(use.cls) for spelling in (_camel(name), name)}
            given = ScriptUse.of(use.module, use.cls, {key: value for key, value in values.items() if key in names})
            given.values(lambda id: object.__new__(Entity))  # a value of the wrong type is refused now
            scripts.append(ScriptUse(use.module, use.cls, use.state | given.state))
        return dataclasses.replace(self, scripts=tuple(scripts))


class Blueprints:
    """A scene's prefabs and entities. What is wrong is noted in `problems` and left out."""

    def __init__(self, scene: Scene, catalog: Catalog, problems: Problems) -> None:
        self.scene = scene
        self.prefabs: dict[str, Blueprint] = {}
        self.entities: dict[str, Blueprint] = {}
        self.classes: set[type] = set()  # of every component that any of them has
        self._catalog, self._problems = catalog, problems
        self._open: list[str] = []  # the prefabs being built, outermost first
        self._above = 0  # the ancestors of what is being built, through all of those prefabs
        self._faulty: set[str] = set()
        self._parts: dict[bytes, ComponentUse | ScriptUse] = {}  # a level repeats a few components many times over
        self._behaviors: dict[str, type[Behavior] | str] = {}
        self._exists: Callable[[str], bool] = scene.entities.__contains__
        self._import_scripts([*scene.prefabs.values(), *scene.entities.values()])
        for name in scene.prefabs:
            self._prefab(name)
        for id, doc in scene.entities.items():
            with problems.at(scene.place(id)):
                if blueprint := self.build(doc, scene.place(id)):
                    self.entities[id] = blueprint
                    check_depth(blueprint.depth and blueprint.depth + depth_of(scene, id))
        # Prefabs that are not placed count too, apart, since checking their bodies spawns each of them once.
        if any(sum(each.size for each in built.values()) > MAX_ENTITIES for built in (self.entities, self.prefabs)):
            problems.add(str(scene.path), f"its prefabs come to over {MAX_ENTITIES:,} entities; use fewer")

    def build(self, doc: PrefabDoc, place: str) -> Blueprint | None:
        """Return the blueprint of a document; None if a part of it, or its prefab, has a mistake, now noted."""
        inherited: tuple[Blueprint, ...] = ()
        own_children, numbers = doc.children, {_key(part): n for n, part in enumerate(doc.components, 1)}
        self._refuse_repeats(doc, place)
        if doc.prefab is not None:
            base = self._prefab(doc.prefab)
            if base is None:
                return None
            doc, inherited = lay_over(base.doc, doc), base.children
        made: list[ComponentUse | ScriptUse] = []
        for part in doc.components:
            which = f"component {numbers[_key(part)]}" if _key(part) in numbers else f'its prefab\'s "{part.type}"'
            with self._problems.at(f"{place}, {which}"):
                made.append(self._part(part))
        children = list(inherited)
        for number, child in enumerate(own_children, 1):
            with self._problems.at(f"{place}, child {number}"):
                children += filter(None, [self._child(child, f"{place}, child {number}")])
        size = 1 + sum(child.size for child in children)
        depth = max((child.depth + 1 for child in children), default=0)
        check_depth(depth)
        if size > MAX_ENTITIES:
            raise TalosError(f"comes to over {MAX_ENTITIES:,} entities; use fewer children")
        transform = Transform(
            as_vector(doc.position or (0, 0, 0), "position"),
            as_rotation(doc.rotation or Quat()),
            as_scale(1 if doc.scale is None else doc.scale),
        )
        if len(made) < len(doc.components) or len(children) < len(inherited) + len(own_children):
            return None
        components = tuple(part for part in made if isinstance(part, ComponentUse))
        check_together([part.value for part in components], self.scene.assets, whole=not self._open)
        scripts = tuple(part for part in made if isinstance(part, ScriptUse))
        authored = msgspec.json.encode(doc.components).decode()
        return Blueprint(doc, transform, components, scripts, authored, tuple(children), size, depth)

    def improvise(self, doc: PrefabDoc, place: str, exists: Callable[[str], bool]) -> Blueprint:
        """Return the blueprint of a document that comes in mid-play, and may name any entity that `exists`.

        Raises one `TalosError` that names every mistake.
        """
        draft = copy(self)
        draft._problems, draft._exists, draft.classes = Problems(), exists, set()
        draft._parts, draft._behaviors = dict(self._parts), dict(self._behaviors)
        draft._import_scripts([doc])
        blueprint = None
        with draft._problems.at(place):
            blueprint = draft.build(doc, place)
        draft._problems.raise_any()
        assert blueprint is not None
        return blueprint

    def _child(self, doc: PrefabDoc, place: str) -> Blueprint | None:
        # Judged on the way down, since a chain of deep prefabs would use up the stack before any had a `depth`.
        check_depth(self._above + 1)
        self._above += 1
        try:
            return self.build(doc, place)
        finally:
            self._above -= 1

    def _import_scripts(self, docs: list[PrefabDoc]) -> None:
        """Import every script first, since one may declare a component that an earlier entity uses."""
        while docs:
            doc = docs.pop()
            docs += doc.children
            for module in (part.props.get("module") for part in doc.components if part.type == SCRIPT):
                if isinstance(module, str) and module not in self._behaviors:
                    try:
                        self._behaviors[module] = self._catalog.behavior(module)
                    except TalosError as error:
                        self._behaviors[module] = str(error)

    def _prefab(self, name: str) -> Blueprint | None:
        places = self.scene.prefab_places
        if name not in places:
            raise TalosError(f'unknown prefab "{name}"{self._problems.suggest(name, places)}')
        if name in self._open:
            raise TalosError(f"prefabs contain each other: {' -> '.join([*self._open, name])}; break the circle")
        if name in self.scene.prefabs and name not in self.prefabs and name not in self._faulty:
            check_depth(len(self._open))
            self._open.append(name)
            with self._problems.at(places[name]):
                if blueprint := self.build(self.scene.prefabs[name], places[name]):
                    self.prefabs[name] = blueprint
            self._open.pop()
            if name not in self.prefabs:
                self._faulty.add(name)
        return self.prefabs.get(name)

    def _refuse_repeats(self, doc: PrefabDoc, place: str) -> None:
        seen = set()
        for number, part in enumerate(doc.components, 1):
            if part.type in seen and part.type != SCRIPT:
                self._problems.add(f"{place}, component {number}", f'a second "{part.type}"; move it to a child')
            seen.add(part.type)

    def _part(self, part: ComponentDoc) -> ComponentUse | ScriptUse:
        key = msgspec.msgpack.encode(part)
        if key not in self._parts:
            self._parts[key] = self._script(part.props) if part.type == SCRIPT else self._component(part)
        return self._parts[key]

    def _component(self, part: ComponentDoc) -> ComponentUse:
        cls = self._catalog.find_authored(part.type)
        if cls is Transform:
            raise TalosError('"transform" is not listed; give the entity a "position", "rotation" or "scale"')
        self.classes.add(cls)
        schema, props, links = schema_of(cls), dict(part.props), {}
        for field in schema.fields:
            if field.kind == "handle" and not field.runtime and field.json_name in props:
                links[field.name], props[field.json_name] = props[field.json_name], 0
                self._stand_in(links[field.name])
        value = schema.from_props(props)
        check_assets(value, self.scene.assets)
        return ComponentUse(value, links)

    def _script(self, props: dict[str, Any]) -> ScriptUse:
        script = convert(props, ScriptProps)
        cls = self._behaviors[script.module]
        if isinstance(cls, str):
            raise TalosError(cls)
        use = ScriptUse.of(script.module, cls, script.state)
        use.make(self._stand_in)
        return use

    def _stand_in(self, id: object) -> Entity:
        """Check a reference to an entity that is not spawned yet."""
        if not isinstance(id, str) or not self._exists(id):
            raise TalosError(f'the scene has no entity "{id}"{self._problems.suggest(str(id), self.scene.entities)}')
        return object.__new__(Entity)


def _camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


def _key(part: ComponentDoc) -> tuple[str, str]:
    return part.type, str(part.props.get("module")) if part.type == SCRIPT else ""


def lay_over(base: PrefabDoc, over: PrefabDoc) -> PrefabDoc:
    """Lay a document over its prefab: fields replace, tags add up, and props of the same component merge."""
    components = list(base.components)
    places = {_key(part): index for index, part in enumerate(components)}
    for part in over.components:
        index = places.pop(_key(part), None)
        if index is None:
            components.append(part)
            continue
        old = components[index].props
        props = {**old, **part.props}
        if part.type == SCRIPT and "state" in old and isinstance(props["state"], dict):
            props["state"] = {**old["state"], **props["state"]}
        components[index] = ComponentDoc(part.type, props)
    fields = ("name", "position", "rotation", "scale", "static")
    inherited = {name: getattr(base, name) for name in fields if getattr(over, name) is None}
    return replace(over, tags=(*base.tags, *over.tags), components=tuple(components), **inherited)
