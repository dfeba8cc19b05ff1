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
    return TalosError(f'entity "{app._ids.id_of(entity)}": {error}') if entity in app.world else error


def _written(watches: list[Watch]) -> Callable[[int], bool]:
    return stamped_since([stamp for watch in watches for stamp in watch.stamps()])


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
        self._settings_written = self._any_written = stamped_since([])
        self._mark = self._structure = self._listed = -1
        self._parents, self._scale = app.world.query(Parent), self.transforms.bit("scale")

    def written_since(self, mark: int) -> bool:
        """Return whether anything that is watched may have been written."""
        if self._listed != (structure := self._world._structure):
            self._listed, self._any_written = structure, _written(self.watches)
        return self._any_written(mark)

    def plan(self) -> Plan | None:
        """Return what the solver must be told. Raises `TalosError`, naming the entity, for a bad value.

        The hierarchy must be up to date.
        """
        changes = [self.transforms.changes(), self.velocities.changes(), self.children.changes()]
        if settled := self._settled():
            if changes[0] is changes[1] is changes[2] is NO_CHANGES:
                return None
            changes += [NO_CHANGES] * len(self._settings)
        else:
            changes += [watch.changes() for watch in self._settings]
            if all(found is NO_CHANGES for found in changes):
                return None
        world = self._world
        transforms, velocities, children, joints, *settings = changes
        nested, moved = len(self._parents), zip(transforms.handles.tolist(), transforms.flags.tolist(), strict=True)
        rebuilt = {entity for entity, flags in moved if flags & self._scale or (nested and world.has(entity, Parent))}
        rebuilt.update(transforms.gone.tolist(), children.handles.tolist())
        if not settled:
            for found in settings:
                rebuilt.update(found.handles.tolist(), found.gone.tolist())
            self._add_descendants(rebuilt, settings)
        return Plan(
            {entity: self.ask(entity, self.reader.recipe, entity) for entity in sorted(rebuilt)},
            self._read(self.transforms, transforms, rebuilt, self.reader.pose),
            self._read(self.velocities, velocities, rebuilt, checked_velocity),
            [*joints.handles.tolist(), *joints.gone.tolist()],
            changes,
        )

    def accept(self, plan: Plan | None) -> None:
        """Note that the solver has been told all of `plan`."""
        mark, structure = self._world._mark(), self._world._structure
        if plan:
            for watch, changes in zip(self.watches, plan.changes, strict=True):
                if changes is not NO_CHANGES:
                    watch.take(changes)
        settled = self._settled()
        for watch in self._poses if settled else self.watches:
            watch.rest(mark, structure)
        if not settled:
            self._mark, self._structure = mark, structure
            self._settings_written = _written(self._settings)

    def _settled(self) -> bool:
        """Return whether the settings are certainly as they were at the last `accept`."""
        return self._structure == self._world._structure and not self._settings_written(self._mark)

    def _add_descendants(self, entities: set[int], settings: list[Changes]) -> None:
        """Add whatever may now ride on another body: all that is below a body or a parent that came or went."""
        world, parents = self._world, self._parents
        if not len(parents):
            return
        *_, bodies, characters, links = settings
        heads = np.concatenate([side for found in (bodies, characters, links) for side in (found.handles, found.gone)])
        if len(heads):
            heads = heads[np.isin(heads, world.read(parents.handles(), Parent, "handle"))]
        for head in heads.tolist():
            entities.update(*generations(world, head))

    def _read(self, watch: Watch, changes: Changes, skip: set[int], check: Callable[..., R]) -> dict[int, R]:
        """Return what `check` makes of each changed entity's first two fields."""
        if not len(changes.handles):
            return {}
        first, second, *_ = watch.spans
        rows = sorted(zip(changes.handles.tolist(), changes.words.view(np.float32).tolist(), strict=True))
        return {entity: self.ask(entity, check, row[first], row[second]) for entity, row in rows if entity not in skip}

    def ask(self, entity: int, check: Callable[..., R], *values: object) -> R:
        """Return `check(*values)`, and blame `entity` for what it refuses."""
        try:
            return check(*values)
        except TalosError as error:
            raise blamed(self._app, entity, error) from None
