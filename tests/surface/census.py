"""Finds all that is public: the exported names, their members, and those of whatever they hand out.

`python -m tests.surface.census` writes public.txt again.
"""

import ast
import dataclasses
import enum
import inspect
import pkgutil
import re
import sys
from collections.abc import Iterator
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path

import msgspec

from talos import Input
from talos.ecs import is_component

PINNED = Path(__file__).with_name("public.txt")
MODULES = ["talos", *(f"talos.{name}" for name in ["api", "client", "esper", "gym", "playtest", "testing", "wire"])]
# Handed out with no annotation to follow: `ctx` looks its handles up by name.
HANDLES = [
    "talos.audio.handle:Mixer",
    "talos.game.meshes:Meshes",
    "talos.nav.agent:AgentHandle",
    "talos.particles.handle:Emitter",
    "talos.physics.handles:ControllerHandle",
    "talos.scene.environment:LiveEnvironment",
    "talos.sprites.handle:SpriteHandle",
]
# Records that mirror a file, and values that are only handed back. Only what the manual names of them is public.
OPAQUE = {"Meta", "Model", "Project", "System", "Texture", "WorldState"}
# Exported for annotations and `isinstance`. Only the engine makes one, so their constructors are free to change.
HANDED_OUT = {"Context", "Entity", "Lookup", "Near", "Photo", "Self", "Snapshot"}
HANDED_OUT |= {"GameProcess", "Lease", "RemoteEntity", "RemoteGame", "Control", "Stream"}
_NOT_A_CALLERS = ("self", "sender", "internal")  # the last two mark the engine's own events and components


@dataclasses.dataclass(frozen=True)
class Name:
    """One public name. `owner` is a module or a class, and `shape` is a signature, or else empty."""

    owner: str
    name: str
    shape: str = ""
    is_field: bool = False

    def __str__(self) -> str:
        return f"{self.owner}.{self.name}{self.shape}"


@cache
def _source(module: str) -> ast.Module:
    return ast.parse(inspect.getsource(sys.modules[module]))


@cache
def _imports(module: str) -> dict[str, str]:
    """Return where each name comes from, including those that are imported for the type checker alone."""
    nodes = (node for node in ast.walk(_source(module)) if isinstance(node, ast.ImportFrom))
    return {alias.asname or alias.name: f"{node.module}:{alias.name}" for node in nodes for alias in node.names}


def _classes_in(module: str, text: str) -> Iterator[type]:
    """Give the classes of Talos that an annotation names."""
    for word in re.findall(r"(?<![\w.])[A-Z]\w*", text):
        home = _imports(module).get(word, f"{module}:{word}")
        if home.startswith("talos"):
            where, name = home.split(":")
            found = getattr(import_module(where), name, None)
            if isinstance(found, type) and found.__module__.startswith("talos") and found.__name__ not in OPAQUE:
                yield found


def _assigned(node: ast.AST) -> Iterator[tuple[ast.expr, str]]:
    """Give each target of an assignment, and the text that says most about its type."""
    if isinstance(node, ast.AnnAssign):
        yield node.target, ast.unparse(node.annotation)
    elif isinstance(node, ast.Assign):
        for target in node.targets:
            targets = getattr(target, "elts", [target])
            for one, value in zip(targets, getattr(node.value, "elts", [node.value] * len(targets)), strict=False):
                yield one, ast.unparse(value.func) if isinstance(value, ast.Call) else ""


def _declared(cls: type) -> Iterator[tuple[str, str]]:
    """Give each member that the class itself declares, and the text of its type."""
    classes = (node for node in _source(cls.__module__).body if isinstance(node, ast.ClassDef))
    for statement in next((node.body for node in classes if node.name == cls.__name__), []):
        if isinstance(statement, ast.FunctionDef):
            yield statement.name, ast.unparse(statement.returns) if statement.returns else ""
            for target, text in (pair for node in ast.walk(statement) for pair in _assigned(node)):
                if isinstance(target, ast.Attribute) and ast.unparse(target.value) == "self":
                    yield target.attr, text
        yield from ((ast.unparse(target), text) for target, text in _assigned(statement))


def _signature(function: object) -> str:
    """Return the parameters as a caller meets them: no annotations, no `self`, and none that is private."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name not in _NOT_A_CALLERS and not parameter.name.startswith("_")
    ]
    return re.sub(r" at 0x\w+", "", str(inspect.Signature(parameters)))


def _fields(cls: type) -> tuple[str, ...]:
    if dataclasses.is_dataclass(cls):
        return tuple(field.name for field in dataclasses.fields(cls))
    if issubclass(cls, enum.Enum):
        return tuple(cls.__members__)
    return cls.__struct_fields__ if issubclass(cls, msgspec.Struct) else getattr(cls, "_fields", ())


def _members(cls: type, label: str, found: list[type]) -> Iterator[Name]:
    """Give the public members of `cls`, and add the classes that they hand out to `found`."""
    for base in (base for base in cls.__mro__ if base.__module__.startswith("talos")):
        for name, text in _declared(base):
            is_field, member = name in _fields(cls), inspect.getattr_static(cls, name, None)
            is_method = not is_field and not isinstance(member, cached_property) and inspect.isroutine(member)
            is_operator = is_method and name.startswith("__") and not re.search("init|repr|copy|new|reduce", name)
            if is_field and (is_component(cls) or cls is Input):
                continue  # docs/components.md pins the props; the rest, and all of `Input`'s, are working state
            if is_operator or not name.startswith("_"):
                shape = _signature(getattr(cls, name)) if is_method and not is_operator else ""
                yield Name(label, name, shape, is_field)
                found += _classes_in(base.__module__, text)


def _constructor(cls: type) -> str:
    if is_component(cls) or cls is Input or issubclass(cls, enum.Enum) or cls.__name__ in HANDED_OUT:
        return ""
    if fields := _fields(cls):
        return f"({', '.join(name for name in fields if not name.startswith('_'))})"
    written = inspect.isfunction(cls.__init__) and cls.__init__.__module__.startswith("talos")
    return _signature(cls.__init__) if written else ""


@cache
def census() -> list[Name]:
    """Return every public name, in order."""
    names, labels, found = set(), {}, [pkgutil.resolve_name(handle) for handle in HANDLES]
    for module in map(import_module, MODULES):
        for name in module.__all__:
            value, shape = getattr(module, name), ""
            if isinstance(value, type) and value.__module__.startswith("talos"):
                labels.setdefault(value, f"{module.__name__}.{name}")
                found.append(value)
                shape = _constructor(value)
            elif inspect.isfunction(value):
                found += _classes_in(value.__module__, str(value.__annotations__.get("return", "")).split(".")[-1])
                shape = _signature(value)
            names.add(Name(module.__name__, name, shape))
    seen = set()
    while found:
        if (cls := found.pop()) not in seen:
            seen.add(cls)
            # A class that is only handed out cannot be imported, so its label is no path.
            names.update(_members(cls, labels.get(cls, f"{cls.__module__.split('.')[1]}:{cls.__name__}"), found))
    return sorted(names, key=str)


if __name__ == "__main__":
    PINNED.write_text("".join(f"{name}\n" for name in census()), encoding="utf-8")
