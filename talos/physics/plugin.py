"""The physics plugin: one system in the `physics` phase, scene queries, `ctx` handles, and its part of a snapshot."""

import logging
import math
from collections.abc import Iterable, Sequence
from functools import partial

from talos.core.app import App
from talos.core.plugin import EntityRef, Plugin
from talos.core.transform import Transform, Velocity
from talos.errors import TalosError
from talos.math import Quat, Vec3
from talos.physics.backend import RayHit, Sieve, SolverError, find_backend
from talos.physics.characters import Characters
from talos.physics.components import Controller, RigidBody
from talos.physics.handles import BodyHandle, ControllerHandle
from talos.physics.mirror import Mirror
from talos.physics.queries import Queries, vector_argument
from talos.physics.saving import PhysicsState, parse, seal, unseal
from talos.physics.survey import blamed
from talos.physics.touches import Touches
from talos.physics.watch import flag_differences, scatter
from talos.scene.meta import Meta

log = logging.getLogger(__name__)


def _sieve(exclude: Iterable[int], triggers: bool, fixed_only: bool) -> Sieve:
    return Sieve(frozenset(map(int, exclude)), triggers=triggers, dynamic=not fixed_only, kinematic=not fixed_only)


class PhysicsPlugin(Plugin):
    """Runs the solver that a scene's `meta.physics` names."""

    name = "physics"

    def __init__(self, meta: Meta) -> None:
        self._meta = meta

    def build(self, game: App) -> None:
        self._app = game
        self._make_backend = partial(find_backend(self._meta.physics), self._meta.gravity, game.dt)
        self._touches = Touches(game)
        self._start_afresh()
        flag_differences.prepare()
        scatter.prepare()
        game.playable = Controller
        game.add_system(self._tick, "physics", name="physics.step")
        game.add_context("body", self._body_handle)
        game.add_context("controller", self._controller_handle)

    def ready(self) -> None:
        if self._sync():
            self._mirror.backend.refresh()

    @property
    def body_count(self) -> int:
        """How many bodies and characters the solver holds."""
        return len(self._mirror.bodies)

    def raycast(
        self,
        origin: Sequence[float],
        direction: Sequence[float],
        max_distance: float = 1000.0,
        exclude: Iterable[int] = (),
        triggers: bool = False,
        fixed_only: bool = False,
    ) -> RayHit | None:
        """Return the first thing along a ray, passing over the entities in `exclude` and whatever rides on them."""
        return self._queries.raycast(origin, direction, max_distance, _sieve(exclude, triggers, fixed_only))

    def sweep_sphere(
        self,
        origin: Sequence[float],
        direction: Sequence[float],
        radius: float,
        max_distance: float = 1000.0,
        exclude: Iterable[int] = (),
        triggers: bool = False,
        fixed_only: bool = False,
    ) -> RayHit | None:
        """Return the first thing that a moving sphere touches. Its distance is how far the centre got."""
        return self._queries.sweep_sphere(
            origin, direction, radius, max_distance, _sieve(exclude, triggers, fixed_only)
        )

    def teleport(self, handle: int, position: Sequence[float], yaw: float | None = None) -> Vec3:
        """Put an entity at a position local to its parent, at rest and without passing anything. Return where."""
        world, place = self._app.world, vector_argument("a teleport's position", position)
        if yaw is not None and not math.isfinite(yaw):
            raise TalosError(f"a teleport's yaw is a finite number of radians, not {yaw!r}")
        transform = world.get(handle, Transform)
        transform.position = place
        if yaw is not None:
            transform.rotation = Quat.from_yaw(yaw)
        if world.has(handle, Controller):
            controller = world.get(handle, Controller)
            controller.grounded, controller.ground = False, 0
        if world.has(handle, RigidBody) and world.get(handle, RigidBody).kind == "kinematic":
            self._mirror.teleported.add(handle)
        elif world.has(handle, Controller) or world.has(handle, RigidBody):
            world.add(handle, Velocity())
        return place

    def save(self) -> PhysicsState:
        return PhysicsState(sorted(self._touches.pairs.items()), seal(self._mirror.backend, self._mirror.save()))

    def check(self, data: object) -> None:
        unseal(self._mirror.backend, parse(data).opaque)

    def load(self, data: object) -> None:
        state = parse(data)
        mirrored = unseal(self._mirror.backend, state.opaque)
        self._start_afresh()
        self._touches.load(state.touching)
        if mirrored:
            self._mirror.load(mirrored)
            return
        self._touches.doubt()
        if state.opaque:
            solver = f"{state.opaque.backend} {state.opaque.version}"
            log.warning("the snapshot's physics is from %s; bodies are made again, and may not move as before", solver)

    def _start_afresh(self) -> None:
        """Begin with an empty solver, which the next tick fills from the world's components."""
        self._mirror = Mirror(self._app, self._make_backend())
        self._characters = Characters(self._app, self._mirror, self._meta.gravity[1])
        self._queries = Queries(self._app, self._mirror, self._make_backend)
        self._touches.doubt()

    def _sync(self) -> bool:
        synced = self._mirror.sync()
        self._queries.forget()
        if synced:
            self._characters.forget(synced.rebuilt)
            if synced.removed:
                self._touches.doubt(synced.removed)
        return synced is not None

    def _tick(self, app: App, dt: float) -> None:
        mirror, backend = self._mirror, self._mirror.backend
        try:
            mirror.drive(dt)
            changed = self._sync()
            if changed and len(self._characters):
                backend.refresh()
            strides = self._characters.move(dt, disturbed=changed)
            contacts = backend.step()
            motion = backend.motion()
        except SolverError as error:
            self._start_afresh()
            raise blamed(app, error.entity, error) from None
        mirror.write_back(motion.joined(strides) if strides else motion)
        self._touches.report(contacts, mirror.parts)

    def _body_handle(self, entity: EntityRef) -> BodyHandle | None:
        world = self._app.world
        return BodyHandle(world, entity.handle) if world.has(entity.handle, RigidBody) else None

    def _controller_handle(self, entity: EntityRef) -> ControllerHandle | None:
        world = self._app.world
        return ControllerHandle(world, entity.handle) if world.has(entity.handle, Controller) else None
