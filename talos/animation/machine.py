"""The state machine's kernels. `advance` moves minds on by a tick, and `mix` says what pose a mind stands for.

The plain functions also run as Python, for `ctx.animator`.
"""

import math
from typing import Any

from talos.animation import tables as t
from talos.animation.sampling import CLIP, SHARE, TIME
from talos.ecs import kernel

# What happened to an animator in a tick: a clip looped or handed over; a change of state had no crossfade; a blend
# tree's weights moved by over a quarter; root motion moves it, or did in the last tick.
WRAPPED, CUT, STEPPED, MOVED = 1, 2, 4, 8

_SLACK = 1e-9  # so that sums of dt reach an end on the tick that they should
_SETTLED = 1e-4  # a damped parameter this near its target is there
_FASTEST = 8.0  # the most that stride matching multiplies a clip's rate by
_STANDING = 0.05  # below this share of clips that travel, a tree goes back to its own rate


def enter(mind: Any, state: int, fade: float, holds: float, anew: bool) -> None:
    """Fade in a state, and fade out whatever shows. `holds` is 1 if it stops at its end.

    Unless `anew`, a loop that is still fading out comes back from where it is, so that dithering piles nothing up.
    """
    slot, phase, share = t.LAYERS, 0.0, 0.0  # the layer to give up: the faintest, or the state's own
    for layer in range(t.LAYERS, t.PARAMS, t.LAYER):
        if mind[layer + t.SHARE] <= mind[slot + t.SHARE]:
            slot = layer
    if fade > 0.0 and not (anew or holds or mind[t.LAYERS + t.STATE] == state):
        for layer in range(t.LAYERS + t.LAYER, t.PARAMS, t.LAYER):
            if mind[layer + t.STATE] == state and mind[layer + t.SHARE] > share and not mind[layer + t.HOLDS]:
                slot, phase, share = layer, mind[layer + t.PHASE], mind[layer + t.SHARE]
    kept = 1.0 if share else 1.0 - mind[slot + t.SHARE]
    for n in range(slot - 1, t.LAYERS - 1, -1):
        mind[n + t.LAYER] = mind[n]
    for layer in range(t.LAYERS + t.LAYER, t.PARAMS, t.LAYER):
        mind[layer + t.SHARE] = mind[layer + t.SHARE] / kept if fade > 0.0 else 0.0
    mind[t.LAYERS + t.STATE], mind[t.LAYERS + t.PHASE] = state, phase
    mind[t.LAYERS + t.RATE], mind[t.LAYERS + t.HOLDS] = 1.0, holds
    mind[t.LAYERS + t.SHARE] = share if fade > 0.0 else 1.0
    mind[t.ONCE], mind[t.FADE], mind[t.FRESH], mind[t.OVER] = 0.0, fade, 1.0, 0.0
    if fade <= 0.0:
        mind[t.JUMPED] = 1.0


def fade_between(rules: Any, source: int, target: int, default: float) -> float:
    """Return the crossfade of the first transition between two states; one that names `source` beats "*"."""
    for leaves in (source, -1):
        for rule in range(len(rules)):
            if rules[rule, t.FROM] == leaves and rules[rule, t.TO] == target:
                return float(rules[rule, t.DURATION])
    return default


def _param(mind: Any, number: float, which: int) -> float:
    return float(mind[t.PARAMS + int(number) * t.PARAM + which]) if number >= 0 else 0.0


def within(point: Any, phase: float) -> float:
    """Return how far through a point its state's phase is."""
    return float(min(max((phase - point[t.BEGIN]) / point[t.SPAN], 0.0), 1.0))


