"""Works out what the world asks of the camera: whose settings hold, which rig, and what it films."""

from __future__ import annotations

import math
from copy import copy
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from talos.camera.components import Camera
from talos.camera.lens import near_radius
from talos.camera.rigs import AnyRig, Fixed, Point, Shot
from talos.camera.walls import Walls
from talos.core.hierarchy import world_pose
from talos.core.transform import Transform
from talos.ecs import schema_of
from talos.math import Quat, Vec2
from talos.physics.vehicle import Vehicle

if TYPE_CHECKING:
    from talos.core.app import App
    from talos.scene.meta import Meta

Asked = dict[str, Any]  # the settings that code gave, by field

_LENS = ("fov_y", "near", "far", "ortho_height")
_LOOKS: dict[str, Literal["drag", "none"]] = {"orbit": "drag", "fixed": "none", "2d": "none"}
_PROBE_MARGIN = 0.02
_VEHICLE_CHASE = 4.0
_FLAT_HEIGHT = 12.0
_UNTURNED = Quat()


class Brief(NamedTuple):
    """The settings in force, filled in. `eye` is the camera entity that they came from, or 0."""

    eye: int
    settings: Camera


def probe_radius(settings: Camera) -> float:
    """Return the radius of a ball round the eye that holds the near plane."""
    return near_radius(settings.near, settings.fov_y) + _PROBE_MARGIN


def settings_of(asked: Asked) -> Camera:
    """Return what code gave as a component. Its near and far may come from different places, and so may clash."""
    settings = Camera()
    for name, value in schema_of(Camera).convert(asked).items():
        setattr(settings, name, value)
    return settings


class Director:
    """All that it keeps is derived from the world, and none of it is saved."""

    def __init__(self, app: App, meta: Meta) -> None:
        self._app, self._meta = app, meta
        self._planar = meta.physics != "rapier"
        self._cameras = app.world.query(Camera)
        self._primary: tuple[int, int, Brief] = (-1, 0, Brief(0, Camera()))
        self._brief: tuple[Asked | None, Asked, Brief | None, Brief] = (None, {}, None, self._primary[2])
        self._target = ("", 0, -1, 0)  # an id and its entity; a structure, and what `find` gave then

    def brief(self, asked: Asked | None, tuning: Asked) -> Brief:
        """Return what code asked for, over the primary camera's lens; else that camera's settings, or the defaults."""
        primary = self._primary_camera()
        if self._brief[0] is not asked or self._brief[1] is not tuning or self._brief[2] is not primary:
            eye, settings = primary.eye, copy(primary.settings) if primary.eye else settings_of(tuning)
            if asked is not None:
                eye, settings = 0, settings_of({name: getattr(settings, name) for name in _LENS} | asked)
            self._brief = asked, tuning, primary, Brief(eye, self._filled_in(settings, asked is None and not eye))
        return self._brief[3]

    def target(self, brief: Brief) -> str:
        """Return the id of what a scene's camera, or the default one, should film; "" for nothing."""
        eye, settings = brief
        if settings.follow or (eye and settings.rig in ("fixed", "2d")):
            return settings.follow
        handle = eye if settings.rig == "orbit" else self._app.player
        return self._app._ids.id_of(handle) if handle else ""

    def find(self, id: str) -> int:
        """Return the placed entity with that id, or 0. Finding a numbered id is a search, so the answer is kept."""
        world, (known, handle, structure, placed) = self._app.world, self._target
        if known != id or structure != world._structure or not handle:
            if known != id or handle not in world:
                handle = self._app._ids.handle_of(id)
            placed = handle if handle and world.has(handle, Transform) else 0
            self._target = id, handle, world._structure, placed
        return placed

    def shot(self, rig: AnyRig, brief: Brief) -> Shot:
        """Return what `rig` is to film. One that has lost its entity films where that was."""
        (eye, settings), target = brief, self.find(rig.target)
        position, turn, chase = rig.spot, _UNTURNED, 0.0
        if target:
            (x, y, z), rotation, _ = world_pose(self._app.world, target)
            if math.isfinite(x + y + z + sum(rotation)):
                position, turn, chase = (x, y, z), rotation, self._chase(target, settings)
        physics: Any = self._app._plugins.get("physics")  # by name, so that a scene with no physics imports none
        perspective = not (settings.ortho_height or any(settings.fit))
        solid = physics is not None and settings.collide and perspective and not self._planar
        walls = Walls(self._app, physics.queries if solid else None, target, probe_radius(settings))
        return Shot(settings, position, turn, chase, walls, self.stand(eye) if eye and type(rig) is Fixed else None)

    def stand(self, eye: int) -> Point:
        """Return where a camera entity is."""
        world = self._app.world
        x, y, z = world_pose(world, eye)[0] if world.has(eye, Transform) else (0.0, 0.0, 0.0)
        return x, y, z

    def _chase(self, target: int, settings: Camera) -> float:
        if settings.chase is not None:
            return settings.chase
        return _VEHICLE_CHASE if settings.rig != "orbit" and self._app.world.has(target, Vehicle) else 0.0

    def _filled_in(self, settings: Camera, by_default: bool) -> Camera:
        settings.far = max(settings.far, settings.near * 1.001)
        if settings.rig == "auto":
            flat = self._planar or settings.bounds or any(settings.fit)
            settings.rig = "2d" if flat else "third-person" if settings.follow or by_default else "fixed"
        if settings.look == "auto":
            settings.look = _LOOKS.get(settings.rig, "mouse")
        if settings.rig == "2d":
            if by_default and (box := self._meta.bounds):
                settings.bounds = box[0][:2], box[1][:2]
            if not (settings.ortho_height or any(settings.fit)):
                settings.fit = Vec2(0, _FLAT_HEIGHT)
                if settings.bounds and not (settings.follow or by_default):
                    settings.fit = Vec2(*settings.bounds[1]) - settings.bounds[0]
        return settings

    def _primary_camera(self) -> Brief:
        world, (version, mark, known) = self._app.world, self._primary
        if version != self._cameras._membership or self._cameras._was_written(mark):
            primary = [h for (c,) in self._cameras.tables(readonly=True) for h in c.handles[c.primary].tolist()]
            eye = min(primary, key=world._serial, default=0)
            known = Brief(eye, world.copy(eye, Camera) if eye else Camera())
            self._primary = self._cameras._membership, world._mark(), known
        return known
