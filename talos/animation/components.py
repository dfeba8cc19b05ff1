"""The component that plays a model's clips."""

from collections.abc import Iterable
from dataclasses import field
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from talos.animation.states import ANY_STATE, ClipEvent, Number, Param, State, Transition, conditions
from talos.assets.files import at
from talos.ecs import Shared, component, schema_of
from talos.errors import TalosError, suggest

if TYPE_CHECKING:
    from talos.assets.store import Assets

__all__ = ["Animator"]

MOST = 256  # of states, of parameters, of transitions and of events


@component
class Animator:
    """A state machine over the clips of the model in this entity's `mesh`. `ctx.animator` drives it."""

    states: Annotated[
        dict[str, State], Shared, Meta(max_length=MOST, description="With none, each clip is a looping state.")
    ] = field(default_factory=dict)
    initial: Annotated[str, Shared, Meta(description='By default "idle", or else the first by name.')] = ""
    params: Annotated[dict[str, Number | bool | Param], Shared, Meta(max_length=MOST)] = field(default_factory=dict)
    transitions: Annotated[tuple[Transition, ...], Shared, Meta(max_length=MOST)] = ()
    events: Annotated[tuple[ClipEvent, ...], Shared, Meta(max_length=MOST)] = ()
    speed: Annotated[float, Meta(ge=0, le=100, description="Multiplies time. 0 holds the clips still.")] = 1.0
    fade: Annotated[float, Meta(ge=0, le=100, description="Seconds of crossfade, where no transition says.")] = 0.15
    phase: Annotated[float, Meta(ge=0, le=1, description="Where in its first state it starts.")] = 0.0
    feet: Annotated[tuple[str, ...], Shared, Meta(description="Joints, if the engine finds the wrong ones.")] = ()

    def __post_init__(self) -> None:
        for name in ("states", "params", "transitions", "events", "feet"):
            setattr(self, name, schema_of(Animator).field(name).check(getattr(self, name)))
        for name, state in self.states.items():
            with at(f'state "{name}"'):
                self._check_state(name, state)
        if self.states and self.initial:
            with at("initial"):
                _require("state", self.initial, self.states)
        for number, transition in enumerate(self.transitions, 1):
            with at(f"transition {number}"):
                for condition in conditions(transition.when):
                    _require("parameter", condition.param, self.params)
                for name in (transition.to, *(each for each in transition.sources if each != ANY_STATE)):
                    if self.states:  # else they are the model's clips
                        _require("state", name, self.states)

    def _check_beside(self, others: Iterable[object], assets: "Assets", whole: bool) -> None:
        """Raise `TalosError` unless the mesh's model has the clips that this names. It needs a mesh if `whole`."""
        from talos.animation.graph import Graph, model_for

        asset = next((part.asset for part in others if _is_mesh(part)), None)  # type: ignore[attr-defined]
        if whole or asset is not None:
            with at("animator"):
                Graph(self, model_for(asset, assets))

    def _check_state(self, name: str, state: State) -> None:
        if name in ("", ANY_STATE):
            raise TalosError("that name is reserved; choose another")
        if sum(map(bool, (state.clip, state.clips, state.blend))) != 1:
            raise TalosError('needs exactly one of "clip", "clips" and "blend"')
        if not state.clip and (state.loop_start is not None or state.loop_end is not None):
            raise TalosError('loopStart and loopEnd go with a "clip", or on the points of a blend')
        if state.next:
            _require("state", state.next, self.states)
            if state.loop:
                raise TalosError('a state that loops never reaches its "next"; remove one of the two')
        if blend := state.blend:
            for param in filter(None, (blend.param, blend.param_y)):
                _require("parameter", param, self.params)
            if not blend.param_y and any(point.at_y for point in blend.points):
                raise TalosError('a point has an "atY"; give the blend a "paramY"')
            if len({(point.at, point.at_y) for point in blend.points}) < len(blend.points):
                raise TalosError('two points of its blend are in one place; give each its own "at"')


def _is_mesh(part: object) -> bool:
    return schema_of(type(part)).name == "mesh"  # by name, since rendering is a layer above this one


def _require(kind: str, name: str, known: Iterable[str]) -> None:
    if name not in known:
        raise TalosError(f'the animator has no {kind} "{name}"{suggest(name, known) or "; declare it"}')
