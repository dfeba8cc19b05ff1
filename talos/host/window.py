"""The window: plays a game in real time, drawn between its ticks at the display's rate."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from talos.core.view import View
from talos.errors import TalosError
from talos.host.detail import Detail
from talos.host.icon import icon_of
from talos.host.pacing import Pacer
from talos.render.context import no_opengl

if TYPE_CHECKING:
    from talos.host.runner import Runner

_ICON_SIDE = 128
_IDLE_SECONDS = 0.05  # between looks at the window's events while it is minimised


def has_display() -> bool:
    """Say whether a window could be opened."""
    try:
        with _glfw():
            return True
    except TalosError:
        return False


def play(runner: Runner, size: tuple[int, int], title: str, fullscreen: bool = False) -> None:
    """Play until the window is closed or the runner is done. `size` grows with the display's scale."""
    icon = icon_of(runner.game.project, _ICON_SIDE)
    with _glfw() as glfw:
        window = _open(glfw, size, title)
        if icon is not None:
            with warnings.catch_warnings(action="ignore"):  # Wayland and macOS give a window no icon of its own
                glfw.set_window_icon(window, 1, [icon])
        _loop(glfw, window, runner, fullscreen)


@contextmanager
def _glfw() -> Iterator[Any]:
    try:
        import glfw
    except ImportError as error:
        raise TalosError(f"cannot open a window ({error}); reinstall it: pip install --force-reinstall glfw") from None
    with warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("always")
        started = glfw.init()
    if not started:
        cause = f" ({_reason(complaints)})" if complaints else ""
        raise TalosError(
            f"there is no display to open a window on{cause}; "
            "run with --record DIR to get pictures, or with --headless to draw nothing"
        )
    try:
        yield glfw
    finally:
        glfw.terminate()  # which destroys the window, its context and all that was made in it


def _open(glfw: Any, size: tuple[int, int], title: str) -> Any:
    glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
    glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
    glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
    glfw.window_hint(glfw.OPENGL_FORWARD_COMPAT, sys.platform == "darwin")
    glfw.window_hint(glfw.SCALE_TO_MONITOR, True)
    glfw.window_hint(glfw.VISIBLE, False)  # until it has its place and its size
    glfw.window_hint(glfw.AUTO_ICONIFY, False)  # full screen changes no video mode, so it can stay while unfocused
    glfw.window_hint(glfw.DEPTH_BITS, 0)  # the world is drawn elsewhere, and only copied here
    glfw.window_hint(glfw.STENCIL_BITS, 0)
    with warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("always")
        window = glfw.create_window(*size, title, None, None)
    if not window:
        raise no_opengl(_reason(complaints))
    return window


def _reason(complaints: list[warnings.WarningMessage]) -> str:
    """Return the text of glfw's last error, which its binding wraps as `(code) b'text'`."""
    return str(complaints[-1].message).partition("b'")[2].rstrip("'") if complaints else "glfw gave no reason"


@contextmanager
def _current(glfw: Any, window: Any) -> Iterator[None]:
    # The context is let go between frames: while it is current, a capture cannot make its own EGL context current.
    glfw.make_context_current(window)
    try:
        yield
    finally:
        glfw.make_context_current(None)


def _loop(glfw: Any, window: Any, runner: Runner, fullscreen: bool) -> None:
    import moderngl

    from talos.host.desktop import Desktop
    from talos.host.devices import Devices
    from talos.host.forecast import forecast
    from talos.host.glimpses import Glimpses
    from talos.host.screen import Screen
    from talos.render.layer import Shot
    from talos.render.poses import History
    from talos.render.renderer import Renderer

    game = runner.game
    with _current(glfw, window):
        glfw.swap_interval(1)
        moderngl.init_context(SimpleNamespace(load_opengl_function=lambda name: glfw.get_proc_address(name) or 0))
        gl = moderngl.get_context()
        gl.gc_mode = "context_gc"
    history, renderer = History(game), None
    screen, detail, pacer, glimpses = Screen(window), Detail(), Pacer(), Glimpses(gl, runner)
    display = game.display
    display._filling |= fullscreen
    screen.fill(display._filling)
    devices = Devices(window, game.input, lambda: setattr(display, "_filling", not display._filling))
    desktop = Desktop(window, game)
    runner._window = screen
    try:
        while not runner.done and not glfw.window_should_close(window):
            started = perf_counter()
            desktop.poll()
            devices.poll(game.world.resource(View).capture_cursor and game.input._mouse_looks, desktop.pointing)
            alpha = runner._pump(pacer.begin(started, screen.period))
            screen.fill(display._filling)
            size = tuple(glfw.get_framebuffer_size(window))
            if not all(size) or glfw.get_window_attrib(window, glfw.ICONIFIED):
                runner._wait(_IDLE_SECONDS)
                continue
            try:
                game._draw(alpha)
            except Exception as error:
                if not runner._recover(error):
                    raise
            drawing = perf_counter()
            with _current(glfw, window):
                if renderer is None or renderer.meta is not game.meta:
                    playing, renderer = renderer is not None, Renderer(game, game.meta, gl, history)
                    if playing:  # only a run that has not begun is ended by a shader's mistake
                        renderer.forgive()
                    _free_dropped(gl)  # what the last scene's renderer held
                    renderer.warm(gl.screen, size, forecast(game))
                    renderer.forgive()
                    drawing = perf_counter()
                renderer.draw(gl.screen, Shot(size, detail=detail.scale))
                glimpses.drawn(size)
                glfw.swap_buffers(window)
            if renderer.software:
                renderer.finished(drawing)
                detail.observe(renderer.stats.ms, size[1])
            _wait(runner, pacer.wake(perf_counter()))
    finally:
        runner._window = None
        desktop.close()
        history.close()


def _free_dropped(gl: Any) -> None:
    """Do as `gl.gc`, which raises when it meets an object that was released before it was dropped."""
    while gl.objects:
        if release := getattr(gl.objects.popleft(), "release", None):
            release()


def _wait(runner: Runner, until: float) -> None:
    """Wait out a frame, running ticks and answering commands meanwhile."""
    while not runner.done and (left := until - perf_counter()) > 0:
        runner._wait(left)
        if perf_counter() < until:  # or else the next frame runs them, by its own smoothed time
            runner._pump()