def weigh(state: Any, points: Any, mind: Any, which: int, phase: float, shares: Any) -> int:
    """Write the share of each of a state's points, by the parameters' `VALUE` or `USED`. Return the heaviest."""
    first, stop = int(state[t.FIRST]), int(state[t.STOP])
    heaviest = first
    if state[t.X] < 0:
        for point in range(first, stop):
            shares[point] = 0.0
            if phase + _SLACK >= points[point, t.BEGIN]:
                heaviest = point
        shares[heaviest] = 1.0
        return heaviest
    # Gradient bands: a point's say falls to nothing on the way to each other point. Along a line, that is a lerp.
    x, y, total = _param(mind, state[t.X], which), _param(mind, state[t.Y], which), 0.0
    for point in range(first, stop):
        say, here_x, here_y = 1.0, points[point, t.AT], points[point, t.AT_Y]
        for other in range(first, stop):
            dx, dy = points[other, t.AT] - here_x, points[other, t.AT_Y] - here_y
            if dx * dx + dy * dy > 0.0:
                say = min(say, 1.0 - ((x - here_x) * dx + (y - here_y) * dy) / (dx * dx + dy * dy))
        shares[point] = max(say, 0.0)
        total += shares[point]
        if shares[point] > shares[heaviest]:
            heaviest = point
    for point in range(first, stop):
        shares[point] /= total
    return heaviest


def cadence(state: Any, points: Any, mind: Any, shares: Any, scale: float) -> tuple[float, float]:
    """Return a state's length in seconds, and its cycles a second at a speed of 1, given its points' shares."""
    length = stride = moving = moving_length = 0.0
    for point in range(int(state[t.FIRST]), int(state[t.STOP])):
        share = shares[point] if state[t.X] >= 0 else 1.0
        length += share * points[point, t.LENGTH]
        pace = points[point, t.FIXED] + points[point, t.SCALED] * scale
        if pace > 0.0:
            stride += share * points[point, t.LENGTH] * pace
            moving, moving_length = moving + share, moving_length + share * points[point, t.LENGTH]
    cycles = 1.0 / length
    if state[t.STRIDES] and stride > 0.0:
        x, y = _param(mind, state[t.X], t.VALUE), _param(mind, state[t.Y], t.VALUE)
        matched = min(math.sqrt(x * x + y * y) / stride, _FASTEST * moving / moving_length)
        cycles += (matched - cycles) * min(moving / _STANDING, 1.0)
    return length, cycles * state[t.SPEED]


def _along(path: Any, share: float, axis: int) -> float:
    place = share * (len(path) - 1)
    step = min(int(place), len(path) - 2)
    return float(path[step, axis] + (place - step) * (path[step + 1, axis] - path[step, axis]))


def _sense(params: Any, mind: Any, sense: Any, dt: float) -> None:
    for axis in range(3):
        if not sense[t.HAS_VELOCITY]:
            sense[t.VELOCITY + axis] = (sense[t.POSITION + axis] - mind[t.LAST + axis]) / dt * mind[t.SEEN]
        mind[t.LAST + axis] = sense[t.POSITION + axis]
    mind[t.SEEN] = 1.0
    for number in range(len(params)):
        at, source, damp = t.PARAMS + number * t.PARAM, params[number, t.SOURCE], params[number, t.DAMP]
        if source:
            x, z = sense[t.VELOCITY], sense[t.VELOCITY + 2]
            felt = math.sqrt(x * x + z * z) if source == 1 else sense[t.VELOCITY + 1 if source == 2 else t.GROUNDED]
            mind[at + t.TARGET] = felt if abs(felt) < 1e9 else 0.0
        gap = mind[at + t.TARGET] - mind[at + t.VALUE]
        if damp > 0.0 and abs(gap) > _SETTLED and not mind[at + t.PULSE]:
            mind[at + t.VALUE] += gap * (1.0 - math.exp(-dt / damp))
        else:
            mind[at + t.VALUE] = mind[at + t.TARGET]


def _passes(rule: Any, tests: Any, mind: Any) -> bool:
    for test in range(int(rule[t.FIRST_TEST]), int(rule[t.STOP_TEST])):
        value, limit = _param(mind, tests[test, t.TESTED], t.VALUE), tests[test, t.LIMIT]
        outcomes = (value < limit, value <= limit, value > limit, value >= limit, value == limit, value != limit)
        if not outcomes[int(tests[test, t.OPERATOR])]:
            return False
    return True


