"""`foot-slide`: a character goes along steadily, and the foot that it stands on skates over the ground."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

import numpy as np

from talos.core.hierarchy import ancestors, world_pose
from talos.math import Vec3
from talos.nav.components import NavAgent
from talos.physics.components import Controller
from talos.playtest.checks.naming import original, place_of, state_of
from talos.playtest.findings import Check, Fault

if TYPE_CHECKING:
    from talos.animation.plugin import AnimationPlugin
    from talos.animation.troupe import Troupe
    from talos.game.game import Game

_SETTLING, _MEASURED = 0.15, 0.45  # seconds: for fades to end, and of a step
_BETWEEN = 0.1  # seconds from one animator to the next
_ALIKE = 1.25  # the ratio of two speeds that are worth measuring apart
_SLOWEST = 0.5  # metres a second
_STEADY = 0.25  # of its speed: by how much its velocity may stray
_LEAST_SLIP, _SHARE = 0.3, 0.3  # metres a second, and of its speed
_PLANTED = 0.2  # of the feet's lift
_SURE = 0.5  # that the joints are feet


class FootSlides(Check):
    """Follows one animator at a time, so that a crowd costs no more than one. Each kind gets its turn."""

    def __init__(self) -> None:
        self._walk: _Walk | None = None
        self._turn = self._wait = 0
        self._measured: set[tuple[object, ...]] = set()  # or a guard's endless beat would leave no time for the rest

    def look(self, game: "Game") -> Iterator[Fault]:
        if self._wait > 0:
            self._wait -= 1
            return
        animation = cast("AnimationPlugin | None", game._plugins.get("animation"))
        walk, self._walk, self._wait = self._walk, None, round(_BETWEEN / game.dt)
        if animation is None or not animation.troupes:
            return
        if walk is None:
            laps, kind = divmod(self._turn, len(animation.troupes))
            self._turn, troupe = self._turn + 1, animation.troupes[kind]
            walk = _Walk(game, troupe, int(troupe.handles[laps % len(troupe.handles)]))
        found = animation.find(walk.handle) if walk.handle in game.world else None
        if found is None or not walk.goes_on(*found) or walk.gait in self._measured:
            return
        if walk.seconds < _SETTLING + _MEASURED:
            self._walk, self._wait = walk, 0
        else:
            self._measured.add(walk.gait)
            yield from walk.faults(*found)

    def reset(self, game: "Game") -> None:
        self._walk = None


class _Walk:
    """Where one animator's feet have been, for as long as it has kept to one clip and one velocity."""

    def __init__(self, game: "Game", troupe: "Troupe", handle: int) -> None:
        from talos.animation.measures.facts import feet_of  # a game with no animator never loads its kernels

        self._game, self.handle, self._rig, world = game, handle, troupe.rig, game.world
        line = [handle, *ancestors(world, handle)]
        self._body = next((each for each in line if world.has(each, Controller)), 0)
        self._walker = bool(self._body) or any(world.has(each, NavAgent) for each in line)
        feet = feet_of(troupe.rig, troupe.settings.feet)
        # A child of something that does not walk may be riding it.
        self._feet = list(feet.joints) if feet.confidence >= _SURE and (self._walker or len(line) == 1) else []
        self._kind = original(game._ids.id_of(handle)), troupe.asset
        self._clip, self._carried = -1, Vec3(0, 0, 0)
        self._places: list[Vec3] = []
        self._velocity = Vec3(0, 0, 0)
        self._tracks: list[list[tuple[float, float, float]]] = []  # each foot's x and z, and its height in the model

    @property
    def seconds(self) -> float:
        return len(self._places) * self._game.dt

    @property
    def gait(self) -> tuple[object, ...]:
        """What it has in common with the walks that would measure the same."""
        speed = self._velocity.length()
        return self._kind, self._clip, round(math.log(speed, _ALIKE)) if speed else None

    def goes_on(self, troupe: "Troupe", row: int) -> bool:
        """Take in a tick, and say whether it is still walking as it was."""
        world, dt, clip = self._game.world, self._game.dt, int(troupe.leading[row])
        if not self._feet or troupe.rig is not self._rig or (self._places and clip != self._clip):
            return False
        if self._body:
            if self._body not in world or not world.has(self._body, Controller):
                return False
            controller = world.get(self._body, Controller)
            if controller.blocked or not controller.grounded:
                return False
            self._carried += controller.drift * dt
        position, rotation, scale = world_pose(world, self.handle)
        place, self._clip = (position - self._carried).with_y(0), clip
        if self._places:
            velocity = (place - self._places[-1]) / dt
            if len(self._places) == 1:
                self._velocity = velocity
            speed = self._velocity.length()
            if not (speed >= _SLOWEST and velocity.distance(self._velocity) <= _STEADY * speed):
                return False
        self._places.append(place)
        if self.seconds > _SETTLING:
            offsets = [Vec3(*each) * scale for each in troupe.matrices[row, self._feet, :, 3].tolist()]
            feet = [(place + rotation.rotate(offset), offset.y) for offset in offsets]
            self._tracks.append([(foot.x, foot.z, height) for foot, height in feet])
        return True

    def faults(self, troupe: "Troupe", row: int) -> Iterator[Fault]:
        """Judge the whole walk."""
        from talos.animation.measures.facts import clip_facts

        game, clips = self._game, list(troupe.rig.clips)
        if not 0 <= self._clip < len(clips) or len(self._tracks) < 4:
            return
        speed, slip, name = self._velocity.length(), self._slip(), clips[self._clip]
        if not slip > max(_LEAST_SLIP, _SHARE * speed):
            return
        facts = clip_facts(troupe.rig, self._clip, feet=troupe.settings.feet)
        if facts.speed_from == "feet":
            pace = facts.ground_speed * float(troupe.scales[row])
            remedy = f'that clip walks at {pace:.2g} m/s; use a blend by speed with "strideMatch", and face its way'
        elif self._walker and "idle" in name.casefold():
            remedy = "play a walk while it moves"
        else:  # a skid, a glide or a flight is meant to slide
            return
        going = f'"{game._ids.id_of(self.handle)}" goes at {speed:.2g} m/s in the clip "{name}"'
        message = f"{going}, and its planted foot slides at {slip:.2g} m/s; {remedy}"
        key = f"{troupe.asset}:{state_of(troupe, row)}"
        yield Fault("foot-slide", message, key, place_of(game, self.handle), subject=game._ids.id_of(self.handle))

    def _slip(self) -> float:
        """Return the median speed of the feet while they are down, which passes over each landing and lifting."""
        tracks = np.array(self._tracks)
        heights = tracks[:, :, 2]
        down = heights <= heights.min() + _PLANTED * np.ptp(heights) + 1e-6
        speeds = np.linalg.norm(np.diff(tracks[:, :, :2], axis=0), axis=2)[down[1:] & down[:-1]] / self._game.dt
        return float(np.median(speeds)) if len(speeds) else math.nan
