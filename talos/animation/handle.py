"""`ctx.animator`."""

from numbers import Real
from typing import TYPE_CHECKING, cast

import numpy as np

from talos.animation import machine
from talos.animation import tables as t
from talos.animation.components import Animator
from talos.animation.graph import Graph
from talos.animation.playing import playing
from talos.animation.tables import Table
from talos.animation.views import AnimOnce, AnimView
from talos.core.hierarchy import world_pose
from talos.ecs import World
from talos.errors import MissingComponentError, TalosError, suggest

if TYPE_CHECKING:
    from talos.animation.plugin import AnimationPlugin
    from talos.game.entity import Entity
    from talos.game.game import Game


class AnimatorHandle:
    """Drives an entity's animator. What it does can be read back at once."""

    __slots__ = ("_entity", "_plugin", "_world")

    def __init__(self, plugin: "AnimationPlugin", world: World, entity: int) -> None:
        self._plugin, self._world, self._entity = plugin, world, entity

    @property
    def states(self) -> tuple[str, ...]:
        """The names that `set` takes."""
        return self._read()[0].names

    @property
    def clips(self) -> tuple[str, ...]:
        """The names of the model's clips."""
        return self._read()[0].clips

    @property
    def state(self) -> str:
        """The state that plays or is fading in; during a one-shot, the one-shot's name."""
        graph, mind = self._read()
        return graph.states[int(mind[t.LAYERS + t.STATE])].name

    @property
    def clip(self) -> str:
        """The clip that plays; in a blend tree, the heaviest."""
        return self._playing().clip

    @property
    def time(self) -> float:
        """That clip's playhead, in seconds. Setting it seeks, no further than the part of the clip that plays."""
        return self._playing().time

    @time.setter
    def time(self, seconds: float) -> None:
        seconds, (graph, mind) = _number("a time", seconds, 0, 1e6), self._read()
        state, points = graph.tables.states[int(mind[t.LAYERS + t.STATE])], graph.tables.points
        point = points[machine.weigh(state, points, mind, t.VALUE, self.phase, np.zeros(len(points)))]
        through = min(max((seconds - point[t.START]) / point[t.LENGTH], 0.0), 1.0)
        self.seek(min(point[t.BEGIN] + through * point[t.SPAN], 1.0))

    @property
    def phase(self) -> float:
        """How far through its cycle the state is, from 0 to 1."""
        return float(self._read()[1][t.LAYERS + t.PHASE])

    @property
    def finished(self) -> bool:
        """Whether a state that does not loop has reached its end."""
        return bool(self._read()[1][t.OVER])

    @property
    def weights(self) -> dict[str, float]:
        """Each clip in the pose, and its share."""
        return {each.clip: each.weight for each in self._playing().weights}

    @property
    def once(self) -> AnimOnce | None:
        """The one-shot that plays: its `name`, its `next`, and the seconds `remaining`."""
        once = self._playing().once
        return once if isinstance(once, AnimOnce) else None

    @property
    def speed(self) -> float:
        """Multiplies time. It can be set, and 0 holds the clips still."""
        return self._world.get(self._entity, Animator).speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self._world.get(self._entity, Animator).speed = speed

    def set(self, state: str, *, fade: float | None = None, restart: bool = False) -> None:
        """Crossfade to a state. Asking for the one that plays changes nothing, so this can be called in every tick.

        During a one-shot it chooses the state that follows. A name that is no state's is counted as a miss.
        """
        seconds = None if fade is None else _number("a fade", fade, 0, 100)
        graph, mind = self._read()
        if state not in graph.names:
            self._plugin.miss(self._entity, "set", state, graph)
            return
        target = graph.names.index(state)
        if mind[t.ONCE] and not restart:
            mind = self._write()
            mind[t.RETURN], mind[t.RETURN_FADE] = target, mind[t.RETURN_FADE] if seconds is None else seconds
        elif restart or mind[t.LAYERS + t.STATE] != target:
            self._enter(graph, target, seconds, restart)

    def play(self, name: str, *, next: str | None = None, fade: float | None = None, speed: float = 1.0) -> None:
        """Play a state or a clip once, from its start; then go to `next`, or back to the state that was playing."""
        seconds, rate = None if fade is None else _number("a fade", fade, 0, 100), _number("a speed", speed, 1e-3, 100)
        graph, mind = self._read()
        known = (*graph.names, *graph.clips)
        for wanted, among, kind in ((name, known, "state or clip"), (next, (*graph.names, None), "state")):
            if wanted not in among:
                self._plugin.miss(self._entity, "play", wanted, graph)
                hint = suggest(str(wanted), filter(None, among))
                raise TalosError(f'the animator has no {kind} "{wanted}"{hint}')
        target = known.index(name)
        follows = next or graph.states[target].written.next
        back = graph.state(follows) if follows else mind[t.RETURN if mind[t.ONCE] else t.LAYERS + t.STATE]
        mind = self._enter(graph, target, seconds, anew=True)
        mind[t.LAYERS + t.RATE], mind[t.LAYERS + t.HOLDS] = rate, 1
        mind[t.ONCE], mind[t.RETURN], mind[t.RETURN_FADE] = 1, back, -1 if seconds is None else seconds

    def stop(self, *, fade: float | None = None) -> None:
        """Cut a one-shot short. It is harmless if none plays."""
        seconds = None if fade is None else _number("a fade", fade, 0, 100)
        graph, mind = self._read()
        if mind[t.ONCE]:
            self._enter(graph, int(mind[t.RETURN]), seconds)

    def seek(self, phase: float) -> None:
        """Jump to a place in the playing state, from 0 to 1. No event is raised, and root motion moves nothing."""
        phase, mind = _number("a phase", phase, 0, 1), self._write()
        mind[t.LAYERS + t.PHASE], mind[t.OVER], mind[t.JUMPED] = phase, 0, 1

    def param(self, name: str) -> float:
        """Return a parameter, as its damping has eased it."""
        return float(self._read()[1][self._param(name) + t.VALUE])

    def set_param(self, name: str, value: float) -> None:
        """Give a parameter a number, or a bool. One with a `damp` eases towards it."""
        at, value = self._param(name), _number(f'the parameter "{name}"', value, -1e9, 1e9)
        damp, source = self._read()[0].tables.params[(at - t.PARAMS) // t.PARAM]
        if source:
            raise TalosError(
                f'the parameter "{name}" follows the entity\'s {t.SOURCES[int(source)]}; remove its "from"'
            )
        mind = self._write()
        mind[at + t.TARGET], mind[at + t.PULSE] = value, 0
        if not damp:
            mind[at + t.VALUE] = value

    def trigger(self, name: str) -> None:
        """Make a parameter 1 for the rest of this tick, and then 0."""
        self.set_param(name, 1)
        at, mind = self._param(name), self._write()
        mind[at + t.VALUE] = mind[at + t.PULSE] = 1

    def _param(self, name: str) -> int:
        params = self._read()[0].params
        if name not in params:
            hint = suggest(str(name), params) or '; declare it in the animator\'s "params"'
            raise TalosError(f'the animator has no parameter "{name}"{hint}')
        return t.PARAMS + params.index(name) * t.PARAM

    def _enter(self, graph: Graph, target: int, fade: float | None, anew: bool = False) -> Table:
        mind = self._write()
        if fade is None:
            fade = machine.fade_between(graph.tables.rules, int(mind[t.LAYERS + t.STATE]), target, graph.settings.fade)
        machine.enter(mind, target, fade, float(not graph.states[target].loops), anew)
        return mind

    def _playing(self) -> AnimView:
        scale = world_pose(self._world, self._entity)[2]
        return playing(*self._read(), self.speed, 0.5 * (abs(scale.x) + abs(scale.z)))

    def _read(self) -> tuple[Graph, Table]:
        troupe, row = self._plugin.require(self._entity)
        return troupe.graph, troupe.minds[row]

    def _write(self) -> Table:
        mind = self._read()[1]
        self._plugin.commit()
        return mind


def handle_for(game: "Game", entity: "Entity | str") -> AnimatorHandle:
    """Return the handle of an entity, or of the one with an id. Raises `TalosError` if it has no animator."""
    found = game.entity(entity)
    if Animator not in found:
        raise MissingComponentError(f'entity "{found.id}" has no animator; add one first')
    game._subsystems.require([Animator])
    return AnimatorHandle(cast("AnimationPlugin", game._plugins["animation"]), game.world, found.handle)


def _number(what: str, value: object, low: float, high: float) -> float:
    if not isinstance(value, float | Real | np.bool_) or not low <= cast(float, value) <= high:
        raise TalosError(f"{what} is a number from {low:g} to {high:g}, not {value!r}")
    return float(value)
