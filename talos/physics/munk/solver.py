"""`Backend` on pymunk, in the XY plane.

A step of pymunk's moves the bodies first, and then finds contacts and solves for the velocities of the next move.
"""

import math
from collections.abc import Callable

import msgspec
import pymunk
from pymunk import Body, Vec2d

from talos.math import Quat, Vec3
from talos.physics.backend import (
    BodySpec,
    Contact,
    ContactPoint,
    Inertia,
    JointSpec,
    Motion,
    Part,
    PartSpec,
    Pose,
    Role,
    Triple,
)
from talos.physics.munk.casts import Casts
from talos.physics.munk.joints import Linkage
from talos.physics.munk.ledger import Ledger, Pair
from talos.physics.munk.pieces import Piece, angle_of, cut
from talos.physics.munk.reading import Reader, state_of

_SLOP = 0.004  # metres of overlap that are left alone; pymunk's default, 0.1, is meant for pixels
_MENDED = 0.15  # the share of an overlap beyond that which is undone in a sixtieth of a second
_ITERATIONS = 20  # with pymunk's 10, a pile 25 boxes deep quivers for ever and never sleeps
_IDLE_SPEED, _IDLE_SECONDS = 0.05, 0.5


class _Saved(msgspec.Struct, array_like=True):
    """All that can be read out of a space. Its cached impulses and the order of its contacts cannot be."""

    bodies: list[tuple[int, BodySpec, float, tuple[float, ...]]]  # with its z; then `state_of`, force and torque
    parts: list[tuple[Part, PartSpec]]
    joints: list[tuple[int, JointSpec]]
    targets: list[tuple[int, tuple[float, float, float]]]
    touching: list[Pair]


def new_space(gravity: Triple) -> pymunk.Space:
    """Return an empty space that is set up for metres."""
    space = pymunk.Space()
    space.gravity, space.iterations = gravity[:2], _ITERATIONS
    space.collision_slop, space.collision_bias = _SLOP, (1 - _MENDED) ** 60
    space.idle_speed_threshold, space.sleep_time_threshold = _IDLE_SPEED, _IDLE_SECONDS
    return space


def _integrator(spec: BodySpec, dt: float) -> Callable[[Body, Vec2d, float, float], None]:
    """Return what applies a body's own gravity and damping. pymunk has them only for a whole space."""
    if (spec.gravity_scale, spec.linear_damping, spec.angular_damping) == (1, 0, 0):
        return Body.update_velocity
    linear, angular = 1 / (1 + dt * spec.linear_damping), 1 / (1 + dt * spec.angular_damping)

    def integrate(body: Body, gravity: Vec2d, damping: float, dt: float) -> None:
        spin = body.angular_velocity if linear != angular else 0.0
        Body.update_velocity(body, gravity * (spec.gravity_scale * linear), linear, dt)
        if abs(spin) > _IDLE_SPEED / 5:  # a setter puts off sleep, so the last trace of spin is left alone
            body.angular_velocity += spin * (angular - linear)

    return integrate


