"""What can be said to the input system. Each signal waits in one queue and takes effect at the next tick."""

from typing import Annotated

from msgspec import Meta, Struct

Unit = Annotated[float, Meta(ge=-1, le=1)]
Pixels = Annotated[float, Meta(ge=-1e6, le=1e6)]
Ticks = Annotated[int, Meta(ge=1, le=2**31)]


class Hold(Struct, frozen=True, tag="hold"):
    """Put an action at a value for some ticks, or with None until it is put elsewhere."""

    action: str
    value: tuple[Unit, Unit]
    frames: Ticks | None


class Level(Struct, frozen=True, tag="level"):
    """A key, a mouse button or a gamepad's control has moved."""

    control: str
    level: Unit


class Motion(Struct, frozen=True, tag="motion"):
    """The mouse moves by these pixels, +y down, on each of some ticks."""

    delta: tuple[Pixels, Pixels]
    frames: Ticks


class ReleaseDevices(Struct, frozen=True, tag="release"):
    """Every key, button and stick goes back to rest."""


class Switch(Struct, frozen=True, tag="switch"):
    """Another context of the input map becomes the live one."""

    context: str


Signal = Hold | Level | Motion | ReleaseDevices | Switch
