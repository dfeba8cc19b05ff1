"""What input remembers from tick to tick, and how one tick's queue of signals becomes each player's readings."""

from collections.abc import Callable, Mapping, Sequence
from math import hypot

from msgspec import Struct, field
from msgspec.structs import replace

from talos.core.input.actions import AT_REST, Reading
from talos.core.input.bindings import Binding, InputMap, Pair
from talos.core.input.devices import PAD_AXES, PAD_STICKS, PADS, Levels, Seating, default_seating, levels_of
from talos.core.input.roster import Roster
from talos.core.input.signals import (
    Bind,
    Halt,
    Hold,
    Level,
    Motion,
    Plug,
    Point,
    ReleaseDevices,
    Seat,
    Signal,
    Steer,
    Switch,
    Wheel,
)
from talos.math import Vec2

_LET_GO = 0.15  # a worn stick or trigger never comes back to exactly 0
_OTHER_AXIS = {a: b for pair in PAD_STICKS.values() for a, b in (pair, pair[::-1])}


class Channel(Struct):
    """The actions of one player, or of one entity that a program addresses."""

    holds: dict[str, Hold] = field(default_factory=dict)
    steer: Steer | None = None
    readings: dict[str, Reading] = field(default_factory=dict)


class InputState(Struct):
    """All that input remembers from one tick to the next."""

    contexts: tuple[str, ...]  # a stack
    seating: Seating = ()  # empty for the default, which goes by the number of players
    players: list[Channel] = field(default_factory=lambda: [Channel()])
    entities: dict[int, Channel] = field(default_factory=dict)
    queue: list[Signal] = field(default_factory=list)
    levels: dict[str, float] = field(default_factory=dict)
    stale: list[str] = field(default_factory=list)  # down since before a switch, and unheard until they come up
    motions: list[Motion] = field(default_factory=list)
    pointer: Point = Point(None)
    wheel: float = 0.0
    pads: list[int] = field(default_factory=list)
    settled: bool = True  # the readings will stay as they are until a signal comes or a hold runs out
    rebound: dict[str, dict[str, Binding]] = field(default_factory=dict)  # by context and action

    def devices(self, player: int) -> Sequence[str]:
        """Return a player's devices."""
        seating = self.seating or default_seating(len(self.players))
        return seating[player - 1] if player <= len(seating) else ()

    def bindings(self, map: InputMap, context: str) -> Mapping[str, Binding]:
        """Return a context's actions, as they have been rebound."""
        bindings = map.contexts[context]
        if rebound := self.rebound.get(context):
            return {name: rebound.get(name, binding) for name, binding in bindings.items()}
        return bindings

    def coast(self) -> bool:
        """Pass a tick in which no reading changes, and return True; or, if one may change, do nothing."""
        if self.queue or not self.settled:
            return False
        if holding := [channel for channel in self.players if channel.holds]:
            if any(hold.frames == 1 for channel in holding for hold in channel.holds.values()):
                return False
            for channel in holding:
                _count_down(channel)
        return True

    def seat(self, players: int) -> None:
        """Make room for this many players. One who leaves keeps the seat, so the others' keys do not change."""
        self.players += [Channel() for _ in range(players - len(self.players))]


