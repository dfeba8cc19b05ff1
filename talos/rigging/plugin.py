"""The rigging plugin: bends the animators' poses as they are made, and then places what is attached to them."""

import numpy as np

from talos.animation.plugin import AnimationPlugin
from talos.animation.sampling import at_bind
from talos.animation.troupe import Troupe
from talos.core.app import App
from talos.core.plugin import Plugin
from talos.core.transform import Transform
from talos.ecs import schema_of
from talos.rigging import goals, solving
from talos.rigging.components import Attachment, LookAt, Reach
from talos.rigging.joints import Bound, bound_to, owners_of
from talos.scene.meta import Meta


class RiggingPlugin(Plugin):
    """All of its state is in its components. A component that cannot work is warned of, and does nothing."""

    name = "rigging"

    def __init__(self, meta: Meta) -> None:
        self._said: set[tuple[type, str]] = set()

    def build(self, game: App) -> None:
        self._app = game
        for kernel in (solving.look, solving.reach, solving.hold):
            kernel.prepare()
        game.add_system(lambda app, dt: self._attach(), "late", name=self.name)

    def ready(self) -> None:
        self._attach()

    def save(self) -> object:
        return {}  # a subsystem with no part in a snapshot is off after it is restored

    def aim(self, dt: float) -> None:
        """Find this tick's goals, once root motion has moved the entities."""
        self._app.hierarchy.propagate()
        for cls in (LookAt, Reach):
            for (columns,) in self._app.world.query(cls).tables():
                goals.aim(self._app, cls, columns, dt, self._complain)

    def adjust(self, troupe: Troupe) -> None:
        """Bend a troupe's fresh pose. Looking comes first, since a spine that turns takes the arms along."""
        poses = troupe.rig.parents, troupe.matrices, troupe.local
        for looks, which, rows, joints in self._applied(LookAt, troupe):
            rest = at_bind(troupe.rig).matrices[0, joints[:, 0], :, :3]
            with np.errstate(all="ignore"):
                facings = (rest * looks.forward[which, :, None]).sum(axis=1) / np.square(rest).sum(axis=1)
            aims = looks.goal[which], looks.applied[which], np.nan_to_num(facings)
            solving.look(*poses, rows, joints.ravel(), *aims, looks.limit[which], looks.chain[which])
            troupe.place()
        for reaches, which, rows, limbs in self._applied(Reach, troupe):
            ends = reaches.goal[which], reaches.applied[which]
            solving.reach(*poses, rows, limbs, *ends, reaches.pole[which], reaches.keep_rotation[which])
            troupe.place()

    def _attach(self) -> None:
        world, troupes = self._app.world, self._troupes()
        self._seek_strays(troupes)
        for troupe in troupes:
            for held, which, rows, joints in self._bound(Attachment, troupe):
                positions, rotations = np.empty((len(rows), 3), np.float32), np.empty((len(rows), 4), np.float32)
                solving.hold(
                    troupe.matrices,
                    rows,
                    joints.ravel(),
                    held.offset[which],
                    held.rotation[which],
                    positions,
                    rotations,
                )
                placed = world.has(handles := held.handles[which], Transform)
                world.write(handles[placed], Transform, "position", positions[placed])
                world.write(handles[placed], Transform, "rotation", rotations[placed])

    def _troupes(self) -> list[Troupe]:
        if (animation := self._app.plugin(AnimationPlugin)) is None:
            return []
        animation.refresh()
        return animation.troupes

    def _bound(self, cls: type, troupe: Troupe) -> list[Bound]:
        world = self._app.world
        return list(bound_to(world, cls, troupe, self._complain)) if len(world.query(cls)) else []

    def _applied(self, cls: type, troupe: Troupe) -> list[Bound]:
        marked = ((each, each.columns.applied[each.which] > 0) for each in self._bound(cls, troupe))
        return [Bound(each.columns, each.which[on], each.rows[on], each.joints[on]) for each, on in marked if on.any()]

    def _seek_strays(self, troupes: list[Troupe]) -> None:
        world = self._app.world
        animated = np.concatenate([np.zeros(0, np.int64), *(troupe.handles for troupe in troupes)])
        for cls in (LookAt, Reach, Attachment):
            for (columns,) in world.query(cls).tables(readonly=True):
                owners = owners_of(world, cls, columns)
                # The child of a parent that has just gone is about to follow it.
                strays = ~np.isin(owners, animated) & (world.alive(owners) | (owners == 0))
                if strays.any():
                    where = "the entity's parent" if cls is Attachment else "the entity, or on its parent"
                    self._complain(int(columns.handles[strays][0]), cls, f'needs an "animator" and a model on {where}')

    def _complain(self, handle: int, cls: type, cause: str) -> None:
        if (fault := (cls, cause)) not in self._said:  # of a crowd with one fault, the first is enough
            self._said.add(fault)
            self._app.assets.warn(f'entity "{self._app.ids.id_of(handle)}": {schema_of(cls).name}: {cause}')
