"""The UI's share of the devices. It sees each signal before the input map does, and what it takes no action hears."""

from __future__ import annotations

from typing import TYPE_CHECKING

from talos.core.input.signals import Gesture, Level, Motion, Point, ReleaseDevices, Signal, Wheel
from talos.ui.keys import ACCELERATORS, ARROWS, strike
from talos.ui.verbs import carry
from talos.ui.widget import Stroke

if TYPE_CHECKING:
    from talos.core.app import App
    from talos.ui.ui import Ui

_KEYS = {
    **{key: key.lower() for key in ("Tab", "Escape", "Space", "Backspace", "Delete", "Home", "End")},
    **{way.capitalize(): way for way in ARROWS},
    "Return": "enter",
    "NumpadEnter": "enter",
    "PageUp": "page-up",
    "PageDown": "page-down",
}
_PAD = {
    **{f"Dpad{way.capitalize()}": way for way in ARROWS},
    "A": "enter",
    "B": "escape",
    "LeftTrigger": "page-up",
    "RightTrigger": "page-down",
    "LeftBumper": "tab",
    "RightBumper": "tab",
}
_STICK = {"LeftX": ("left", "right"), "LeftY": ("down", "up")}
_REPEATING = frozenset({*ARROWS, "tab", "backspace", "delete", "page-up", "page-down"})
_DELAY, _PERIOD, _PAD_PERIOD = 0.4, 0.035, 0.1  # seconds, of a key that is held
_PUSHED, _RELAXED = 0.6, 0.4  # apart, so that a trembling stick moves the focus once
_NOTCH = 48.0  # logical pixels


class Share:
    """Its state is in the `Ui`, which saves it."""

    def __init__(self, game: App, ui: Ui) -> None:
        self._game, self._ui = game, ui

    def __call__(self, signal: Signal) -> bool:
        ui = self._ui
        ui.at_devices = True
        try:
            return self._take(signal)
        finally:
            ui.at_devices = False

    def repeat(self) -> None:
        """Strike again a key that has been held for long enough. It goes by ticks, so that a replay does the same."""
        ui, game = self._ui, self._game
        if ui.held is None:
            return
        control, side, due = ui.held
        level = game.input._save().levels.get(control, 0.0)
        if level * side < _RELAXED:
            ui.held = None
        elif game.frame >= due and (stroke := self._stroke(control, level)) is not None:
            ui.held = control, side, game.frame + self._ticks(_PAD_PERIOD if stroke.pad else _PERIOD)
            if stroke.name in _REPEATING:
                strike(ui, stroke)

    def _take(self, signal: Signal) -> bool:
        ui = self._ui
        match signal:
            case Gesture():
                carry(ui, signal.event)
            case Point(at=None):
                ui.pointer.leave()
            case Point(at=(x, y, (width, height))):
                ui.pointer.move(x / width * ui.viewport[0] / ui.ratio, y / height * ui.viewport[1] / ui.ratio)
            case ReleaseDevices() if "mouse.left" in self._game.input._save().levels:
                ui.pointer.cancel()
            case Motion():
                return ui.cursor
            case Wheel() if ui.pointer.at is not None:
                pixels = -signal.notches * _NOTCH
                return ui.pointer.wheel(*ui.pointer.at, *((pixels, 0.0) if self._down("Shift") else (0.0, pixels)))
            case Wheel():
                return ui.blocking
            case Level():
                return self._level(signal.control, signal.level)
        return False

    def _level(self, control: str, level: float) -> bool:
        ui = self._ui
        device, _, name = control.rpartition(".")
        before = self._game.input._save().levels.get(control, 0.0)
        held = ui.held is not None and ui.held[0] == control and level * ui.held[1] >= _RELAXED
        struck = abs(level) >= _PUSHED and (abs(before) < _PUSHED or before * level < 0) and not held
        if struck and ui.listening is not None:
            kind = "key" if not device else "mouse" if device == "mouse" else "gamepad"
            event, ui.listening = ui.listening, None
            self._game.events.emit(event, {} if control == "Escape" else {kind: name})
            return True
        if device == "mouse":
            return self._button(name, bool(level))
        if not level or not ui.reachable:
            return False
        taken = ui.blocking or (ui.typing and not device and control != "Escape")
        if (stroke := self._stroke(control, level)) is None:
            return taken
        if not struck:
            return taken or ui.focus is not None
        if strike(ui, stroke):
            ui.held = control, 1 if level > 0 else -1, self._game.frame + self._ticks(_DELAY)
            return True
        return taken

    def _button(self, button: str, down: bool) -> bool:
        pointer = self._ui.pointer
        if pointer.at is None:
            pointer.cancel()
            return down and self._ui.blocking
        if button != "left":
            return down and pointer.move(*pointer.at)
        if down:
            return pointer.down(*pointer.at, self._down("Shift"))
        pointer.up(*pointer.at)
        return False

    def _stroke(self, control: str, level: float) -> Stroke | None:
        device, _, name = control.rpartition(".")
        if device:
            key = _STICK[name][level > 0] if name in _STICK else _PAD.get(name)
            return None if key is None else Stroke(key, shift=name == "LeftBumper", pad=True)
        command, alt = self._down("Control") or self._down("Super"), self._down("Alt")
        if command and not alt and name.lower() in ACCELERATORS:  # with Alt it is AltGr, which types a character
            return Stroke(ACCELERATORS[name.lower()])
        if name not in _KEYS or (name == "Space" and self._ui.typing):  # that one comes as a character
            return None
        return Stroke(_KEYS[name], self._down("Shift"), command or alt)

    def _down(self, modifier: str) -> bool:
        levels = self._game.input._save().levels
        return f"L{modifier}" in levels or f"R{modifier}" in levels

    def _ticks(self, seconds: float) -> int:
        return max(1, round(seconds / self._game.dt))
