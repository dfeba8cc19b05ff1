"""Keeps a solver and the world alike: tells the solver what was written, and writes back what the solver moved."""

from collections.abc import Collection

import numpy as np
from msgspec import Struct, structs

from talos.core.app import App
from talos.core.hierarchy import Parent, ancestors, parent_of, world_pose
from talos.core.transform import Transform, Velocity
from talos.errors import TalosError
from talos.math import Quat, Vec3
from talos.physics.backend import Backend, BodySpec, Motion, Part, PartSpec, Pose, Role
from talos.physics.components import Controller, Goal, Joint, RigidBody
from talos.physics.joints import Joints, Link, read_link
from talos.physics.recipes import Recipe, checked_velocity, flattened, upright
from talos.physics.survey import Plan, Survey, blamed
from talos.physics.watch import Handles, Seen


class MirrorState(Struct, array_like=True):
    """A solver, what it was told, and what the world looked like then."""

    solver: bytes
    bodies: list[tuple[int, BodySpec]]
    parts: list[tuple[Part, PartSpec]]
    teleported: list[int]
    seen: list[Seen]
    links: list[tuple[int, Link]]
    live: list[int]


class Synced(Struct):
    """What a sync did besides moving things."""

    rebuilt: Collection[int]  # entities whose components were read afresh
    removed: set[Part]  # perhaps to be replaced


