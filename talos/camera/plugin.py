"""Places the view each tick: by a rig that code asked for, else by the primary camera, else on the player."""

from __future__ import annotations

import math
from copy import copy
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from talos.camera.components import Camera
from talos.camera.director import Asked, Brief, Director, probe_radius, settings_of
from talos.camera.handle import CameraHandle
from talos.camera.rigs import CUT, FLAT_Z, LONGEST_STEP, RIGS, AnyRig, Arm, FirstPerson, Orbit, ThirdPerson, Turning
from talos.camera.shake import STILL, Jolt, Shake
from talos.core.hierarchy import Parent, world_pose
from talos.core.plugin import Plugin
from talos.core.transform import Transform
from talos.core.view import View
from talos.ecs import schema_of
from talos.errors import TalosError
from talos.math import Quat, Vec2, Vec3

if TYPE_CHECKING:
    from talos.core.app import App
    from talos.scene.meta import Meta

STICK_DEGREES_A_SECOND = 160.0
_FLAT_CENTRE = (0.0, 3.0, 0.0)  # of a 2D view with nothing to go by; the ground is most often at y = 0
_VIEW_FIELDS = tuple(field.name for field in schema_of(View).fields)


class CameraState(Struct, frozen=True):
    """All that the camera saves."""

    rig: AnyRig | None = None
    asked: Asked | None = None  # if code asked for the rig, which then outranks the scene's cameras
    tuning: Asked = {}  # what code has set on the default view
    shake: Shake | None = None


class Framing(NamedTuple):
    """All that a picture takes from the camera. The entity `veiled` is faded out by the share `fade`."""

    view: View
    jolt: Jolt = STILL
    veiled: int = 0
    fade: float = 0.0


