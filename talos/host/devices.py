"""Carries a window's keyboard, mouse and gamepads into the game's input."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import glfw

from talos.core.input import KEYS, PAD_AXES, PAD_BUTTONS, Controls
from talos.core.input.devices import MOST_PLAYERS

# Keys whose glfw name is not their name here, with the underscores left out.
_GLFW_NAMES = {
    "Return": "ENTER",
    "Quote": "APOSTROPHE",
    "Backquote": "GRAVEACCENT",
    "BracketLeft": "LEFTBRACKET",
    "BracketRight": "RIGHTBRACKET",
    "ContextMenu": "MENU",
    **{
        side[0] + key: (side + key).upper()
        for side in ("Left", "Right")
        for key in ("Shift", "Control", "Alt", "Super")
    },
}
_GLFW_CODES = {name[4:].replace("_", ""): code for name, code in vars(glfw).items() if name.startswith("KEY_")}
KEY_NAMES = {_GLFW_CODES[_GLFW_NAMES.get(name, name.upper().replace("NUMPAD", "KP"))]: name for name in KEYS}
_BUTTONS = {glfw.MOUSE_BUTTON_LEFT: "left", glfw.MOUSE_BUTTON_RIGHT: "right", glfw.MOUSE_BUTTON_MIDDLE: "middle"}
_FARTHEST = 2000.0  # pixels that input takes in one movement
_MOST_NOTCHES = 1000.0


class Gamepads:
    """Numbers the pads as they come. One that is pulled out leaves its number to the next, and the rest keep theirs."""

    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._numbers: dict[int, int] = {}  # by glfw's joystick
        self._levels: dict[int, dict[str, float]] = {}  # as last reported, by number

    def poll(self, focused: bool) -> None:
        """Pass on what has changed. A window without the focus hears pads come and go, and no more."""
        for joystick in range(glfw.JOYSTICK_1, glfw.JOYSTICK_LAST + 1):
            state = glfw.get_gamepad_state(joystick) if glfw.joystick_is_gamepad(joystick) else None
            if state is None:
                if pad := self._numbers.pop(joystick, 0):
                    self._levels.pop(pad, None)
                    self._controls.plug(pad, False)
                continue
            if joystick not in self._numbers and len(self._numbers) < MOST_PLAYERS:
                self._numbers[joystick] = min({*range(1, MOST_PLAYERS + 1)} - {*self._numbers.values()})
                self._controls.plug(self._numbers[joystick])
            if pad := self._numbers.get(joystick, 0):
                self._move(pad, pad_levels(state.buttons, state.axes) if focused else {})

    def announce(self) -> None:
        """Tell a game that has been restored, or has changed scene, which pads there are now."""
        here, known = set(self._numbers.values()), set(self._controls.gamepads)
        for pad in sorted(here ^ known):
            self._controls.plug(pad, pad in here)
        self._levels = {}

    def _move(self, pad: int, levels: dict[str, float]) -> None:
        before, self._levels[pad] = self._levels.get(pad, {}), levels
        for control in (*PAD_BUTTONS, *PAD_AXES):
            if levels.get(control, 0.0) != before.get(control, 0.0):
                self._controls.gamepad(control, levels.get(control, 0.0), pad)


class Devices:
    """Keys and buttons come by callback, since polling misses a tap that is shorter than a frame."""

    def __init__(self, window: Any, controls: Controls, toggle_fullscreen: Callable[[], None]) -> None:
        self._window, self._controls, self._toggle_fullscreen = window, controls, toggle_fullscreen
        self._toggling = False
        self._wanted = self._captured = self._pointing = False
        self._freed = False  # the player took the cursor back, and has not clicked since
        self._cursor: tuple[float, float] | None = None
        self._moved = (0.0, 0.0)
        self._pointer: tuple[Any, Any] = (None, None)  # its pixel and the window's size, as last reported
        self._pads, self._loads = Gamepads(controls), controls._loads
        glfw.set_key_callback(window, self._on_key)
        glfw.set_mouse_button_callback(window, self._on_button)
        glfw.set_cursor_pos_callback(window, self._on_cursor)
        glfw.set_scroll_callback(window, self._on_scroll)
        glfw.set_cursor_enter_callback(window, self._on_enter)
        glfw.set_window_focus_callback(window, self._on_focus)

    def poll(self, wants_cursor: bool, pointing: bool = False) -> None:
        """Pass on what has happened since the last call.

        `wants_cursor` says that the mouse steers the camera, and `pointing` that a menu has it for now.
        """
        if self._pointing and not pointing:
            self._freed = False  # play goes on with no click, though it was Escape that opened the menu or closed it
        self._wanted, self._pointing = wants_cursor and not pointing, pointing
        if self._loads != self._controls._loads:
            self._loads, self._pointer = self._controls._loads, (None, None)
            self._pads.announce()
        glfw.poll_events()
        if self._toggling:
            self._toggling, self._cursor = False, None  # the cursor jumps with the window, by no hand
            self._toggle_fullscreen()
        focused = bool(glfw.get_window_attrib(self._window, glfw.FOCUSED))
        self._capture(self._wanted and focused and not self._freed)
        if any(self._moved):
            dx, dy = (max(-_FARTHEST, min(pixels, _FARTHEST)) for pixels in self._moved)
            self._controls.mouse(dx, dy)
            self._moved = (0.0, 0.0)
        self._point()
        self._pads.poll(focused)

    def _point(self) -> None:
        size = tuple(glfw.get_window_size(self._window))
        free = self._cursor is not None and not self._captured and all(size)
        pointer = (self._cursor, size) if free else (None, None)
        if pointer != self._pointer:
            self._pointer = pointer
            self._controls.point(*pointer)

    def _capture(self, captured: bool) -> None:
        if captured != self._captured:
            self._captured = captured
            glfw.set_input_mode(self._window, glfw.CURSOR, glfw.CURSOR_DISABLED if captured else glfw.CURSOR_NORMAL)
            if glfw.raw_mouse_motion_supported():  # aiming wants none of the desktop's acceleration
                glfw.set_input_mode(self._window, glfw.RAW_MOUSE_MOTION, captured)
            self._cursor = glfw.get_cursor_pos(self._window)  # it jumps as its mode changes

    def _on_key(self, window: object, key: int, scancode: int, action: int, modifiers: int) -> None:
        if key == glfw.KEY_ESCAPE and action == glfw.PRESS:
            self._freed = True
        if action == glfw.PRESS and (key == glfw.KEY_F11 or (key == glfw.KEY_ENTER and modifiers & glfw.MOD_ALT)):
            self._toggling = not self._toggling
            if key == glfw.KEY_ENTER:  # it must not also confirm something in the game
                return
        if key in KEY_NAMES and action != glfw.REPEAT:
            self._controls.key(KEY_NAMES[key], action == glfw.PRESS)

    def _on_button(self, window: object, button: int, action: int, modifiers: int) -> None:
        if action == glfw.PRESS and self._wanted and self._freed:
            self._freed = False  # the click that takes the cursor is not also a shot
        elif button in _BUTTONS:
            if not self._captured:  # a finger on a touch screen lands without having moved there
                self._cursor = self._cursor or glfw.get_cursor_pos(self._window)
            self._point()
            self._controls.mouse_button(_BUTTONS[button], action == glfw.PRESS)

    def _on_scroll(self, window: object, across: float, along: float) -> None:
        if along:
            self._point()  # a list scrolls under where the pointer is now, though it came there within the frame
            self._controls.wheel(max(-_MOST_NOTCHES, min(along, _MOST_NOTCHES)))

    def _on_cursor(self, window: object, x: float, y: float) -> None:
        # A freed cursor is on its way to another window, and must not swing the camera.
        if self._cursor is not None and (self._captured or not self._wanted):
            self._moved = (self._moved[0] + x - self._cursor[0], self._moved[1] + y - self._cursor[1])
        self._cursor = (x, y)

    def _on_enter(self, window: object, entered: int) -> None:
        self._cursor = None  # taking the cursor warps it into the window, and that jump is not the player's hand

    def _on_focus(self, window: object, focused: int) -> None:
        if not focused:
            self._controls.release_all()
            self._freed |= self._captured  # focus may come and go while a window opens


def pad_levels(buttons: list[int], axes: list[float]) -> dict[str, float]:
    """Return glfw's gamepad state by control: a stick's +y is up, and a trigger runs from 0 to 1."""
    left_x, left_y, right_x, right_y, left, right = axes
    levels = (*buttons, left_x, -left_y, right_x, -right_y, (left + 1) / 2, (right + 1) / 2)
    # Rounding keeps a resting stick's tremor out of the input queue.
    return {name: round(float(level), 2) for name, level in zip((*PAD_BUTTONS, *PAD_AXES), levels, strict=True)}
