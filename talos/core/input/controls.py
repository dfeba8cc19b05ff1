"""The writing side of input: queues what devices and programs do, and has it turned into actions once a tick."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from math import hypot
from typing import TypeVar

import msgspec
import numpy as np

from talos.core.input.actions import Actions, Pointer, Reading, for_kernels
from talos.core.input.bindings import BUILT_IN, Binding, InputMap, Pair
from talos.core.input.devices import (
    KEYS,
    MOST_PLAYERS,
    MOUSE_BUTTONS,
    PAD_AXES,
    PAD_BUTTONS,
    PADS,
    check_seating,
    key_name,
)
from talos.core.input.roster import Roster
from talos.core.input.signals import (
    Bind,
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
from talos.core.input.state import Channel, InputState, Resolution, degrees
from talos.core.plain import plain
from talos.core.plugin import EntityRef
from talos.core.view import View
from talos.ecs import World, symbol_of
from talos.errors import TalosError, suggest
from talos.math import Vec2, Vec3

S = TypeVar("S", bound=Signal)
_DEEPEST = 64  # contexts on the stack


class Controls:
    """`game.input`. Nothing here acts at once: it takes effect at the start of the next tick."""

    def __init__(
        self, world: World, unmarked: Callable[[], int], emit: Callable[[str, object], object], size: Callable[[], Pair]
    ) -> None:
        """`unmarked` gives the entity that is played where no `Spawn` says, and `size` that of the game's pictures."""
        self._world, self._emit, self._size = world, emit, size
        self._roster = Roster(world, unmarked)
        self._known: set[str] = set()
        self._players = [Actions(self._known) for _ in range(MOST_PLAYERS)]
        self._addressed: dict[int, Actions] = {}
        self._published: tuple[list[dict[str, Reading]], float] | None
        self.actions = self._players[0]
        self._loads = 0  # rises when the state is replaced, so that a window can say again what is plugged in
        self._share: Callable[[Signal], bool] | None = None  # the UI, which sees each signal first and may take it
        self._use(BUILT_IN)

    def _use(self, map: InputMap) -> None:
        """Start again, at rest, with another input map."""
        self._map = map
        self._names = {name for context in map.contexts.values() for name in context}
        self._known.clear()
        self._known.update(self._names, BUILT_IN.contexts[BUILT_IN.active])  # the engine reads these in any scene
        self._symbols = np.array([symbol_of(name) for name in sorted(self._known)], np.int64)
        state = InputState((map.active,), map.players)
        state.seat(len(map.players))
        self._load(state)

    def player(self, number: int) -> Actions:
        """Return a local player's actions. Players count from 1."""
        return self._players[_index("player", number)]

    def _actions_for(self, handle: int) -> Actions | None:
        """Return the actions that drive an entity: its player's, or those sent to it alone; else None."""
        player = self._roster.player_of(handle)
        return self._players[player - 1] if player else self._addressed.get(handle)

    @property
    def context(self) -> str:
        """The name of the live context."""
        return self._state.contexts[-1]

    @property
    def _bindings(self) -> Mapping[str, Binding]:
        """The live context's actions."""
        return self._state.bindings(self._map, self._state.contexts[-1])

    @property
    def gamepads(self) -> tuple[int, ...]:
        """The numbers of the gamepads that are plugged in."""
        return tuple(self._state.pads)

    @property
    def _mouse_looks(self) -> bool:
        """Whether the live context has the mouse turn `look`."""
        look = self._bindings.get("look")
        return look is not None and look.mouse == "delta"

    @property
    def _dragging(self) -> bool:
        """Whether the mouse's right or middle button is down."""
        return "mouse.right" in self._state.levels or "mouse.middle" in self._state.levels

    def _knows(self, action: str) -> bool:
        """Return whether any context has `action`."""
        return action in self._names

    def press(self, action: str, frames: int | None = 1, *, player: int = 1, entity: EntityRef | None = None) -> None:
        """Hold a button for `frames` ticks; with None, until `release`."""
        self.axis(action, (1.0, 0.0), frames, player=player, entity=entity)

    def release(self, action: str, *, player: int = 1, entity: EntityRef | None = None) -> None:
        """End a hold that `press` or `axis` began."""
        self.axis(action, (0.0, 0.0), player=player, entity=entity)

    def axis(
        self,
        action: str,
        value: Sequence[float] | float,
        frames: int | None = 1,
        *,
        player: int = 1,
        entity: EntityRef | None = None,
    ) -> None:
        """Hold an axis at `value` for `frames` ticks; with None, until it is placed again. It overrides the devices."""
        if not self._knows(action):
            raise TalosError(f'the input map has no action "{action}"{suggest(str(action), self._names)}')
        pair = (value, 0.0) if isinstance(value, int | float) else value
        to = 0 if entity is None else self._handle(entity)
        self._send(Hold, f'input "{action}"', action=action, value=pair, frames=frames, player=player, entity=to)

    def _steer(self, entity: EntityRef, way: Pair, speed: float, push: float, by_view: bool, frames: int) -> None:
        """Walk a character along the world's `(x, z)`, with its `move` stick `push` of the way over."""
        length = hypot(*way) or 1.0
        fields = {"way": [part / length for part in way], "speed": speed, "push": push, "by_view": by_view}
        self._send(Steer, "steering", frames=frames, entity=self._handle(entity), **fields)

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

    def point(self, pixel: Sequence[float] | None, size: Sequence[int] | None = None) -> None:
        """Put the pointer at a pixel of a picture of `size`, by default the game's; with None, take it away."""
        if pixel is not None and not (hasattr(pixel, "__len__") and len(pixel) == 2):
            raise TalosError(f"the pointer is put at a pixel, such as (320, 180), not {pixel!r}")
        self._send(Point, "the pointer", at=None if pixel is None else (*pixel, self._size() if size is None else size))

    def wheel(self, notches: float) -> None:
        """Turn the mouse's wheel; away from the player is positive."""
        self._send(Wheel, "the wheel", notches=notches)

    def gamepad(self, control: str, level: float, pad: int = 1) -> None:
        """Move one control of a gamepad: a button to 0 or 1, a trigger from 0 to 1, a stick's axis from -1 to 1."""
        if control not in PAD_BUTTONS + PAD_AXES:
            raise TalosError(f'a gamepad has no control "{control}"{suggest(str(control), PAD_BUTTONS + PAD_AXES)}')
        level = float(level) if isinstance(level, bool) else level
        self._send(Level, f'gamepad control "{control}"', control=f"{PADS[_index('pad', pad)]}.{control}", level=level)

    def plug(self, pad: int, connected: bool = True) -> None:
        """Plug a gamepad in, or pull it out, which lets go of its controls. A change raises the event `gamepad`."""
        self._send(Plug, "a gamepad", pad=pad, connected=bool(connected))

    def assign(self, *players: Sequence[str]) -> None:
        """Give each player a list of devices, such as `["keyboard-left", "pad1"]`. With no lists, use the default."""
        seat = _signal(Seat, "input.assign takes a list of devices for each player", {"seating": players})
        try:
            check_seating(seat.seating)
        except ValueError as error:
            raise TalosError(str(error)) from None
        self._state.queue.append(seat)

    def release_all(self) -> None:
        """Let go of every device, as when a window loses focus. What `press` and `axis` hold stays held."""
        self._state.queue.append(ReleaseDevices())

    def switch(self, context: str) -> None:
        """Make another context of the input map the live one, in place of the one that is."""
        self._stack(self._coming()[:-1], context)

    def push(self, context: str) -> None:
        """Make another context the live one, until `pop`."""
        if len(self._coming()) >= _DEEPEST:
            raise TalosError(f"{_DEEPEST} input contexts are stacked up already; pop each one that is pushed")
        self._stack(self._coming(), context)

    def pop(self) -> None:
        """Go back to the context that was live before the last `push`."""
        *under, top = self._coming()
        if not under:
            raise TalosError(f'there is no input context under "{top}" to go back to; pop only after a push')
        self._state.queue.append(Switch(tuple(under)))

    def _swap(self, old: str | None, new: str | None) -> None:
        """Put `new` in the place of a context that was pushed, wherever that is now. Either may be None."""
        stack = list(self._coming())
        at = max((index for index, name in enumerate(stack) if index and name == old), default=len(stack))
        stack[at : at + 1] = [] if new is None else [new]
        self._state.queue.append(Switch(tuple(stack)))

    @property
    def _next_context(self) -> str:
        """The context that will be live in the next tick."""
        return self._coming()[-1]

    def binding(self, action: str, context: str | None = None) -> Binding:
        """Return an action's controls as `rebind` has left them, by default in the first context that has it."""
        context = self._context_of(action, context)
        for signal in reversed(self._state.queue):
            if isinstance(signal, Bind) and (signal.context, signal.action) == (context, action):
                return signal.binding or self._map.contexts[context][action]
        return self._state.bindings(self._map, context)[action]

    def rebind(self, action: str, *, context: str | None = None, **controls: object) -> None:
        """Give an action other `keys`, `mouse` or `gamepad` controls. With none, it has the input map's again."""
        context = self._context_of(action, context)
        binding = {**msgspec.to_builtins(self.binding(action, context)), **controls} if controls else None
        self._send(Bind, f'rebinding "{action}"', context=context, action=action, binding=binding)

    def _pending_delta(self, action: str, player: int = 1) -> Vec2:
        """Return the degrees of mouse movement that no tick has read yet, so that a drawn frame can show them."""
        motions = [signal for signal in self._state.queue if isinstance(signal, Motion)]
        if motions and action in self._bindings and "mouse" in self._state.devices(player):
            return Vec2(*degrees(self._bindings[action], motions))
        return Vec2(0, 0)

    def _advance(self) -> None:
        """Begin a tick: apply what is queued, and work out each action."""
        state = self._state
        if not state.coast():
            resolution = Resolution(state, self._map, self._roster, self._view_yaw)
            resolution.run(self._share)
            self._publish()
            for plug in resolution.plugged:
                self._emit("gamepad", {"pad": plug.pad, "connected": plug.connected})

    def _save(self) -> InputState:
        """Return the live state, to be encoded before the next change."""
        return self._state

    def _load(self, state: InputState) -> None:
        """Take back a saved state."""
        self._state = deepcopy(state)
        # The scene may have been edited since.
        self._state.contexts = tuple(name for name in state.contexts if name in self._map.contexts) or (
            self._map.active,
        )
        for actions in self._players:
            _show(actions, Channel())
        self._published, self._loads = None, self._loads + 1
        self._publish()

    def _carry(self, hands: InputState) -> None:
        """Keep what the players are doing now, which `save` gave, over a jump to another moment or scene.

        Else a key that was down in that moment would stick, and one that is down now would be lost.
        """
        state, kept = self._state, deepcopy(hands)
        kept.contexts, kept.seating, kept.entities, kept.settled = state.contexts, state.seating, state.entities, False
        kept.rebound = state.rebound
        kept.seat(len(state.players))
        self._load(kept)

    def _publish(self) -> None:
        state = self._state
        for player, (actions, channel) in enumerate(zip(self._players, state.players, strict=False), 1):
            _show(actions, channel)
            if (state.pointer.at or state.wheel) and "mouse" in state.devices(player):
                actions.pointer, actions.wheel = state.pointer.at and Pointer(*state.pointer.at), state.wheel
        self._addressed = {entity: _show(Actions(self._known), each) for entity, each in state.entities.items()}
        published = [channel.readings for channel in state.players], state.wheel
        if published != self._published:
            self._published = published
            self._world.set_resource(for_kernels(*published, self._symbols))

    def _view_yaw(self) -> float:
        return self._world.resource(View).rotation.yaw()

    def _coming(self) -> tuple[str, ...]:
        """Return the stack of contexts as the queue will leave it."""
        switches = (signal.contexts for signal in reversed(self._state.queue) if isinstance(signal, Switch))
        return next(switches, self._state.contexts)

    def _stack(self, under: tuple[str, ...], context: str) -> None:
        if not isinstance(context, str) or context not in self._map.contexts:
            raise TalosError(f'the input map has no context "{context}"{suggest(str(context), self._map.contexts)}')
        self._state.queue.append(Switch((*under, context)))

    def _context_of(self, action: str, context: str | None) -> str:
        contexts = self._map.contexts
        if context is not None and context not in contexts:
            raise TalosError(f'the input map has no context "{context}"{suggest(str(context), contexts)}')
        among = [self._map.active, *contexts] if context is None else [context]
        if (found := next((name for name in among if action in contexts[name]), None)) is None:
            known = {name for each in among for name in contexts[each]}
            raise TalosError(f'the input map has no action "{action}"{suggest(str(action), known)}')
        return found

    def _handle(self, entity: EntityRef) -> int:
        if getattr(entity, "handle", 0) not in self._world:
            raise TalosError(f'input goes to a living entity, such as game["guard"], not {entity!r}')
        return entity.handle

    def _send(self, kind: type[Signal], what: str, **fields: object) -> None:
        self._state.queue.append(_signal(kind, what, fields))


def _signal(kind: type[S], what: str, fields: Mapping[str, object]) -> S:
    try:
        return msgspec.convert(plain(fields, what), kind)
    except msgspec.ValidationError as error:
        raise TalosError(f"{what}: {str(error).replace('`$.', '`')}") from None


def _index(what: str, number: int) -> int:
    if not hasattr(number, "__index__") or not 1 <= number <= MOST_PLAYERS:
        raise TalosError(f"a {what}'s number is from 1 to {MOST_PLAYERS}, not {number!r}")
    return number - 1


def _show(actions: Actions, channel: Channel) -> Actions:
    steer = channel.steer
    actions._readings, actions.pointer, actions.wheel = channel.readings, None, 0.0
    actions._steer = Vec3(steer.way[0] * steer.speed, 0, steer.way[1] * steer.speed) if steer else None
    return actions
