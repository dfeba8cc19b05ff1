"""Keeps track of which troupe, rows and joints each look-at, reach and attachment is about."""

from typing import NamedTuple

import numpy as np

from talos.animation.components import Animator
from talos.animation.sampling import at_bind
from talos.animation.troupe import Troupe
from talos.assets.model import Floats
from talos.core.app import App
from talos.core.hierarchy import Parent
from talos.core.transform import Transform
from talos.ecs import Columns, schema_of, table_of, value_of
from talos.errors import TalosError
from talos.rigging.components import Attachment, LookAt, Reach
from talos.rigging.joints import Ints, limb

_NAMES: dict[type, tuple[str, ...]] = {LookAt: ("joint",), Reach: ("joint", "middle", "root"), Attachment: ("joint",)}


class Entry(NamedTuple):
    """One table's components of one class."""

    cls: type
    columns: Columns
    owners: Ints  # whose model each is about; 0 for nobody's
    targets: Ints  # 0 where there is none


class Bound(NamedTuple):
    """Those rows of an entry that are about one troupe."""

    entry: int
    which: Ints
    rows: Ints  # in the troupe
    joints: Ints  # (n, 1); for a reach (n, 3), its end, middle and root
    unturns: Floats  # (n, 3, 3): takes a direction in the model at rest to the first joint's own frame


class Roster:
    """It keeps nothing that affects the game: only what saves work. A component that cannot work is warned of."""

    def __init__(self, app: App) -> None:
        self._app, world = app, app.world
        self._queries = {LookAt: world.query(LookAt), Reach: world.query(Reach)}
        self._queries[Attachment] = world.query(Attachment, with_=[Transform])
        self._watched = *self._queries.values(), world.query(Parent)
        self.entries: list[Entry] = []
        self.bound: dict[Troupe, list[Bound]] = {}
        self._said: set[tuple[type, str]] = set()
        self.forget()

    def forget(self) -> None:
        """Make the next `refresh` start from nothing."""
        self._structure, self._mark = -1, 0
        self._troupes: list[Troupe] | None = None
        self._key: list[object] = []

    def settle(self) -> None:
        """Take what has been written since `refresh` to have named nothing new."""
        self._mark = self._app.world._mark()

    def refresh(self, troupes: list[Troupe]) -> None:
        """Catch up with the world."""
        world, recast = self._app.world, troupes is not self._troupes
        if recast or self._structure != world._structure or any(q._was_written(self._mark) for q in self._watched):
            self.entries = [
                Entry(cls, columns, self._owners(cls, columns), self._targets(cls, columns))
                for cls, query in self._queries.items()
                for (columns,) in query.tables(readonly=True)
            ]
            key: list[object] = [
                (each.cls, each.owners.tobytes(), _names(each).tobytes(), each.columns.handles.tobytes())
                for each in self.entries
            ]
            if recast or key != self._key:
                self._bind(troupes)
            self._troupes, self._key, self._structure = troupes, key, world._structure
            self.settle()

    def complain(self, entry: Entry, row: int, cause: str) -> None:
        """Warn of a component's fault. Of a crowd with one fault, the first is enough."""
        if (fault := (entry.cls, cause)) not in self._said:
            self._said.add(fault)
            id = self._app._ids.id_of(int(entry.columns.handles[row]))
            self._app.assets._warn(f'entity "{id}": {schema_of(entry.cls).name}: {cause}')

    def _owners(self, cls: type, columns: Columns) -> Ints:
        classes, handles = {kind.schema.cls for kind in table_of(columns).kinds}, columns.handles
        if Animator in classes and cls is not Attachment:
            return handles
        return self._app.world.read(handles, Parent, "handle") if Parent in classes else np.zeros_like(handles)

    def _targets(self, cls: type, columns: Columns) -> Ints:
        if cls is Attachment:
            return np.zeros(0, np.int64)
        symbols = sorted(set(columns.target.tolist()))
        handles = [self._app._ids.handle_of(id) if id else 0 for id in map(value_of, symbols)]
        return np.asarray(np.take(handles, np.searchsorted(symbols, columns.target)), np.int64)

    def _bind(self, troupes: list[Troupe]) -> None:
        self.bound = {troupe: [] for troupe in troupes}
        for number, entry in enumerate(self.entries):
            # The child of a parent that has just gone is about to follow it.
            strays = self._app.world.alive(entry.owners) | (entry.owners == 0)
            for troupe in troupes:
                rows = np.minimum(troupe.handles.searchsorted(entry.owners), len(troupe.handles) - 1)
                which = (troupe.handles[rows] == entry.owners).nonzero()[0]
                strays[which], joints = False, self._joints(entry, which, troupe)
                if (found := joints[:, 0] >= 0).any():
                    rest = at_bind(troupe.rig).matrices[0, joints[found, 0], :, :3].transpose(0, 2, 1)
                    unturns = np.ascontiguousarray(rest / np.maximum(np.square(rest).sum(2, keepdims=True), 1e-30))
                    self.bound[troupe].append(Bound(number, which[found], rows[which[found]], joints[found], unturns))
            if strays.any():
                where = "the entity's parent" if entry.cls is Attachment else "the entity, or on its parent"
                self.complain(entry, int(strays.argmax()), f'needs an "animator" and a model on {where}')

    def _joints(self, entry: Entry, which: Ints, troupe: Troupe) -> Ints:
        """Return the nodes that these rows name, or -1."""
        names = _names(entry)[which]
        joints, left = np.full(names.shape, -1), np.ones(len(which), np.bool_)
        while left.any():  # once for each set of names, of which a crowd has few
            first = int(left.argmax())
            alike = (names == names[first]).all(axis=1)
            try:
                joints[alike] = limb(troupe.rig, [value_of(symbol) for symbol in names[first].tolist()])
            except TalosError as error:
                self.complain(entry, int(which[first]), f"{troupe.asset} {error}")
            left &= ~alike
        return joints


def _names(entry: Entry) -> Ints:
    return np.array([getattr(entry.columns, name) for name in _NAMES[entry.cls]]).T