def _choose(states: Any, rules: Any, tests: Any, mind: Any, reached: float, default: float) -> None:
    """Leave the playing state, if it is time to. `reached` is its phase, and passes 1 on the tick that it loops."""
    playing = int(mind[t.LAYERS + t.STATE])
    target, fade = -1, 0.0
    if mind[t.ONCE]:
        if mind[t.OVER]:
            target, fade = int(mind[t.RETURN]), mind[t.RETURN_FADE]
    else:
        for row in range(len(rules)):
            rule = rules[row]
            applies = rule[t.FROM] == playing or (rule[t.FROM] < 0 and rule[t.TO] != playing)
            automatic = rule[t.EXIT] >= 0.0 or rule[t.STOP_TEST] > rule[t.FIRST_TEST]
            if applies and automatic and reached + _SLACK >= rule[t.EXIT] and _passes(rule, tests, mind):
                target, fade = int(rule[t.TO]), rule[t.DURATION]
                break
        if target < 0 and mind[t.OVER] and states[playing, t.NEXT] >= 0:
            target, fade = int(states[playing, t.NEXT]), -1.0
    if target >= 0:
        fade = fade if fade >= 0.0 else fade_between(rules, playing, target, default)
        enter(mind, target, fade, 1.0 - states[target, t.LOOPS], False)


def _crossfade(mind: Any, dt: float) -> None:
    before = mind[t.LAYERS + t.SHARE]
    if before < 1.0:
        share = before + dt / mind[t.FADE] if mind[t.FADE] > 0.0 else 1.0
        share = 1.0 if share + 1e-6 >= 1.0 else share
        mind[t.LAYERS + t.SHARE] = share
        for layer in range(t.LAYERS + t.LAYER, t.PARAMS, t.LAYER):
            mind[layer + t.SHARE] *= (1.0 - share) / (1.0 - before)


def _travel(
    state: Any, points: Any, paths: Any, shares: Any, share: float, before: float, phase: float, laps: float, total: Any
) -> None:  # fmt: skip
    """Add a state's `share` of how far its root went between two phases."""
    for point in range(int(state[t.FIRST]), int(state[t.STOP])):
        weight, path = share * (shares[point] if state[t.X] >= 0 else 1.0), paths[point]
        now, then = within(points[point], phase), within(points[point], before)
        for axis in range(2):
            total[axis] += weight * (
                _along(path, now, axis) - _along(path, then, axis) + laps * _along(path, 1.0, axis)
            )


def _fire(state: Any, cues: Any, mind: Any, heaviest: int, before: float, after: float, fired: Any) -> int:
    """Mark the events that the playing state passed between two phases, and return how many there are."""
    count = 0
    for cue in range(int(state[t.FIRST_CUE]), int(state[t.STOP_CUE])):
        mark = cues[cue, t.CUE_PHASE] - _SLACK
        passed = math.floor(after - mark) > math.floor(before - mark)
        if mind[t.FRESH] and mark < 0.0 and before == 0.0:
            passed = True
        elif mind[t.LAYERS + t.HOLDS]:
            passed = before < mark <= after
        if passed and (state[t.X] < 0 or cues[cue, t.CUE_POINT] == heaviest):  # one footfall, not one for each clip
            fired[int(cues[cue, t.CUE_EVENT])] = True
            count += 1
    return count


def _lurch(state: Any, points: Any, mind: Any, heaviest: int, shares: Any, earlier: Any) -> int:
    """Return `WRAPPED` if the playing state has just handed over to its next clip, or `STEPPED`, or 0."""
    now = weigh(state, points, mind, t.USED, mind[t.LAYERS + t.PHASE], earlier)
    if state[t.X] < 0:
        return WRAPPED if now != heaviest else 0
    for point in range(int(state[t.FIRST]), int(state[t.STOP])):
        if not mind[t.FRESH] and abs(shares[point] - earlier[point]) > 0.25:
            return STEPPED
    return 0