class Pymunk(Casts):
    """Implements `Backend`. A restore builds a new space, so it is repeatable but may drift from the unbroken run."""

    name = "pymunk"
    version = pymunk.version
    planar = True

    def __init__(self, gravity: Triple, dt: float) -> None:
        self._gravity, self._dt = gravity, dt
        self._empty()

    def _empty(self) -> None:
        super().__init__(new_space(self._gravity), {})
        self._bodies: dict[int, Body] = {}
        self._specs: dict[int, BodySpec] = {}
        self._depths: dict[int, float] = {}
        self._parts: dict[Part, list[Piece]] = {}
        self._part_specs: dict[Part, PartSpec] = {}
        self._joints: dict[int, Linkage] = {}
        self._targets: dict[int, tuple[float, float, float]] = {}  # x, y and angle, for the next step
        self._swept: list[int] = []  # kinematic bodies that have a velocity
        self._placed: set[int] = set()  # since the last step, so that their contacts are out of date
        # Dicts, for their order: bodies whose mass or parts have changed, that never sleep, and that have CCD.
        self._unweighed: dict[int, None] = {}
        self._sleepless: dict[int, None] = {}
        self._fast: dict[int, list[tuple[Piece, float]]] = {}
        self._driven: dict[int, None] = {}  # joints whose motor runs
        self._ledger = Ledger(self._space, self._pieces, self._dt)
        self._reader = Reader(self._space, self._bodies, self._depths)
        self._restored = (b"", b"")

    def set_body(self, entity: int, spec: BodySpec) -> None:
        dynamic = spec.kind == "dynamic"
        kind = Body.DYNAMIC if dynamic else Body.KINEMATIC
        if entity not in self._bodies:
            self._bodies[entity], self._depths[entity] = Body(1, 1, kind), 0.0
            self._space.add(self._bodies[entity])
        body = self._bodies[entity]
        if body.body_type != kind:
            position = body.position
            body.body_type, body.center_of_gravity, body.position = kind, (0, 0), position
        self._forget(entity)
        self._specs[entity], self._unweighed[entity] = spec, None
        self._reader.track(entity, body, dynamic)
        body.velocity_func = _integrator(spec, self._dt) if dynamic else Body.update_velocity
        if dynamic and not spec.can_sleep:
            self._sleepless[entity] = None

    def remove_body(self, entity: int) -> None:
        self._forget(entity)
        body = self._bodies.pop(entity)
        del self._depths[entity]
        self._reader.track(entity, body, False)
        self._space.remove(body)

    def _forget(self, entity: int) -> None:
        for table in (self._specs, self._unweighed, self._sleepless, self._fast, self._targets):
            table.pop(entity, None)

    def place_body(self, entity: int, pose: Pose) -> None:
        self._reader.stirred = True
        body, (x, y, angle) = self._bodies[entity], self._flatten(entity, pose)
        body.angle, body.position = angle, (x, y)  # in this order, since it turns about its centre of mass
        self._space.reindex_shapes_for_body(body)
        self._targets.pop(entity, None)
        self._placed.add(entity)

    def sweep_body(self, entity: int, pose: Pose) -> None:
        self._targets[entity] = self._flatten(entity, pose)

    def _flatten(self, entity: int, pose: Pose) -> tuple[float, float, float]:
        """Keep a pose's z. Return its x, its y, and the angle for it that is nearest to the body's."""
        body, (x, y, z) = self._bodies[entity], pose.position
        if self._depths[entity] != z:
            self._depths[entity] = z
            self._reader.track(entity, body, body.body_type == Body.DYNAMIC)
        return x, y, body.angle + math.remainder(angle_of(pose.rotation) - body.angle, math.tau)

    def set_velocity(self, entity: int, linear: Triple, angular: Triple) -> None:
        body = self._bodies[entity]
        self._speed_up(entity, Vec2d(*linear[:2]) - body.velocity)
        body.angular_velocity = 0.0 if self._specs[entity].lock_rotation else angular[2]

    def _speed_up(self, entity: int, change: Vec2d) -> None:
        """Add to a velocity. What would go into something that the body touches is given as a force instead.

        pymunk moves a body before it solves, so one that was pushed at a wall in every tick would sink through it.
        """
        self._reader.stirred = True
        body, free = self._bodies[entity], change
        body.activate()
        if entity not in self._placed:
            normals: list[Vec2d] = []
            body.each_arbiter(lambda arbiter: normals.append(arbiter.normal))
            for normal in normals:
                free -= normal * max(free.dot(normal), 0.0)
            if any(free.dot(normal) > 1e-6 for normal in normals):
                free = Vec2d.zero()
            body.force += (change - free) * (self._specs[entity].mass / self._dt)
        body.velocity += free

    def push(self, entity: int, direction: Vec3, speed: float, impulse: float) -> float:
        body, way, mass = self._bodies[entity], Vec2d(direction.x, direction.y), self._specs[entity].mass
        reached = body.velocity.dot(way)
        if speed <= reached:
            return reached
        self._speed_up(entity, way * min(speed - reached, impulse / mass))
        return min(speed, reached + impulse / mass)

    def apply_impulse(self, entity: int, impulse: Vec3, point: Vec3 | None = None) -> None:
        self._weigh()
        body, blow = self._bodies[entity], Vec2d(impulse.x, impulse.y)
        self._speed_up(entity, blow / body.mass)
        if point is not None:
            arm = Vec2d(point.x, point.y) - body.local_to_world(body.center_of_gravity)
            body.angular_velocity += arm.cross(blow) / body.moment

    def apply_angular_impulse(self, entity: int, impulse: Vec3) -> None:
        self._reader.stirred = True
        self._weigh()
        self._bodies[entity].angular_velocity += impulse.z / self._bodies[entity].moment

    def apply_force(self, entity: int, force: Triple, torque: Triple) -> None:
        self._reader.stirred = True
        body = self._bodies[entity]
        body.force += force[:2]
        body.torque += torque[2]

    def inertia(self, entity: int) -> Inertia:
        body, zero = self._bodies[entity], Vec3(0, 0, 0)
        centre = Vec3(*body.local_to_world(body.center_of_gravity), self._depths[entity])
        return Inertia(self._specs[entity].mass, centre, (zero, zero, Vec3(0, 0, 1 / (body.moment or math.inf))))

    def velocity_at(self, entity: int, point: Vec3) -> Vec3:
        return Vec3(*self._bodies[entity].velocity_at_world_point((point.x, point.y)), 0)

    def is_asleep(self, entity: int) -> bool:
        return self._bodies[entity].is_sleeping

    def carry(self, entity: int, point: Vec3) -> tuple[Vec3, Quat]:
        body = self._bodies[entity]
        if body.body_type == Body.DYNAMIC and not body.is_sleeping:
            travel, turn = body.velocity * self._dt, body.angular_velocity * self._dt
        elif target := self._targets.get(entity):
            travel, turn = target[:2] - body.position, target[2] - body.angle
        else:
            return Vec3(0, 0, 0), Quat()
        arm = Vec2d(point.x, point.y) - body.local_to_world(body.center_of_gravity)
        return Vec3(*(travel + arm.rotated(turn) - arm), 0), Quat.from_axis_angle((0, 0, 1), turn)

    def set_joint(self, entity: int, spec: JointSpec) -> None:
        self._reader.stirred = True
        self._weigh()
        if entity not in self._joints or not self._joints[entity].retune(spec):
            self._link(entity, spec)
        self._driven.pop(entity, None)
        if spec.motor_force and spec.motor_speed and not spec.limits:
            self._driven[entity] = None

    def _link(self, entity: int, spec: JointSpec) -> None:
        if entity in self._joints:
            self._joints[entity].remove()
        other = self._bodies[spec.other] if spec.other else self._space.static_body
        self._joints[entity] = Linkage(self._space, spec, self._bodies[spec.body], other, self._dt)

    def remove_joint(self, entity: int) -> None:
        self._reader.stirred = True
        self._joints.pop(entity).remove()
        self._driven.pop(entity, None)

    def add_part(self, part: Part, spec: PartSpec) -> None:
        self._reader.stirred = True
        body = self._bodies[spec.body] if spec.body else self._space.static_body
        pieces = cut(part, spec, body, bool(spec.body) and self._specs[spec.body].kind == "character")
        self._parts[part], self._part_specs[part] = pieces, spec
        for piece in pieces:
            self._pieces[piece.shape] = piece
            self._space.add(piece.shape)
            if not spec.body and self._bodies:  # pymunk never tests a fixed shape against a sleeper
                for shape in self._space.bb_query(piece.shape.bb, piece.shape.filter):
                    if self._pieces[shape].dynamic:
                        self._pieces[shape].body.activate()
        if spec.body:
            self._unweighed[spec.body] = None

    def move_part(self, part: Part, pose: Pose) -> None:
        self.add_part(part, msgspec.structs.replace(self._take_out(part), pose=pose))

    def remove_part(self, part: Part) -> None:
        self._take_out(part)
        self._ledger.forget(part)

    def _take_out(self, part: Part) -> PartSpec:
        self._reader.stirred = True
        for piece in self._parts.pop(part):
            self._space.remove(piece.shape)
            piece.shape.body = None
            del self._pieces[piece.shape]
        spec = self._part_specs.pop(part)
        if spec.body:
            self._unweighed[spec.body] = None
        return spec

    def _weigh(self) -> None:
        """Spread each changed body's mass evenly through its solid parts, and make its joints again to suit."""
        if not self._unweighed:
            return
        changed, self._unweighed = self._unweighed, {}
        for entity in changed:
            body, spec = self._bodies[entity], self._specs[entity]
            if spec.kind != "dynamic":
                continue
            solids = [piece for shape in body.shapes if (piece := self._pieces[shape]).part.role is Role.SOLID]
            area = sum(piece.shape.area for piece in solids)
            for piece in solids if area > 0 else ():
                piece.shape.mass = spec.mass * piece.shape.area / area
            body.mass = spec.mass
            if spec.lock_rotation or not area > 0:
                body.moment = math.inf
            if spec.lock_rotation:
                body.angular_velocity = 0
            if spec.ccd:
                self._fast[entity] = [(piece, piece.figure.thickness()) for piece in solids]
        for entity, joint in list(self._joints.items()):
            if joint.spec.body in changed or joint.spec.other in changed:
                self._link(entity, joint.spec)

    def step(self) -> list[Contact]:
        self._weigh()
        self._aim()
        for entity in self._sleepless:
            self._bodies[entity].activate()
        for entity in self._driven:  # however slowly it turns
            self._joints[entity].wake()
        for entity, solids in self._fast.items():
            body = self._bodies[entity]
            travel = body.velocity.length * self._dt
            excess = [self.overshoot(piece, thin, self._dt) for piece, thin in solids if travel > thin / 8]
            if any(map(any, excess)):
                body.position -= max(excess, key=abs)  # the step's move then ends at the surface
        self._space.step(self._dt)
        self._placed.clear()
        self._restored = (b"", b"")
        if self._ledger.stirred or (self._joints and self._swept):  # how a kinematic body may wake another
            self._reader.stirred = True
        return self._ledger.report(self._depths)

    def _aim(self) -> None:
        """Give each kinematic body the velocity that takes it to its target, and stop the others."""
        for entity in self._swept:
            if entity not in self._targets and entity in self._specs and self._specs[entity].kind != "dynamic":
                self._bodies[entity].velocity, self._bodies[entity].angular_velocity = (0, 0), 0
        for entity, (x, y, angle) in self._targets.items():
            body = self._bodies[entity]
            body.velocity, body.angular_velocity = ((x, y) - body.position) / self._dt, (angle - body.angle) / self._dt
        self._swept, self._targets = list(self._targets), {}

    def motion(self) -> Motion:
        return self._reader.read()

    def contact_points(self) -> list[ContactPoint]:
        return self._ledger.points(self._parts, self._depths)

    def refresh(self) -> None:
        self._weigh()  # shapes are indexed as they are added and placed

    def save(self) -> bytes:
        bodies = [
            (entity, self._specs[entity], self._depths[entity], (*state_of(body), *body.force, body.torque))
            for entity, body in sorted(self._bodies.items())
        ]
        joints = [(entity, joint.spec) for entity, joint in sorted(self._joints.items())]
        parts, targets = sorted(self._part_specs.items()), sorted(self._targets.items())
        data = msgspec.msgpack.encode(_Saved(bodies, parts, joints, targets, self._ledger.pairs()))
        # pymunk keeps a centre of mass and not a position, so what was loaded reads back a rounding error away.
        return self._restored[1] if data == self._restored[0] else data

    def load(self, data: bytes) -> None:
        saved = msgspec.msgpack.decode(data, type=_Saved)
        self._empty()
        for entity, spec, z, (angle, x, y, *_) in saved.bodies:
            self.set_body(entity, spec)
            self._bodies[entity].angle, self._bodies[entity].position, self._depths[entity] = angle, (x, y), z
        for part, part_spec in saved.parts:
            self.add_part(part, part_spec)
        self._weigh()
        for entity, _, _, (_, _, _, vx, vy, spin, fx, fy, torque) in saved.bodies:
            body = self._bodies[entity]
            body.velocity, body.angular_velocity, body.force, body.torque = (vx, vy), spin, (fx, fy), torque
        for entity, joint in saved.joints:
            self.set_joint(entity, joint)
        self._targets, self._swept = dict(saved.targets), list(self._bodies)
        self._ledger.expect(saved.touching)
        self._restored = self.save(), data
