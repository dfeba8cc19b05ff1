"""The rigging plugin: bends the animators' poses as they are made, and then places what is attached to them."""

from collections.abc import Iterator
from typing import Any

from talos.animation.plugin import AnimationPlugin
from talos.animation.troupe import Troupe
from talos.core.app import App
from talos.core.plugin import Plugin
from talos.core.transform import Transform
from talos.ecs import Columns, symbol_of, table_of, value_of
from talos.ecs.jit.aside import Aside
from talos.rigging import goals, solving
from talos.rigging.components import Attachment, LookAt, Reach
from talos.rigging.roster import Bound, Entry, Roster
from talos.scene.meta import Meta

_NOBODY = symbol_of("")
_AIMERS = {LookAt: goals.aim_looks, Reach: goals.aim_reaches}


class RiggingPlugin(Plugin):
    """All of its state is in its components."""

    name = "rigging"

    def __init__(self, meta: Meta) -> None:
        self._no_troupes: list[Troupe] = []

    def build(self, game: App) -> None:
        self._app, self._roster = game, Roster(game)
        self._held = game.world.query(Transform, with_=[Attachment])
        aside = Aside([solving.look, solving.reach])  # about half of the compiling
        try:
            solving.hold.prepare()
            for aimer in _AIMERS.values():
                game.world._prepare(aimer)
            aside.finish()
        finally:
            aside.cancel()
        game.add_system(lambda app, dt: self._attach(), "late", name=self.name)

    def ready(self) -> None:
        self._attach()

    def save(self) -> object:
        return {}  # a subsystem with no part in a snapshot is off after it is restored

    def load(self, data: Any) -> None:
        self._roster.forget()

    def aim(self, dt: float) -> None:
        """Find this tick's goals, once root motion has moved the entities."""
        world, roster = self._app.world, self._fresh()
        self._app._hierarchy.propagate()
        for cls, aimer in _AIMERS.items():
            if entries := {table_of(each.columns): each for each in roster.entries if each.cls is cls}:
                for (columns,) in world.query(cls).tables():
                    self._point(entries[table_of(columns)], columns)
                del columns  # a view that is held counts as a write
                world.run(aimer, dt=dt)
        roster.settle()

    def adjust(self, troupe: Troupe) -> None:
        """Bend a troupe's fresh pose. Looking comes first, since a spine that turns takes the arms along."""
        poses, looking, reaching = (troupe.rig.parents, troupe.matrices, troupe.local), False, False
        self._fresh()
        for looks, (_, which, rows, joints, unturns) in self._bound(LookAt, troupe):
            given = looks.goal, looks.applied, looks.forward, looks.limit, looks.chain
            looking |= solving.look(*poses, which, rows, joints, unturns, *given)
        if looking:
            troupe.place()
        for ends, (_, which, rows, limbs, _) in self._bound(Reach, troupe):
            reaching |= solving.reach(
                *poses, which, rows, limbs, ends.goal, ends.applied, ends.pole, ends.keep_rotation
            )
        if reaching:
            troupe.place()

    def _point(self, entry: Entry, columns: Columns) -> None:
        columns.owner[:], columns.found[:] = entry.owners, entry.targets
        if not entry.targets.all():
            # One that has had a goal has lost its target since, which is no mistake.
            lost = (entry.targets == 0) & (columns.target != _NOBODY) & ~columns.goal.any(axis=1)
            if lost.any():
                id = value_of(int(columns.target[row := int(lost.argmax())]))
                self._roster.complain(entry, row, f'its target "{id}" is no entity')

    def _attach(self) -> None:
        if (animation := self._app.plugin(AnimationPlugin)) is not None:
            animation.refresh()
        troupes = self._fresh().bound
        poses = {table_of(pose): pose for (pose,) in self._held.tables()}
        for troupe in troupes:
            for held, (_, which, rows, joints, _) in self._bound(Attachment, troupe):
                pose = poses[table_of(held)]
                solving.hold(
                    troupe.matrices, which, rows, joints, held.offset, held.rotation, pose.position, pose.rotation
                )

    def _fresh(self) -> Roster:
        animation = self._app.plugin(AnimationPlugin)
        self._roster.refresh(self._no_troupes if animation is None else animation.troupes)
        return self._roster

    def _bound(self, cls: type, troupe: Troupe) -> Iterator[tuple[Columns, Bound]]:
        for bound in self._roster.bound[troupe]:
            if (entry := self._roster.entries[bound.entry]).cls is cls:
                yield entry.columns, bound
