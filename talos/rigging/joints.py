"""Finds the model and the joints that each look-at, reach and attachment is about."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talos.animation.components import Animator
from talos.animation.rig import Rig
from talos.animation.troupe import Troupe
from talos.core.hierarchy import Parent
from talos.ecs import Columns, World, schema_of, table_of, value_of
from talos.errors import TalosError, suggest
from talos.rigging.components import Attachment, LookAt, Reach

Ints = NDArray[np.int64]
Complain = Callable[[int, type, str], None]  # of an entity's component, with the cause


class Bound(NamedTuple):
    """Those rows of one table that are about one troupe."""

    columns: Columns
    which: Ints
    rows: Ints  # in the troupe
    joints: Ints  # (n, 1); for a reach (n, 3), its end, middle and root


def owners_of(world: World, cls: type, columns: Columns) -> Ints:
    """Return whose model each row is about: its own if that is animated, or else its parent's; 0 with neither."""
    classes = {kind.schema.cls for kind in table_of(columns).kinds}
    if Animator in classes and cls is not Attachment:
        return columns.handles
    return world.read(columns.handles, Parent, "handle") if Parent in classes else np.zeros_like(columns.handles)


def bound_to(world: World, cls: type, troupe: Troupe, complain: Complain) -> Iterator[Bound]:
    """Yield the components of one class that are about a troupe, less those whose joints it lacks."""
    for (columns,) in world.query(cls).tables(readonly=True):
        owners = owners_of(world, cls, columns)
        rows = np.minimum(troupe.handles.searchsorted(owners), len(troupe.handles) - 1)
        which = (troupe.handles[rows] == owners).nonzero()[0]
        if not len(which):
            continue
        names = np.column_stack([columns.joint, columns.middle, columns.root] if cls is Reach else [columns.joint])
        names, joints = names[which], np.full((len(which), names.shape[1]), -1)
        left = np.ones(len(which), np.bool_)
        while left.any():  # once for each set of names, of which a crowd has few
            first = int(left.argmax())
            alike = (names == names[first]).all(axis=1)
            try:
                joints[alike] = _limb(troupe.rig, [value_of(symbol) for symbol in names[first].tolist()])
            except TalosError as error:
                complain(int(columns.handles[which[first]]), cls, f"{troupe.asset} {error}")
            left &= ~alike
        if (found := joints[:, 0] >= 0).any():
            yield Bound(columns, which[found], rows[which[found]], joints[found])


def check_joints(components: Iterable[object], asset: str, rig: Rig) -> None:
    """Raise `TalosError` unless a model has the joints that these components name."""
    for each in components:
        if isinstance(each, LookAt | Reach | Attachment):
            try:
                _limb(rig, [each.joint, each.middle, each.root] if isinstance(each, Reach) else [each.joint])
            except TalosError as error:
                raise TalosError(f"{schema_of(type(each)).name}: {asset} {error}") from None


def _limb(rig: Rig, names: list[str]) -> list[int]:
    """Return the nodes named, each above the last. After the first, no name means the last one's parent."""
    nodes = [_node(rig, names[0])]
    for name in names[1:]:
        below, node = rig.names[nodes[-1]], int(rig.parents[nodes[-1]])
        wanted = _node(rig, name) if name else node
        while node not in (wanted, -1):
            node = int(rig.parents[node])
        if node < 0 and name:
            raise TalosError(f'does not have "{name}" above "{below}"; a limb runs from root to middle to joint')
        if node < 0:
            raise TalosError(f'has no joint above "{below}"; name the end of a limb of two bones')
        nodes.append(node)
    return nodes


def _node(rig: Rig, name: str) -> int:
    if name not in rig.names:
        raise TalosError(f'has no joint "{name}"{suggest(name, rig.names)}')
    # An exporter may give a mesh the name of the joint that moves it.
    return next((node for node in rig.joints.tolist() if rig.names[node] == name), rig.names.index(name))
