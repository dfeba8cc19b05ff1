"""The program of an exported game: `talos run` of the project beside it, with the flags that a player has use for."""

import ctypes.util
import os
import platform
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import click

from talos.cli.run import run
from talos.cli.serving import ACCESS_FLAGS
from talos.ecs.jit import cache
from talos.errors import TalosError
from talos.game.userdata import folder_of
from talos.scene.project import EXPORTED_CACHE, EXPORTED_GAME, Project, find_project

_SERVING = ("serve", "paused", "port", "ws_port", *ACCESS_FLAGS)


def main() -> None:
    """Play the export that this process is."""
    home = Path(sys.executable).resolve().parent
    api = find_spec("talos.api") is not None
    try:
        project = find_project(home / EXPORTED_GAME)
    except TalosError as error:
        raise SystemExit(f"Error: {error}") from None
    if project.root != home / EXPORTED_GAME:
        raise SystemExit(f"Error: {home / EXPORTED_GAME} is missing; unpack the whole archive, and keep it together")
    _keep_to_the_players_folder(project, api)
    _compile_for_any_processor()
    seed_cache(home / EXPORTED_CACHE)
    _offer_libraries(Path(sys.prefix))
    _keep_libraries_from_other_programs()
    if report := os.environ.get("TALOS_REHEARSAL"):
        _rehearse(project, Path(report))
    else:
        play(project, sys.argv[1:], api)


def _rehearse(project: Project, report: Path) -> None:
    """Write the warnings, or else the mistake, to a file: what the game prints is its own."""
    from talos.cli.rehearsal import rehearse

    try:
        report.write_text("\n".join(rehearse(project)), "utf-8")
    except TalosError as error:
        report.write_text(str(error).partition("\nA replay of the crash")[0], "utf-8")  # that is deleted next
        raise SystemExit(1) from None


def play(project: Project, arguments: Sequence[str], api: bool) -> None:
    """Parse a player's flags, and run the game. It ends in `SystemExit`."""

    def start(**flags: object) -> None:
        if Path(str(flags["record"])).suffix.lower() == ".mp4" and find_spec("av") is None:
            raise click.UsageError("this game cannot write an .mp4; give --record a .gif or a folder")
        try:
            with run.make_context(project.name, [str(project.root), *arguments]) as context:
                run.invoke(context)
        except TalosError as error:
            raise click.ClickException(str(error)) from None

    withheld = {"path", "watch", *(() if api else _SERVING)}
    offered = [flag for flag in run.params if flag.name not in withheld]
    command = click.Command(project.name, params=offered, callback=start, help=f"Play {project.name}.")
    command.main(list(arguments), help_option_names=["-h", "--help"])


def seed_cache(shipped: Path) -> None:
    """Put the machine code and navmeshes that came with the game in the player's cache, or else use them in place."""
    try:
        own = cache.folder().parent
        for entry in shipped.glob("*/*"):
            if not (target := own / entry.relative_to(shipped)).exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(entry, target)  # half a copy fails its seal, and is made again
    except (OSError, RuntimeError):
        os.environ["TALOS_CACHE_DIR"] = str(shipped)


def _compile_for_any_processor() -> None:
    """Keep to the instructions that NumPy asks for too, so that code compiled at the export runs on any machine."""
    os.environ["NUMBA_CPU_NAME"] = "x86-64-v2" if platform.machine().lower() in ("x86_64", "amd64") else "generic"
    os.environ["NUMBA_CPU_FEATURES"] = ""


def _keep_to_the_players_folder(project: Project, api: bool) -> None:
    """The game's own folder may be read-only, or shared between accounts."""
    folder = folder_of(project)
    os.environ.setdefault("TALOS_PROFILE_DIR", str(folder / "profile"))
    if not api:
        os.environ.setdefault("TALOS_PROFILE", "off")
    if sys.stderr is None:  # a program with no console, on Windows
        log = Path(os.devnull)
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "log.txt").touch()
            log = folder / "log.txt"
        sys.stdout = sys.stderr = log.open("w", buffering=1, encoding="utf-8")


def _offer_libraries(folder: Path) -> None:
    """On Linux sounddevice asks the system alone for PortAudio, and would miss the copy that is packed."""
    system = ctypes.util.find_library

    def find_library(name: str) -> str | None:
        return system(name) or next(map(str, folder.glob(f"lib{name}.so*")), None)

    ctypes.util.find_library = find_library


def _keep_libraries_from_other_programs() -> None:
    """Undo the launcher's search path, which this process has read by now, or a browser would load the game's TLS."""
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if players := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = players
