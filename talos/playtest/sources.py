"""Reads a project's Python, for what play alone does not show."""

import ast
from collections.abc import Iterator
from pathlib import Path

from talos.scene.project import project_files

_HASHED = ("set", "frozenset", "hash")


def sources_of(root: Path) -> Iterator[str]:
    """Yield the text of each of a project's Python files, but for its tests."""
    for name in project_files(root):
        if name.endswith(".py") and "tests" not in name.split("/") and (root / name).is_file():
            yield (root / name).read_text("utf-8-sig", "replace")


def uses_hashes(source: str) -> bool:
    """Say whether code keeps a set or takes a hash, either of which may differ from one process to the next."""
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError):  # then the game does not run it either
        return False
    tested = {each for node in nodes if isinstance(node, ast.Compare) for each in node.comparators}
    return any(
        (isinstance(node, ast.Set | ast.SetComp) and node not in tested)
        or (isinstance(node, ast.Name) and node.id in _HASHED)
        for node in nodes
    )
