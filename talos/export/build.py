"""An export from start to end: checked, frozen, tried out, and only then put in its place."""

import os
import platform
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import psutil

from talos.errors import TalosError
from talos.export.archive import SUFFIX, write_archive
from talos.export.contents import choose, copy, imports_of
from talos.export.licenses import write_licenses
from talos.export.recipe import SYSTEM, freeze, recipe_for, require_pyinstaller, run_step
from talos.game.loading import check
from talos.host.icon import icon_of
from talos.scene.project import EXPORTED_CACHE, EXPORTED_GAME, PROJECT_FILE, Project, find_project, is_export

_SCRATCH = ".talos-export-"


@dataclass(frozen=True)
class Places:
    """Where a project's export goes."""

    folder: Path
    program: Path
    archive: Path


def places_of(project: Project, out: Path | None = None) -> Places:
    """Return the paths of an export into `out`, or else into the project's `dist`."""
    name = re.sub(r"[\W_]+", "-", project.name)[:48].strip("-") or "game"
    system = f"{SYSTEM}-{platform.machine().lower()}"
    folder = (out or project.root / "dist").resolve() / f"{name}-{system}"
    program = name + "-game" * (name.lower() == "licenses") + ".exe" * (sys.platform == "win32")
    return Places(folder, folder / program, folder.with_name(folder.name + SUFFIX))


def export(path: Path, out: Path | None, *, api: bool, archive: bool, say: Callable[[str], object]) -> Places:
    """Export a project. An earlier export is replaced only by one that has been seen to start."""
    require_pyinstaller()
    project = _sound_project(path)
    places = places_of(project, out)
    try:
        if os.path.lexists(places.folder) and (places.folder.is_symlink() or not is_export(places.folder)):
            raise TalosError(f"{places.folder} is there already, and is not an export; move it, or give --out")
        with _scratch(places.folder.parent) as scratch:
            built = _build(project, places, scratch, api, say)
            if archive:
                say("Writing the archive")
                write_archive(built)
            _put_in_place(built, places)
    except FileExistsError as error:
        raise TalosError(f"{error.filename} is a file, and the export needs a folder there; give --out DIR") from None
    except OSError as error:
        place = error.filename or places.folder.parent
        raise TalosError(f"{place}: cannot export: {error.strerror or error}; mend that, or give --out") from None
    return places


def _put_in_place(built: Path, places: Places) -> None:
    """Replace an earlier export's folder and archive: both, or if that fails part of the way, neither."""
    made = built.with_name(places.archive.name)
    if places.archive.is_dir():
        raise TalosError(f"{places.archive} is a folder, and the archive goes there; move it, or give --out")
    # With no new archive the earlier one goes all the same, or it would pass for this export's.
    moves = [(places.folder, built.with_name("earlier")), (places.archive, built.with_name("earlier-archive"))]
    moves = [move for move in (*moves, (built, places.folder), (made, places.archive)) if move[0].exists()]
    with ExitStack() as undo:
        for source, target in moves:
            source.rename(target)
            undo.callback(target.rename, source)
        undo.pop_all()


def _sound_project(path: Path) -> Project:
    if path.is_file() and path.name != PROJECT_FILE:
        key = "entry" if path.suffix == ".py" else "scene"
        raise TalosError(
            f"{path} is a file, and an export is of a whole project; "
            f'give a folder that holds it and a {PROJECT_FILE} with {key} = "{path.name}"'
        )
    if path.is_dir() and not (find_project(path.resolve()).root / PROJECT_FILE).is_file():
        raise TalosError(
            f"{path} has no {PROJECT_FILE}; give a project's folder, "
            'or put one there that names the game, as in entry = "main.py"'
        )
    if problems := check(path):
        raise TalosError("\n".join(problems))
    project = find_project(path.resolve())
    for name in project.export.imports:
        if not all(part.isidentifier() for part in name.split(".")) or find_spec(name.partition(".")[0]) is None:
            raise TalosError(f'{PROJECT_FILE}: export.imports: there is no module "{name}"; install it, or take it out')
    return project


@contextmanager
def _scratch(out: Path) -> Iterator[Path]:
    """Yield a hidden folder from which a rename reaches `out`, and clear away those of exports that were killed."""
    out.mkdir(parents=True, exist_ok=True)
    for left in out.glob(f"{_SCRATCH}*"):
        owner = left.name.removeprefix(_SCRATCH)
        if owner.isdecimal() and (int(owner) == os.getpid() or not psutil.pid_exists(int(owner))):
            shutil.rmtree(left, ignore_errors=True)
    scratch = out / f"{_SCRATCH}{os.getpid()}"
    scratch.mkdir()
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _build(project: Project, places: Places, scratch: Path, api: bool, say: Callable[[str], object]) -> Path:
    contents = choose(project, places.folder.parent)
    for name, why in contents.withheld.items():
        say(f"Left out {name}: {why}")
    imports = imports_of(project.root, contents.files) | set(project.export.imports)
    game = scratch / EXPORTED_GAME
    copy(project, contents.files, game)
    if problems := check(game):
        remedy = f"The game needs a file that is left out; see [export] exclude and include in {PROJECT_FILE}"
        raise TalosError("\n".join([*problems, remedy]))
    icon = None
    if picture := icon_of(project, 256):
        picture.save(icon := scratch / "icon.png")

    say(f"Packing {project.name} ({len(contents.files)} files) with Python and the engine; this takes a minute or two")
    frozen, packed = freeze(recipe_for(places.program.name.removesuffix(".exe"), icon, imports, api), scratch)
    built = frozen.rename(scratch / places.folder.name)
    game.rename(built / EXPORTED_GAME)
    if icon:
        icon.rename(built / icon.name)
    write_licenses(packed, built / "licenses")
    say("Playing a moment of each scene, to compile its systems")
    for warning in _rehearse(built / places.program.name, scratch):
        say(f"Warning: {warning}")
    return built


def _rehearse(program: Path, scratch: Path) -> list[str]:
    """Have the export play a moment of itself, which proves that it starts and fills its cache. Return its warnings."""
    report = scratch / "rehearsal.txt"
    env = {name: value for name, value in os.environ.items() if not name.startswith(("TALOS_", "NUMBA_"))}
    env |= {
        "TALOS_REHEARSAL": str(report),
        "TALOS_CACHE_DIR": str(program.with_name(EXPORTED_CACHE)),
        "TALOS_DATA_DIR": str(scratch / "saves"),
    }
    try:
        run_step("the exported game does not start", [str(program)], scratch, env)
    except TalosError:
        if not report.is_file():
            raise
        remedy = f"The exported game fails as it starts. If talos run plays it, see [export] in {PROJECT_FILE}"
        raise TalosError(f"{report.read_text('utf-8')}\n{remedy}: a file or a module may be left out") from None
    for entry in program.with_name(EXPORTED_CACHE).glob("*/*"):
        entry.chmod(0o644)  # a cache is written for its owner's eyes alone
    return report.read_text("utf-8").splitlines() if report.is_file() else []  # none, if the game ended the process
