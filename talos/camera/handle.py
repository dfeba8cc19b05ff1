"""`game.camera` and `ctx.camera`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from numbers import Integral, Real
from typing import TYPE_CHECKING, NamedTuple

from talos.camera.components import Camera
from talos.camera.lens import Lens
from talos.core.transform import Transform
from talos.errors import TalosError, suggest
from talos.math import Quat, Vec2, Vec3

if TYPE_CHECKING:
    from talos.camera.plugin import CameraPlugin
    from talos.core.app import App
    from talos.core.plugin import EntityRef


class Ray(NamedTuple):
    """Unpacks into the arguments of `game.raycast`."""

    origin: Vec3
    direction: Vec3


class CameraHandle:
    """Steers the view, and converts between the screen and the world."""

    def __init__(self, app: App, plugin: CameraPlugin) -> None:
        self._app, self._plugin = app, plugin

    @property
    def position(self) -> Vec3:
        """Where the eye is."""
        return self._plugin.view().position

    @property
    def rotation(self) -> Quat:
        """The eye looks along its own -Z."""
        return self._plugin.view().rotation

    def follow(
        self,
        entity: EntityRef | str | int,
        *,
        distance: float | None = None,
        height: float | None = None,
        pitch: float | None = None,
        yaw: float | None = None,
    ) -> None:
        """Cut to a third-person view of an entity, given as itself, its id or its handle.

        The eye trails `distance` metres behind a point `height` above it. It starts `pitch` degrees downwards, and at
        the heading `yaw` in radians, which by default is the entity's. Raises TalosError if there is no such entity.
        """
        given = {"distance": distance, "height": height, "pitch": pitch, "yaw": yaw}
        numbers = {
            name: _number(f"camera.follow's {name}", value) for name, value in given.items() if value is not None
        }
        heading = numbers.pop("yaw", None)
        settings = Camera(**numbers)  # type: ignore[arg-type]
        self._plugin.follow(self._handle(entity), settings, None if heading is None else math.degrees(heading))

    def release(self) -> None:
        """Give the view back to the scene's primary camera, or to the default view."""
        self._plugin.release()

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
        return Lens(self._plugin.view(), width / height), width, height

    def _handle(self, entity: EntityRef | str | int) -> int:
        ids = self._app.ids
        handle = ids.handle_of(entity) if isinstance(entity, str) else getattr(entity, "handle", entity)
        if isinstance(entity, str) and not handle:
            raise TalosError(f'camera.follow: there is no entity "{entity}"{suggest(entity, ids.named())}')
        if not isinstance(handle, Integral):
            raise TalosError(f"camera.follow takes an entity or its id, not {entity!r}")
        self._app.world.get(int(handle), Transform)  # which refuses a dead or unplaced entity
        return int(handle)


def _number(what: str, value: object) -> float:
    if not isinstance(value, Real) or not math.isfinite(value):
        raise TalosError(f"{what} is a finite number, not {value!r}")
    return float(value)


def _numbers(what: str, values: Sequence[float], count: int) -> list[float]:
    if not hasattr(values, "__len__") or len(values) != count:
        raise TalosError(f"{what} is {count} numbers, not {values!r}")
    return [_number(f"each part of {what}", value) for value in values]