class Resolution:
    """One tick's work on an `InputState`."""

    def __init__(self, state: InputState, map: InputMap, roster: Roster, view_yaw: Callable[[], float]) -> None:
        self._state, self._map, self._roster, self._view_yaw = state, map, roster, view_yaw
        self._unbroken = dict(state.levels)  # down since the last tick
        self._struck: list[str] = []  # buttons that went down since
        self._new_holds: list[Hold] = []
        self.plugged: list[Plug] = []

    def run(self, share: Callable[[Signal], bool] | None = None) -> None:
        """Apply the queue, and work out every action. `share` sees each signal first, and says if it takes it."""
        state = self._state
        state.seat(self._roster.size)
        state.wheel = 0.0
        state.motions = [Motion(motion.delta, motion.frames - 1) for motion in state.motions if motion.frames > 1]
        for channel in (*state.players, *state.entities.values()):
            _count_down(channel)
        state.entities = {entity: channel for entity, channel in state.entities.items() if channel != Channel()}
        signals, state.queue = state.queue, []
        for signal in signals:
            if share is None or not share(signal):
                self._apply(signal)
            elif isinstance(signal, Level):
                self._mute(signal)
        state.stale = [control for control in state.stale if _pushed(control, state.levels)]
        # A button that went down and up again between two ticks counts as down for this one.
        levels = {**state.levels, **dict.fromkeys(self._struck, 1.0)}
        for control in state.stale:
            levels.pop(control, None)
        for player, channel in enumerate(state.players, 1):
            devices = state.devices(player)
            motions = state.motions if "mouse" in devices else ()
            self._read(channel, levels_of(devices, levels), levels_of(devices, self._unbroken), motions)
        for channel in state.entities.values():
            self._read(channel, {}, {}, ())
        busy = self._struck or state.motions or state.wheel or state.entities
        state.settled = not (busy or any(map(_changing, state.players)))

    def _apply(self, signal: Signal) -> None:
        state = self._state
        match signal:
            case Hold():
                self._hold(self._channel(signal.entity, signal.player), signal)
            case Steer():
                self._channel(signal.entity, 1).steer = signal
            case Level():
                self._move(signal.control, signal.level)
            case Motion():
                state.motions.append(signal)
            case Point():
                self._point(signal)
            case Wheel():
                state.wheel += signal.notches
            case Plug():
                self._plug(signal)
            case ReleaseDevices() | Halt():
                self._halt(signal)
            case Seat():
                state.seating = signal.seating
                state.seat(len(signal.seating))
                state.stale, self._struck = list(state.levels), []
            case Bind():
                self._bind(signal)
            case Switch() if all(name in self._map.contexts for name in signal.contexts):
                self._switch(signal.contexts)

    def _mute(self, taken: Level) -> None:
        """Know that a control is down, but let no action hear it until it has come up."""
        state = self._state
        if not taken.level:
            self._move(taken.control, 0.0)
            return
        state.levels[taken.control] = taken.level
        if taken.control not in state.stale:
            state.stale.append(taken.control)

    def _halt(self, halt: ReleaseDevices | Halt) -> None:
        if isinstance(halt, ReleaseDevices):
            self._release("")
        elif halt.entity:
            self._channel(halt.entity, 1).steer = None
        elif not halt.key:
            self._state.motions = []
        elif halt.key in self._state.levels:
            self._move(halt.key, 0.0)
            if halt.key in self._struck:
                self._struck.remove(halt.key)

    def _bind(self, bind: Bind) -> None:
        rebound = self._state.rebound
        actions = {name: each for name, each in rebound.pop(bind.context, {}).items() if name != bind.action}
        if bind.binding is not None:
            actions[bind.action] = bind.binding
        if actions:
            rebound[bind.context] = actions

    def _channel(self, entity: int, player: int) -> Channel:
        if entity and not (player := self._roster.player_of(entity)):
            return self._state.entities.setdefault(entity, Channel())
        self._state.seat(player)
        return self._state.players[player - 1]

    def _hold(self, channel: Channel, hold: Hold) -> None:
        if hold.value == AT_REST.value:
            channel.holds.pop(hold.action, None)
            return
        earlier = channel.holds.get(hold.action)
        if earlier is None or any(earlier is new for new in self._new_holds):
            self._new_holds.append(hold)
        channel.holds[hold.action] = hold

    def _move(self, control: str, level: float) -> None:
        state = self._state
        analog = control.partition(".")[2] in PAD_AXES
        if level:
            if control not in state.levels and not analog:
                self._struck.append(control)
            state.levels[control] = level
            return
        state.levels.pop(control, None)
        self._unbroken.pop(control, None)
        if control in state.stale and not analog:
            state.stale.remove(control)

    def _release(self, prefix: str) -> None:
        for control in [control for control in self._state.levels if control.startswith(prefix)]:
            self._move(control, 0.0)

    def _point(self, point: Point) -> None:
        if any(control.startswith("mouse.") for control in self._struck):
            self._state.queue = [point]  # a tick sees a click where it was made, however fast the hand moved on
        else:
            self._state.pointer = point

    def _plug(self, plug: Plug) -> None:
        state = self._state
        if not plug.connected:
            self._release(f"{PADS[plug.pad - 1]}.")
        if plug.connected != (plug.pad in state.pads):
            state.pads = sorted({*state.pads} ^ {plug.pad})
            self.plugged.append(plug)

    def _switch(self, contexts: tuple[str, ...]) -> None:
        """Let go of all that the old context had, so that the key that opened a menu does not also close it."""
        state = self._state
        left, state.contexts = state.contexts[-1], contexts
        if left == contexts[-1]:
            return
        state.stale, state.motions, state.wheel, self._struck = list(state.levels), [], 0.0, []
        for channel in (*state.players, *state.entities.values()):
            channel.holds, channel.steer = {}, None

    def _read(self, channel: Channel, levels: Levels, unbroken: Levels, motions: Sequence[Motion]) -> None:
        bindings = self._state.bindings(self._map, self._state.contexts[-1])
        readings = {}
        for name in {**channel.readings, **bindings}:
            was_held = channel.readings.get(name, AT_REST).held
            value = delta = AT_REST.value
            still_down = False
            if (binding := bindings.get(name)) is not None:
                hold = channel.holds.get(name)
                if channel.steer and name == "move":
                    value, still_down = self._stick(channel.steer), True
                elif hold:
                    value, still_down = hold.value, not any(hold is new for new in self._new_holds)
                elif levels:
                    value = binding._read(levels)
                if was_held and not still_down:
                    still_down = any(map(unbroken.get, binding._controls()))
                delta = degrees(binding, motions)
            held = value != AT_REST.value
            if held or was_held or delta != AT_REST.delta:
                readings[name] = Reading(value, delta, held and not (was_held and still_down), was_held and not held)
        channel.readings = readings

    def _stick(self, steer: Steer) -> Pair:
        x, y = Vec2(steer.way[0], -steer.way[1]).rotated(-self._view_yaw() if steer.by_view else 0.0) * steer.push
        return max(-1.0, min(x, 1.0)) + 0.0, max(-1.0, min(y, 1.0)) + 0.0


def degrees(binding: Binding, motions: Sequence[Motion]) -> Pair:
    """Return how far these movements of the mouse turn an action."""
    if binding.mouse != "delta" or not motions:
        return AT_REST.delta
    x, y = (sum(motion.delta[axis] for motion in motions) * binding.sensitivity for axis in (0, 1))
    return x, -y if binding.kind == "axis2" else 0.0


def _count_down(channel: Channel) -> None:
    """Take the last tick off what is held for a time."""
    for name, hold in tuple(channel.holds.items()):
        if hold.frames == 1:
            del channel.holds[name]
        elif hold.frames is not None:
            channel.holds[name] = replace(hold, frames=hold.frames - 1)
    if steer := channel.steer:
        channel.steer = replace(steer, frames=steer.frames - 1) if steer.frames > 1 else None


def _changing(channel: Channel) -> bool:
    return bool(channel.steer) or any(reading.pressed or reading.released for reading in channel.readings.values())


def _pushed(control: str, levels: Levels) -> bool:
    device, _, name = control.partition(".")
    return hypot(levels.get(control, 0.0), levels.get(f"{device}.{_OTHER_AXIS.get(name)}", 0.0)) > _LET_GO
