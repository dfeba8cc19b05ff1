"""An export from start to end: checked, frozen, tried out, and only then put in its place."""

import os
import platform
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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
from talos.render.context import describe_opengl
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
                write_archive(built).replace(places.archive)
            else:
                places.archive.unlink(missing_ok=True)  # it would pass for this export's
            if places.folder.exists():
                places.folder.rename(scratch / "earlier")
            built.rename(places.folder)
    except OSError as error:
        place = error.filename or places.folder.parent
        raise TalosError(f"{place}: cannot export: {error.strerror or error}; mend that, or give --out") from None
    return places


def _sound_project(path: Path) -> Project:
    if path.is_file() and path.name != PROJECT_FILE:
        key = "entry" if path.suffix == ".py" else "scene"
        raise TalosError(
            f"{path} is a file, and an export is of a whole project; "
            f'give a folder that holds it and a {PROJECT_FILE} with {key} = "{path.name}"'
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
    for left in out.glob(f"{_SCRATCH}*"):
        owner = left.name.removeprefix(_SCRATCH)
        if owner.isdecimal() and (int(owner) == os.getpid() or not psutil.pid_exists(int(owner))):
            shutil.rmtree(left, ignore_errors=True)
    scratch = out / f"{_SCRATCH}{os.getpid()}"
    scratch.mkdir(parents=True)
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
    say("Starting it once, to compile its systems")
    _rehearse(built / places.program.name, scratch)
    return built


def _rehearse(program: Path, scratch: Path) -> None:
    """Play a moment of the export, which proves that it starts, and fills the cache that goes with it."""
    try:
        describe_opengl()
        flags = ["--record", str(scratch / "pictures"), "--seconds", "0.2", "--fps", "10", "--size", "160x90"]
    except TalosError:
        flags = ["--headless", "--frames", "12"]
    env = {name: value for name, value in os.environ.items() if not name.startswith(("TALOS_", "NUMBA_"))}
    env |= {"TALOS_CACHE_DIR": str(program.with_name(EXPORTED_CACHE)), "TALOS_DATA_DIR": str(scratch / "saves")}
    run_step("the exported game does not start", [str(program), *flags], scratch, env)
    for entry in program.with_name(EXPORTED_CACHE).glob("*/*"):
        entry.chmod(0o644)  # a cache is written for its owner's eyes alone
