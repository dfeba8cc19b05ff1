"""The layout of the arrays that the state machine's kernels read and write. All hold float64."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float64]

# A mind is all that one animator remembers. It opens with these,
ONCE, RETURN, RETURN_FADE = range(3)  # whether a one-shot plays, and how it ends
FADE = 3  # the length of the crossfade under way
FRESH, OVER, JUMPED = range(4, 7)  # the playing state has yet to run; has ended; was cut to since the last tick
STEERING = 7  # whether root motion moved it in the last tick
SEEN, LAST = 8, 9  # whether its position in the last tick is known, and that position
# goes on with the playing state and those that fade out, newest first,
LAYERS, MOST_LAYERS, LAYER = 12, 4, 5
STATE, PHASE, SHARE, RATE, HOLDS = range(LAYER)
# and ends with its parameters. `USED` is the value in the last tick, and `DECLARED` the component's.
PARAMS, PARAM = LAYERS + MOST_LAYERS * LAYER, 5
VALUE, TARGET, USED, DECLARED, PULSE = range(PARAM)

# A row of `Tables.states`. Its points are `FIRST:STOP`, and its cues `FIRST_CUE:STOP_CUE`. -1 is no state or parameter.
FIRST, STOP, FIRST_CUE, STOP_CUE, LOOPS, SPEED, NEXT, X, Y, STRIDES, TRAVELS = range(11)
# A row of `points`. It plays during `BEGIN:BEGIN + SPAN` of its state's phase. Its pace is `FIXED + SCALED * scale`.
CLIP, START, LENGTH, BEGIN, SPAN, AT, AT_Y, FIXED, SCALED = range(9)
# A row of `rules`, which is a transition from one state, or from any; its tests are `FIRST_TEST:STOP_TEST`.
FROM, TO, DURATION, EXIT, FIRST_TEST, STOP_TEST = range(6)
# A row of `tests`, of `cues` and of `params`.
TESTED, OPERATOR, LIMIT = range(3)
CUE_POINT, CUE_PHASE, CUE_EVENT = range(3)
DAMP, SOURCE = range(2)
SOURCES = (None, "speed", "rise", "grounded")

# A row of `senses`: what the world says of an entity in this tick. Without a velocity, its positions give one.
TEMPO, SCALE, GROUNDED, HAS_VELOCITY, VELOCITY, POSITION, SENSES = 0, 1, 2, 3, 4, 7, 10


class Tables(NamedTuple):
    """A graph, as `machine.advance` takes it."""

    states: Table
    points: Table
    paths: Table  # (points, samples, 2): how far across the ground the root has gone, at even steps of a point
    rules: Table
    tests: Table
    cues: Table
    params: Table
