"""The bodies that drive the UI, and the one answer that they all get."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from talos.core.input import gestures
from talos.ui.outcome import Refusal

MOST_UI_EVENTS = 64

_Name = Annotated[str, Meta(min_length=1, max_length=1024)]
_Id = Annotated[_Name, Meta(description='qualified, as "pause:resume", or bare if only one screen has it')]


# The game's own events refuse a field that they do not know. On the wire, such a field is ignored.
class UiMove(gestures.Move, frozen=True, tag="move", forbid_unknown_fields=False):
    """The pointer moves to a logical pixel."""


class UiDown(gestures.Down, frozen=True, tag="down", forbid_unknown_fields=False):
    """The pointer's button goes down."""


class UiUp(gestures.Up, frozen=True, tag="up", forbid_unknown_fields=False):
    """The pointer's button comes up."""


class UiClick(gestures.Click, frozen=True, tag="click", forbid_unknown_fields=False):
    """A down and an up at one place."""


class UiWheel(gestures.Scroll, frozen=True, tag="wheel", forbid_unknown_fields=False):
    """The wheel turns by these pixels; +dy goes on down the content."""


class UiKey(gestures.Key, frozen=True, tag="key", forbid_unknown_fields=False):
    """A key is struck, such as "enter", "shift+tab" or "ctrl+a"."""


class UiText(gestures.Text, frozen=True, tag="text", forbid_unknown_fields=False):
    """Characters are typed into the field that has the focus."""


class UiComposition(gestures.Composition, frozen=True, tag="composition", forbid_unknown_fields=False):
    """An input method shows this text, which is not typed yet; "" ends it."""


class UiNav(gestures.Nav, frozen=True, tag="nav", forbid_unknown_fields=False):
    """A gamepad's direction is pressed."""


class UiResize(gestures.Resize, frozen=True, tag="resize", forbid_unknown_fields=False):
    """The view takes this size in device pixels, as if a window had."""


UiInputEvent = UiMove | UiDown | UiUp | UiClick | UiWheel | UiKey | UiText | UiComposition | UiNav | UiResize


class UiInputRequest(Struct, frozen=True):
    """Events that are applied in order, with no tick between them."""

    events: Annotated[tuple[UiInputEvent, ...], Meta(max_length=MOST_UI_EVENTS)]


class UiActivateRequest(Struct, frozen=True):
    """Press and release the pointer on a node."""

    id: _Id


class UiFocusRequest(Struct, frozen=True, omit_defaults=True):
    """Press Tab until a node has the focus, or press a gamepad's direction once. Give exactly one."""

    id: _Id | None = None
    direction: gestures.Direction | None = None

    def __post_init__(self) -> None:
        if (self.id is None) == (self.direction is None):
            raise ValueError("give exactly one of `id` and `direction`")


class UiThemeRequest(Struct, frozen=True):
    theme: Annotated[str, Meta(max_length=1024)]


class UiScaleRequest(Struct, frozen=True):
    scale: Annotated[float, Meta(ge=0.5, le=4)]


class UiLocaleRequest(Struct, frozen=True):
    locale: Annotated[str, Meta(max_length=1024)]


class UiPushRequest(Struct, frozen=True, omit_defaults=True):
    """Open a screen on top of the stack or, with `replace`, in the place of the top one."""

    screen: _Name
    props: dict[str, Any] | None = None
    replace: bool = False


class UiResponse(Struct, frozen=True, omit_defaults=True):
    """What came of driving the UI. `stack` is bottom first, and `handled` counts the events that were applied."""

    ok: bool
    op: str
    frame: int
    stack: list[str]
    focus: str | None = None
    activated: list[str] = []
    submitted: list[str] = []
    handled: int | None = None
    refused: Refusal | None = None


UiRequest = (
    UiActivateRequest
    | UiFocusRequest
    | UiInputRequest
    | UiThemeRequest
    | UiScaleRequest
    | UiLocaleRequest
    | UiPushRequest
)
