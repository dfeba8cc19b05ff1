"""What can be said to the input system. Each signal waits in one queue and takes effect at the next tick."""

from typing import Annotated

from msgspec import Meta, Struct

from talos.core.input.bindings import Binding
from talos.core.input.devices import MOST_PLAYERS, Seating
from talos.core.input.gestures import Side, UiEvent

Unit = Annotated[float, Meta(ge=-1, le=1)]
Pixels = Annotated[float, Meta(ge=-1e6, le=1e6)]
Ticks = Annotated[int, Meta(ge=1, le=2**31)]
Player = Annotated[int, Meta(ge=1, le=MOST_PLAYERS)]


class Hold(Struct, frozen=True, tag="hold"):
    """Put an action at a value for some ticks, or with None until it is put elsewhere."""

    action: str
    value: tuple[Unit, Unit]
    frames: Ticks | None
    player: Player = 1
    entity: int = 0  # if not 0, the input is for this entity, whoever plays it


class Steer(Struct, frozen=True, tag="steer"):
    """Walk a character along a direction in the world, with its `move` stick held to match."""

    way: tuple[Unit, Unit]  # x and z, of length 1 or 0
    speed: float  # metres a second
    push: Unit  # how far over the stick is
    by_view: bool  # the character reads its stick relative to the view
    frames: Ticks
    entity: int


class Level(Struct, frozen=True, tag="level"):
    """A key, a mouse button or a gamepad's control has moved."""

    control: str
    level: Unit


class Motion(Struct, frozen=True, tag="motion"):
    """The mouse moves by these pixels, +y down, on each of some ticks."""

    delta: tuple[Pixels, Pixels]
    frames: Ticks


class Point(Struct, frozen=True, tag="point"):
    """The free pointer is at this pixel of a picture of this size; or, with None, is over no picture."""

    at: tuple[Pixels, Pixels, tuple[Side, Side]] | None


class Wheel(Struct, frozen=True, tag="wheel"):
    """The wheel turns by these notches, positive away from the player."""

    notches: Annotated[float, Meta(ge=-1000, le=1000)]


class Plug(Struct, frozen=True, tag="plug"):
    """A gamepad comes or goes."""

    pad: Player
    connected: bool


class Seat(Struct, frozen=True, tag="seat"):
    """The devices are shared out afresh."""

    seating: Seating


class ReleaseDevices(Struct, frozen=True, tag="release"):
    """Every key, button and stick goes back to rest."""


class Halt(Struct, frozen=True, tag="halt"):
    """Something ends before its time, and unfelt if no tick has seen it: a steer, a key, or else the mouse's motion."""

    entity: int = 0
    key: str = ""


class Switch(Struct, frozen=True, tag="switch"):
    """These become the stack of contexts, of which the last is live."""

    contexts: Annotated[tuple[str, ...], Meta(min_length=1)]


class Gesture(Struct, frozen=True, tag="gesture"):
    """Something for the UI alone, such as a typed character."""

    event: UiEvent


class Bind(Struct, frozen=True, tag="bind"):
    """An action gets other controls; with None, those of the input map again."""

    context: str
    action: str
    binding: Binding | None


Signal = Hold | Steer | Level | Motion | Point | Wheel | Plug | Seat | ReleaseDevices | Halt | Switch | Gesture | Bind
