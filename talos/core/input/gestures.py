"""What can be said to the UI. Places are in its logical pixels, from the top left."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Direction = Literal["up", "down", "left", "right"]
Place = Annotated[float, Meta(ge=-1e6, le=1e6)]
Side = Annotated[int, Meta(ge=1, le=10**6)]
Typed = Annotated[str, Meta(max_length=65536)]


class _Event(Struct, frozen=True, tag_field="type", forbid_unknown_fields=True):
    pass


class Move(_Event, frozen=True, tag="move"):
    """The pointer moves."""

    x: Place
    y: Place


class Down(_Event, frozen=True, tag="down"):
    """The pointer's button goes down."""

    x: Place
    y: Place


class Up(_Event, frozen=True, tag="up"):
    """The pointer's button comes up."""

    x: Place
    y: Place


class Click(_Event, frozen=True, tag="click"):
    """A `Down` and an `Up` at one place."""

    x: Place
    y: Place


class Scroll(_Event, frozen=True, tag="wheel"):
    """The wheel turns by these pixels; +dy goes on down the content."""

    x: Place
    y: Place
    dx: Place = 0.0
    dy: Place = 0.0


class Key(_Event, frozen=True, tag="key"):
    """A key is struck, such as "enter", "shift+tab" or "ctrl+a"."""

    key: Annotated[str, Meta(min_length=1, max_length=64)]


class Text(_Event, frozen=True, tag="text"):
    """Characters are typed."""

    text: Typed


class Composition(_Event, frozen=True, tag="composition"):
    """An input method shows this text, which is not typed yet; "" ends it."""

    text: Typed


class Nav(_Event, frozen=True, tag="nav"):
    """A gamepad's direction is pressed."""

    direction: Direction


class Resize(_Event, frozen=True, tag="resize"):
    """The window has this many device pixels, and its display this scale. The insets are in logical pixels."""

    width: Side
    height: Side
    scale: Annotated[float, Meta(ge=0.1, le=16)] = 1.0
    insets: tuple[Place, Place, Place, Place] = (0.0, 0.0, 0.0, 0.0)  # top, right, bottom, left


UiEvent = Move | Down | Up | Click | Scroll | Key | Text | Composition | Nav | Resize
