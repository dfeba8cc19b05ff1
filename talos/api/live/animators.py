"""The `anim` field of an entity: the game's thread copies the animators' minds, and a reader's describes them."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, cast

import msgspec
import numpy as np

from talos.animation.components import Animator
from talos.api.live.frozen import ABSENT, Handles, Members
from talos.wire import AnimView

if TYPE_CHECKING:
    from talos.animation.graph import Graph
    from talos.animation.plugin import AnimationPlugin
    from talos.animation.tables import Table
    from talos.api.live.published import Published
    from talos.game.game import Game


class FrozenTroupe(NamedTuple):
    graph: Graph
    members: Members
    minds: Table


def freeze_animators(game: Game) -> list[FrozenTroupe]:
    """Return a copy of what every animator remembers."""
    plugin = cast("AnimationPlugin | None", game.plugins.get("animation"))
    if plugin is None:
        return []
    plugin.refresh()
    return [FrozenTroupe(each.graph, Members(each.handles), each.minds.copy()) for each in plugin.troupes]


def anim_views(state: Published, handles: Handles) -> list[AnimView | None]:
    """Return what each entity's animator plays; None for one that does not fit its mesh."""
    from talos.animation.playing import playing

    found: list[AnimView | None] = [None] * len(handles)
    speeds = state.scrubber.rows(state.components[Animator].of("speed", handles))
    scales = np.abs(state.pose("scale", handles)[:, ::2]).mean(axis=1).tolist()
    for graph, members, minds in state.animators:
        rows = members.rows_of(handles)
        for n in (rows != ABSENT).nonzero()[0].tolist():
            view = msgspec.to_builtins(playing(graph, minds[rows[n]], speeds[n], scales[n]))
            found[n] = msgspec.convert(state.scrubber.unchanging(view), AnimView)
    return found
