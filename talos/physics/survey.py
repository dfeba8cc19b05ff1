"""Works out how the world differs from what the solver was last told. Asking changes nothing, so queries may ask."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from msgspec import Struct

from talos.core.app import App
from talos.core.hierarchy import Parent, WorldTransform, generations
from talos.core.transform import Transform, Velocity
from talos.ecs import schema_of, stamped_since
from talos.errors import TalosError
from talos.physics.backend import Pose, Triple
from talos.physics.components import Controller, Joint, RigidBody
from talos.physics.recipes import PHYSICAL, Reader, Recipe, checked_velocity
from talos.physics.watch import NO_CHANGES, Changes, Watch

R = TypeVar("R")
_POSE = ("position", "rotation", "scale")


class Plan(Struct):
    """Validated work for the solver, in the order of handles."""

    rebuilt: dict[int, Recipe]  # entities that are new, gone, or changed in more than a pose or a velocity
    moved: dict[int, Pose]
    pushed: dict[int, tuple[Triple, Triple]]
    joints: list[int]  # entities whose `Joint` is new, gone or changed
    changes: list[Changes]  # for each watch


def blamed(app: App, entity: int, error: TalosError) -> TalosError:
    """Return `error` with the entity's id in front."""
    return TalosError(f'entity "{app.ids.id_of(entity)}": {error}') if entity in app.world else error


class Survey:
    """Watches every field that physics depends on."""

    def __init__(self, app: App, physics: str) -> None:
        self._app, self._world, self.reader = app, app.world, Reader(app.world, physics, app.assets)
        self.transforms = Watch(app.world, Transform, _POSE, PHYSICAL)
        self.velocities = Watch(app.world, Velocity, ("linear", "angular"), (RigidBody, Controller))
        self.children = Watch(app.world, WorldTransform, _POSE, PHYSICAL)
        settings = [
            Watch(app.world, cls, [field.name for field in schema_of(cls).fields if not field.runtime])
            for cls in (Joint, *PHYSICAL, Parent)
        ]
        self.watches = [self.transforms, self.velocities, self.children, *settings]
        # Settings are seldom written, so one look at all their stamps stands in for asking each watch.
        self._poses, self._settings = self.watches[:3], settings
        self._stamps: list[memoryview] = []
        self._mark = self._structure = -1

    def written_since(self, mark: int) -> bool:
        """Return whether anything that is watched may have been written."""
        return any(watch.written_since(mark) for watch in self.watches)

    def plan(self) -> Plan | None:
        """Return what the solver must be told. Raises `TalosError`, naming the entity, for a bad value.

        The hierarchy must be up to date.
        """
        changes = [watch.changes() for watch in self._poses]
        if self._settled():
            if changes[0] is changes[1] is changes[2] is NO_CHANGES:
                return None
            changes += [NO_CHANGES] * len(self._settings)
        else:
            changes += [watch.changes() for watch in self._settings]
            if all(found is NO_CHANGES for found in changes):
                return None
        world = self._world
        transforms, velocities, children, joints, *settings = changes
        rescaled = transforms.flags & self.transforms.bit("scale") != 0
        if len(transforms.handles) and len(world.query(Parent)):
            rescaled |= world.has(transforms.handles, Parent)
        whole = [transforms.handles[rescaled], transforms.gone, children.handles]
        for found in settings:
            whole += [found.handles, found.gone]
        rebuilt = self._with_descendants(set(np.concatenate(whole).tolist()), settings)
        return Plan(
            {entity: self.ask(entity, self.reader.recipe, entity) for entity in sorted(rebuilt)},
            self._read(transforms, rebuilt, self.reader.pose),
            self._read(velocities, rebuilt, checked_velocity),
            [*joints.handles.tolist(), *joints.gone.tolist()],
            changes,
        )

    def accept(self, plan: Plan | None) -> None:
        """Note that the solver has been told all of `plan`."""
        mark, structure = self._world.mark(), self._world.structure
        if plan:
            for watch, changes in zip(self.watches, plan.changes, strict=True):
                watch.take(changes)
        settled = self._settled()
        for watch in self._poses if settled else self.watches:
            watch.rest(mark, structure)
        if not settled:
            self._mark, self._structure = mark, structure
            self._stamps = [stamp for watch in self._settings for stamp in watch.stamps()]

    def _settled(self) -> bool:
        """Return whether the settings are certainly as they were at the last `accept`."""
        return self._structure == self._world.structure and not stamped_since(self._mark, self._stamps)

    def _with_descendants(self, entities: set[int], settings: list[Changes]) -> set[int]:
        """Add whatever may now ride on another body: all that is below a body or a parent that came or went."""
        world = self._world
        parents = world.query(Parent)
        if not len(parents):
            return entities
        *_, bodies, characters, links = settings
        heads = np.concatenate([side for found in (bodies, characters, links) for side in (found.handles, found.gone)])
        if len(heads):
            heads = heads[np.isin(heads, world.read(parents.handles(), Parent, "handle"))]
        for head in heads.tolist():
            entities.update(*generations(world, head))
        return entities

    def _read(self, changes: Changes, skip: set[int], check: Callable[..., R]) -> dict[int, R]:
        """Return what `check` makes of each changed entity's first two fields."""
        columns = (words.view(np.float32).tolist() for words in changes.words[:2])
        rows = sorted(zip(changes.handles.tolist(), *columns, strict=True))
        return {entity: self.ask(entity, check, *values) for entity, *values in rows if entity not in skip}

    def ask(self, entity: int, check: Callable[..., R], *values: object) -> R:
        """Return `check(*values)`, and blame `entity` for what it refuses."""
        try:
            return check(*values)
        except TalosError as error:
            raise blamed(self._app, entity, error) from None
