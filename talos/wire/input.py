"""Synthetic input: the events of `POST /input`, its answer, and the map that `GET /input` shows."""

from typing import Annotated, Any

from msgspec import Meta, Struct

MOST_INPUTS = 64

_Frames = Annotated[int, Meta(ge=1, le=600)]
_Unit = Annotated[float, Meta(ge=-1, le=1)]
_Pixels = Annotated[float, Meta(ge=-2000, le=2000)]


class ActionInput(Struct, frozen=True, tag="action", omit_defaults=True):
    """Hold a button for `frames` ticks or, without `held`, let it go."""

    name: str
    held: bool = False
    frames: _Frames = 1
    entity: str | None = None

    def __post_init__(self) -> None:
        if self.frames > 1 and not self.held:
            raise ValueError('`frames` above 1 needs `"held": true`, since an action that is not held is a release')


class AxisInput(Struct, frozen=True, tag="axis", omit_defaults=True):
    """Push a stick for `frames` ticks or, with `sustain`, until it is placed again."""

    name: str
    value: tuple[_Unit, _Unit]
    frames: _Frames = 1
    sustain: bool = False
    entity: str | None = None


class SteerInput(Struct, frozen=True, tag="steer", omit_defaults=True):
    """Walk along the world direction `[x, z]`, at `speed` or else the controller's own."""

    dir: tuple[_Unit, _Unit]
    speed: Annotated[float, Meta(ge=0)] | None = None
    frames: _Frames = 1
    entity: str | None = None


class MouseInput(Struct, frozen=True, tag="mouse", omit_defaults=True):
    """Move the mouse by `delta` pixels on each of `frames` ticks."""

    delta: tuple[_Pixels, _Pixels]
    frames: _Frames = 1


class KeyInput(Struct, frozen=True, tag="key"):
    """Put a key down, where it stays, or let it up."""

    code: str
    down: bool


InputEvent = ActionInput | AxisInput | SteerInput | MouseInput | KeyInput
InputEvents = Annotated[tuple[InputEvent, ...], Meta(max_length=MOST_INPUTS)]


class InputRequest(Struct, frozen=True):
    """Events that act in order, at the next tick."""

    actions: InputEvents


class InputResponse(Struct, frozen=True, omit_defaults=True):
    """`frame` is the tick before the first that sees the input; `unbound` names what nothing reads."""

    accepted: int
    frame: int
    unbound: tuple[str, ...] = ()


class InputReceiver(Struct, frozen=True):
    """The entity that the first player drives."""

    entity: str
    scripts: Annotated[tuple[str, ...], Meta(description="the modules of its running behaviours")]
    native: Annotated[bool, Meta(description="whether the engine itself moves it by the player's actions")]


class InputStateView(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """Where a press goes. `scene` is absent for a game that is all code, and `input` for the built-in map."""

    scene: str | None = None
    input: Annotated[dict[str, Any], Meta(description="the scene's `meta.input`")] | None = None
    context: str
    frame: int
    receiver: InputReceiver | None = None
    unrouted: Annotated[tuple[str, ...], Meta(description="entities whose behaviours read input that cannot come")]
