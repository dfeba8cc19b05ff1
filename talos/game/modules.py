"""A project's Python files, imported afresh for each game so that two games share no module's state."""

import builtins
import sys
from collections.abc import Iterable, Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, resolve_name, spec_from_file_location
from itertools import count
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from talos.errors import TalosError
from talos.game.blame import blaming
from talos.game.mentions import names_in
from talos.scene.project import Project

PREFIX = "talos_project_"
_NUMBERS = count(1)


class _Loader(SourceFileLoader):
    """Compiles from the source every time: a `.pyc` misses an edit made within the same second."""

    mentions: set[str]
    text: bytes

    def get_code(self, fullname: str | None) -> CodeType:
        code = self.source_to_code(self.text, self.path)
        self.mentions.update(names_in(code))
        return code


class Modules:
    """One game's copy of its project's modules.

    They live under a package of their own in `sys.modules`, where dataclasses and type hints look for them. Each has
    its own `__import__`, which sends the project's names to that package and leaves all others to Python.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._package = f"{PREFIX}{next(_NUMBERS)}"
        self._classes: dict[str, type] = {}
        self.mentions: set[str] = set()  # every global and attribute name in the code imported so far
        self.files: list[str] = []  # those that have been imported, from the project's root
        self.texts: dict[str, bytes] = {}  # what each held; one that is put here beforehand stands in for its file

    def close(self) -> None:
        """Take these modules out of `sys.modules`."""
        for name in [name for name in list(sys.modules) if name.partition(".")[0] == self._package]:
            sys.modules.pop(name, None)

    def load(self, relative: str) -> ModuleType:
        """Import a project-relative `.py` file. Whatever goes wrong is a `TalosError` with the file and line."""
        path = self._project.file(relative)
        if path.suffix != ".py":
            raise TalosError(f'"{relative}" is not a Python file; name one that ends in .py')
        with blaming(self._project.root):
            return self._import_path(path.parent if path.name == "__init__.py" else path)

    def owns(self, defined: object) -> bool:
        """Return whether one of these modules defines a class, a function or a system."""
        return str(getattr(defined, "__module__", "")).partition(".")[0] == self._package

    def counterpart(self, name: str) -> ModuleType | None:
        """Return this game's copy of the module that another copy of the project has under `name`."""
        return sys.modules.get(f"{self._package}.{name.partition('.')[2]}")

    def name_of(self, cls: type) -> str:
        """Return the name under which a snapshot keeps `cls`: `behaviors/coin.py:Coin`, or `package.module:Class`."""
        home = cls.__module__
        if self.owns(cls) and home in sys.modules:
            home = self._project.relative(Path(str(sys.modules[home].__file__)))
        name = f"{home}:{cls.__qualname__}"
        while self._classes.setdefault(name, cls) is not cls:  # classes made by one function share a name
            name += "'"
        return name

    def find_class(self, name: str) -> type:
        """Return the class that `name_of` gave `name`. Nothing is imported from outside the project."""
        if name in self._classes:
            return self._classes[name]
        home, _, qualified = name.rpartition(":")
        found: object = self.load(home) if home.endswith(".py") else sys.modules.get(home)
        for part in qualified.split("."):
            found = getattr(found, "__dict__", {}).get(part)
        if not isinstance(found, type):
            raise TalosError(f'the class "{name}" is not in this game; put it back, or import its module first')
        return found

    def _import_path(self, path: Path) -> ModuleType:
        """Return the module of a `.py` file or the package of a folder, after the packages above it."""
        root = self._project.root
        folder = path.is_dir()
        parts = (path if folder else path.with_suffix("")).relative_to(root).parts
        name = ".".join([self._package, *(part.replace(".", "-") for part in parts)])
        above = self._import_path(path.parent) if path != root and name not in sys.modules else None
        if name in sys.modules:  # perhaps by the package above, just now
            return sys.modules[name]
        source = path / "__init__.py" if folder else path
        if path == root or not source.is_file():
            module = sys.modules[name] = module_from_spec(ModuleSpec(name, None, is_package=True))
        else:
            module = self._run(name, source, folder)
        if above is not None:
            setattr(above, name.rpartition(".")[2], module)
        return module

    def _run(self, name: str, source: Path, package: bool) -> ModuleType:
        self._project.file(source)  # a link may lead outside
        loader = _Loader(name, str(source))
        relative = self._project.relative(source)
        loader.mentions = self.mentions
        loader.text = self.texts[relative] if relative in self.texts else source.read_bytes()
        spec = spec_from_file_location(name, source, loader=loader, submodule_search_locations=[] if package else None)
        assert spec is not None
        module = sys.modules[name] = module_from_spec(spec)
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": self._import}
        try:
            loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
        self.files.append(relative)
        self.texts[relative] = loader.text
        return module

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        scope, root = globals or {}, self._project.root
        if level:
            base, parts = root, resolve_name("." * level + name, scope.get("__package__")).split(".")[1:]
        else:
            parts = name.split(".")
            found = self._base_of(parts[0], [root, Path(scope.get("__file__", root / "_")).parent])
            if found is None:
                return builtins.__import__(name, globals, locals, fromlist or (), level)
            base = found
        path = base
        modules = [self._import_path(base)]
        for part in parts:
            inner = _child(path, part)
            if inner is None:
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)
            path = inner
            modules.append(self._import_path(path))
        for wanted in fromlist or ():
            if not hasattr(modules[-1], wanted) and (inner := _child(path, wanted)):
                self._import_path(inner)
        return modules[-1] if fromlist else modules[1]

    def _base_of(self, top: str, folders: Iterable[Path]) -> Path | None:
        """Return the folder in which `import top` finds the project's own code, if it does."""
        if top == "talos" or top in sys.stdlib_module_names:
            return None
        for folder in folders:
            path = _child(folder, top) if folder.is_relative_to(self._project.root) else None
            if path is None:
                continue
            # As in Python itself, a folder without an `__init__.py` yields to an installed package.
            bare = path.is_dir() and not (path / "__init__.py").is_file()
            if not (bare and (spec := PathFinder.find_spec(top)) is not None and spec.origin):
                return folder
        return None


def _child(folder: Path, name: str) -> Path | None:
    package, file = folder / name, folder / f"{name}.py"
    if file.is_file() and not (package / "__init__.py").is_file():
        return file
    return package if package.is_dir() else None
