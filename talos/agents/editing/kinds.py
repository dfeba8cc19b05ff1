"""What can be put on an object: the engine's components, and the project's own components and behaviours."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from talos.agents.editing.buffer import Json
from talos.agents.editing.props import Prop
from talos.agents.editing.sources import Declaration, declarations
from talos.core.transform import Velocity
from talos.ecs import is_component, schema_of
from talos.errors import TalosError, suggest
from talos.game.behavior import default_of
from talos.game.blame import blaming
from talos.game.blueprints import SCRIPT
from talos.game.catalog import field_types
from talos.game.library import Library
from talos.math import Quat, Vec3
from talos.scene.project import project_files


class Slot(NamedTuple):
    """Which of an entity's components is meant: its type and, for a script, its module."""

    type: str
    module: str = ""

    @staticmethod
    def of(part: Json) -> "Slot":
        """Return the slot that an item of an entity's `components` fills."""
        return Slot(part["type"], str(part.get("props", {}).get("module", "")) if part["type"] == SCRIPT else "")

    def __str__(self) -> str:
        return self.module or self.type


@dataclass(frozen=True)
class Kind:
    """A slot's properties. `source` is the project's file that declares it."""

    slot: Slot
    summary: str
    props: tuple[Prop, ...]
    source: str = ""

    def changed(self, values: Json, changes: Mapping[str, Any]) -> Json:
        """Return authored `values` with an agent's `changes`, in which null takes a value out."""
        props, values = {folded(prop.name): prop for prop in self.props}, dict(values)
        for key, value in changes.items():
            prop = props.get(folded(key))
            spelt = next((written for written in values if folded(written) == folded(key)), None)
            if value is None and spelt is not None:
                del values[spelt]
            elif prop is None:
                names = [prop.name for prop in self.props if not prop.readonly]
                raise TalosError(f'{self.slot} has no property "{key}"{suggest(key, names) or "; it has none"}')
            elif prop.readonly:
                raise TalosError(f'{self.slot}: "{key}" exists only in a running game; use set_runtime_property')
            elif value is not None:
                values[spelt or prop.name] = prop.read(value)
        return values


# These two are keys of the entity itself, and are offered as components so that one pair of tools sets everything.
TRANSFORM = Kind(
    Slot("transform"),
    "An object's pose, local to its parent. Every object has one.",
    (
        Prop("position", Vec3, [0, 0, 0]),
        Prop("rotation", Quat, [0, 0, 0, 1], '[x, y, z, w], or the text "w x y z"'),
        Prop("scale", tuple[float, float, float] | float, [1, 1, 1]),
    ),
)
ENTITY = Kind(
    Slot("entity"),
    "An object's name and tags, and whether it stays put. Every object has one.",
    (Prop("name", str, hint="its id, unless given"), Prop("tags", list[str], []), Prop("static", bool, False)),
)
BUILT_IN = {kind.slot: kind for kind in (TRANSFORM, ENTITY)}


def folded(name: str) -> str:
    """Return what `jump_height`, `jumpHeight` and `JumpHeight` have in common."""
    return name.replace("_", "").casefold()


