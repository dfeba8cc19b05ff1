"""A project: its root folder, its `talos.toml`, and the rule that no path leaves it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct, field

from talos.assets.files import locate
from talos.assets.sources import Stamp, consult, stamp_of
from talos.errors import TalosError
from talos.scene.reading import convert, read_toml

PROJECT_FILE = "talos.toml"
DRAFTS = ".talos/drafts"  # DRAFTS/any/scenes/a.json is played as if it were scenes/a.json
EXPORTED_GAME, EXPORTED_CACHE = "_game", "_cache"  # folders beside an export's program
BEHAVIOR_BUDGET = 2.0  # seconds of processor time for one call of a hook
Pixels = Annotated[int, Meta(ge=1, le=16384)]


class _Window(Struct, forbid_unknown_fields=True):
    width: Pixels = 1280
    height: Pixels = 720
    fullscreen: bool = False


class ExportRules(Struct, frozen=True, forbid_unknown_fields=True):
    """Patterns of files to leave out of an export and to keep in it, and modules that no import statement names."""

    exclude: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    imports: tuple[str, ...] = ()


class _ProjectFile(Struct, forbid_unknown_fields=True):
    name: str | None = None
    scene: str | None = None
    entry: str | None = None
    behavior_budget: Annotated[float, Meta(ge=0)] = BEHAVIOR_BUDGET
    icon: str | None = None
    window: _Window = field(default_factory=_Window)
    export: ExportRules = ExportRules()


class Draft(NamedTuple):
    """A scene's unsaved version. It stands in for the file at `place` for as long as that stays as it `was`."""

    file: Path
    place: Path
    was: Stamp


@dataclass(frozen=True)
class Project:
    """Where a game's files are. `scene` and `entry` are relative to `root`."""

    root: Path
    name: str
    scene: str | None = None
    entry: str | None = None
    size: tuple[int, int] = (_Window().width, _Window().height)
    behavior_budget: float = BEHAVIOR_BUDGET
    fullscreen: bool = False
    icon: str | None = None
    export: ExportRules = ExportRules()  # noqa: RUF009
    draft: Draft | None = None
    data: Path | None = None  # stands in for the user's data folder

    def file(self, relative: str | Path) -> Path:
        """Return the existing file that a project-relative path names. Links are followed before it is judged."""
        return locate(self.root, relative)

    def scene_file(self, relative: str) -> tuple[Path, Path]:
        """Return where a scene belongs, and the file to read it from: that one, or else its draft."""
        if (draft := self.draft) and relative == self.relative(draft.place) and stamp_of(draft.place) == draft.was:
            consult(draft.place)  # so that saving the scene is a change to reload
            return draft.place, draft.file
        path = self.file(relative)
        return path, path

    def opening(self, scene: Path) -> tuple["Project", str]:
        """Return the project and the scene's path with which to start a scene file, which may be a draft."""
        parts = scene.relative_to(self.root / DRAFTS).parts if scene.is_relative_to(self.root / DRAFTS) else ()
        if len(parts) < 2:
            return self, self.relative(scene)
        place = self.root.joinpath(*parts[1:])
        return replace(self, draft=Draft(scene, place, stamp_of(place))), self.relative(place)

    def relative(self, path: Path) -> str:
        """Return how documents and messages spell a path inside the project."""
        return _relative(path, self.root)


@lru_cache(maxsize=1024)  # a snapshot asks for the file of every behaviour
def _relative(path: Path, root: Path) -> str:
    return path.relative_to(root).as_posix()


def is_export(folder: Path) -> bool:
    """Return whether `talos export` made a folder."""
    return (folder / EXPORTED_GAME / PROJECT_FILE).is_file()


def project_files(root: Path) -> Iterator[str]:
    """Yield a project's files in order, leaving out what is hidden, environments, exports and other projects."""
    for folder, folders, files in os.walk(root):
        if Path(folder) != root and (PROJECT_FILE in files or "pyvenv.cfg" in files or is_export(Path(folder))):
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in ("__pycache__", "node_modules"))
        prefix = "".join(f"{part}/" for part in Path(folder).relative_to(root).parts)
        yield from (prefix + name for name in sorted(files) if name[0] != ".")


def find_project(path: Path) -> Project:
    """Return the project of an existing, resolved path: the nearest folder with a `talos.toml`, else its own."""
    folder = path if path.is_dir() else path.parent
    root = next((above for above in (folder, *folder.parents) if (above / PROJECT_FILE).is_file()), None)
    if root is None:
        return Project(folder, path.name.partition(".")[0] or "Talos")
    try:
        found = convert(read_toml(root / PROJECT_FILE), _ProjectFile)
    except TalosError as error:
        raise TalosError(f"{root / PROJECT_FILE}: {error}") from None
    size = found.window.width, found.window.height
    name = found.name or root.name
    budget, fullscreen = found.behavior_budget, found.window.fullscreen
    return Project(root, name, found.scene, found.entry, size, budget, fullscreen, found.icon, found.export)
