"""The names of keys, mouse buttons and gamepad controls."""

from string import ascii_uppercase, digits

_SAME = (
    "Space Escape Tab Backspace Insert Delete Home End PageUp PageDown CapsLock NumLock ScrollLock PrintScreen Pause "
    "Minus Equal BracketLeft BracketRight Backslash Semicolon Quote Backquote Comma Period Slash ContextMenu "
    "NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter"
)
# Each key's name in a scene, and the name that winit and browsers give the same physical key.
_CODES = {
    **{letter: f"Key{letter}" for letter in ascii_uppercase},
    **{digit: f"Digit{digit}" for digit in digits},
    **{way: f"Arrow{way}" for way in ("Up", "Down", "Left", "Right")},
    **{side[0] + key: key + side for key in ("Shift", "Control", "Alt", "Super") for side in ("Left", "Right")},
    **{name: name for name in (*_SAME.split(), *(f"F{n}" for n in range(1, 25)), *(f"Numpad{n}" for n in digits))},
    "Return": "Enter",
}
_SPELLINGS = {
    **{spelling.lower(): name for name, code in _CODES.items() for spelling in (name, code)},
    "lctrl": "LControl",
    "rctrl": "RControl",
    "esc": "Escape",
}

KEYS = tuple(_CODES)
MOUSE_BUTTONS = ("left", "right", "middle")
# Both lists are in glfw's order. A stick's +y is up, and a trigger runs from 0 to 1.
PAD_BUTTONS = (
    *("A", "B", "X", "Y", "LeftBumper", "RightBumper", "Back", "Start", "Guide", "LeftThumb", "RightThumb"),
    *("DpadUp", "DpadRight", "DpadDown", "DpadLeft"),
)
PAD_AXES = ("LeftX", "LeftY", "RightX", "RightY", "LeftTrigger", "RightTrigger")
PAD_STICKS = {"LeftStick": ("LeftX", "LeftY"), "RightStick": ("RightX", "RightY"), "Dpad": ("DpadX", "DpadY")}


def key_name(code: str) -> str | None:
    """Return a key's name in a scene, given either spelling in any case; None if there is no such key."""
    return _SPELLINGS.get(code.lower())
