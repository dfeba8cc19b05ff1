"""Measures the player, and the view: how near the eye is to a wall, and whether it can see the player."""

import math
from typing import TYPE_CHECKING, Literal, cast

from talos.camera.director import probe_radius
from talos.camera.lens import Lens
from talos.core.figures import figure, point
from talos.core.hierarchy import ancestors, world_pose
from talos.core.transform import Transform, Velocity
from talos.core.view import View
from talos.ecs import World
from talos.feel.views import CameraFeel, PlayerFeel
from talos.math import Quat, Vec3
from talos.physics.backend import Box, Sieve, Sphere
from talos.physics.components import LARGEST, SMALLEST, Controller, RigidBody

if TYPE_CHECKING:
    from talos.camera.plugin import CameraPlugin
    from talos.game.game import Game

_ROOMY = 1.0  # metres, beyond which clearance is not measured
_CHEST = 0.7  # of a character's height
_STILL = Vec3(0, 0, 0)


def player_feel(game: "Game") -> PlayerFeel | None:
    """Describe the first player's entity, if there is one."""
    if not (player := _player(game)):
        return None
    world = game.world
    controller = world.get(player, Controller) if world.has(player, Controller) else None
    return PlayerFeel(
        id=game._ids.id_of(player),
        position=point(world_pose(world, player)[0]),
        velocity=point(world.get(player, Velocity).linear if world.has(player, Velocity) else _STILL),
        grounded=controller is not None and bool(controller.grounded),
        controller=controller is not None,
        blocked=controller is not None and bool(controller.blocked),
    )


def camera_feel(game: "Game") -> CameraFeel:
    """Describe the view that a capture would be drawn from."""
    camera = cast("CameraPlugin", game._plugins["camera"])
    framing, (width, height) = camera.overridden(camera.framing()), game.picture_size
    lens = Lens(framing.view, width / height, framing.jolt)
    rig, (eye, settings), overridden = camera.rig, camera.brief, camera.override is not None
    source: Literal["rig", "entity", "editor"] = "editor" if overridden else "entity" if eye and not rig else "rig"
    followed = game._ids.handle_of(rig.target) if rig and rig.target and not overridden else 0
    # An eye that rides on something, as one parented to a character does, follows that.
    surroundings = _Surroundings(game, lens, followed or (eye if source == "entity" else 0))
    radius = math.hypot(lens.near, lens.half_width, lens.half_height) if lens.orthographic else probe_radius(settings)
    clearance, nearest = surroundings.nearest(_ROOMY if lens.orthographic else max(radius, _ROOMY))
    cut = surroundings.in_near_plane(framing.view.rotation) if lens.orthographic else nearest * (clearance < radius)
    distance, occluder = _sight_of_player(game, lens)
    return CameraFeel(
        kind="override" if overridden else camera.handle.kind,
        source=source,
        position=point(lens.position),
        forward=point(lens.forward),
        yaw=figure(_heading(lens)),
        fov_y=figure(framing.view.fov_y),
        near=figure(lens.near),
        near_radius=figure(radius),
        near_clear=not cut,
        clearance=figure(min(clearance, _ROOMY)),
        near_hit=game._ids.id_of(cut) if cut else None,
        entity=game._ids.id_of(eye) if eye and not overridden else None,
        follow=game._ids.id_of(followed) if followed else None,
        to_player=None if distance is None else figure(distance),
        player_visible=None if distance is None else not occluder,
        occluder=game._ids.id_of(occluder) if occluder else None,
        arm=None if overridden else camera.arm(),
        ortho_height=figure(2 * lens.half_height) if lens.orthographic else None,
    )


def cut_by_the_view(game: "Game") -> list[int]:
    """Return the solids that the picture shows the inside of: those that its near plane is in, or crosses."""
    camera, (width, height) = cast("CameraPlugin", game._plugins["camera"]), game.picture_size
    queries, view = game._queries, game.world.resource(View)
    eye, near, slope = view.position, view.near, math.tan(math.radians(view.fov_y) / 2)
    if queries is None or queries.planar or view.ortho_height or view.ortho_width or not _in_range(*eye):
        return []
    slab = max(near * slope * width / height, SMALLEST), max(near * slope, SMALLEST), SMALLEST
    x, y, z, w = rotation = view.rotation
    hits = queries.overlaps(Box(slab), eye + rotation.forward() * near, Sieve(), (x, y, z, w))
    if not hits:
        return []
    rig = camera.rig
    subject = game._ids.handle_of(rig.target) if rig and rig.target else camera.brief.eye
    return [hit.handle for hit in hits if not _is_own(game.world, subject, hit.handle)]


