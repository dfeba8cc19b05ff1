"""The `anim` field of an entity and of a snapshot. For an entity's, a reader's thread describes a copy of the minds."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple, cast

import msgspec
import numpy as np

from talos.animation.components import Animator
from talos.api.live.frozen import ABSENT, Handles, Members
from talos.errors import TalosError, suggest
from talos.wire import AnimState, AnimView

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
    plugin = cast("AnimationPlugin | None", game._plugins.get("animation"))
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


def playheads(game: Game) -> dict[int, AnimState]:
    """Return, by handle, what a snapshot shows of each animator."""
    handles = sorted(handle for troupe in freeze_animators(game) for handle in troupe.members.handles.tolist())
    animators = {handle: game.animator(game.entity(handle)) for handle in handles}
    return {handle: AnimState(animator.state, animator.time) for handle, animator in animators.items()}


def check_playheads(game: Game, edited: Mapping[str, AnimState]) -> None:
    """Raise `TalosError` if an edit, by an entity's id, names a state that its animator lacks."""
    for id, known in _playable(game, edited).items():
        if (state := edited[id].state) not in known:
            raise TalosError(f'the animator of entity "{id}" has no state "{state}"{suggest(state, known)}')


def move_playheads(game: Game, edited: Mapping[str, AnimState]) -> None:
    """Cut each animator to the state and the time that a snapshot's body was edited to show."""
    for id, known in _playable(game, edited).items():
        animator, wanted = game.animator(id), edited[id]
        if wanted.state in known:
            if wanted.state not in (animator.state, *animator.states):
                animator.play(wanted.state, fade=0)
            elif wanted.state != animator.state:
                animator.set(wanted.state, fade=0, restart=True)
            animator.time = wanted.time


def _playable(game: Game, ids: Mapping[str, object]) -> dict[str, tuple[str, ...]]:
    """Return the states and clips of those of `ids` that are animated."""
    troupes = freeze_animators(game) if ids else []
    everyone = ((game._ids.id_of(handle), each.graph) for each in troupes for handle in each.members.handles.tolist())
    return {id: (*graph.names, *graph.clips) for id, graph in everyone if id in ids}
