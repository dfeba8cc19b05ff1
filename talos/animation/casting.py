"""Sorts a world's animated entities into troupes."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from talos.animation import minds
from talos.animation import tables as t
from talos.animation.components import Animator
from talos.animation.graph import Graph, declared_params, model_for
from talos.animation.minds import Memory
from talos.animation.tables import Table
from talos.animation.troupe import Troupe
from talos.assets.model import Model
from talos.core.transform import Transform
from talos.ecs import schema_of, stamped_since, value_of
from talos.errors import TalosError

if TYPE_CHECKING:
    from talos.game.game import Game

_SHARED = ("states", "initial", "params", "transitions", "events", "feet")
# A row of the roll: a handle, the bits of its starting phase, and then all that decides its troupe and its first mind.
_HANDLE, _PHASE, _ASSET, _FADE, _SETTINGS = range(5)


class Casting:
    """It keeps nothing that affects the game: only what saves work."""

    def __init__(self, game: "Game") -> None:
        self._game, world = game, game.world
        mesh = game._catalog.find("mesh")  # by name, since rendering is a layer above this one
        self._query = world.query(Animator, mesh, with_=[Transform])
        # Not `speed` or a mesh's tint, which a game may well write for every entity in every tick.
        watched = [schema_of(Animator).field(name) for name in (*_SHARED, "fade", "phase")]
        self._watched = (*watched, schema_of(mesh).field("asset"))
        self._tables: object = None  # a query makes a new list for each new table
        self._mark: int | None = None
        self._roll: NDArray[np.int64] | None = None
        self._graphs: dict[Hashable, Graph] = {}
        self._births: dict[bytes, tuple[Hashable, Model, Table]] = {}
        self.faults: dict[int, str] = {}  # why an entity with an animator and a mesh is in no troupe

    def forget(self) -> None:
        """Make the next `changed` true."""
        self._mark = self._roll = None

    def changed(self) -> bool:
        """Say whether the troupes that `cast` would make differ from the last that it made."""
        if self._tables is not (tables := self._query._matches):
            self._tables = tables
            self._written_since = stamped_since([at for table in tables for at in table.stamp_addresses(self._watched)])
        if self._mark is not None and not self._written_since(self._mark):
            return False
        self._mark, blocks = self._game.world._mark(), [np.empty((0, _SETTINGS + len(_SHARED)), np.int64)]
        for animators, meshes in self._query.tables(readonly=True):
            own = animators.handles, animators.phase.view(np.int32), meshes.asset, animators.fade.view(np.int32)
            blocks.append(np.column_stack([*own, *(getattr(animators, name) for name in _SHARED)]))
        roll = np.concatenate(blocks)
        roll = roll[roll[:, _HANDLE].argsort()]
        before, self._roll = self._roll, roll
        return before is None or not np.array_equal(before, roll)

    def cast(self, memories: Sequence[Memory], earlier: Sequence[Troupe]) -> list[Troupe]:
        """Return troupes whose minds go on from `memories`. Any that is not one of `earlier` is yet to be posed."""
        assert self._roll is not None
        roll, self.faults = self._roll, {}
        # As bytes, which sort many times faster than rows do.
        records = np.ascontiguousarray(roll[:, _ASSET:]).view(f"V{8 * (roll.shape[1] - _ASSET)}").ravel()
        _, firsts, which = np.unique(records, return_index=True, return_inverse=True)
        known, self._births = self._births, {}
        groups: dict[Hashable, list[tuple[NDArray[Any], Model, Table]]] = {}
        for number, kind in enumerate(roll[firsts, _ASSET:]):
            rows = (which == number).nonzero()[0]
            try:
                birth = self._births[kind.tobytes()] = known.get(kind.tobytes()) or self._birth(kind)
            except TalosError as error:
                handles = roll[rows, _HANDLE].tolist()
                self.faults |= dict.fromkeys(handles, str(error))
                self._game.assets._warn(f'entity "{self._game._ids.id_of(handles[0])}": animator: {error}')
            else:
                groups.setdefault(birth[0], []).append((rows, *birth[1:]))
        self._graphs = {key: self._graphs[key] for key in groups}
        troupes, standing = [], {troupe.graph: troupe for troupe in earlier}
        for key, members in groups.items():
            rows = np.concatenate([rows for rows, _, _ in members])
            born = np.concatenate([np.tile(mind, (len(rows), 1)) for rows, _, mind in members])[rows.argsort()]
            cast = roll[np.sort(rows)]
            born[:, t.LAYERS + t.PHASE] = np.nan_to_num(cast[:, _PHASE].astype(np.int32).view(np.float32)).clip(0, 1)
            graph, handles = self._graphs[key], cast[:, _HANDLE].copy()
            for memory in memories:
                minds.inherit(Memory(graph.names, graph.clips, graph.params, handles, born), memory)
            troupe = standing.get(graph)
            if (
                troupe is None
                or troupe.handles.tobytes() != handles.tobytes()
                or troupe.minds.tobytes() != born.tobytes()
            ):
                troupe = Troupe(value_of(int(cast[0, _ASSET])), members[0][1], graph, handles, born)
            troupes.append(troupe)
        return troupes

    def _birth(self, kind: NDArray[np.int64]) -> tuple[Hashable, Model, Table]:
        """Return the key of a kind of entity's troupe, its model and its first mind."""
        asset, fade, *symbols = kind.tolist()
        given = dict(zip(_SHARED, map(value_of, symbols), strict=True))
        settings = Animator(fade=float(np.int32(fade).view(np.float32)), **given)
        model = model_for(value_of(asset), self._game.assets)
        # Entities that differ only in how they start share a troupe.
        params = tuple((name, each.damp, each.source) for name, each in declared_params(settings).items())
        key = asset, fade, params, *(given[name] for name in ("states", "transitions", "events", "feet"))
        if key not in self._graphs:
            self._graphs[key] = Graph(settings, model)
        return key, model, minds.newborn(self._graphs[key], settings)
