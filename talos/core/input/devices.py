"""The names of devices and of their controls, and which devices each local player has."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase, digits

from talos.errors import suggest

MOST_PLAYERS = 8  # and as many gamepads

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

PADS = tuple(f"pad{number}" for number in range(1, MOST_PLAYERS + 1))
DEVICES = ("keyboard", "keyboard-left", "keyboard-right", "mouse", *PADS)
# What a touch typist's left hand reaches, and the space bar.
_LEFT_KEYS = frozenset(
    {*"12345QWERTASDFGZXCVB", "Space", "Escape", "Tab", "CapsLock", "Backquote", "F1", "F2", "F3", "F4", "F5"}
    | {"LShift", "LControl", "LAlt", "LSuper"}
)

Levels = Mapping[str, float]  # how far each control is pushed: "W", "mouse.left", "pad1.A", "pad2.LeftX"
Seating = tuple[tuple[str, ...], ...]  # each player's devices


def key_name(code: str) -> str | None:
    """Return a key's name in a scene, given either spelling in any case; None if there is no such key."""
    return _SPELLINGS.get(code.lower())


def default_seating(players: int) -> Seating:
    """Return every device for one player. Of several, each has a pad and the first two share the keyboard."""
    if players == 1:
        return (("keyboard", "mouse", *PADS),)
    return ("keyboard-left", "mouse", PADS[0]), ("keyboard-right", PADS[1]), *((pad,) for pad in PADS[2:players])


def check_seating(seating: Sequence[Sequence[str]]) -> None:
    """Raise ValueError unless each player has known devices, and none has another's."""
    if len(seating) > MOST_PLAYERS:
        raise ValueError(f"there can be {MOST_PLAYERS} local players at most, not {len(seating)}")
    owners: dict[str, int] = {}
    for player, devices in enumerate(seating, 1):
        for device in devices:
            if device not in DEVICES:
                raise ValueError(f'there is no device "{device}"{suggest(device, DEVICES)}')
            for part in ("keyboard-left", "keyboard-right") if device == "keyboard" else (device,):
                if owners.setdefault(part, player) != player:
                    raise ValueError(f'players {owners[part]} and {player} both have "{part}"; give it to one')


def levels_of(devices: Sequence[str], levels: Levels) -> dict[str, float]:
    """Return the levels of these devices as bindings name them: several pads act as one, called "pad"."""
    own: dict[str, float] = {}
    for control, level in levels.items():
        device, dotted, name = control.partition(".")
        if not dotted:
            if "keyboard" in devices or ("keyboard-left" if control in _LEFT_KEYS else "keyboard-right") in devices:
                own[control] = level
        elif device in devices:
            shared = control if device == "mouse" else f"pad.{name}"
            own[shared] = max(own.get(shared, 0.0), level, key=abs)
    up, right, down, left = (own.get(f"pad.Dpad{way}", 0.0) for way in ("Up", "Right", "Down", "Left"))
    if up or right or down or left:
        own["pad.DpadX"], own["pad.DpadY"] = right - left, up - down
    return own
