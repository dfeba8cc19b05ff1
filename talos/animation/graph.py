"""`Graph`: an animator's settings, checked against a model and laid out as tables."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from talos.animation import tables as t
from talos.animation.components import Animator
from talos.animation.measures.facts import ground_speed
from talos.animation.rig import rig_of
from talos.animation.sampling import at_bind, sample
from talos.animation.states import ANY_STATE, OPERATORS, BlendPoint, Param, State, conditions
from talos.animation.tables import Table, Tables
from talos.assets.files import at
from talos.assets.model import Model
from talos.assets.shapes import BUILT_IN_MESHES
from talos.errors import TalosError, suggest

if TYPE_CHECKING:
    from talos.assets.store import Assets

_SHORTEST = 1e-3  # seconds: the length given to a clip that is a single pose
_ROUNDING = 5e-3  # seconds by which a time written in a scene may overshoot its clip
_PATH_STEPS = 128


class Point(NamedTuple):
    """A clip, or a part of one, in a state."""

    clip: int
    start: float
    end: float
    ranged: bool
    at: float
    at_y: float
    ref_speed: float | None
    measured: float  # its ground speed at a scale of 1, if its state matches strides

    @property
    def length(self) -> float:
        """Seconds, never 0."""
        return max(self.end - self.start, _SHORTEST)


class Node(NamedTuple):
    """A state, with its clips found."""

    name: str
    loops: bool
    sequence: bool
    stride_match: bool
    blends: bool
    points: tuple[Point, ...]
    written: State


def model_for(asset: str | None, assets: "Assets") -> Model:
    """Return the model of an animated entity's mesh, or raise `TalosError`."""
    if asset is None or asset in BUILT_IN_MESHES:
        raise TalosError('needs a "mesh" on the same entity, whose asset is a model')
    return assets.model(asset)


def declared_params(settings: Animator) -> dict[str, Param]:
    """Return an animator's parameters in their long form."""
    return {name: each if isinstance(each, Param) else Param(each) for name, each in settings.params.items()}


