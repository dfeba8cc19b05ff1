"""`talos doctor`: what this machine has and lacks."""

import platform
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import NamedTuple

import click

from talos.errors import TalosError
from talos.version import VERSION


class _Need(NamedTuple):
    """`probe` describes what it found, or raises `TalosError` with the remedy."""

    name: str
    probe: Callable[[], str]
    required: bool = True


@click.command()
def doctor() -> None:
    """Say what this machine has and lacks.

    The status is 1 if it cannot simulate or cannot draw. Having no display or no sound is not a failure.
    """
    needs = (
        _Need("Talos", lambda: f"{VERSION} on Python {platform.python_version()}, {platform.platform(terse=True)}"),
        _Need("Compiler", partial(_library, "numba")),
        _Need("Cache", _cache, required=False),
        _Need("Physics", partial(_library, "rapier3d")),
        _Need("OpenGL", _opengl),
        _Need("Window", _window, required=False),
        _Need("Sound", _sound, required=False),
    )
    failed = False
    for need in needs:
        try:
            verdict, found = click.style("ok     ", fg="green"), need.probe()
        except TalosError as error:
            verdict, found = click.style("missing", fg="red" if need.required else "yellow"), str(error)
            failed |= need.required
        click.echo(f"{verdict}  {need.name:<9} {found}")
    if failed:
        raise SystemExit(1)


def _library(name: str) -> str:
    from importlib.metadata import version

    try:
        import_module(name)
    except (ImportError, OSError) as error:
        raise TalosError(f"{name} cannot be imported ({error}); run: pip install --force-reinstall {name}") from None
    return f"{name} {version(name)}"


def _cache() -> str:
    from tempfile import TemporaryFile

    try:
        from talos.ecs.jit.cache import folder

        folder().mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder()).close()
    except (ImportError, OSError, RuntimeError) as error:
        raise TalosError(f"every start will compile ({error}); set TALOS_CACHE_DIR to a writable folder") from None
    return f"compiled code is kept in {folder()}"


def _opengl() -> str:
    from talos.render.context import describe_opengl

    return describe_opengl()


def _window() -> str:
    from talos.host.launch import require_display

    require_display()
    return "there is a display"


def _sound() -> str:
    from talos.host.speaker import silenced_by

    decoder = _library("soundfile")
    if name := silenced_by():
        raise TalosError(f"{name} is set; unset it to hear games")
    from talos.audio.device import describe_output

    return f'{decoder}, playing on "{describe_output()}"'
