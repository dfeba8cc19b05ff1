"""What animators remember: how it starts, how it is saved, and how it outlives a change of settings or of model."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from talos.animation import tables as t
from talos.animation.components import Animator
from talos.animation.graph import Graph, declared_params
from talos.animation.tables import Table
from talos.errors import TalosError

_STATES = [t.RETURN, *range(t.LAYERS + t.STATE, t.PARAMS, t.LAYER)]  # the columns that hold a state's number


class Saved(Struct, frozen=True):
    """A `Memory` in a snapshot."""

    states: tuple[str, ...]
    clips: tuple[str, ...]
    params: tuple[str, ...]
    handles: bytes
    minds: bytes


class Memory(NamedTuple):
    """Some entities' minds, with the names that their numbers stand for. `handles` ascend."""

    states: tuple[str, ...]
    clips: tuple[str, ...]
    params: tuple[str, ...]
    handles: NDArray[np.int64]
    minds: Table

    def save(self) -> Saved:
        """Return it as plain data."""
        return Saved(self.states, self.clips, self.params, self.handles.tobytes(), self.minds.tobytes())


def recall(saved: Saved) -> Memory:
    """Return what was saved, or raise `TalosError` if the kernels could not safely run it."""
    handles, numbers = np.frombuffer(saved.handles, np.int64), np.frombuffer(saved.minds, np.float64)
    if not len(handles) or len(numbers) != len(handles) * _width(saved.params):
        raise TalosError("its animators' data has the wrong size")
    minds = numbers.reshape(len(handles), -1).copy()
    states, fractions = minds[:, _STATES], minds[:, t.LAYERS : t.PARAMS].reshape(-1, t.MOST_LAYERS, t.LAYER)
    fractions = fractions[:, :, [t.PHASE, t.SHARE]]
    if not (
        np.isfinite(minds).all()
        and ((states >= 0) & (states < len(saved.states) + len(saved.clips))).all()
        and ((fractions >= 0) & (fractions <= 1 + 1e-6)).all()
        and np.allclose(fractions[:, :, 1].sum(axis=1), 1)
        and (np.abs(minds[:, t.PARAMS :]) <= 1e9).all()
    ):
        raise TalosError("its animators' data is damaged")
    return Memory(saved.states, saved.clips, saved.params, handles, minds)


def newborn(graph: Graph, settings: Animator) -> Table:
    """Return the mind of an animator that has not run."""
    mind, state = np.zeros(_width(graph.params)), graph.initial(settings.initial)
    mind[t.FRESH] = 1
    mind[t.LAYERS : t.LAYERS + t.LAYER] = state, 0, 1, 1, not graph.states[state].loops
    values = [float(param.value) for param in declared_params(settings).values()]
    mind[t.PARAMS :].reshape(-1, t.PARAM)[:, : t.PULSE] = np.array(values)[:, None]
    return mind


def inherit(new: Memory, old: Memory) -> None:
    """Give the newborn minds of `new` what the same entities had in `old`, as far as its names still mean anything."""
    _, rows, sources = np.intersect1d(new.handles, old.handles, assume_unique=True, return_indices=True)
    if not len(rows):
        return
    minds = old.minds[sources]
    for number, name in enumerate(new.params):
        if name in old.params:
            here, there = t.PARAMS + number * t.PARAM, t.PARAMS + old.params.index(name) * t.PARAM
            # A value that has just been written in the component is meant, and the newborn has it.
            same = new.minds[rows, here + t.DECLARED] == minds[:, there + t.DECLARED]
            new.minds[rows[same], here : here + t.PARAM] = minds[same, there : there + t.PARAM]
    numbers = [new.states.index(name) if name in new.states else -1 for name in old.states]
    numbers += [len(new.states) + new.clips.index(name) if name in new.clips else -1 for name in old.clips]
    states = np.array(numbers)[minds[:, _STATES].astype(np.int64)]
    used = np.column_stack([minds[:, t.ONCE], minds[:, t.LAYERS + t.SHARE : t.PARAMS : t.LAYER]]) > 0
    used[:, 1] = True
    whole = ~((states < 0) & used).any(axis=1)
    minds[:, _STATES] = np.maximum(states, 0)
    new.minds[rows[whole], : t.PARAMS] = minds[whole, : t.PARAMS]


def _width(params: tuple[str, ...]) -> int:
    return t.PARAMS + len(params) * t.PARAM
