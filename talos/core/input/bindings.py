"""The input map: which keys, mouse and gamepad controls make each action."""

from math import hypot
from typing import Annotated, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import force_setattr

from talos.core.input.devices import KEYS, PAD_AXES, PAD_BUTTONS, PAD_STICKS, Levels, Seating, check_seating, key_name
from talos.errors import suggest

Pair = tuple[float, float]


class Binding(Struct, frozen=True, forbid_unknown_fields=True, rename="camel", omit_defaults=True):
    """One action.

    An `axis` lists keys as negative, positive pairs, or one positive key; an `axis2` as up, left, down, right.
    "" leaves a place empty.
    """

    kind: Literal["button", "axis", "axis2"]
    keys: tuple[str, ...] = ()
    mouse: Literal["left", "right", "middle", "delta"] | None = None
    gamepad: tuple[str, ...] = ()
    sensitivity: float = 0.1  # degrees for each pixel of mouse movement
    dead_zone: Annotated[float, Meta(ge=0, lt=1)] = 0.15

    def __post_init__(self) -> None:
        for code in self.keys:
            if code and key_name(code) is None:
                raise ValueError(f'unknown key "{code}"{suggest(code, KEYS)}')
        if self.kind == "axis2" and len(self.keys) % 4:
            raise ValueError("an axis2 takes keys in fours: up, left, down, right")
        if self.kind == "axis" and len(self.keys) % 2 and len(self.keys) != 1:
            raise ValueError("an axis takes one key, or keys in pairs: negative, positive")
        if self.mouse and self.kind != "axis" and (self.mouse == "delta") != (self.kind == "axis2"):
            raise ValueError(f'a {self.kind} cannot read the mouse\'s "{self.mouse}"; change the kind')
        controls = tuple(PAD_STICKS) if self.kind == "axis2" else PAD_BUTTONS + PAD_AXES
        for control in self.gamepad:
            if control not in controls:
                raise ValueError(f'a {self.kind} has no gamepad control "{control}"{suggest(control, controls)}')

    def _controls(self) -> list[str]:
        """Return the name, as `levels_of` gives it, of every control that this action reads."""
        pads = [part for control in self.gamepad for part in PAD_STICKS.get(control, (control,))]
        return [*self._keys(), f"mouse.{self.mouse}", *(f"pad.{part}" for part in pads)]

    def _read(self, levels: Levels) -> Pair:
        """Return the action's value: no longer than 1, and 0 or 1 for a button."""
        keys = [levels.get(key, 0.0) for key in self._keys()]
        if self.kind == "axis2":
            up, left, down, right = (max(keys[way::4], default=0.0) for way in range(4))
            x, y = right - left, up - down
            for stick in self.gamepad:
                dx, dy = (levels.get(f"pad.{part}", 0.0) for part in PAD_STICKS[stick])
                gain = self._gain(hypot(dx, dy))
                x, y = x + dx * gain, y + dy * gain
            length = max(1.0, hypot(x, y))
            return x / length, y / length
        others = [levels.get(f"mouse.{self.mouse}", 0.0), *(levels.get(f"pad.{name}", 0.0) for name in self.gamepad)]
        if self.kind == "button":
            return float(max(*keys, *others, 0.0) >= 0.5), 0.0
        value = keys[0] if len(keys) == 1 else max(keys[1::2], default=0.0) - max(keys[::2], default=0.0)
        value += sum(level * self._gain(abs(level)) for level in others)
        return max(-1.0, min(1.0, value)), 0.0

    def _keys(self) -> list[str]:
        return [key_name(code) or "" for code in self.keys]

    def _gain(self, length: float) -> float:
        # Rescaled, so that the value rises from 0 at the dead zone's edge rather than jumping.
        return (length - self.dead_zone) / (1 - self.dead_zone) / length if length > self.dead_zone else 0.0


class InputMap(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A scene's `meta.input`: actions by context, the context that is live at first, and each player's devices."""

    active: str = ""
    contexts: dict[str, dict[str, Binding]] = field(default_factory=dict)
    players: Seating = ()

    def __post_init__(self) -> None:
        check_seating(self.players)
        if self.players and not (self.active or self.contexts):
            force_setattr(self, "active", BUILT_IN.active)
            force_setattr(self, "contexts", BUILT_IN.contexts)
        if self.active not in self.contexts:
            raise ValueError(f'"active" names no context "{self.active}"{suggest(self.active, self.contexts)}')


BUILT_IN = InputMap(
    "play",
    {
        "play": {
            "move": Binding("axis2", ("W", "A", "S", "D", "Up", "Left", "Down", "Right"), None, ("LeftStick", "Dpad")),
            "look": Binding("axis2", (), "delta", ("RightStick",)),
            "throttle": Binding("axis", ("", "W", "", "Up"), None, ("RightTrigger",)),
            "brake": Binding("axis", ("", "S", "", "Down"), None, ("LeftTrigger",)),
            "steer": Binding("axis", ("A", "D", "Left", "Right"), None, ("LeftX",)),
            "jump": Binding("button", ("Space", "Slash"), None, ("A",)),
            "sprint": Binding("button", ("LShift", "RShift"), None, ("LeftThumb",)),
            "interact": Binding("button", ("E", "Period"), None, ("X",)),
            "fire": Binding("button", (), "left", ("RightTrigger",)),
            "handbrake": Binding("button", ("Space", "Slash"), None, ("A",)),
        }
    },
)
