"""The writing side of input: queues what devices and programs do, and turns it into actions once a tick."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from talos.core.input.actions import AT_REST, Actions, Reading
from talos.core.input.bindings import BUILT_IN, Binding, InputMap, Levels, Pair
from talos.core.input.devices import KEYS, MOUSE_BUTTONS, PAD_AXES, PAD_BUTTONS, key_name
from talos.core.input.signals import Hold, Level, Motion, ReleaseDevices, Signal, Switch
from talos.core.plain import plain
from talos.ecs import World
from talos.errors import TalosError, suggest
from talos.math import Vec2


class InputState(Struct):
    """All that input remembers from one tick to the next."""

    context: str
    queue: list[Signal] = field(default_factory=list)
    levels: dict[str, float] = field(default_factory=dict)
    holds: dict[str, Hold] = field(default_factory=dict)
    motions: list[Motion] = field(default_factory=list)
    readings: dict[str, Reading] = field(default_factory=dict)
    settled: bool = True  # the readings would come out the same next tick


class Controls:
    """`game.input`. Nothing here acts at once: it takes effect at the start of the next tick."""

    def __init__(self, world: World, first_player: Callable[[], int] = int) -> None:
        self.actions = Actions(world)
        self._first_player = first_player
        self.use(BUILT_IN)

    def actions_for(self, handle: int) -> Actions | None:
        """Return the actions of the local player who drives that entity; None if no input reaches it."""
        return self.actions if handle and handle == self._first_player() else None

    def use(self, map: InputMap) -> None:
        """Start again, at rest, with another input map."""
        self.map = map
        self._names = {name for context in map.contexts.values() for name in context}
        self.actions.declare(self._names)
        self.load(InputState(map.active))

    @property
    def context(self) -> str:
        """The name of the live context."""
        return self._state.context

    @property
    def bindings(self) -> Mapping[str, Binding]:
        """The live context's actions."""
        return self.map.contexts[self._state.context]

    def knows(self, action: str) -> bool:
        """Return whether any context has `action`."""
        return action in self._names

    def press(self, action: str, frames: int | None = 1) -> None:
        """Hold a button for `frames` ticks; with None, until `release`."""
        self.axis(action, (1.0, 0.0), frames)

    def release(self, action: str) -> None:
        """End a hold that `press` or `axis` began."""
        self.axis(action, (0.0, 0.0))

    def axis(self, action: str, value: Sequence[float] | float, frames: int | None = 1) -> None:
        """Hold an axis at `value` for `frames` ticks; with None, until it is placed again. It overrides the devices."""
        if not self.knows(action):
            raise TalosError(f'the input map has no action "{action}"{suggest(str(action), self._names)}')
        pair = (value, 0.0) if isinstance(value, int | float) else value
        self._send(Hold, f'input "{action}"', action=action, value=pair, frames=frames)

    def key(self, code: str, down: bool = True) -> None:
        """Put a key down, or let it up. `code` is a scene's spelling ("W", "LShift") or winit's ("KeyW")."""
        name = key_name(str(code))
        if name is None:
            raise TalosError(f'there is no key "{code}"{suggest(str(code), KEYS)}')
        self._state.queue.append(Level(name, float(bool(down))))

    def mouse(self, dx: float, dy: float, frames: int = 1) -> None:
        """Move the mouse by these pixels, +y down, on each of `frames` ticks."""
        self._send(Motion, "the mouse", delta=(dx, dy), frames=frames)

    def mouse_button(self, button: str, down: bool = True) -> None:
        """Put the "left", "right" or "middle" button down, or let it up."""
        if button not in MOUSE_BUTTONS:
            raise TalosError(f'the mouse has no button "{button}"{suggest(str(button), MOUSE_BUTTONS)}')
        self._state.queue.append(Level(f"mouse.{button}", float(bool(down))))

    def gamepad(self, control: str, level: float) -> None:
        """Move one control of the gamepad: a button to 0 or 1, a trigger from 0 to 1, a stick's axis from -1 to 1."""
        if control not in PAD_BUTTONS + PAD_AXES:
            raise TalosError(f'a gamepad has no control "{control}"{suggest(str(control), PAD_BUTTONS + PAD_AXES)}')
        level = float(level) if isinstance(level, bool) else level
        self._send(Level, f'gamepad control "{control}"', control=f"pad.{control}", level=level)

    def release_all(self) -> None:
        """Let go of every device, as when a window loses focus. What `press` and `axis` hold stays held."""
        self._state.queue.append(ReleaseDevices())

    def switch(self, context: str) -> None:
        """Make another context of the input map the live one."""
        if context not in self.map.contexts:
            raise TalosError(f'the input map has no context "{context}"{suggest(str(context), self.map.contexts)}')
        self._state.queue.append(Switch(context))

    def pending_delta(self, action: str) -> Vec2:
        """Return the degrees of mouse movement that no tick has read yet, so that a drawn frame can show them."""
        motions = [signal for signal in self._state.queue if isinstance(signal, Motion)]
        return Vec2(*_degrees(self.bindings[action], motions)) if action in self.bindings else Vec2(0, 0)

    def advance(self) -> None:
        """Begin a tick: apply what is queued, and work out each action."""
        state = self._state
        if state.queue or not state.settled:
            self._resolve()
        if state.holds or state.motions:
            self._count_down()

    def save(self) -> InputState:
        """Return the live state, to be encoded before the next change."""
        return self._state

    def load(self, state: InputState) -> None:
        """Take back a saved state."""
        self._state = deepcopy(state)
        if state.context not in self.map.contexts:  # the scene was edited since
            self._state.context = self.map.active
        self.actions.publish(self._state.readings)

    def _send(self, kind: type[Signal], what: str, **fields: object) -> None:
        try:
            self._state.queue.append(msgspec.convert(plain(fields, what), kind))
        except msgspec.ValidationError as error:
            raise TalosError(f"{what}: {str(error).replace('`$.', '`')}") from None

    def _resolve(self) -> None:
        state = self._state
        unbroken, unbroken_holds = dict(state.levels), set(state.holds)
        struck = self._drain(unbroken)
        # A button that went down and up again between two ticks counts as down for this one.
        levels = _with_dpad({**state.levels, **dict.fromkeys(struck, 1.0)})
        unbroken = _with_dpad(unbroken)
        readings = {}
        for name in {**state.readings, **self.bindings}:
            was_held = state.readings.get(name, AT_REST).held
            reading = AT_REST
            if (binding := self.bindings.get(name)) is not None:
                hold = state.holds.get(name)
                value = hold.value if hold else binding.read(levels) if levels else AT_REST.value
                reading = Reading(value, _degrees(binding, state.motions))
                if reading.held:
                    still_down = name in unbroken_holds or any(map(unbroken.get, binding.controls()))
                    reading = replace(reading, pressed=not (was_held and still_down))
            if was_held and not reading.held:
                reading = replace(reading, released=True)
            if reading != AT_REST:
                readings[name] = reading
        state.settled = not (struck or state.motions or any(r.pressed or r.released for r in readings.values()))
        if readings != state.readings:
            state.readings = readings
            self.actions.publish(readings)

    def _drain(self, unbroken: dict[str, float]) -> list[str]:
        """Apply the queue. Return the buttons that went down, and take those that came up out of `unbroken`."""
        state, struck = self._state, []
        for signal in state.queue:
            match signal:
                case Hold(value=(0.0, 0.0)):
                    state.holds.pop(signal.action, None)
                case Hold():
                    state.holds[signal.action] = signal
                case Level(level=0.0):
                    state.levels.pop(signal.control, None)
                    unbroken.pop(signal.control, None)
                case Level():
                    if signal.control not in state.levels and signal.control.removeprefix("pad.") not in PAD_AXES:
                        struck.append(signal.control)
                    state.levels[signal.control] = signal.level
                case Motion():
                    state.motions.append(signal)
                case ReleaseDevices():
                    state.levels.clear()
                    unbroken.clear()
                case Switch(context) if context in self.map.contexts:
                    state.context = context
        state.queue.clear()
        return struck

    def _count_down(self) -> None:
        state = self._state
        for name, hold in tuple(state.holds.items()):
            if hold.frames == 1:
                del state.holds[name]
                state.settled = False
            elif hold.frames is not None:
                state.holds[name] = Hold(name, hold.value, hold.frames - 1)
        state.motions = [Motion(motion.delta, motion.frames - 1) for motion in state.motions if motion.frames > 1]


def _with_dpad(levels: Levels) -> dict[str, float]:
    """Return `levels` with the directional pad's four buttons as two axes too."""
    up, right, down, left = (levels.get(f"pad.Dpad{way}", 0.0) for way in ("Up", "Right", "Down", "Left"))
    return {**levels, "pad.DpadX": right - left, "pad.DpadY": up - down} if up + right + down + left else dict(levels)


def _degrees(binding: Binding, motions: Sequence[Motion]) -> Pair:
    if binding.mouse != "delta" or not motions:
        return AT_REST.delta
    x, y = (sum(motion.delta[axis] for motion in motions) * binding.sensitivity for axis in (0, 1))
    return x, -y if binding.kind == "axis2" else 0.0
