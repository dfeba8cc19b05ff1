"""What a project's folder holds, found without running any of it."""

import ast
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from talos.scene.project import project_files

EDITOR_SUFFIX = ".editor.py"


class Declaration(NamedTuple):
    """A behaviour or a component that a project's file defines."""

    kind: Literal["behavior", "component"]
    path: str
    cls: str
    name: str  # a behaviour's `module`; the name that a component gives itself, or else its class's


def stamps(root: Path) -> dict[str, tuple[int, int, int]]:
    """Return something that differs once any file of the project has been written."""
    found = {}
    for name in project_files(root):
        with suppress(OSError):
            status = (root / name).stat()
            found[name] = status.st_ino, status.st_mtime_ns, status.st_size
    return found


def declarations(root: Path) -> list[Declaration]:
    """Return the behaviours and components that the project's files declare at their top level."""
    classes = []
    for name in project_files(root):
        path = root / name
        if path.suffix == ".py" and not name.endswith(EDITOR_SUFFIX) and not path.name.startswith("test_"):
            with suppress(OSError, SyntaxError, ValueError, RecursionError):
                if path.resolve().is_relative_to(root):
                    nodes = ast.parse(path.read_bytes()).body
                    classes += [(name, node) for node in nodes if isinstance(node, ast.ClassDef)]
    bases = {"Behavior"}
    while more := {node.name for _, node in classes if bases & set(map(_word, node.bases))} - bases:
        bases |= more
    behaviors = [(name, node) for name, node in classes if bases & set(map(_word, node.bases))]
    homes = [name for name, _ in behaviors]
    found = [
        Declaration("behavior", name, node.name, name if homes.count(name) == 1 else f"{name}:{node.name}")
        for name, node in behaviors
    ]
    for name, node in classes:
        for mark in (mark for mark in node.decorator_list if _word(mark) == "component"):
            options = {each.arg: getattr(each.value, "value", None) for each in getattr(mark, "keywords", ())}
            if not options.get("internal"):
                called = str(options.get("name") or node.name)
                found.append(Declaration("component", name, node.name, called))
    return found


def _word(node: ast.expr) -> str:
    """Return the last name in `talos.component(...)`, `talos.Behavior` and the like."""
    node = node.func if isinstance(node, ast.Call) else node
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""
