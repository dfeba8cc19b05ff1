"""`load` and `check`: from a project's folder, a scene file or a Python file."""

import os
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from talos.core.callbacks import check_callback
from talos.core.schedule import Rank
from talos.errors import TalosError, suggest
from talos.game.blame import blaming
from talos.game.game import Game
from talos.game.library import Library, Setup
from talos.game.mentions import used_by
from talos.scene.meta import Meta
from talos.scene.project import PROJECT_FILE, Project, find_project
from talos.scene.reading import Problems

SCENE_SUFFIX = ".scene.json"


class _Target(NamedTuple):
    """What a path asks for: a Python file that stands alone, or else a scene (or none) with the project's entry."""

    project: Project
    scene: str | None = None
    script: str | None = None


def load(path: str | os.PathLike[str] | Setup, seed: int | None = None, *, strict: bool = False) -> Game:
    """Return a game at frame 0, from a project's folder, a scene file, or a Python file or function `setup(game)`.

    `seed` replaces the scene's. Raises one `TalosError` that names every mistake in the scene.
    """
    return _load(path, seed, strict, for_replay=False)


def load_for_replay(path: str | os.PathLike[str] | Setup, seed: int | None) -> Game:
    """Do as `load`, for a game that is `replaying` from its first line, so that not even its `setup` saves anything."""
    return _load(path, seed, strict=False, for_replay=True)


def load_apart(
    path: str | os.PathLike[str] | Setup, seed: int | None, data: Path, *, strict: bool, for_replay: bool = False
) -> Game:
    """Do as `load`, for a game that keeps its saves under `data` and never sees the player's."""
    return _load(path, seed, strict, for_replay, data)


def _load(
    path: str | os.PathLike[str] | Setup, seed: int | None, strict: bool, for_replay: bool, data: Path | None = None
) -> Game:
    if callable(path):
        check_callback(path, ("game",))
        code = getattr(path, "__code__", None)
        file = Path(code.co_filename if code else "").resolve()
        target = _Target(find_project(file if file.is_file() else Path.cwd().resolve()))
    else:
        target = _locate(path)
    library = Library(replace(target.project, data=data))
    with ExitStack() as on_failure:
        on_failure.callback(library.modules.close)
        setup = path if callable(path) else library.adopt(target.script) if target.script else None
        library.modules.mentions.update(used_by(setup))
        level = library.level(target.scene) if setup is None else library.empty(Meta())
        game = on_failure.enter_context(Game(seed, strict=strict, _start=(library, level), _for_replay=for_replay))
        if setup is not None:
            # A reload takes away what a file's `setup` has added, and runs the new one.
            with blaming(library.project.root), game._adding(library if target.script else game, Rank.GAME):
                setup(game)
                game._ready()
            game._session.scenes.note_opening()
        on_failure.pop_all()
    return game


def check(path: str | os.PathLike[str]) -> list[str]:
    """Return every mistake that can be found without running; for a folder, in all its `*.scene.json` files.

    The project's Python files are imported, but no `setup` and no hook is called.
    """
    problems = Problems()
    with problems.at(""), ExitStack() as afterwards:
        target = _locate(path)
        library = Library(target.project)
        afterwards.callback(library.modules.close)
        if target.script:
            library.setup_of(target.script)
        else:
            others = _scenes(target.project) if Path(path).is_dir() else []
            for scene in dict.fromkeys([target.scene, *others]):
                read = library.read(scene, problems).scene
                flaws = read.assets._flaws()
                if read.meta.ui is not None:
                    from talos.ui.checks import check_ui

                    flaws = [*flaws, *check_ui(target.project.root, read.meta, scene or "")]
                for flaw in flaws:
                    problems.add("", flaw)
    return list(problems)


def _locate(given: str | os.PathLike[str]) -> _Target:
    if not isinstance(given, str | os.PathLike):
        raise TalosError(f"a game is loaded from a project's folder, a scene file or a .py file, not {given!r}")
    try:
        path = Path(given).resolve(strict=True)
    except (OSError, ValueError, RuntimeError):
        nearby = []
        with suppress(OSError, ValueError):
            nearby = [other.name for other in Path(given).parent.iterdir()]
        raise TalosError(f"{given}: no such folder or file{suggest(Path(given).name, nearby)}") from None
    project = find_project(path)
    if not path.is_dir() and path.name != PROJECT_FILE:
        relative = project.relative(path)
        if path.suffix == ".json":
            return _Target(*project.opening(path))
        if path.suffix != ".py":
            raise TalosError(f"{given} is not a game; give a project's folder, a .json scene or a .py file")
        if project.entry is None or (project.root / project.entry).resolve() != path:
            return _Target(project, script=relative)
    elif not (project.root / PROJECT_FILE).is_file():
        raise TalosError(f"{given} has no {PROJECT_FILE}; name a scene or a .py file, or make a project: talos new DIR")
    elif project.scene is None and project.entry is None:
        raise TalosError(f'{project.root / PROJECT_FILE} names no game; add scene = "scenes/main{SCENE_SUFFIX}"')
    if project.scene is not None:
        try:
            project.file(project.scene)
        except TalosError as error:
            raise TalosError(f"{PROJECT_FILE}: scene: {error}") from None
    return _Target(project, scene=project.scene)


def _scenes(project: Project) -> list[str]:
    """Return the project's scene files, leaving out hidden folders, environments and other projects."""
    found = []
    for folder, folders, files in os.walk(project.root):
        if Path(folder) != project.root and (PROJECT_FILE in files or "pyvenv.cfg" in files):
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [project.relative(Path(folder, name)) for name in files if name.endswith(SCENE_SUFFIX)]
    return sorted(found)
