"""Decides where the view is each tick: a rig that code asked for, else the primary camera, else behind the player."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from talos.camera.components import Camera
from talos.camera.follow import Follow, Point, Sweep
from talos.camera.handle import CameraHandle
from talos.core.hierarchy import Parent, world_pose
from talos.core.plugin import Plugin
from talos.core.transform import Transform
from talos.core.view import View
from talos.errors import TalosError
from talos.math import Quat, Vec2, Vec3
from talos.physics.components import LARGEST

if TYPE_CHECKING:
    from talos.core.app import App
    from talos.scene.meta import Meta

STICK_DEGREES_A_SECOND = 160.0
_PROBE_MARGIN = 0.1
_LONGEST_STEP = 5.0  # metres in a tick, past which a camera entity has been cut to, not moved


class CameraState(Struct, frozen=True):
    """The rig in use, if any. Another kind of rig joins the union by its tag."""

    rig: Follow | None = None
    asked: bool = False  # code asked for the rig, so it outranks the scene's cameras


class CameraPlugin(Plugin):
    name = "camera"

    def __init__(self, meta: Meta) -> None:
        self._state = CameraState()
        self._defaults = Camera()
        self._earlier: Follow | View | None  # what the last tick began with, unless it cut away
        self._forget()

    def build(self, game: App) -> None:
        self._app = game
        self._cameras = game.world.query(Camera)
        self._placed = game.world.query(Camera, Transform)
        self.handle = CameraHandle(game, self)
        game.add_context("camera", lambda entity: self.handle)
        game.add_system(lambda app, dt: self._update(dt), "late", name="camera")
        game.on_teleport(self._on_teleport)

    def ready(self) -> None:
        state = self._resolved()
        if state.rig is not None and (target := self._find(state.rig.target)):
            state = CameraState(self._cut_to(state.rig, target), state.asked)  # walls may have come since `follow`
        self._state = state
        self._publish()

    def save(self) -> CameraState:
        return self._state

    def check(self, data: Any) -> None:
        try:
            msgspec.convert(data, CameraState)
        except msgspec.ValidationError as error:
            raise TalosError(f"the saved camera cannot be used: {error}") from None

    def load(self, data: Any) -> None:
        self._state = msgspec.convert(data, CameraState)
        self._forget()

    def follow(self, target: int, settings: Camera, yaw: float | None) -> None:
        """Put a third-person rig behind `target`, at once."""
        self._state, self._earlier = CameraState(self._start(target, settings, yaw), asked=True), None
        self._publish()

    def release(self) -> None:
        """Drop the rig that `follow` set up."""
        self._state, self._earlier = CameraState(), None
        self.ready()

    def view(self) -> View:
        """Return the view as the world stands, which between ticks may be ahead of the `View` resource."""
        return self._view(self._resolved().rig)

    def drawn_view(self, alpha: float) -> View:
        """Return the view `alpha` of the way between the last two ticks, turned by mouse movement still queued."""
        rig, earlier = self._resolved().rig, self._earlier
        if rig is not None:
            if isinstance(earlier, Follow):
                rig = rig.blended(earlier, alpha).turned(*self._stick_turn * (alpha - 1.0))
            return self._view(rig.turned(*self._app.input.pending_delta("look")))
        view = self._view(None)
        if isinstance(earlier, View) and earlier.position.distance(view.position) < _LONGEST_STEP:
            view.position = earlier.position.lerp(view.position, alpha)
            view.rotation = earlier.rotation.slerp(view.rotation, alpha)
        return view

    def _forget(self) -> None:
        """Drop all that is derived or only for drawing."""
        self._earlier = None
        self._published: tuple[int, View] | None = None
        self._stick_turn = Vec2(0, 0)
        self._primary: tuple[object, int, Camera] = (None, 0, self._defaults)
        self._target = ("", 0)
        self._quiet: tuple[int, int] | None = None
        self._cut = False

    def _update(self, dt: float) -> None:
        world = self._app.world
        if self._quiet is not None and self._still_quiet(*self._quiet):
            self._earlier = None
            return
        before, state = self._state, self._resolved()
        eye = self._camera()[0]
        if state.rig is None:
            self._earlier = self._published[1] if self._published and self._published[0] == eye else None
        else:
            self._earlier = state.rig
            state = CameraState(self._advance(state.rig, dt), state.asked)
        if self._cut or (before.rig is None) != (state.rig is None):
            self._earlier = None
        self._state, self._cut = state, False
        self._publish()
        if state.rig is None and not (eye and (world.has(eye, Parent) or self._camera()[1].follow)):
            self._quiet = world.structure, world.mark()

    def _still_quiet(self, structure: int, mark: int) -> bool:
        written = self._cameras.written_since(mark) or self._placed.written_since(mark)
        return not written and structure == self._app.world.structure

    def _advance(self, rig: Follow, dt: float) -> Follow:
        actions = self._app.input.actions
        self._stick_turn = actions.axis("look") * (STICK_DEGREES_A_SECOND * dt)
        rig = rig.turned(*self._stick_turn + actions.delta("look"))
        if not (target := self._find(rig.target)):
            return rig  # it stays where it was, and takes up any entity that is given that id
        return rig.chased(world_pose(self._app.world, target)[0], dt).cleared(self._sweeper(target), dt)

    def _cut_to(self, rig: Follow, target: int) -> Follow:
        """Return the rig at rest behind its target and clear of walls, since it may be drawn before any tick."""
        return rig.chased(world_pose(self._app.world, target)[0], math.inf).cleared(self._sweeper(target), math.inf)

    def _sweeper(self, target: int) -> Sweep:
        physics: Any = self._app.plugins.get("physics")  # by name, so that a scene with no physics imports none
        settings = self._camera()[1]
        # Out to the near plane's corners in a picture twice as wide as it is high.
        radius = settings.near * math.sqrt(1 + 5 * math.tan(math.radians(settings.fov_y) / 2) ** 2) + _PROBE_MARGIN

        def sweep(origin: Point, direction: Point, farthest: float) -> float:
            if physics is None or max(radius, farthest, *map(abs, origin)) > LARGEST:
                return farthest  # physics refuses to look that far out, and has nothing there
            hit = physics.sweep_sphere(origin, direction, radius, farthest, exclude=(target,), fixed_only=True)
            return float(hit.distance) if hit else farthest

        return sweep

    def _on_teleport(self, handle: int) -> None:
        rig = self._state.rig
        if rig is not None and handle == self._find(rig.target):
            self._state = CameraState(self._cut_to(rig, handle), self._state.asked)
            self._earlier = None
        elif handle == self._camera()[0]:
            self._earlier, self._cut = None, True

    def _resolved(self) -> CameraState:
        """Return the state that the world calls for now, without keeping it."""
        state = self._state
        if state.asked:
            return state
        eye, settings = self._camera()
        wanted = settings.follow if eye else self._app.ids.id_of(self._app.player) if self._app.player else ""
        rig = state.rig
        if rig is not None and (rig.target == wanted or not (eye or wanted)):
            if (rig.distance, rig.height) == (settings.distance, settings.height):
                return state
            return CameraState(msgspec.structs.replace(rig, distance=settings.distance, height=settings.height))
        target = self._find(wanted) if wanted else 0
        return CameraState(self._start(target, settings, None) if target else None)

    def _start(self, target: int, settings: Camera, yaw: float | None) -> Follow:
        position, rotation, _ = world_pose(self._app.world, target)
        anchor = (position.x, position.y + settings.height, position.z)
        heading = math.degrees(rotation.yaw()) if yaw is None else yaw
        distance, height, pitch = float(settings.distance), float(settings.height), float(settings.pitch)
        rig = Follow(self._app.ids.id_of(target), distance, height, float(heading), pitch, anchor, anchor)
        return self._cut_to(rig, target)

    def _find(self, id: str) -> int:
        """Return the placed entity with that id, or 0. Finding a numbered id is a search, so the answer is kept."""
        world = self._app.world
        if self._target[0] != id or self._target[1] not in world:
            self._target = id, self._app.ids.handle_of(id)
        handle = self._target[1]
        return handle if handle and world.has(handle, Transform) else 0

    def _camera(self) -> tuple[int, Camera]:
        """Return the first primary camera in entity order and its settings; else 0 and the defaults."""
        world, key = self._app.world, self._primary[0]
        if not isinstance(key, tuple) or key[0] != self._cameras.version or self._cameras.written_since(key[1]):
            primary = [h for (c,) in self._cameras.tables(readonly=True) for h in c.handles[c.primary].tolist()]
            eye = min(primary, key=world.serial, default=0)
            settings = world.copy(eye, Camera) if eye else self._defaults
            self._primary = (self._cameras.version, world.mark()), eye, settings
        return self._primary[1:]

    def _view(self, rig: Follow | None) -> View:
        world = self._app.world
        eye, settings = self._camera()
        view = View(fov_y=settings.fov_y, near=settings.near, far=settings.far, ortho_height=settings.ortho_height)
        if rig is not None:
            view.position, view.rotation = rig.pose()
            look = self._app.input.bindings.get("look")
            view.capture_cursor = look is not None and look.mouse == "delta"
        elif eye:
            placed = world.has(eye, Transform)
            view.position, view.rotation = world_pose(world, eye)[:2] if placed else (Vec3(0, 0, 0), Quat())
        return view

    def _publish(self) -> None:
        view = self._view(self._state.rig)
        if self._published is None or view != self._published[1]:
            self._app.world.set_resource(view)
        self._published, self._quiet = (self._camera()[0], view), None
