"""Names and places for faults, such that the copies of one prefab, or of one row of a list, have one fault."""

import math
import re
from typing import TYPE_CHECKING

from talos.animation import tables as t
from talos.core.hierarchy import world_pose
from talos.core.transform import Transform
from talos.playtest.findings import Point

if TYPE_CHECKING:
    from talos.animation.troupe import Troupe
    from talos.game.game import Game

_COPY = re.compile(r"#\d+")


def original(text: str) -> str:
    """Take the copies' numbers out of the ids in some text: "crate#12" becomes "crate"."""
    return _COPY.sub("", text)


def state_of(troupe: "Troupe", row: int) -> str:
    """Return the name of the state that an animator plays."""
    return troupe.graph.states[int(troupe.minds[row, t.LAYERS + t.STATE])].name


def place_of(game: "Game", handle: int) -> Point | None:
    """Return where an entity is, unless it is gone, has no place, or is at no finite one."""
    if handle not in game.world or not game.world.has(handle, Transform):
        return None
    x, y, z = world_pose(game.world, handle)[0]
    return (x, y, z) if math.isfinite(x + y + z) else None
