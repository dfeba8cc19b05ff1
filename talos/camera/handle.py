"""`game.camera` and `ctx.camera`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict, Unpack

from talos.camera.components import Camera
from talos.camera.lens import Lens
from talos.camera.rigs import Turning
from talos.camera.shake import Shake
from talos.core.closed import Closed
from talos.core.plain import plain
from talos.core.transform import Transform
from talos.ecs import schema_of
from talos.errors import TalosError, suggest
from talos.math import Quat, Vec2, Vec3

if TYPE_CHECKING:
    from talos.camera.director import Asked
    from talos.camera.plugin import CameraPlugin
    from talos.camera.rigs import Arm
    from talos.core.app import App
    from talos.core.plugin import EntityRef


class Settings(TypedDict, total=False):
    """The camera component's fields, and `yaw`: a heading in radians, which by default is the entity's."""

    yaw: float
    pitch: float
    distance: float
    height: float
    chase: float | None
    spin: float
    look: Literal["auto", "mouse", "drag", "none"]
    collide: bool
    fit: Sequence[float]
    bounds: Sequence[Sequence[float]] | None
    fov_y: float
    ortho_height: float
    near: float
    far: float


class Ray(NamedTuple):
    """Unpacks into the arguments of `game.raycast`."""

    origin: Vec3
    direction: Vec3

    def meet(self, *, x: float | None = None, y: float | None = None, z: float | None = None) -> Vec3 | None:
        """Return where it crosses a plane, such as `y=0` for the ground or `z=0` in 2D; None if it never does."""
        given = [(axis, level) for axis, level in enumerate((x, y, z)) if level is not None]
        if len(given) != 1:
            raise TalosError("a ray meets one plane: write meet(y=0) for the ground, or meet(z=0) in 2D")
        axis, level = given[0]
        gap, pace = _number("a plane's place", level) - self.origin[axis], self.direction[axis]
        return self.origin + self.direction * (gap / pace) if abs(pace) > 1e-7 and gap / pace >= 0 else None


class CameraHandle(Closed):
    """Steers the view, and converts between the screen and the world.

    An entity is given as itself, its id or its handle. A wrong call raises TalosError, and changes nothing.
    """

    _instead = "use camera.set(...), or cut to a rig such as camera.fixed(position, look_at)"

    def __init__(self, app: App, plugin: CameraPlugin) -> None:
        self._app, self._plugin = app, plugin

    @property
    def position(self) -> Vec3:
        """Where the eye is, but for any shake."""
        view, (width, height) = self._plugin.view(), self._app.picture_size
        return view.position if view.low == view.high else Vec3(*Lens(view, width / height).position)

    @property
    def rotation(self) -> Quat:
        """The eye looks along its own -Z."""
        return self._plugin.view().rotation

    @property
    def kind(self) -> str:
        """The rig's name; or "scene", when the view is from a camera entity's own transform."""
        rig, (eye, settings) = self._plugin.rig, self._plugin.brief
        return rig.kind if rig else "2d" if settings.rig == "2d" else "scene" if eye else "fixed"

    @property
    def arm(self) -> Arm | None:
        """What the spring arm is doing; None unless the rig is third-person or orbit."""
        return self._plugin.arm()

    @property
    def shaking(self) -> bool:
        """Whether a shake is under way."""
        return self._plugin.state.shake is not None

    def follow(self, entity: EntityRef | str | int, **settings: Unpack[Settings]) -> None:
        """Cut to a view that follows an entity: in the third person or, in 2D, from the front."""
        self._ask("follow", settings, follow=self._id("follow", entity))

    def first_person(self, entity: EntityRef | str | int, **settings: Unpack[Settings]) -> None:
        """Cut to the view from `height` above an entity's position. The entity is not drawn, but for its shadow."""
        self._ask("first_person", settings, rig="first-person", follow=self._id("first_person", entity))

    def orbit(self, centre: EntityRef | str | int | Sequence[float], **settings: Unpack[Settings]) -> None:
        """Cut to a view that circles an entity or a point: a drag turns it, and the wheel zooms."""
        self._ask_at("orbit", centre, settings, {})

    def fixed(
        self, position: Sequence[float], look_at: EntityRef | str | int | Sequence[float], **settings: Unpack[Settings]
    ) -> None:
        """Cut to an eye that stays at `position`, and watches an entity or a point."""
        self._ask_at("fixed", look_at, settings, {"eye": tuple(_numbers("camera.fixed's position", position, 3))})

    def fit(self, low: Sequence[float], high: Sequence[float]) -> None:
        """Cut to a 2D view that shows the whole rectangle between two corners, at any aspect."""
        corners = [_numbers("a corner for camera.fit", corner, 2) for corner in (low, high)]
        self._ask("fit", {"bounds": corners}, rig="2d")

    def set(self, **settings: Unpack[Settings]) -> None:
        """Change the view that is in use, with no cut. `yaw` and `pitch` turn it."""
        asked, yaw = self._checked("set", settings)
        pitch = asked.pop("pitch", None)
        if (yaw, pitch) != (None, None) and not isinstance(self._plugin.rig, Turning):
            raise TalosError(f'camera.set: a "{self.kind}" view has no yaw or pitch; call camera.follow or orbit first')
        self._plugin.adjust(asked, yaw, pitch)

    def release(self) -> None:
        """Give the view back to the scene's primary camera, or to the default view."""
        self._plugin.release()

    def override(self, position: Sequence[float] | None = None, look_at: Sequence[float] | None = None) -> None:
        """Take pictures from `position` towards a point; with neither, from the game's view again. Play cannot tell."""
        if position is None and look_at is None:
            self._plugin.override = None
            return
        eye = Vec3(*_numbers("camera.override's position", position, 3))
        way = Vec3(*_numbers("camera.override's look_at", look_at, 3)) - eye
        if not math.hypot(*way) >= 1e-6:
            raise TalosError("camera.override looks from one point to another; give two that differ")
        self._plugin.override = eye, Quat.look_at(way)

    def shake(self, strength: float = 0.5, seconds: float = 0.4) -> None:
        """Shake the picture, dying away over `seconds`. A strength of 1 is violent, and 0 stops a shake."""
        strength, seconds = _number("camera.shake's strength", strength), _number("camera.shake's seconds", seconds)
        if not (0 <= strength <= 10 and 0 < seconds <= 3600):
            raise TalosError("camera.shake takes a strength from 0 to 10, and more than 0 seconds, up to 3600")
        self._plugin.shake(Shake(strength, seconds) if strength else None)

    def ray(self, x: float, y: float, size: tuple[int, int] | None = None) -> Ray:
        """Return the ray through a pixel, counted from the top left of a picture of `size`, by default the game's."""
        lens, width, height = self._lens(size)
        origin, direction = lens.ray(_number("camera.ray's x", x) / width, _number("camera.ray's y", y) / height)
        return Ray(Vec3(*origin), Vec3(*direction))

    def project(self, point: Sequence[float], size: tuple[int, int] | None = None) -> Vec2 | None:
        """Return the pixel at which `point` shows, which may be off the picture; None if it is behind the eye."""
        lens, width, height = self._lens(size)
        found = lens.project(_numbers("camera.project's point", point, 3))
        return None if found is None else Vec2(found[0] * width, found[1] * height)

    def _lens(self, size: tuple[int, int] | None) -> tuple[Lens, float, float]:
        width, height = _numbers("a picture's size", self._app.picture_size if size is None else size, 2)
        if width <= 0 or height <= 0:
            raise TalosError(f"a picture's size is its width and height in pixels, not {size!r}")
        view, jolt, *_ = self._plugin.framing()
        return Lens(view, width / height, jolt), width, height

    def _ask_at(self, rig: str, target: Any, settings: Settings, fields: dict[str, Any]) -> None:
        if isinstance(target, str) or not hasattr(target, "__len__"):
            self._ask(rig, settings, fields, rig=rig, follow=self._id(rig, target))
        else:
            spot = tuple(_numbers(f"the point for camera.{rig}", target, 3))
            self._ask(rig, {"height": 0.0, **settings}, {**fields, "spot": spot}, rig=rig)

    def _ask(self, verb: str, settings: Settings, fields: dict[str, Any] | None = None, **chosen: str) -> None:
        asked, yaw = self._checked(verb, settings)
        self._plugin.ask({**asked, **chosen}, yaw, **fields or {})

    def _checked(self, verb: str, settings: Settings) -> tuple[Asked, float | None]:
        """Return the settings as plain data, and apart from them the yaw in degrees."""
        for name, value in settings.items():
            if name not in Settings.__annotations__:
                raise TalosError(f'camera.{verb} has no setting "{name}"{suggest(name, Settings.__annotations__)}')
            if name == "yaw" or isinstance(value, float):
                _number(f"camera.{verb}'s {name}", value)
        asked: Asked = plain(settings, f"a setting of camera.{verb}")
        yaw = asked.pop("yaw", None)
        before = self._plugin.brief.settings
        Camera(**{"near": before.near, "far": before.far, **schema_of(Camera).convert(asked)})
        return asked, None if yaw is None else math.degrees(math.remainder(yaw, math.tau))

    def _id(self, verb: str, entity: EntityRef | str | int) -> str:
        ids = self._app._ids
        handle = ids.handle_of(entity) if isinstance(entity, str) else getattr(entity, "handle", entity)
        if isinstance(entity, str) and not handle:
            raise TalosError(f'camera.{verb}: there is no entity "{entity}"{suggest(entity, ids.named())}')
        if not isinstance(handle, Integral):
            raise TalosError(f"camera.{verb} takes an entity or its id, not {entity!r}")
        self._app.world.get(int(handle), Transform)  # which refuses a dead or unplaced entity
        return ids.id_of(int(handle))


def _number(what: str, value: object) -> float:
    if not isinstance(value, Real) or not abs(float(value)) <= 1e30:
        raise TalosError(f"{what} is a finite number, not {value!r}")
    return float(value)


def _numbers(what: str, values: Sequence[float] | None, count: int) -> list[float]:
    if values is None or not hasattr(values, "__len__") or len(values) != count:
        raise TalosError(f"{what} is {count} numbers, not {values!r}")
    return [_number(f"each part of {what}", value) for value in values]
