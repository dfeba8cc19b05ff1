"""What a character is asked to do in a tick: by a player's input, by code, or by a tool that steers it."""

import math
from enum import Enum

from msgspec import Struct

from talos.core.app import App
from talos.core.view import View
from talos.errors import TalosError
from talos.math import Vec2, Vec3
from talos.physics.backend import CAPABILITIES
from talos.physics.components import Controller
from talos.physics.feeler import ZERO
from talos.scene.meta import Meta

_STICK_DOWN = -0.5
_FASTEST_STEER = 1000.0  # metres a second


class Space(Enum):
    """The kind of world that characters walk in."""

    SOLID = "3D"
    SIDE_ON = "2D, under gravity"
    TOP_DOWN = "2D, without gravity"

    @staticmethod
    def of(meta: Meta) -> "Space":
        """Return a scene's."""
        if not CAPABILITIES[meta.physics].planar:
            return Space.SOLID
        return Space.SIDE_ON if meta.gravity[1] else Space.TOP_DOWN

    def to_world(self, x: float, y: float) -> Vec3:
        """Return the vector in the world for a way across the map, on which y is -Z, or in 2D +Y."""
        return Vec3(x, 0, 0.0 - y) if self is Space.SOLID else Vec3(x, y if self is Space.TOP_DOWN else 0, 0)

    def to_map(self, way: Vec3) -> Vec2:
        """Undo `to_world`."""
        return Vec2(way.x, -way.z if self is Space.SOLID else way.y if self is Space.TOP_DOWN else 0)


class Wish(Struct):
    """One tick's orders."""

    velocity: Vec3
    jump: bool  # asked for by code
    drop: bool
    pressed: bool = False  # the jump button, in this tick
    held: bool = False
    down: bool = False  # the stick, side-on


def stick_on_map(app: App, stick: Vec2, settings: Controller, space: Space) -> Vec2:
    """Return the way across the map that a move stick means."""
    x, y = stick
    if not (x or y):
        return stick
    if space is Space.SIDE_ON:  # holding up or down as well must not slow a run
        return Vec2(x * min(math.hypot(x, y), 1.0) / max(abs(x), abs(y)), 0)
    turned = space is Space.SOLID and settings.input_basis == "camera"
    return stick.rotated(app.world.resource(View).rotation.yaw()) if turned else stick


def read_wish(app: App, entity: int, settings: Controller, controller: Controller, space: Space) -> Wish:
    """Return a character's orders, changing nothing. `settings` is a copy of the live `controller`."""
    (x, y), speed = controller.move, settings.speed
    if not math.isfinite(x + y):
        raise TalosError(f"its controller's move is [{x:g}, {y:g}]; make it finite")
    wish = Wish(ZERO, controller.jump, controller.drop)
    if (
        settings.input == "auto"
        and (actions := app.input._actions_for(entity))
        and (actions._readings or actions._steer)
    ):
        wish.pressed, wish.held = actions.pressed("jump"), actions.held("jump")
        if actions._steer is not None:
            wish.velocity = space.to_world(actions._steer.x, -actions._steer.z).clamp_length(_FASTEST_STEER)
            return wish
        stick = actions.axis("move")
        across, ahead = stick_on_map(app, stick, settings, space)
        x, y = x + across, y + ahead
        wish.down = space is Space.SIDE_ON and stick.y < _STICK_DOWN
        speed *= settings.sprint if actions.held("sprint") else 1.0
    if x or y:
        speed /= max(abs(x) if space is Space.SIDE_ON else math.hypot(x, y), 1.0)
        wish.velocity = space.to_world(x * speed, y * speed)
    return wish