@kernel(
    "i8(const f8[:, ::1], const f8[:, ::1], const f8[:, :, ::1], const f8[:, ::1], const f8[:, ::1], const f8[:, ::1], "
    "const f8[:, ::1], f8, f8[:, ::1], f8[:, ::1], f8, f8[:, ::1], i8[::1], i8[::1], b1[:, ::1], f8[:, ::1])"
)
def advance(
    states: Any, points: Any, paths: Any, rules: Any, tests: Any, cues: Any, params: Any, fade: float, minds: Any,
    senses: Any, dt: float, scratch: Any, happened: Any, ended: Any, fired: Any, travel: Any,
) -> int:  # fmt: skip
    """Return how many events there are: in `fired`, and in `ended`, which gets a state that has ended, or -1."""
    count, shares, earlier = 0, scratch[0], scratch[1]
    for row in range(len(minds)):
        mind, sense = minds[row], senses[row]
        _sense(params, mind, sense, dt)
        _crossfade(mind, dt)
        flags, reached, steering = 0, 0.0, 0.0
        ended[row], travel[row, 0], travel[row, 1] = -1, 0.0, 0.0
        for layer in range(t.LAYERS, t.PARAMS, t.LAYER):
            if layer > t.LAYERS and mind[layer + t.SHARE] <= 0.0:
                continue
            state, before = states[int(mind[layer + t.STATE])], mind[layer + t.PHASE]
            heaviest = weigh(state, points, mind, t.VALUE, before, shares)
            step = cadence(state, points, mind, shares, sense[t.SCALE])[1] * mind[layer + t.RATE] * sense[t.TEMPO] * dt
            after = before + (step if 0.0 < step < 1e9 else 0.0)
            if mind[layer + t.HOLDS]:
                laps = 0.0
                phase = after = 1.0 if after + _SLACK >= 1.0 else after
            else:
                laps = float(math.floor(after + _SLACK))
                phase = max(after - laps, 0.0)
            mind[layer + t.PHASE] = phase
            if state[t.TRAVELS]:
                steering = 1.0
                _travel(state, points, paths, shares, mind[layer + t.SHARE], before, phase, laps, travel[row])
            if layer > t.LAYERS:
                continue
            reached = after
            count += _fire(state, cues, mind, heaviest, before, after, fired[row])
            flags = (WRAPPED if laps else 0) | _lurch(state, points, mind, heaviest, shares, earlier)
            if mind[layer + t.HOLDS] and phase >= 1.0 and not mind[t.OVER]:
                mind[t.OVER], ended[row] = 1.0, int(mind[layer + t.STATE])
                count += 1
        mind[t.FRESH] = 0.0
        _choose(states, rules, tests, mind, reached, fade)
        for at in range(t.PARAMS, len(mind), t.PARAM):
            if mind[at + t.PULSE]:
                mind[at + t.PULSE] = mind[at + t.VALUE] = mind[at + t.TARGET] = 0.0
            mind[at + t.USED] = mind[at + t.VALUE]
        happened[row] = flags | (CUT if mind[t.JUMPED] else 0) | (MOVED if steering or mind[t.STEERING] else 0)
        mind[t.JUMPED], mind[t.STEERING] = 0.0, steering
    return count


@kernel(
    "void(const f8[:, ::1], const f8[:, ::1], const f8[:, :, ::1], const f8[:, ::1], f8[::1], "
    "f8[:, :, ::1], i8[::1], f8[:, ::1])"
)
def mix(
    states: Any, points: Any, paths: Any, minds: Any, shares: Any, mixes: Any, leading: Any, strayed: Any
) -> None:  # fmt: skip
    """Write each mind's mix, its heaviest clip, and how far root motion has taken the root from under its entity."""
    for row in range(len(minds)):
        mind, entry, most = minds[row], 0, 0.0
        strayed[row, 0] = strayed[row, 1] = 0.0
        for layer in range(t.LAYERS, t.PARAMS, t.LAYER):
            if mind[layer + t.SHARE] <= 0.0:
                continue
            state, phase = states[int(mind[layer + t.STATE])], mind[layer + t.PHASE]
            weigh(state, points, mind, t.VALUE, phase, shares)
            for point in range(int(state[t.FIRST]), int(state[t.STOP])):
                share, through = mind[layer + t.SHARE] * shares[point], within(points[point], phase)
                if share > 0.0:
                    mixes[row, entry, CLIP], mixes[row, entry, SHARE] = points[point, t.CLIP], share
                    mixes[row, entry, TIME] = points[point, t.START] + through * points[point, t.LENGTH]
                    entry += 1
                    if share > most:
                        most, leading[row] = share, int(points[point, t.CLIP])
                    for axis in range(2):
                        strayed[row, axis] += share * _along(paths[point], through, axis)
        for rest in range(entry, mixes.shape[1]):
            mixes[row, rest, SHARE] = 0.0