class _Surroundings:
    """The solids round an eye, but for those that belong with `subject`. A 2D view has none: it is off their plane."""

    def __init__(self, game: "Game", lens: Lens, subject: int) -> None:
        self._world, self._lens, self._subject, self._eye = game.world, lens, subject, Vec3(*lens.position)
        queries = game._queries
        self._queries = queries if queries and not queries.planar and _in_range(*lens.position) else None

    def nearest(self, reach: float) -> tuple[float, int]:
        """Return how far the nearest solid is, and which it is; or `reach` and 0."""
        hits = self._queries.overlaps(Sphere(reach), self._eye, Sieve()) if self._queries and _in_range(reach) else []
        gaps = [(max(reach - hit.distance, 0.0), hit.handle) for hit in hits if not self._is_own(hit.handle)]
        return min(gaps, default=(reach, 0))

    def in_near_plane(self, rotation: Quat) -> int:
        """Return a solid that an orthographic view's near plane cuts, or 0. A ball round it would hold the level."""
        lens = self._lens
        slab = lens.half_width, lens.half_height, max(lens.near / 2, SMALLEST)
        if self._queries is None or not _in_range(*slab):
            return 0
        centre, (x, y, z, w) = self._eye + Vec3(*lens.forward) * slab[2], rotation
        hits = self._queries.overlaps(Box(slab), centre, Sieve(), (x, y, z, w))
        return next((hit.handle for hit in hits if not self._is_own(hit.handle)), 0)

    def between(self, start: Vec3, end: Vec3) -> int:
        """Return the first solid on the way from one point to another, or 0."""
        length, hidden = start.distance(end), frozenset[int]()
        if self._queries is None or not _in_range(*start, *end) or length < SMALLEST:
            return 0
        # A ray would be noted, and then drawn by the `rays` overlay as if the game had cast it.
        while hit := self._queries.sweep(Sphere(SMALLEST), start, (end - start) / length, length, Sieve(hidden=hidden)):
            if not self._is_own(hit.handle):
                return hit.handle
            hidden |= {hit.handle}
        return 0

    def _is_own(self, handle: int) -> bool:
        return _is_own(self._world, self._subject, handle)


def _is_own(world: World, subject: int, handle: int) -> bool:
    """Say whether an entity is the subject, a part of it, or a body that it rides in."""
    if not subject:
        return False
    if handle == subject or subject in ancestors(world, handle):
        return True
    return handle in ancestors(world, subject) and (world.has(handle, Controller) or world.has(handle, RigidBody))


def _player(game: "Game") -> int:
    player = game.player
    return player if player and game.world.has(player, Transform) else 0


def _sight_of_player(game: "Game", lens: Lens) -> tuple[float | None, int]:
    """Return how far the player's chest is from the eye, and what hides it or 0."""
    if not (player := _player(game)):
        return None, 0
    world, eye, forward = game.world, Vec3(*lens.position), Vec3(*lens.forward)
    height = world.get(player, Controller).height if world.has(player, Controller) else 0.0
    chest = world_pose(world, player)[0] + Vec3(0, height * _CHEST, 0)
    start = chest - forward * (chest - eye).dot(forward) if lens.orthographic else eye  # its rays are parallel
    return eye.distance(chest), _Surroundings(game, lens, player).between(start, chest)


def _heading(lens: Lens) -> float:
    x, y, z = lens.forward
    if math.hypot(x, z) < 1e-4:  # straight down or up, where the top of the picture shows the heading
        x, _, z = lens.up * -y
    return math.atan2(-x, -z)


def _in_range(*numbers: float) -> bool:
    """Physics refuses to look farther out, and has nothing there."""
    return all(abs(number) <= LARGEST for number in numbers)
