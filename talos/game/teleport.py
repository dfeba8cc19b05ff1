"""Puts an entity somewhere outright, tells the game, and checks that the view took a new heading."""

import math
from typing import TYPE_CHECKING, Any, cast

import msgspec

from talos.core.events import ScriptWarningRecord
from talos.core.hierarchy import parent_of, world_pose
from talos.core.plugin import Plugin
from talos.errors import TalosError
from talos.game.entity import Entity
from talos.game.mentions import used_by
from talos.math import Quat, Vec3

if TYPE_CHECKING:
    from talos.camera.plugin import CameraPlugin
    from talos.game.game import Game
    from talos.physics.plugin import PhysicsPlugin

_TICKS_TO_TAKE = 2  # one for behaviours to hear the event, and one for what they do about it
_LEAST_TURN = math.radians(10)  # a player's own hand could undo a smaller one in that time


class _Turn(msgspec.Struct, array_like=True):
    """A turn that a teleport gave the view, which is looked at again in the frame that is `due`."""

    entity: int
    due: int
    old: float
    new: float


class Teleports(Plugin):
    """Does the work of `Entity.teleport`."""

    name = "teleports"

    def build(self, game: "Game") -> None:
        self._game = game
        self._turn: _Turn | None = None
        game.add_system(self._check_heading, "late", name=self.name)

    def move(self, entity: Entity, position: Vec3, yaw: float | None) -> Vec3:
        """Return where it landed. Raises `TalosError`, having changed nothing, if there is no place for it."""
        game, origin = self._game, entity.position
        physics = cast("PhysicsPlugin | None", game._plugins.get("physics"))
        try:
            landed = self._place_for(entity, position, physics)
        except TalosError as error:
            wanted = ", ".join(f"{part:g}" for part in position)
            raise TalosError(f'cannot teleport "{entity.id}" to [{wanted}]: {error}') from None
        old = 0.0 if yaw is None else self._heading()
        if physics is not None:
            physics.halt(entity.handle)
        entity.position = landed
        if yaw is not None:
            entity.rotation = Quat.from_yaw(yaw)
            self._camera().face(entity.handle, world_pose(game.world, entity.handle)[1].yaw())
            if _apart(old, new := self._heading()) > _LEAST_TURN:
                self._turn = _Turn(entity.handle, game.frame + _TICKS_TO_TAKE, old, new)
        game.events._post("teleported", {"entity": entity.id, "position": landed, "from": origin, "yaw": yaw})
        return landed

    def save(self) -> _Turn | None:
        return self._turn

    def check(self, data: Any) -> None:
        msgspec.convert(data, _Turn | None)

    def load(self, data: Any) -> None:
        self._turn = msgspec.convert(data, _Turn | None)

    def _place_for(self, entity: Entity, position: Vec3, physics: "PhysicsPlugin | None") -> Vec3:
        """Return the place, local to its parent, at which an entity that is sent to `position` lands."""
        world, bounds = self._game.world, self._game.meta.bounds
        parent = parent_of(world, entity.handle)
        origin, turn, scale = world_pose(world, parent) if parent else (Vec3(0, 0, 0), Quat(), Vec3(1, 1, 1))
        wanted = origin + turn.rotate(scale * position)

        low, high = (Vec3(*corner) for corner in bounds) if bounds else (None, None)

        def allowed(place: Vec3) -> bool:
            return not (low and high) or all(a <= at <= b for a, at, b in zip(low, place, high, strict=True))

        if not allowed(wanted):
            raise TalosError(f"it is outside meta.bounds, {bounds}")
        found = physics.room_for(entity.handle, wanted, allowed) if physics else wanted
        if found is None:
            limit = "within meta.bounds" if bounds else "nearby"
            raise TalosError(f"that is inside something solid, with no way out {limit}; choose an open place")
        if found == wanted:
            return position
        return turn.normalized().inverse().rotate(found - origin) / Vec3(*(factor or 1.0 for factor in scale))

    def _camera(self) -> "CameraPlugin":
        return cast("CameraPlugin", self._game._plugins["camera"])

    def _heading(self) -> float:
        return self._camera().view().rotation.yaw()

    def _check_heading(self, game: "Game", dt: float) -> None:
        if (turn := self._turn) is None or game.frame < turn.due:
            return
        self._turn, now = None, self._heading()
        if turn.entity in game.world and _apart(now, turn.old) < _apart(now, turn.new):
            id = game._ids.id_of(turn.entity)
            message = (
                f'a teleport of "{id}" turned the view to a yaw of {turn.new:.2f}, but a behaviour turned it back to '
                f'{now:.2f}; one that keeps its own heading must take the yaw of the "teleported" event'
            )
            game.events._record(
                ScriptWarningRecord, id, self._suspect(turn.entity), "teleport-heading-ignored", message
            )

    def _suspect(self, entity: int) -> str:
        """Return the module of the likeliest behaviour: one whose code uses the camera, the entity's own first."""
        scripts = self._game._scripts
        others = sorted(set(scripts.handles()) - {entity}, key=self._game.world._serial)
        for handle in (entity, *others):
            for behavior, view in zip(scripts.on(handle), scripts.views(handle), strict=True):
                if "camera" in used_by(type(behavior)):
                    return view.module
        return next((view.module for view in scripts.views(entity)), "")


def _apart(a: float, b: float) -> float:
    return abs(math.remainder(a - b, math.tau))
