"""Finds the joints that a look-at, a reach or an attachment names."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from talos.animation.rig import Rig
from talos.ecs import schema_of
from talos.errors import TalosError, suggest
from talos.rigging.components import Attachment, LookAt, Reach

Ints = NDArray[np.int64]


def check_joints(components: Iterable[object], asset: str, rig: Rig) -> None:
    """Raise `TalosError` unless a model has the joints that these components name."""
    for each in components:
        if isinstance(each, LookAt | Reach | Attachment):
            try:
                limb(rig, [each.joint, each.middle, each.root] if isinstance(each, Reach) else [each.joint])
            except TalosError as error:
                raise TalosError(f"{schema_of(type(each)).name}: {asset} {error}") from None


def limb(rig: Rig, names: list[str]) -> list[int]:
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