class Graph:
    """Making one checks it, and compiles nothing. `states` has those of `names`, then one for each clip."""

    def __init__(self, settings: Animator, model: Model) -> None:
        self.settings, self.rig = settings, rig_of(model)
        self.clips = tuple(self.rig.clips)
        if settings.states and not model.clips:
            raise TalosError("the model has no animations; export it with them")
        declared = settings.states or {clip: State(clip) for clip in sorted(self.clips)}
        self.names, self.params = tuple(declared), tuple(settings.params)
        self._written = [*declared.items(), *((clip, State(clip, loop=False)) for clip in self.clips)]
        self._points = []
        for name, state in self._written:
            with at(f'state "{name}"'):
                self._points.append([self._point(each) for each in _points_of(state)])
        with at("initial"):
            self.initial(settings.initial)
        for number, transition in enumerate(settings.transitions, 1):
            with at(f"transition {number}"):
                for name in (transition.to, *(each for each in transition.sources if each != ANY_STATE)):
                    self.state(name)
        for number, event in enumerate(settings.events, 1):
            with at(f"event {number}"):
                self._time("its time", event.time, self._clip(event.clip))
        self.senses = any(param.source for param in declared_params(settings).values())
        self.travels = self.rig.root >= 0 and any(state.root_motion for state in declared.values())

    def state(self, name: str) -> int:
        """Return the number of a declared state, or raise `TalosError`."""
        if name not in self.names:
            raise TalosError(f'the animator has no state "{name}"{suggest(str(name), self.names)}')
        return self.names.index(name)

    def initial(self, name: str) -> int:
        """Return the state that an animator starts in, given its `initial`."""
        if name:
            return self.state(name)
        return next((number for number, each in enumerate(self.names) if each.lower() == "idle"), 0)

    @cached_property
    def states(self) -> list[Node]:
        """Every state that can play."""
        nodes = []
        for (name, state), points in zip(self._written, self._points, strict=True):
            strides = state.blend is not None and state.blend.stride_match
            loops = not state.next if state.loop is None else state.loop
            found = tuple(map(self._measured, points) if strides else points)
            nodes.append(Node(name, loops, bool(state.clips), strides, state.blend is not None, found, state))
        return nodes

    @cached_property
    def widest(self) -> int:
        """The most entries that a mix can have."""
        return t.MOST_LAYERS * max(len(node.points) if node.blends else 1 for node in self.states)

    @cached_property
    def tables(self) -> Tables:
        """What the kernels read."""
        states, points, cues = list[Sequence[float]](), list[Sequence[float]](), list[Sequence[float]]()
        for node in self.states:
            first, first_cue, begin = len(points), len(cues), 0.0
            total = sum(point.length for point in node.points)
            for point in node.points:
                span = point.length / total if node.sequence else 1.0
                for number, event in enumerate(self.settings.events):
                    time = min(event.time, self.rig.durations[point.clip])
                    if event.clip == self.clips[point.clip] and point.start <= time <= point.end:
                        cues.append((len(points), begin + span * (time - point.start) / point.length, number))
                pace = (0.0, point.measured) if point.ref_speed is None else (point.ref_speed, 0.0)
                points.append((point.clip, point.start, point.length, begin, span, point.at, point.at_y, *pace))
                begin += span if node.sequence else 0.0
            state, blend = node.written, node.written.blend
            axes = [
                self.params.index(name) if name else -1
                for name in ((blend.param, blend.param_y) if blend else ("", ""))
            ]
            follows = self.state(state.next) if state.next else -1
            bounds = first, len(points), first_cue, len(cues)
            states.append(
                (
                    *bounds,
                    node.loops,
                    state.speed,
                    follows,
                    *axes,
                    node.stride_match,
                    state.root_motion and self.travels,
                )
            )
        params = [(each.damp, t.SOURCES.index(each.source)) for each in declared_params(self.settings).values()]
        rules, tests = self._rules()
        return Tables(
            _table(states, 11), _table(points, 9), self._paths(), rules, tests, _table(cues, 3), _table(params, 2)
        )

    @cached_property
    def ground(self) -> Table:
        """(2, 3): what a metre along the model's X, and along its Z, is in the frame of the root joint's parent."""
        above = self.rig.parents[self.rig.root]
        frame = at_bind(self.rig).matrices[0, above, :, :3] if above >= 0 else np.eye(3)
        return np.linalg.pinv(frame.astype(np.float64)).T[::2]

    def _rules(self) -> tuple[Table, Table]:
        rules, tests = list[Sequence[float]](), list[Sequence[float]]()
        for each in self.settings.transitions:
            first = len(tests)
            tests += [
                (self.params.index(name), OPERATORS.index(op), limit) for name, op, limit in conditions(each.when)
            ]
            duration = self.settings.fade if each.duration is None else each.duration
            rest = self.state(each.to), duration, -1 if each.exit_time is None else each.exit_time, first, len(tests)
            rules += [(-1 if source == ANY_STATE else self.state(source), *rest) for source in each.sources]
        return _table(rules, 6), _table(tests, 3)

    def _paths(self) -> Table:
        points = [(node, point) for node in self.states for point in node.points]
        paths = np.zeros((len(points), _PATH_STEPS + 1 if self.travels else 2, 2))
        for path, (node, point) in zip(paths, points, strict=True):
            if self.travels and node.written.root_motion:
                poses = sample(self.rig, point.clip, np.linspace(point.start, point.end, len(path)))
                places = poses.matrices[:, self.rig.root, ::2, 3]
                path[:] = places - places[0]
        return paths

    def _measured(self, point: Point) -> Point:
        return point._replace(measured=ground_speed(self.rig, point.clip, point.start, point.end, self.settings.feet))

    def _point(self, written: BlendPoint) -> Point:
        clip = self._clip(written.clip)
        start = self._time("loopStart", written.loop_start or 0.0, clip)
        end = (
            float(self.rig.durations[clip])
            if written.loop_end is None
            else self._time("loopEnd", written.loop_end, clip)
        )
        ranged = written.loop_start is not None or written.loop_end is not None
        if ranged and start >= end:
            raise TalosError(f"loopStart ({start:g}) must come before loopEnd ({end:g})")
        return Point(clip, start, end, ranged, written.at, written.at_y, written.ref_speed, 0.0)

    def _clip(self, name: str) -> int:
        if name not in self.rig.clips:
            raise TalosError(f'the model has no clip "{name}"{suggest(name, self.clips)}')
        return self.rig.clips[name]

    def _time(self, what: str, time: float, clip: int) -> float:
        duration = float(self.rig.durations[clip])
        if time > duration + _ROUNDING:
            raise TalosError(f'{what} ({time:g}) is past the end of "{self.clips[clip]}", which lasts {duration:.3f} s')
        return min(time, duration)


def _points_of(state: State) -> Sequence[BlendPoint]:
    if state.blend:
        return state.blend.points
    clips = state.clips or (state.clip,)
    return [BlendPoint(clip, 0.0, loop_start=state.loop_start, loop_end=state.loop_end) for clip in clips]


def _table(rows: Sequence[Sequence[float]], width: int) -> Table:
    return np.array(rows, np.float64).reshape(-1, width)
