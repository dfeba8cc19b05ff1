"""The control channel's way to a live game: its thread, its window or headless frame, and its pictures."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

from talos.errors import TalosError
from talos.wire import ApiError

if TYPE_CHECKING:
    from PIL.Image import Image

    from talos.api.source import Stamped
    from talos.host.runner import Runner

T = TypeVar("T")
Ask = Callable[[Callable[[], Any]], "Stamped[Any]"]
Drawing = Callable[[], AbstractContextManager[None]]
Rectangle = tuple[int, int, int, int]
Size = tuple[int, int]

_NO_WINDOW = "the game runs headless; start it without --headless, on a machine with a display"


class Desk:
    """`look` and `edit` run a command on the game's thread and wait for it. Any other thread may call the methods."""

    def __init__(self, runner: Runner, look: Ask, edit: Ask, changed: Callable[[], object], drawing: Drawing) -> None:
        self.game = runner.game
        self._runner, self._look, self._edit, self._changed = runner, look, edit, changed
        self._drawing = drawing
        self._headless: Rectangle | None = None

    def look(self, command: Callable[[], T]) -> T:
        return cast("T", self._look(command).value)

    def edit(self, command: Callable[[], T]) -> T:
        return cast("T", self._edit(command).value)

    def later(self, change: Callable[[], object]) -> None:
        """Queue a change that must happen however long the game is busy, and do not wait for it."""
        self._runner.submit(lambda: (change(), self._changed()))

    def frame(self, **changes: int) -> dict[str, object]:
        """Describe the frame, after setting those of `x`, `y`, `width` and `height` that are given."""
        return self.look(lambda: self._frame(changes))

    def activate(self) -> None:
        def command() -> None:
            if self._runner._window is None:
                raise ApiError("unsupported", f"there is no window to bring forward: {_NO_WINDOW}")
            self._runner._window.activate()

        self.look(command)

    def pixels(self) -> Size:
        """Return the size of a picture of the whole frame."""
        return self.look(self._pixels)

    def picture(self, size: Size) -> tuple[Image, int]:
        """Draw the game's own view now, and return it with its tick."""
        from talos.render.context import NoOpenGLError

        def command() -> tuple[Image, int]:
            try:
                with self._drawing():
                    return self.game.capture(*size), self.game.frame
            except NoOpenGLError as error:
                raise ApiError("unsupported", str(error)) from None

        return self.look(command)

    def devices(self) -> dict[str, object]:
        """Say which devices the game can use, each with what it is or why not."""
        return self.look(self._devices)

    def _rectangle(self) -> Rectangle:
        window = self._runner._window
        return window.rectangle() if window else self._headless or (0, 0, *self.game.picture_size)

    def _pixels(self) -> Size:
        window = self._runner._window
        return window.pixels if window and all(window.pixels) else self._rectangle()[2:]

    def _frame(self, changes: dict[str, int]) -> dict[str, object]:
        window, names = self._runner._window, ("x", "y", "width", "height")
        if changes and window:
            self.game.display._filling = False
            window.fill(False)
        if changes:
            x, y, width, height = (changes.get(name, now) for name, now in zip(names, self._rectangle(), strict=True))
            if window:
                window.place(x, y, width, height)
            else:
                self._headless = x, y, width, height
        across, down = self._pixels()
        states = {"headless": window is None, "focused": bool(window and window.focused)}
        return {**dict(zip(names, self._rectangle(), strict=True)), "pixelWidth": across, "pixelHeight": down, **states}

    def _devices(self) -> dict[str, object]:
        windowed, (output, heard) = self._runner._window is not None, self.game.audio._output
        pads = f"{len(self.game.input.gamepads)} plugged in"
        found = {
            "window": (windowed, "it is open" if windowed else _NO_WINDOW),
            "opengl": (True, "the window draws with it") if windowed else self._opengl,
            "audio": (output == "device", heard or "a served game is silent unless it is started with --audio"),
            "gamepads": (windowed, pads if windowed else f"a window reads them, and {_NO_WINDOW}"),
        }
        answer: dict[str, object] = {}
        for name, (available, reason) in found.items():
            answer |= {name: "available" if available else "unavailable", f"{name}Reason": reason}
        return answer

    @cached_property
    def _opengl(self) -> tuple[bool, str]:
        from talos.render.context import describe_opengl

        try:
            return True, describe_opengl()
        except TalosError as error:
            return False, str(error)