class Mirror:
    """One solver, and the specs that it holds."""

    def __init__(self, app: App, backend: Backend, physics: str) -> None:
        self._app, self._world, self.backend = app, app.world, backend
        self.survey = Survey(app, physics)
        self.joints = Joints(backend)
        self.bodies: dict[int, BodySpec] = {}
        self.parts: dict[Part, PartSpec] = {}
        self.teleported: set[int] = set()  # kinematic bodies whose next move is not a sweep
        self._kinematic: Handles | None = None
        self._unequipped = [
            app.world.query(cls, with_=[Transform], without=[Velocity]) for cls in (RigidBody, Controller)
        ]
        self._children = app.world.query(Parent)
        self._parented = app.world.query(Parent, Velocity)
        self._pick_velocities = app.world.picker((Velocity, "linear", 0), (Velocity, "angular", 3))
        self._equipped = -1

    def body_of(self, entity: int) -> int:
        """Return the body that an entity's solid part is on, or 0 if it is fixed."""
        return self.parts[Part(entity, Role.SOLID)].body

    def is_fixed(self, entity: int) -> bool:
        """Return whether an entity has a solid part that is on no body."""
        part = self.parts.get(Part(entity, Role.SOLID))
        return part is not None and not part.body

    def drive(self, dt: float) -> None:
        """Move each kinematic body's `Transform` by its `Velocity`."""
        if self._kinematic is None:
            entities = [entity for entity, spec in self.bodies.items() if spec.kind == "kinematic"]
            self._kinematic = np.array(sorted(entities), np.int64)
        if not len(self._kinematic):
            return
        world, handles, rows = self._world, self._kinematic, np.zeros((len(self._kinematic), 6))
        self._pick_velocities(handles, rows)
        if not np.count_nonzero(rows):
            return
        linear, angular = rows.astype(np.float32).reshape(-1, 2, 3).swapaxes(0, 1)
        for row in np.flatnonzero(rows.any(axis=1) & world.has(handles, Transform)):
            entity = int(handles[row])
            try:
                travel, spin = (Vec3(*part) * dt for part in checked_velocity(linear[row], angular[row]))
            except TalosError as error:
                raise blamed(self._app, entity, error) from None
            transform = world.get(entity, Transform)
            transform.position += travel
            if any(spin):
                transform.rotation = (Quat.from_axis_angle(spin, spin.length()) * transform.rotation).normalized()

    def sync(self) -> Synced | None:
        """Tell the solver all that has changed; return None if nothing has.

        A bad value raises `TalosError` before the solver has been told anything.
        """
        self._app._hierarchy.update()
        self._equip()
        plan = self.survey.plan()
        links = self._links(plan) if plan else {}
        synced = Synced(plan.rebuilt.keys(), self._apply(plan, links)) if plan else None
        self.survey.accept(plan)
        for entity, link in links.items():
            if link is None and entity in self._world:
                self._world.remove(entity, Joint)  # it has lost an end, and so has broken
        self.teleported.clear()
        return synced

    def _equip(self) -> None:
        """Give every body a `Velocity`."""
        world = self._world
        if self._equipped == world._structure:
            return
        for query in self._unequipped:
            if len(query):
                handles = query.handles()
                world.add(handles, Velocity())
                rigid = handles[world.has(handles, RigidBody)]
                world.write(rigid, Velocity, "linear", world.read(rigid, RigidBody, "velocity"))
        self._equipped = world._structure

    def _links(self, plan: Plan) -> dict[int, Link | None]:
        """Return what each joint that the plan bears on should now be."""
        survey, joints = self.survey, self.joints
        touched = sorted(joints.upon(plan.rebuilt).union(plan.joints))
        return {e: survey.ask(e, read_link, survey.reader, e, joints.links.get(e)) for e in touched}

    def _apply(self, plan: Plan, links: dict[int, Link | None]) -> set[Part]:
        if links:
            self.joints.release(links, [entity for entity in plan.rebuilt if self._recast(entity, plan)])
        # Parts go before their bodies and come after them, whichever entities they belong to.
        removed = {part for entity, recipe in plan.rebuilt.items() for part in self._strip(entity, recipe, plan)}
        for entity, recipe in plan.rebuilt.items():
            self._set_body(entity, recipe)
        for entity, recipe in plan.rebuilt.items():
            for role, spec in recipe.parts:
                self._set_part(Part(entity, role), spec)
        for entity, pose in plan.moved.items():
            if entity in self.bodies:
                self._move_body(entity, pose)
                continue
            for role in Role:
                if held := self.parts.get(part := Part(entity, role)):
                    self._set_part(part, structs.replace(held, pose=pose))
        for entity, velocity in plan.pushed.items():
            if entity in self.bodies and self.bodies[entity].kind == "dynamic":
                self.backend.set_velocity(entity, *velocity)
        self.joints.apply(links, self.bodies, self._app.unwired)
        return removed

    def _strip(self, entity: int, recipe: Recipe, plan: Plan) -> list[Part]:
        """Remove the entity's parts that differ from the recipe's in more than their pose."""
        wanted, removed = dict(recipe.parts), []
        for role in Role:
            part, spec = Part(entity, role), wanted.get(role)
            held = self.parts.get(part)
            if held and (not spec or structs.replace(held, pose=spec.pose) != spec or self._recast(held.body, plan)):
                self.backend.remove_part(part)
                del self.parts[part]
                removed.append(part)
        return removed

    def _recast(self, entity: int, plan: Plan) -> bool:
        """Whether a body is going or changing its kind, which a backend may have built into its parts and joints."""
        if entity not in self.bodies or entity not in plan.rebuilt:
            return False
        body = plan.rebuilt[entity].body
        return body is None or body.kind != self.bodies[entity].kind

    def _set_body(self, entity: int, recipe: Recipe) -> None:
        held, spec = self.bodies.get(entity), recipe.body
        if spec is None:
            if held:
                self.backend.remove_body(entity)
                del self.bodies[entity]
                self._kinematic = None if held.kind == "kinematic" else self._kinematic
            return
        if spec != held:
            self.backend.set_body(entity, spec)
            self.bodies[entity] = spec
            if held or spec.kind == "kinematic":
                self._kinematic = None
        if held is None:
            self.teleported.add(entity)
        self._move_body(entity, recipe.pose)
        if spec.kind == "dynamic":
            self.backend.set_velocity(entity, recipe.linear, recipe.angular)

    def _move_body(self, entity: int, pose: Pose) -> None:
        kind = self.bodies[entity].kind
        if kind == "character":
            pose = upright(Vec3(*pose.position), Quat(*pose.rotation))
            self.backend.place_body(entity, flattened(pose) if self.backend.planar else pose)
        elif kind == "kinematic" and entity not in self.teleported:
            self.backend.sweep_body(entity, pose)
        else:
            self.backend.place_body(entity, pose)

    def _set_part(self, part: Part, spec: PartSpec) -> None:
        held = self.parts.get(part)
        if held is None:
            self.backend.add_part(part, spec)
            if part.role is Role.GOAL:
                goal = self._world.get(part.entity, Goal)
                self._app.goals.add(self._app._ids.id_of(part.entity), goal.index, goal.label_key)
        elif held != spec:
            self.backend.move_part(part, spec.pose)
        self.parts[part] = spec

    def write_back(self, motion: Motion) -> None:
        """Write the poses and velocities that physics made. Nobody else may have written any since `sync`."""
        survey, handles = self.survey, motion.entities
        if not len(handles):
            return
        survey.velocities.write(handles, motion.linear, motion.angular)
        if not len(self._parented):
            survey.transforms.write(handles, motion.position, motion.rotation)
        else:
            self._write_local(motion)
        if len(self._children):
            self._take_carried(handles)

    def _write_local(self, motion: Motion) -> None:
        """Write poses, a parent's before its children's, which are local to it."""
        world, survey, handles = self._world, self.survey, motion.entities
        roots = ~world.has(handles, Parent)
        survey.transforms.write(handles[roots], motion.position[roots], motion.rotation[roots])
        for row in sorted(np.flatnonzero(~roots), key=lambda row: len(ancestors(world, int(handles[row])))):
            local = self._local(int(handles[row]), Vec3(*motion.position[row]), Quat(*motion.rotation[row]))
            survey.transforms.write(handles[row : row + 1], *(np.array([part], np.float32) for part in local))

    def _take_carried(self, moved: Handles) -> None:
        """Take as seen the children that the solver has moved. One with its own body has yet to follow its parent."""
        world, watch = self._world, self.survey.children
        self._app._hierarchy.propagate()
        carried = watch.changes()
        if len(children := carried.handles):
            follows = (world.has(children, RigidBody) | world.has(children, Controller)) & ~np.isin(children, moved)
            watch.take(carried.only(~follows))
            if follows.any():
                return
        watch.rest(world._mark(), world._structure)

    def _local(self, entity: int, position: Vec3, rotation: Quat) -> tuple[Vec3, Quat]:
        parent = parent_of(self._world, entity)
        if not parent or not self._world.has(parent, Transform):
            return position, rotation
        origin, turn, scale = world_pose(self._world, parent)
        back = turn.normalized().inverse()
        return back.rotate(position - origin) / Vec3(*(factor or 1.0 for factor in scale)), back * rotation

    def save(self) -> MirrorState:
        """Return the whole state, in an order that does not depend on how it came about."""
        seen = [watch.save() for watch in self.survey.watches]
        bodies, parts = sorted(self.bodies.items()), sorted(self.parts.items())
        joints = sorted(self.joints.links.items()), sorted(self.joints.live)
        return MirrorState(self.backend.save(), bodies, parts, sorted(self.teleported), seen, *joints)

    def load(self, state: MirrorState) -> None:
        """Take back, in a new mirror, what `save` returned."""
        self.backend.load(state.solver)
        self.bodies, self.parts, self.teleported = dict(state.bodies), dict(state.parts), set(state.teleported)
        self.joints = Joints(self.backend, state.links, state.live)
        for watch, seen in zip(self.survey.watches, state.seen, strict=True):
            watch.load(seen)
