"""A project: its root folder, its `talos.toml`, and the rule that no path leaves it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field

from talos.errors import TalosError, suggest
from talos.scene.reading import convert, read_toml

PROJECT_FILE = "talos.toml"
BEHAVIOR_BUDGET = 2.0  # seconds of processor time for one call of a hook
Pixels = Annotated[int, Meta(ge=1, le=16384)]


class _Window(Struct, forbid_unknown_fields=True):
    width: Pixels = 1280
    height: Pixels = 720


class _ProjectFile(Struct, forbid_unknown_fields=True):
    name: str | None = None
    scene: str | None = None
    entry: str | None = None
    behavior_budget: Annotated[float, Meta(ge=0)] = BEHAVIOR_BUDGET
    window: _Window = field(default_factory=_Window)


@dataclass(frozen=True)
class Project:
    """Where a game's files are. `scene` and `entry` are relative to `root`."""

    root: Path
    name: str
    scene: str | None = None
    entry: str | None = None
    size: tuple[int, int] = (_Window().width, _Window().height)
    behavior_budget: float = BEHAVIOR_BUDGET

    def file(self, relative: str | Path) -> Path:
        """Return the existing file that a project-relative path names. Links are followed before it is judged."""
        try:
            path = (self.root / str(relative).replace("\\", "/")).resolve()
            exists = path.is_file()
        except (OSError, ValueError, RuntimeError):
            raise TalosError(f"{str(relative)!r} is not a usable path; give one such as scenes/main.json") from None
        if not path.is_relative_to(self.root):
            raise TalosError(f'"{relative}" is outside the project; move it under {self.root}')
        if not exists:
            nearby = [self.relative(other) for other in path.parent.glob("*") if other.suffix == path.suffix]
            raise TalosError(f'there is no file "{relative}" in the project{suggest(str(relative), nearby)}')
        return path

    def relative(self, path: Path) -> str:
        """Return how documents and messages spell a path inside the project."""
        return path.relative_to(self.root).as_posix()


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
    return Project(root, found.name or root.name, found.scene, found.entry, size, found.behavior_budget)
