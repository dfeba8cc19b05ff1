"""Asks the loader what it would say about a document that is not on disk."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from talos.agents.editing.buffer import Json
from talos.agents.editing.containment import contained
from talos.agents.editing.kinds import folded
from talos.agents.editing.sources import declarations, stamps
from talos.assets.store import Assets
from talos.core.garbage import uncollected
from talos.game.library import Library
from talos.scene.project import Project, project_files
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
        self._sound: deque[Json] = deque(maxlen=8)  # the latest that are known to load

    def problems(self, project: Project, scene: str | None, document: Json) -> list[str]:
        """Return every mistake for which loading would refuse `document`, were it saved as `scene`."""
        files = stamps(project.root)
        files.pop(scene or UNTITLED, None)  # `document` stands in for it, so saving changes nothing
        setting = project, scene, document.get("assets"), files
        if setting != self._setting:
            self._setting, self._assets, self._last = setting, None, None
            self._sound.clear()
        if any(each is document for each in self._sound):
            return []
        if self._last is None or self._last[0] is not document:
            problems = Problems()
            with uncollected():
                read = scene_from(project, scene or UNTITLED, document, problems, self._assets)
            with fresh_library(project) as library, problems.at(""), contained(project.root):
                library.read(read.path, problems, read)
            self._assets, self._last = (
                read.assets,
                (document, [_located(project, each) for each in _advised(project, list(problems))]),
            )
            if not self._last[1]:
                self._sound.append(document)
        return self._last[1]

    def vouch(self, before: Json, after: Json) -> None:
        """Take note that an edit added no mistake, so that a large scene is not checked whole each time it is saved."""
        if any(each is before for each in self._sound):
            self._sound.append(after)


def _located(project: Project, problem: str) -> str:
    """Where a file is missing and another folder has one of that name, point to it."""
    if found := re.search(r'there is no file "([^"]*)" in the project$', problem):
        name = PurePosixPath(found[1]).name
        if path := next((each for each in project_files(project.root) if PurePosixPath(each).name == name), None):
            return f'{problem}; did you mean "{path}"?'
    return problem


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