class CameraPlugin(Plugin):
    name = "camera"

    def __init__(self, meta: Meta) -> None:
        self._meta, self._state = meta, CameraState()
        self.override: tuple[Vec3, Quat] | None = None  # an onlooker's eye: for pictures alone, so never saved
        self._earlier: AnyRig | View | None  # what the last tick began with, unless it cut away

    def build(self, game: App) -> None:
        self._app = game
        self._cameras = game.world.query(Camera)
        self._placed = game.world.query(Camera, Transform)
        self._forget()
        self.handle = CameraHandle(game, self)
        game.add_context("camera", lambda entity: self.handle)
        game.add_system(lambda app, dt: self._update(dt), "late", name="camera")
        game._when_teleported(self._on_teleport)

    def ready(self) -> None:
        rig = self.rig
        self._cut(rig and self._at_rest(rig))  # walls may have come since the rig was asked for

    def save(self) -> CameraState:
        return self._state

    def check(self, data: Any) -> None:
        try:
            state = msgspec.convert(data, CameraState)
        except msgspec.ValidationError as error:
            raise TalosError(f"the saved camera cannot be used: {error}") from None
        for asked in (state.asked or {}, state.tuning):
            settings_of(asked)

    def load(self, data: Any) -> None:
        self._state = msgspec.convert(data, CameraState)
        self._forget()

    @property
    def state(self) -> CameraState:
        return self._state

    @property
    def brief(self) -> Brief:
        """The settings in force."""
        return self._director.brief(self._state.asked, self._state.tuning)

    @property
    def rig(self) -> AnyRig | None:
        """The rig that the world calls for now. Reading it keeps nothing."""
        return self._rig(self.brief)

    def ask(self, asked: Asked, yaw: float | None = None, **fields: Any) -> None:
        """Cut to a rig with these settings. `fields` are the rig's own, and `yaw` is in degrees."""
        kind = self._director.brief(asked, self._state.tuning).settings.rig
        self._state = replace(self._state, asked={**asked, "rig": kind})
        rig = RIGS[kind](asked.get("follow", ""), **fields)
        self._cut(self._start(rig, yaw, asked.get("pitch")))

    def adjust(self, settings: Asked, yaw: float | None, pitch: float | None) -> None:
        """Change the rig in use, with no cut. A scene's camera keeps its settings in its component."""
        rig, state, eye = self.rig, self._state, self.brief.eye
        if settings and eye:
            camera = self._app.world.get(eye, Camera)
            for name, value in settings.items():
                setattr(camera, name, value)
        elif state.asked is None:
            self._state = replace(state, tuning=state.tuning | settings)
        else:
            self._state = replace(state, asked=state.asked | settings)
        if isinstance(rig, Turning) and (yaw, pitch) != (None, None):
            rig = rig.facing(rig.yaw if yaw is None else yaw, rig.pitch if pitch is None else float(pitch))
        if isinstance(rig, ThirdPerson):
            rig = rig.swept_again(self._director.shot(rig, self.brief))
        self._state = replace(self._state, rig=rig)
        self._state = replace(self._state, rig=self.rig)  # the settings may call for another kind
        self._publish(self.brief)

    def release(self) -> None:
        """Drop the rig that code asked for."""
        if self._state.asked is not None:
            self._state = replace(self._state, rig=None, asked=None)
            self.ready()

    def shake(self, shake: Shake | None) -> None:
        """Shake the picture, unless it is shaking harder already. With None, stop."""
        now = self._state.shake
        if shake is None or now is None or shake.left >= now.left:
            self._state = replace(self._state, shake=shake)

    def face(self, handle: int, yaw: float) -> None:
        """Turn the rig to a heading in radians, if it films that entity and can turn."""
        rig = self.rig
        if isinstance(rig, Turning) and handle == self._director.find(rig.target):
            self._cut(self._at_rest(rig.facing(math.degrees(yaw), rig.pitch)))

    def arm(self) -> Arm | None:
        """Return what the spring arm is doing, if the view is on one."""
        return self._arm(self.rig)

    def view(self) -> View:
        """Return the view as the world stands, which between ticks may be ahead of the `View` resource."""
        return self._view(self.rig, self.brief)

    def framing(self) -> Framing:
        """Return what a picture of the world as it stands needs."""
        rig = self.rig
        return self._framing(rig, self._view(rig, self.brief), 1.0)

    def drawn(self, alpha: float) -> Framing:
        """Return the framing `alpha` of the way between the last two ticks, turned by mouse movement still queued."""
        rig, earlier = self.rig, self._earlier
        if rig is not None and type(earlier) is type(rig) and earlier.target == rig.target:
            rig = rig.blended(earlier, alpha)
        if isinstance(rig, Turning) and self._mouse_turns():
            rig = rig.turned(*self._app.input._pending_delta("look", self._player(rig)))
        if isinstance(rig, ThirdPerson):  # no tick has swept the arm where it now is
            rig = rig.swept_again(self._director.shot(rig, self.brief))
        view = self._view(rig, self.brief)
        if rig is None and isinstance(earlier, View) and earlier.position.distance(view.position) < LONGEST_STEP:
            view.position = earlier.position.lerp(view.position, alpha)
            view.rotation = earlier.rotation.slerp(view.rotation, alpha)
        return self._framing(rig, view, alpha)

    def overridden(self, framing: Framing) -> Framing:
        """Return the onlooker's framing, through the game's lens, if there is one; else `framing`."""
        if self.override is None:
            return framing
        view = copy(framing.view)
        view.position, view.rotation = self.override
        view.low, view.inside = view.high, 0
        return Framing(view)

    def _forget(self) -> None:
        """Drop all that is derived or only for drawing."""
        self._director = Director(self._app, self._meta)
        self._earlier = None
        self._published: tuple[int, View] | None = None
        self._quiet: tuple[int, int, bool] | None = None
        self._jumped = False

    def _rig(self, brief: Brief) -> AnyRig | None:
        rig = self._state.rig
        if self._state.asked is not None:
            return rig
        target = self._director.target(brief)
        lost = not (target or (brief.eye and brief.settings.rig in ("fixed", "2d")))  # it waits for the next player
        if rig is not None and rig.kind == brief.settings.rig and (lost or rig.target == target):
            return rig
        return self._start(RIGS[brief.settings.rig](target)) if target and self._director.find(target) else None

    def _update(self, dt: float) -> None:
        world, before = self._app.world, self._state
        if before.shake is not None:
            self._state = replace(before, shake=before.shake.aged(dt))
        if self._quiet is not None and self._still_quiet(*self._quiet):
            self._earlier = None
            return
        rig = self._rig(brief := self.brief)
        if rig is None:
            self._earlier = self._published[1] if self._published and self._published[0] == brief.eye else None
        else:
            rig = self._advance(rig, brief, dt)
        if self._jumped or type(before.rig) is not type(rig):
            self._earlier = None
        self._state, self._jumped = replace(self._state, rig=rig), False
        self._publish(brief)
        if rig is None and not (brief.settings.follow or (brief.eye and world.has(brief.eye, Parent))):
            self._quiet = world._structure, world._mark(), bool(brief.eye) and brief.settings.rig in ("fixed", "2d")

    def _still_quiet(self, structure: int, mark: int, stands_alone: bool) -> bool:
        written = self._cameras._was_written(mark) or self._placed._was_written(mark)
        return not written and structure == self._app.world._structure and (stands_alone or not self._app.player)

    def _advance(self, rig: AnyRig, brief: Brief, dt: float) -> AnyRig:
        shot, earlier = self._director.shot(rig, brief), rig
        if isinstance(rig, Turning):
            actions = self._app.input.player(self._player(rig))
            if "look" in actions._readings and brief.settings.look != "none":
                rig = earlier = rig.turned(*actions.delta("look")) if self._mouse_turns() else rig
                if any(stick := actions.axis("look")):
                    rig = rig.turned(*stick * (STICK_DEGREES_A_SECOND * dt))
            if isinstance(rig, Orbit) and actions.wheel and brief.settings.look != "none":
                rig = rig.zoomed(actions.wheel)
            rig = rig.swung(shot, dt)
        jumped = math.dist(earlier.spot, shot.position) > max(LONGEST_STEP, *brief.settings.fit)
        self._earlier = None if jumped else earlier
        return rig.advanced(shot, dt)

    def _player(self, rig: AnyRig) -> int:
        """Return who turns the rig: the player of the entity that it films, or else the first."""
        return self._app.input._roster.player_of(self._director.find(rig.target)) or 1

    def _mouse_turns(self) -> bool:
        look = self.brief.settings.look
        return look == "mouse" or (look == "drag" and self._app.input._dragging)

    def _start(self, rig: AnyRig, yaw: float | None = None, pitch: float | None = None) -> AnyRig:
        if isinstance(rig, Turning):
            if yaw is None:
                x, _, z = self._director.shot(rig, self.brief).rotation.forward()
                yaw = math.degrees(math.atan2(-x, -z)) + 0.0
            if pitch is None:
                pitch = 0.0 if isinstance(rig, FirstPerson) else self.brief.settings.pitch
            rig = rig.facing(yaw, float(pitch))
        return self._at_rest(rig)

    def _at_rest(self, rig: AnyRig) -> AnyRig:
        """Return the rig on its target and clear of walls, since it may be drawn before any tick."""
        return rig.advanced(self._director.shot(rig, self.brief), CUT)

    def _cut(self, rig: AnyRig | None) -> None:
        self._state, self._earlier = replace(self._state, rig=rig), None
        self._publish(self.brief)

    def _on_teleport(self, handle: int) -> None:
        rig = self._state.rig
        if rig is not None and handle == self._director.find(rig.target):
            self._cut(self._at_rest(rig))
        elif handle == self.brief.eye:
            self._earlier, self._jumped = None, True

    def _arm(self, rig: AnyRig | None) -> Arm | None:
        settings = self.brief.settings
        return rig.report(settings, probe_radius(settings)) if isinstance(rig, ThirdPerson) else None

    def _framing(self, rig: AnyRig | None, view: View, alpha: float) -> Framing:
        shake, arm = self._state.shake, self._arm(rig)
        jolt = shake.jolt(self._app.time + (alpha - 1) * self._app.dt) if shake else STILL
        if rig is not None and arm is not None and arm.fade:
            return Framing(view, jolt, self._director.find(rig.target), arm.fade)
        return Framing(view, jolt, view.inside, 1.0)

    def _view(self, rig: AnyRig | None, brief: Brief) -> View:
        world, (eye, settings) = self._app.world, brief
        view = View(fov_y=settings.fov_y, near=settings.near, far=settings.far)
        view.ortho_width, view.ortho_height = settings.fit.x, max(settings.fit.y, settings.ortho_height)
        if rig is not None:
            rig.place(view, settings)
        elif settings.rig == "2d":
            x, y, _ = self._director.stand(eye) if eye else _FLAT_CENTRE
            view.position, view.rotation = Vec3(x, y, FLAT_Z), Quat()
        elif eye:
            placed = world.has(eye, Transform)
            view.position, view.rotation = world_pose(world, eye)[:2] if placed else (Vec3(0, 0, 0), Quat())
        if settings.rig == "2d":
            view.far = max(view.far, 2 * FLAT_Z)
            if settings.bounds:
                view.low, view.high = (Vec2(*corner) for corner in settings.bounds)
                if not (eye or rig):
                    view.ortho_width, view.ortho_height = view.high - view.low
        view.capture_cursor = settings.look == "mouse" and bool(rig or eye)
        if isinstance(rig, FirstPerson):
            view.inside = self._director.find(rig.target)
        return view

    def _publish(self, brief: Brief) -> None:
        view = self._view(self._state.rig, brief)
        if self._published is None:
            self._app.world.set_resource(view)
        elif view != self._published[1]:
            shown = self._app.world.resource(View)
            for name in _VIEW_FIELDS:  # a tenth of the cost of `set_resource`
                setattr(shown, name, getattr(view, name))
        self._published, self._quiet = (brief.eye, view), None
