"""Reads `Joint` components into a solver's joints, and remembers how each pair of bodies stood when it was joined."""

import math
from collections.abc import Iterable, Mapping

from msgspec import Struct, structs

from talos.core.hierarchy import world_pose
from talos.core.transform import Transform
from talos.core.unwired import Tally
from talos.errors import TalosError
from talos.math import Quat, Vec3
from talos.physics.backend import Backend, BodySpec, JointSpec, Triple
from talos.physics.components import SMALLEST, Collider, Joint
from talos.physics.recipes import Reader, checked_value, checked_vector


class Link(Struct, frozen=True, array_like=True):
    """A joint, and the props that fixed its frames."""

    spec: JointSpec
    to: int
    placing: tuple[Triple, Triple, Triple]  # its anchor, the other anchor, and its axis
    span: float  # between the anchors, when it was made


def check_joint(reader: Reader, joint: Joint) -> None:
    """Raise `TalosError` if the scene's backend cannot make such a joint, whatever it joins."""
    reader.require(joint.kind, f'a "{joint.kind}" joint')
    for feature, used in (("limits", any(joint.limits)), ("motor", joint.motor_force)):
        if used:
            reader.require(f"{joint.kind} {feature}", f'a "{joint.kind}" joint with {feature}')


def read_link(reader: Reader, entity: int, held: Link | None = None) -> Link | None:
    """Return the joint that an entity asks for. One `held` keeps its frames, or is None if it lost an end."""
    world = reader.world
    if entity not in world or not world.has(entity, Joint):
        return None
    joint: Joint = checked_value(world, entity, Joint)
    check_joint(reader, joint)
    body, other = reader.body_above(entity), reader.body_above(joint.to)
    nothing = joint.to and not other and not (joint.to in world and _is_solid(reader, joint.to))
    if held and held.to == joint.to and (nothing or not body):
        return None
    if not body:
        raise TalosError("its joint has no body to hold; give it, or an ancestor, a rigidbody")
    if nothing:
        cause = "has neither a rigidbody nor a collider" if joint.to in world else "does not exist"
        raise TalosError(f'its joint is to an entity that {cause}; name a body in "to", or leave it out for the world')
    if body == other:
        raise TalosError('its joint is from a body to itself; name another in "to", or leave it out for the world')
    anchor, to_anchor = checked_vector("anchor", joint.anchor), checked_vector("toAnchor", joint.to_anchor)
    placing = anchor, to_anchor, checked_vector("axis", joint.axis)
    asked = joint.kind, body, other, joint.to, placing
    if held is None or (held.spec.kind, held.spec.body, held.spec.other, held.to, held.placing) != asked:
        spec, span = _framed(reader, entity, joint, body, other)
        held = Link(spec, joint.to, placing, span)
    if joint.kind in ("distance", "rope") and (joint.length or held.span) < SMALLEST:
        raise TalosError(f'its {joint.kind} joint has no length; move its anchors apart, or use a "ball" joint')
    unit = math.pi / 180 if joint.kind == "hinge" else 1.0
    spec = structs.replace(
        held.spec,
        limits=(joint.limits.x * unit, joint.limits.y * unit) if any(joint.limits) else None,
        motor_speed=joint.motor_speed * unit,
        motor_force=joint.motor_force,
        length=joint.length or held.span,
        stiffness=joint.stiffness,
        damping=joint.damping,
        collide=joint.collide,
    )
    return structs.replace(held, spec=spec)


def _is_solid(reader: Reader, entity: int) -> bool:
    return all(reader.world.has(entity, cls) for cls in (Collider, Transform))