class Kinds:
    """Imports a project's file only when something that it declares is asked about."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._engine = library.catalog.known() | {schema_of(Velocity).name: Velocity}
        self._described = dict(BUILT_IN)

    @cached_property
    def declared(self) -> list[Declaration]:
        """The project's own."""
        return declarations(self._library.project.root)

    def engine(self) -> Iterator[Kind]:
        """Yield the engine's."""
        yield from BUILT_IN.values()
        yield from (self.describe(Slot(name)) for name in sorted(self._engine))

    def identify(self, name: str, present: Iterable[Slot] = ()) -> Slot:
        """Return what a name stands for: a component's, or a behaviour's module, class or file name.

        What is `present` on an entity is recognised without its code, so that a broken one can be removed.
        """
        present, words = list(present), (folded(name), folded(name).removesuffix("component"))
        plain = [*BUILT_IN, *(slot for slot in present if not slot.module), *map(Slot, self._engine)]
        exact = (slot for slot in present if str(slot) == name)
        alike = (slot for word in words for slot in plain if folded(slot.type) == word)
        if slot := next(exact, None) or next(alike, None):
            return slot
        for each in self.declared:
            if each.kind == "component" and folded(each.name) in words:
                return self.slot_of(each)
        scripts = [slot for slot in present if slot.module]
        found = [slot for slot in scripts if SCRIPT in words or self._answers_to(slot.module, name)]
        behaviors = [each.name for each in self.declared if each.kind == "behavior"]
        found = found or [Slot(SCRIPT, module) for module in behaviors if self._answers_to(module, name)]
        if len(found) > 1:
            raise TalosError(f'"{name}" could be {" or ".join(map(str, found))}; name one of those')
        return found[0] if found else self._guess(name, [*map(str, plain), *(each.name for each in self.declared)])

    def slot_of(self, declaration: Declaration) -> Slot:
        """Return the slot of one of the project's own."""
        if declaration.kind == "behavior":
            return Slot(SCRIPT, declaration.name)
        cls = getattr(self._library.modules.load(declaration.path), declaration.cls, None)
        return Slot(schema_of(cls, "component").name)

    def describe(self, slot: Slot) -> Kind:
        """Return a slot's properties. Raises `TalosError` with file and line if its code is broken."""
        if slot not in self._described:
            with blaming(self._library.project.root):  # defaults may come from the project's functions
                self._described[slot] = self._behavior(slot) if slot.module else self._component(slot)
        return self._described[slot]

    def _behavior(self, slot: Slot) -> Kind:
        cls = self._library.catalog.behavior(slot.module)
        props = (
            Prop.of_behavior(name, kind, default_of(cls._defaults[name])) for name, kind in field_types(cls).items()
        )
        return Kind(slot, _summary(cls), tuple(props), slot.module.partition(":")[0])

    def _component(self, slot: Slot) -> Kind:
        cls, modules = self._engine.get(slot.type), self._library.modules
        if cls is None:
            for each in self.declared:
                if each.kind == "component" and folded(each.name) == folded(slot.type):
                    modules.load(each.path)
            self._import_entry()
            cls = self._library.catalog.find_authored(slot.type)
        source = modules.name_of(cls).partition(":")[0] if modules.owns(cls) else ""
        return Kind(slot, _summary(cls), tuple(map(Prop.of_component, schema_of(cls).fields)), source)

    def _answers_to(self, module: str, name: str) -> bool:
        path, _, cls = module.partition(":")
        classes = [cls] if cls else [each.cls for each in self.declared if each.name == module]
        spellings = [path, PurePosixPath(path).stem, *classes, *(f"{path}:{each}" for each in classes)]
        return folded(name) in map(folded, spellings)

    def _guess(self, name: str, known: list[str]) -> Slot:
        """Try what reading the sources cannot find: a library's component, or a file that does not parse."""
        if name.partition(":")[0].endswith(".py"):
            return Slot(SCRIPT, name)
        self._import_entry()
        if is_component(cls := self._library.catalog.resolve(name)) and not schema_of(cls).internal:
            return Slot(name)
        for path in project_files(self._library.project.root):
            if path.endswith(".py") and folded(PurePosixPath(path).stem) == folded(name):
                return Slot(SCRIPT, path)
        hint = suggest(name, known)
        if name == SCRIPT:
            hint = '; name the behaviour in its place, as in "behaviors/coin.py"'
        raise TalosError(f'unknown component "{name}"{hint} (list_addable_components has them all)')

    def _import_entry(self) -> None:
        if (entry := self._library.project.entry) is not None:
            with suppress(TalosError):  # which the scene's problems report
                self._library.modules.load(entry)


def _summary(cls: type) -> str:
    written = cls.__doc__ or ""
    return "" if written.startswith(f"{cls.__name__}(") else " ".join(written.strip().split("\n\n")[0].split())
