"""What PyInstaller is told to pack, and the process in which it does so."""

import subprocess
import sys
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

import msgspec

from talos.errors import TalosError
from talos.game.blame import ENGINE

SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
RECIPE, PACKED, SCRIPT = "recipe.json", "packed.json", "play.py"

_TOOLS = ("talos.agents", "talos.export", "talos.gym", "talos.playtest", "talos.testing", "talos.host.watcher")
_ON_DEMAND = ("talos.cli", "talos.client", "talos.esper", "talos.__main__")  # packed only where they are imported
# What libraries import for features that no game reaches. av and readline would bring the GPL.
_UNREACHED = (
    *("av", "readline", "_gdbm", "_dbm", "curses", "tkinter", "pydoc_data", "setuptools", "pkg_resources"),
    *("pygments", "markdown_it", "yaml", "IPython", "numba.tests", "numba.pycc", "numpy.f2py"),
    "cffi._shimmed_dist_utils",
)
_NEVER = (*_TOOLS, "pytest", "_pytest", "hypothesis", "PyInstaller")
_UNSEEN = ("fontpkg_noto_sans", "stretchable.taffylib", "_cffi_backend")  # no import statement names these


class Recipe(msgspec.Struct, frozen=True):
    """`program` is the executable's name, without a suffix."""

    program: str
    icon: str | None
    modules: list[str]
    without: list[str]


class Packed(msgspec.Struct, frozen=True):
    """The top-level Python modules that went in, and the libraries that came from the operating system."""

    modules: list[str]
    libraries: list[str]


def require_pyinstaller() -> None:
    """Refuse before any work is done, if the `export` extra is missing."""
    if find_spec("PyInstaller") is None:
        raise TalosError(f'PyInstaller is not installed; run: {sys.executable} -m pip install "talos-engine[export]"')


def recipe_for(program: str, icon: Path | None, imports: set[str], api: bool) -> Recipe:
    """`imports` are the game's own. The engine goes in whole, since it imports its subsystems by name."""
    unreached = [name for name in _UNREACHED if not any(_under(each, [name]) for each in imports)]
    without = [*_NEVER, *unreached, *([] if api else ["talos.api"])]
    paths = (path.relative_to(ENGINE.parent).with_suffix("") for path in ENGINE.rglob("*.py"))
    engine = {".".join(path.parts).removesuffix(".__init__") for path in paths}
    wanted = {*(name for name in engine if not _under(name, _ON_DEMAND)), *_UNSEEN, *imports}
    modules = sorted(name for name in wanted if not _under(name, without))
    return Recipe(program, str(icon) if icon else None, modules, without)


def _under(module: str, packages: Iterable[str]) -> bool:
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


def freeze(recipe: Recipe, scratch: Path) -> tuple[Path, Packed]:
    """Run PyInstaller in an empty folder. Return the folder that it made there, and what is in that."""
    (scratch / RECIPE).write_bytes(msgspec.json.encode(recipe))
    (scratch / SCRIPT).write_text("from talos.cli.player import main\n\nmain()\n")
    (scratch / "game.spec").write_text("from talos.export.spec import assemble\n\nassemble()\n")
    command = [sys.executable, "-P", "-m", "PyInstaller", "--log-level=WARN", "game.spec"]
    run_step("PyInstaller failed", command, scratch)
    return scratch / "dist" / recipe.program, msgspec.json.decode((scratch / PACKED).read_bytes(), type=Packed)


def run_step(failure: str, command: list[str], cwd: Path, env: dict[str, str] | None = None) -> None:
    """Run a command quietly. If it fails, raise `TalosError` with the end of what it printed."""
    done = subprocess.run(
        command,
        cwd=cwd,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    if done.returncode:
        said = "\n".join(done.stdout.decode(errors="replace").splitlines()[-20:])
        raise TalosError(f"{failure} (status {done.returncode}); mend what it printed:\n{said}")
