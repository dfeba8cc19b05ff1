"""Finds the class behind a component's name, or a `script`'s module, for one game."""

import sys
from collections.abc import Iterator
from typing import Any, get_type_hints

from talos.core.identity import Spawn
from talos.ecs import declared, is_component, schema_of
from talos.errors import TalosError, suggest
from talos.game.behavior import Behavior
from talos.game.modules import PREFIX, Modules
from talos.game.subsystems import SUBSYSTEMS
from talos.render.components import Light, Mesh
from talos.render.label import Label
from talos.render.readout import Readout


class Catalog:
    """The engine's components, this game's project's, and those that the program around it has declared."""

    def __init__(self, modules: Modules) -> None:
        self._modules = modules
        engine = [Spawn, Mesh, Light, Label, Readout, *(cls for each in SUBSYSTEMS for cls in each.components)]
        self._found = {schema_of(cls).name: cls for cls in engine if not schema_of(cls).internal}

    def resolve(self, name: str, role: str = "component") -> type | None:
        """Return the class declared as `name` in a role; never one from another game's copy of a project."""
        named = [cls for cls in declared(name) if schema_of(cls).role == role]
        classes = [cls for cls in named if self._modules.owns(cls) or not cls.__module__.startswith(PREFIX)]
        return max(classes, key=lambda cls: (self._modules.owns(cls), _built_in(cls)), default=None)

    def find_authored(self, name: str) -> type:
        """Return the component that a document means by `name`. It is refused if that could be either of two."""
        classes = [cls for cls in declared(name) if is_component(cls)]
        own = next((cls for cls in classes if self._modules.owns(cls)), None)
        if own is not None and any(map(_built_in, classes)):
            raise TalosError(
                f'"{name}" could be the engine\'s component or {self._modules.name_of(own)}; rename yours, '
                f'or declare it with @talos.component(name="my_{name}") and use that name in scenes'
            )
        return self.find(name)

    def find(self, name: str) -> type:
        """Return the component that scenes call `name`."""
        if name not in self._found:
            cls = self.resolve(name)
            if cls is None or schema_of(cls).internal:
                raise TalosError(f'unknown type "{name}"{suggest(str(name), {*self._found, *self._own(), "script"})}')
            self._found[name] = cls
        return self._found[name]

    def known(self) -> dict[str, type]:
        """Return the engine's components, and any others that have been asked for, by name."""
        return dict(self._found)

    def learn(self, cls: type) -> None:
        """Let a class that the world holds answer to its name, whatever else has been declared under it."""
        if is_component(cls) and not schema_of(cls).internal:
            self._found[schema_of(cls).name] = cls

    def behavior(self, reference: str) -> type[Behavior]:
        """Return the behaviour that `behaviors/coin.py` defines, or that `behaviors/coin.py:Coin` names."""
        path, _, wanted = reference.partition(":")
        module = self._modules.load(path)
        classes = {
            name: member
            for name, member in vars(module).items()
            if isinstance(member, type) and issubclass(member, Behavior) and member is not Behavior
        }
        if wanted and wanted not in classes:
            raise TalosError(f'{path} has no behaviour "{wanted}"{suggest(wanted, classes)}')
        own = list(dict.fromkeys(cls for cls in classes.values() if cls.__module__ == module.__name__))
        if wanted or len(own) == 1:
            return classes[wanted] if wanted else own[0]
        if not own:
            raise TalosError(f"{path} defines no behaviour; add a subclass of talos.Behavior")
        names = ", ".join(cls.__name__ for cls in own)
        raise TalosError(f'{path} defines several behaviours ({names}); choose one, as in "{path}:{own[0].__name__}"')

    def _own(self) -> Iterator[str]:
        for module in [module for name, module in list(sys.modules.items()) if name.startswith(PREFIX)]:
            for member in vars(module).values():
                if isinstance(member, type) and self._modules.owns(member) and is_component(member):
                    yield schema_of(member).name


def _built_in(cls: type) -> bool:
    return cls.__module__.startswith("talos.")


def field_types(cls: type[Behavior]) -> dict[str, Any]:
    """Return the type of each of a behaviour's fields; `Any`, where an annotation names what is not imported."""
    try:
        hints = get_type_hints(cls, include_extras=True)
    except (NameError, TypeError):
        hints = {}
    return {name: hints.get(name, Any) for name in cls._defaults}
