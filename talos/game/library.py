"""One game's view of its project: its code, and its scenes, read and checked but not yet running."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from talos.assets.sources import Sources, consult
from talos.assets.store import Assets
from talos.core.callbacks import check_callback
from talos.errors import TalosError
from talos.game.blueprints import Blueprints
from talos.game.catalog import Catalog
from talos.game.modules import Modules
from talos.game.rehearsal import check_bodies, check_cameras, check_maps, check_rigging
from talos.scene.meta import Meta
from talos.scene.project import PROJECT_FILE, Project
from talos.scene.reading import Problems
from talos.scene.scene import Scene, read_scene

Setup = Callable[[Any], object]


@dataclass(frozen=True, eq=False)
class Level:
    """A scene that is ready to start, and the function to run once it has."""

    scene: Scene
    blueprints: Blueprints
    setup: Setup | None = None


class Library:
    """Reads a project for one game."""

    def __init__(self, project: Project, sources: Sources | None = None) -> None:
        self.project = project
        self.sources = sources or Sources(project.root)
        consult(project.root / PROJECT_FILE)
        self.script: str | None = None  # a Python file that is the whole game
        self.script_setup: Setup | None = None
        self.modules = Modules(project)
        self.catalog = Catalog(self.modules)

    def setup_of(self, relative: str) -> Setup:
        """Return the `setup` function of a project's Python file."""
        setup: Setup | None = getattr(self.modules.load(relative), "setup", None)
        if not callable(setup):
            raise TalosError(f"{relative} has no function setup(game); add one that spawns the game's entities")
        try:
            check_callback(setup, ("game",))
        except TalosError as error:
            raise TalosError(f"{relative}: {error}") from None
        return setup

    def adopt(self, script: str) -> Setup:
        """Return the `setup` of a Python file that stands alone, and keep it for a reload to run again."""
        self.script, self.script_setup = script, self.setup_of(script)
        return self.script_setup

    def empty(self, meta: Meta) -> Level:
        """Return a level with nothing in it, for a game that is all code."""
        scene = Scene(Assets(self.project.root), meta=meta)
        return Level(scene, Blueprints(scene, self.catalog, Problems()))

    def files_of(self, relative: str) -> tuple[Scene, Problems]:
        """Read a scene's documents and assets. This runs no game code and shares nothing, so any thread may."""
        problems = Problems()
        return read_scene(self.project, relative, problems), problems

    def level(self, relative: str | None, files: tuple[Scene, Problems] | None = None) -> Level:
        """Return a scene with the project's entry, or raise one `TalosError` that names every mistake.

        `files` is what `files_of` gave, if they have been read already.
        """
        scene, problems = files or (None, Problems())
        level = self.read(relative, problems, scene)
        problems.raise_any()
        return level

    def read(self, relative: str | None, problems: Problems, scene: Scene | None = None) -> Level:
        """Return what is sound of a scene and the project's entry, and note the rest in `problems`."""
        setup = None
        if self.project.entry is not None:  # first, since it may declare components that the scene uses
            with problems.at(f"{PROJECT_FILE}: entry"):
                setup = self.setup_of(self.project.entry)
        if scene is None:
            scene = (
                Scene(Assets(self.project.root)) if relative is None else read_scene(self.project, relative, problems)
            )
        blueprints = Blueprints(scene, self.catalog, problems)
        check_bodies(blueprints, problems)
        mapped = check_maps(blueprints, problems)
        if self.project.entry is None:  # which could spawn what they follow
            check_cameras(blueprints, problems, mapped)
        check_rigging(blueprints, problems)
        return Level(scene, blueprints, setup)