def _framed(reader: Reader, entity: int, joint: Joint, body: int, other: int) -> tuple[JointSpec, float]:
    """Return a joint that holds two bodies as they stand now, and the distance between its anchors."""
    here = there = _in_world(reader, entity, joint.anchor)
    if joint.kind in ("distance", "rope", "spring"):
        there = _in_world(reader, joint.to, joint.to_anchor)
    (origin, turn), (other_origin, other_turn) = _frame(reader, body), _frame(reader, other)
    axis = turn.inverse().rotate(_frame(reader, entity)[1].rotate(joint.axis.normalized()))
    if reader.planar and joint.kind in ("hinge", "slider"):
        hinge = joint.kind == "hinge"
        if abs(abs(axis.z) - hinge) > 1e-4:
            remedy = "[0, 0, 1]" if hinge else "one in the XY plane, such as [1, 0, 0]"
            raise TalosError(
                f'physics "{reader.physics}" is 2D, and cannot do a {joint.kind} on this axis; use {remedy}'
            )
        axis = Vec3(0, 0, math.copysign(1, axis.z)) if hinge else axis.with_z(0).normalized()
    anchor = checked_vector("anchor", turn.inverse().rotate(here - origin))
    other_anchor = checked_vector("toAnchor", other_turn.inverse().rotate(there - other_origin))
    rest = other_turn.inverse() * turn
    frames = anchor, other_anchor, (axis.x, axis.y, axis.z), (rest.x, rest.y, rest.z, rest.w)
    return JointSpec(joint.kind, body, other, *frames), here.distance(there)


def _in_world(reader: Reader, entity: int, point: Vec3) -> Vec3:
    origin, turn = _frame(reader, entity)
    point = origin + turn.rotate(point * world_pose(reader.world, entity)[2]) if entity else point
    return point.with_z(0) if reader.planar else point


def _frame(reader: Reader, entity: int) -> tuple[Vec3, Quat]:
    if not entity:
        return Vec3(0, 0, 0), Quat()
    pose = reader.pose(*world_pose(reader.world, entity)[:2])
    return Vec3(*pose.position).with_z(0) if reader.planar else Vec3(*pose.position), Quat(*pose.rotation)


class Joints:
    """The joints of one solver. One between two bodies of which neither is dynamic is kept from it, until one is."""

    def __init__(self, backend: Backend, links: Iterable[tuple[int, Link]] = (), live: Iterable[int] = ()) -> None:
        self._backend = backend
        self.links: dict[int, Link] = {}
        self.live = set(live)
        self._users: dict[int, set[int]] = {}  # the joints that depend on each entity
        for entity, link in links:
            self._hold(entity, link)

    def upon(self, entities: Iterable[int]) -> set[int]:
        """Return the joints that depend on any of these entities."""
        return {joint for entity in entities for joint in self._users.get(entity, ())} if self.links else set()

    def release(self, wanted: Mapping[int, Link | None], recast: Iterable[int]) -> None:
        """Take out the joints that are going or changing ends, and those of bodies that are going or `recast`."""
        shaken = self.upon(recast)
        for entity, link in wanted.items():
            if entity in self.live and (link is None or entity in shaken or _ends(link) != _ends(self.links[entity])):
                self._backend.remove_joint(entity)
                self.live.remove(entity)

    def apply(self, wanted: Mapping[int, Link | None], bodies: Mapping[int, BodySpec], unwired: Tally) -> None:
        """Make and change joints, once `release` has been called and the bodies are in place."""
        for entity, link in wanted.items():
            held = self.links.get(entity)
            if link != held:
                self._hold(entity, link)
            needed = link is not None and any(end and bodies[end].kind == "dynamic" for end in _ends(link))
            if link and needed and (link != held or entity not in self.live):
                self._backend.set_joint(entity, link.spec)
                self.live.add(entity)
            elif link and held and link != held and _ends(link) == _ends(held):
                unwired.count("joint_ignored", "a joint was changed of which neither end is a dynamic body")

    def _hold(self, entity: int, link: Link | None) -> None:
        if held := self.links.pop(entity, None):
            for end in {entity, held.to, *_ends(held)}:
                self._users[end].remove(entity)
                if not self._users[end]:
                    del self._users[end]
        if link:
            self.links[entity] = link
            for end in (entity, link.to, *_ends(link)):
                self._users.setdefault(end, set()).add(entity)


def _ends(link: Link) -> tuple[int, int]:
    return link.spec.body, link.spec.other
