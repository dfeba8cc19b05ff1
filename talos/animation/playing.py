"""What an animator is playing, in names and seconds: the `anim` field of an entity, and what `ctx.animator` reads."""

import numpy as np
from msgspec import UNSET, UnsetType

from talos.animation import machine
from talos.animation import tables as t
from talos.animation.graph import Graph
from talos.animation.tables import Table
from talos.animation.views import AnimOnce, AnimView, AnimWeight


def playing(graph: Graph, mind: Table, speed: float, scale: float) -> AnimView:
    """Describe a mind, given its animator's speed and its entity's scale. It touches no world, so any thread may."""
    states, points = graph.tables.states, graph.tables.points
    shares, weights = np.zeros(len(points)), dict[str, float]()
    layers = mind[t.LAYERS : t.PARAMS].reshape(-1, t.LAYER).tolist()
    for layer in layers:
        if layer[t.SHARE] > 0:
            state = states[int(layer[t.STATE])]
            machine.weigh(state, points, mind, t.VALUE, layer[t.PHASE], shares)
            for point in sorted(range(int(state[t.FIRST]), int(state[t.STOP])), key=lambda point: -shares[point]):
                if shares[point] > 0:
                    clip = graph.clips[int(points[point, t.CLIP])]
                    weights[clip] = weights.get(clip, 0.0) + layer[t.SHARE] * float(shares[point])

    number, phase, _, rate, holds = layers[0]
    node, state = graph.states[int(number)], states[int(number)]
    heaviest = machine.weigh(state, points, mind, t.VALUE, phase, shares)
    lead = node.points[heaviest - int(state[t.FIRST])]
    once: AnimOnce | UnsetType = UNSET
    if mind[t.ONCE]:
        length, cycles = machine.cadence(state, points, mind, shares, scale)
        pace = cycles * rate * speed
        remaining = (1 - phase) / pace if pace > 1e-9 else (1 - phase) * length
        once = AnimOnce(node.name, graph.states[int(mind[t.RETURN])].name, float(remaining))
    return AnimView(
        state=node.name,
        clip=graph.clips[lead.clip],
        time=lead.start + machine.within(points[heaviest], phase) * (lead.end - lead.start),
        speed=speed,
        looping=not holds,
        phase=phase,
        weights=tuple(AnimWeight(*each) for each in weights.items()),
        params=dict(zip(graph.params, mind[t.PARAMS + t.VALUE :: t.PARAM].tolist(), strict=True)) or UNSET,
        once=once,
    )
