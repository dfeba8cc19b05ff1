"""Asks the loader what it would say about a document that is not on disk."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from talos.agents.editing.buffer import Json
from talos.agents.editing.containment import contained
from talos.agents.editing.kinds import folded
from talos.agents.editing.sources import declarations, stamps
from talos.assets.store import Assets
from talos.game.library import Library
from talos.scene.project import Project
from talos.scene.reading import Problems
from talos.scene.scene import scene_from

UNTITLED = "scenes/untitled.scene.json"


@contextmanager
def fresh_library(project: Project) -> Iterator[Library]:
    """Give a library that imports the project's code as it is now, and forget those modules afterwards."""
    library = Library(project)
    try:
        yield library
    finally:
        library.modules.close()


class Checker:
    """Keeps its last answer and the assets that it read, for as long as no file of the project changes."""

    def __init__(self) -> None:
        self._setting: object = None
        self._assets: Assets | None = None
        self._last: tuple[Json, list[str]] | None = None

    def problems(self, project: Project, scene: str | None, document: Json) -> list[str]:
        """Return every mistake for which loading would refuse `document`, were it saved as `scene`."""
        setting = project, scene, document.get("assets"), stamps(project.root)
        if setting != self._setting:
            self._setting, self._assets, self._last = setting, None, None
        if self._last is None or self._last[0] is not document:
            problems = Problems()
            read = scene_from(project, scene or UNTITLED, document, problems, self._assets)
            with fresh_library(project) as library, problems.at(""), contained(project.root):
                library.read(read.path, problems, read)
            self._assets, self._last = read.assets, (document, _advised(project, list(problems)))
        return self._last[1]


def _advised(project: Project, problems: list[str]) -> list[str]:
    """Where a type is unknown only because nothing imports its file, say that in place of the loader's guess."""
    unknown = [re.match(r'(.*unknown type "([^"]*)")', problem) for problem in problems]
    declared = declarations(project.root) if any(unknown) else []
    homes = {folded(each.name): each.path for each in declared if each.kind == "component"}
    return [
        f"{found[1]}; {home} declares it, so import that in the project's entry or in one of the scene's behaviours"
        if found and (home := homes.get(folded(found[2])))
        else problem
        for problem, found in zip(problems, unknown, strict=True)
    ]
