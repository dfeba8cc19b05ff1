"""The physics plugin: one system in the `physics` phase, scene queries, `ctx` handles, and its part of a snapshot."""

import logging
from collections.abc import Callable
from functools import partial

from talos.core.app import App
from talos.core.hierarchy import generations
from talos.core.plugin import EntityRef, Plugin
from talos.core.transform import Velocity
from talos.math import Vec3
from talos.physics.backend import SolverError, find_backend
from talos.physics.characters import Characters, halt
from talos.physics.components import Controller, RigidBody
from talos.physics.driving import Driver, stop
from talos.physics.forces import Forces, Lever
from talos.physics.handles import BodyHandle, ControllerHandle
from talos.physics.landing import Landing
from talos.physics.mirror import Mirror
from talos.physics.queries import Queries
from talos.physics.recipes import PHYSICAL, checked_vector
from talos.physics.saving import PhysicsState, parse, seal, unseal
from talos.physics.steering import Space
from talos.physics.survey import blamed
from talos.physics.touches import Touches
from talos.physics.vehicle import Vehicle
from talos.scene.meta import Meta

log = logging.getLogger(__name__)


class PhysicsPlugin(Plugin):
    """Runs the solver that a scene's `meta.physics` names."""

    name = "physics"

    def __init__(self, meta: Meta) -> None:
        self._meta, self._space = meta, Space.of(meta)

    def build(self, game: App) -> None:
        self._app = game
        self._make_backend = partial(find_backend(self._meta.physics), self._meta.gravity, game.dt)
        self._touches, self._forces = Touches(game), Forces(game)
        self._start_afresh()
        game._playable = Controller, Vehicle
        game.add_system(self._tick, "physics", name="physics.step")
        game.add_context("body", self._body_handle)
        game.add_context("controller", self._controller_handle)
        game.add_context("vehicle", self._vehicle_handle)
        game._when_teleported(partial(stop, game.world))

    def ready(self) -> None:
        try:
            if self._sync():
                self._mirror.backend.refresh()
                self._driver.park()
        except SolverError as error:
            self._start_afresh()
            raise blamed(self._app, error.entity, error) from None

    def is_asleep(self, handle: int) -> bool:
        """Return whether an entity's body slept through the last step."""
        return handle in self._mirror.bodies and self._mirror.backend.is_asleep(handle)

    def add_lever(self, lever: Lever) -> None:
        """Have the next step turn a body as a push at a point would."""
        self._forces.levers.append(lever)

    @property
    def body_count(self) -> int:
        """How many bodies and characters the solver holds."""
        return len(self._mirror.bodies)

    @property
    def queries(self) -> Queries:
        """Casts and contacts, in handles."""
        return self._queries

    def room_for(self, handle: int, place: Vec3, allowed: Callable[[Vec3], bool]) -> Vec3 | None:
        """Return the `allowed` place in the world nearest to `place` at which an entity fits, or None.

        Only a character is pushed out of things. Nothing is changed.
        """
        world = self._app.world
        if any(world.has(handle, cls) for cls in PHYSICAL):
            checked_vector("its position", place)
        if not world.has(handle, Controller):
            return place
        planar = self._space is not Space.SOLID
        return Landing(self._queries, handle, world.copy(handle, Controller), planar, allowed).nearest(place)

    def halt(self, handle: int) -> None:
        """Have an entity that is being teleported arrive at rest, and sweep nothing on the way."""
        world = self._app.world
        if world.has(handle, Controller):
            halt(world.get(handle, Controller))
        for member in [member for level in generations(world, handle) for member in level]:
            if world.has(member, RigidBody) and world.get(member, RigidBody).kind == "kinematic":
                self._mirror.teleported.add(member)
            elif member == handle and (world.has(handle, Controller) or world.has(handle, RigidBody)):
                world.add(handle, Velocity())

    def save(self) -> PhysicsState:
        opaque = seal(self._mirror.backend, self._mirror.save())
        return PhysicsState(sorted(self._touches.pairs.items()), opaque, self._forces.levers)

    def exposed(self) -> object:
        return self._forces.levers  # all else reaches the solver through components, or in a tick

    def check(self, data: object) -> None:
        unseal(self._mirror.backend, parse(data).opaque)

    def load(self, data: object) -> None:
        state = parse(data)
        mirrored = unseal(self._mirror.backend, state.opaque)
        self._start_afresh()
        self._touches.load(state.touching)
        self._forces.load(list(state.levers))
        if mirrored:
            self._mirror.load(mirrored)
            return
        self._touches.doubt()
        if state.opaque:
            solver = f"{state.opaque.backend} {state.opaque.version}"
            log.warning("the snapshot's physics is from %s; bodies are made again, and may not move as before", solver)

    def _start_afresh(self) -> None:
        """Begin with an empty solver, which the next tick fills from the world's components."""
        self._mirror = Mirror(self._app, self._make_backend(), self._meta.physics)
        self._characters = Characters(self._app, self._mirror, self._meta)
        self._driver = Driver(self._app, self._mirror, self._meta.gravity)
        self._queries = Queries(self._app, self._mirror, self._make_backend)
        self._touches.doubt()

    def _sync(self) -> bool:
        self._driver.equip()
        synced = self._mirror.sync()
        self._queries.forget()
        if synced:
            self._characters.forget(synced.rebuilt)
            self._driver.forget(synced.rebuilt)
            if synced.removed:
                self._touches.doubt(synced.removed)
        return synced is not None

    def _tick(self, app: App, dt: float) -> None:
        mirror, backend = self._mirror, self._mirror.backend
        try:
            loads = self._forces.gather()
            mirror.drive(dt)
            changed = self._sync()
            self._forces.apply(loads, mirror)
            if changed and (len(self._characters) or self._driver.entities):
                backend.refresh()
            if self._driver.entities:
                self._driver.drive(dt)
            strides = self._characters.move(dt, disturbed=changed)
            contacts = backend.step()
            motion = backend.motion()
        except SolverError as error:
            self._start_afresh()
            raise blamed(app, error.entity, error) from None
        mirror.write_back(motion.joined(strides) if strides else motion)
        if self._driver.entities:
            self._driver.show(dt)
        self._touches.report(contacts, mirror.parts)

    def _body_handle(self, entity: EntityRef) -> BodyHandle | None:
        world = self._app.world
        return BodyHandle(self._app, entity.handle, self) if world.has(entity.handle, RigidBody) else None

    def _vehicle_handle(self, entity: EntityRef) -> Vehicle | None:
        world = self._app.world
        return world.get(entity.handle, Vehicle) if world.has(entity.handle, Vehicle) else None

    def _controller_handle(self, entity: EntityRef) -> ControllerHandle | None:
        world = self._app.world
        return ControllerHandle(self._app, entity.handle, self._space) if world.has(entity.handle, Controller) else None
