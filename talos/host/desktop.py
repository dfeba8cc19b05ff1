"""What a window gives the UI besides keys and the pointer: characters, its size, the clipboard and cursor shapes."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any

import glfw

from talos.core.input.gestures import Resize, Text

if TYPE_CHECKING:
    from talos.game.game import Game

_SHAPES = {
    "pointer": glfw.HAND_CURSOR,
    "grab": glfw.HAND_CURSOR,
    "grabbing": glfw.HAND_CURSOR,
    "text": glfw.IBEAM_CURSOR,
    "crosshair": glfw.CROSSHAIR_CURSOR,
    "move": glfw.RESIZE_ALL_CURSOR,
    "not-allowed": glfw.NOT_ALLOWED_CURSOR,
    "ew-resize": glfw.HRESIZE_CURSOR,
    "ns-resize": glfw.VRESIZE_CURSOR,
}
_NO_WINDOW: Any = None  # the clipboard's calls want none, though their stubs ask for one
_MOST_PASTED = 65_536  # characters; a replay keeps all that is read


class Desktop:
    """It leaves alone a scene that has no screens, so that such a scene's replays hold nothing of it."""

    def __init__(self, window: Any, game: Game) -> None:
        self._window, self._game = window, game
        self._told: object = None  # the size that was last sent, and to which timeline and scene
        self._shape = "default"
        self._cursors: dict[str, Any] = {}
        glfw.set_char_callback(window, self._on_character)

    @property
    def pointing(self) -> bool:
        """Whether a screen wants the cursor."""
        return "ui" in self._game._plugins and self._game.ui._cursor

    def poll(self) -> None:
        """Bring the UI up to date with the window, and the cursor with what it is over."""
        game = self._game
        if "ui" not in game._plugins:
            self._show("default")
            return
        game.ui._clipboard = self._paste, self._copy
        size, scale = glfw.get_framebuffer_size(self._window), glfw.get_window_content_scale(self._window)[0]
        told = size, scale, game.input._loads, game._plugins["ui"]
        if all(size) and told != self._told:
            self._told = told
            game.ui.send(Resize(size[0], size[1], min(max(scale, 0.1), 16.0)))
        ui = game.ui._live
        node = ui.pointer.holder or ui.hovered
        self._show("default" if node is None else node.style.cursor)

    def close(self) -> None:
        """Take the clipboard back from a game that outlives its window."""
        if self._told is not None:
            self._game.ui._clipboard = None

    def _on_character(self, window: object, code: int) -> None:
        if "ui" in self._game._plugins and self._game.ui.stack and not 0xD800 <= code <= 0xDFFF:
            self._game.ui.send(Text(chr(code)))

    def _paste(self) -> str:
        with warnings.catch_warnings(action="ignore"):  # glfw complains of a clipboard that holds no text
            held: Any = glfw.get_clipboard_string(_NO_WINDOW)  # bytes or None, whatever its stub says
        return bytes(held or b"").decode(errors="replace")[:_MOST_PASTED]

    def _copy(self, text: str) -> None:
        glfw.set_clipboard_string(_NO_WINDOW, text)

    def _show(self, shape: str) -> None:
        if shape != self._shape:
            self._shape = shape
            if shape not in self._cursors:
                self._cursors[shape] = _cursor(shape)
            glfw.set_cursor(self._window, self._cursors[shape])


def _cursor(shape: str) -> Any:
    """Return glfw's cursor for a value of CSS's `cursor`. None is the arrow."""
    if shape == "none":
        clear: Any = 1, 1, [[[0, 0, 0, 0]]]
        return glfw.create_cursor(clear, 0, 0)
    with warnings.catch_warnings(action="ignore"):  # a desktop may lack a shape
        return (glfw.create_standard_cursor(_SHAPES[shape]) or None) if shape in _SHAPES else None
