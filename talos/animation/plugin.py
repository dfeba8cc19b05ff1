"""The animation plugin: runs every animator late in a tick, keeps their minds, and gives `ctx.animator`."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

import msgspec
import numpy as np

from talos.animation import bodies, machine, sampling
from talos.animation import tables as t
from talos.animation.casting import Casting
from talos.animation.components import Animator
from talos.animation.graph import Graph
from talos.animation.handle import AnimatorHandle
from talos.animation.measures.inspector import Inspector
from talos.animation.minds import Memory, Saved, recall
from talos.animation.troupe import Troupe
from talos.core.hierarchy import generations
from talos.core.plugin import EntityRef, Plugin
from talos.ecs.jit.aside import Aside
from talos.errors import TalosError, suggest
from talos.scene.meta import Meta

if TYPE_CHECKING:
    from talos.game.game import Game
    from talos.rigging.plugin import RiggingPlugin

ENDED = "animation-ended"
_MOST_MISSES = 1024
log = logging.getLogger(__name__)


@dataclass
class Miss:
    """How often a call named something that an animator lacks, and the states that it has."""

    count: int
    states: tuple[str, ...]


class AnimationPlugin(Plugin):
    """Its state is `_memories`: the minds as the last tick, or the last call of `ctx.animator`, left them.

    `troupes` is worked out from those and the world, and becomes the state only when one of the two next changes it.
    So it does not matter when a reader calls `refresh`.
    """

    name = "animation"

    def __init__(self, meta: Meta) -> None:
        self.troupes: list[Troupe] = []
        self.revision = 0  # rises whenever a pose changes
        self.watchers: list[Callable[[Troupe], object]] = []  # see each tick's final poses
        self.misses: dict[tuple[str, str, str], Miss] = {}  # by entity, call and name; no part of the state
        self._memories: list[Memory] = []
        self._rows: dict[int, tuple[Troupe, int]] = {}
        self._committed = True
        self._posed = self.troupes  # the troupes that were last posed
        self._shown = 0  # `_changes`, as of the poses
        self._changes = 0

    def build(self, game: "Game") -> None:
        self._game, self._casting, self._senses = game, Casting(game), bodies.Senses(game.world)
        aside = Aside([machine.advance])  # which takes as long to compile as all the others
        try:
            sampling.prepare()
            machine.mix.prepare()
            bodies.sense.prepare()
            self.inspector = Inspector(game)
            aside.finish()
        finally:
            aside.cancel()
        self.watchers.append(self.inspector.watch)
        game.add_system(lambda game, dt: self._tick(dt), "late", name=self.name)
        game.add_context("animator", self.handle)
        game._when_teleported(self._forget_place)

    def ready(self) -> None:
        self.refresh()

    def refresh(self) -> None:
        """Catch up with the entities that have come, gone or been edited since the last tick, and pose them."""
        self._recast()
        changed = self._shown != self._changes
        if changed or self._posed is not self.troupes:
            self._game._hierarchy.propagate()
            self._senses.fill(self.troupes)
            for troupe in self.troupes if changed else self._unposed():
                if not changed:  # so that the others are still blended between ticks
                    troupe.take_over(self._posed, last_two=True)
                self._pose(troupe)
                if changed:
                    troupe.local_before[:], troupe.weights_before[:] = troupe.local, troupe.weights
            self._posed, self._shown, self.revision = self.troupes, self._changes, self.revision + 1
            self.inspector.meet(self.troupes)

    def find(self, handle: int) -> tuple[Troupe, int] | None:
        """Return an entity's troupe, and its row there."""
        self._recast()
        if handle not in self._rows:
            for troupe in self.troupes:
                if (row := troupe.row_of(handle)) is not None:
                    self._rows[handle] = troupe, row
        return self._rows.get(handle)

    def require(self, handle: int) -> tuple[Troupe, int]:
        """Do as `find`, but raise `TalosError` for an entity that is not animated."""
        if found := self.find(handle):
            return found
        cause = self._casting.faults.get(handle, 'needs a "mesh" on the same entity, whose asset is a model')
        raise TalosError(f'entity "{self._game._ids.id_of(handle)}": animator: {cause}')

    def handle(self, entity: EntityRef) -> AnimatorHandle | None:
        """Return what drives an entity's animator, if it has one."""
        world = self._game.world
        return AnimatorHandle(self, world, entity.handle) if world.has(entity.handle, Animator) else None

    def commit(self) -> None:
        """Make the troupes' minds the state, before changing one."""
        self._changes += 1
        if not self._committed:
            self._memories, self._committed = [troupe.memory for troupe in self.troupes], True

    def miss(self, handle: int, call: str, name: object, graph: Graph) -> None:
        """Count a call that named what an animator lacks."""
        key = id, _, wanted = self._game._ids.id_of(handle), call, str(name)
        if self._game.replaying or (key not in self.misses and len(self.misses) >= _MOST_MISSES):
            return
        miss = self.misses.setdefault(key, Miss(0, graph.names))
        miss.count += 1
        if miss.count == 1 and call == "set":
            log.warning('entity "%s": the animator has no state "%s"%s', id, wanted, suggest(wanted, graph.names))

    def save(self) -> list[Saved]:
        return [memory.save() for memory in self._memories]

    def exposed(self) -> object:
        return self._changes

    def check(self, data: Any) -> None:
        for saved in msgspec.convert(data, list[Saved]):
            recall(saved)

    def load(self, data: Any) -> None:
        self._memories = [recall(saved) for saved in msgspec.convert(data, list[Saved])]
        self._changes += 1
        self._posed = []
        self._casting.forget()
        self.inspector.pops.go_to(self._game.frame)

    def _recast(self) -> None:
        if self._casting.changed():
            self.troupes, self._rows = self._casting.cast(self._memories, self._posed), {}
            self._committed = False

    def _unposed(self) -> list[Troupe]:
        return [troupe for troupe in self.troupes if troupe not in self._posed]

    def _tick(self, dt: float) -> None:
        world = self._game.world
        self._recast()
        self._game._hierarchy.propagate()
        self._senses.fill(self.troupes)
        if not self._posed:
            self.refresh()
        elif self._posed is not self.troupes:  # all are about to be posed, and need only the pose that they leave
            for troupe in self._unposed():
                troupe.take_over(self._posed, last_two=False)
            self._posed = self.troupes
            self.inspector.meet(self.troupes)
        self.commit()
        for troupe in self.troupes:
            if troupe.advance(dt):
                self._announce(troupe)
        for troupe in self.troupes:
            if troupe.graph.travels:
                bodies.carry(world, troupe, dt)
        if rigging := self._rigging():
            rigging.aim(dt)
        for troupe in self.troupes:
            self._pose(troupe)
            for watch in self.watchers:
                watch(troupe)
        self._shown, self.revision = self._changes, self.revision + 1

    def _pose(self, troupe: Troupe) -> None:
        troupe.pose()
        if rigging := self._rigging():
            rigging.adjust(troupe)

    def _rigging(self) -> "RiggingPlugin | None":
        return cast("RiggingPlugin | None", self._game._plugins.get("rigging"))

    def _announce(self, troupe: Troupe) -> None:
        game, events = self._game, troupe.settings.events
        rows, numbers = np.column_stack([troupe.fired, troupe.ended >= 0]).nonzero()
        for row, number in zip(rows.tolist(), numbers.tolist(), strict=True):
            handle = int(troupe.handles[row])
            if number < len(events):
                name, data = events[number].name, {"clip": events[number].clip}
            else:
                name, data = ENDED, {"state": troupe.graph.states[troupe.ended[row]].name}
            game.events.emit(name, {"entity": game._ids.id_of(handle), **data}, by=handle, to=handle)

    def _forget_place(self, handle: int) -> None:
        """Keep a teleport from counting as speed."""
        self._recast()
        self.commit()
        for each in (each for level in generations(self._game.world, handle) for each in level):
            if found := self.find(each):
                found[0].minds[found[1], t.SEEN] = 0
