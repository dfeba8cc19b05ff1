"""Easings: each bends an array of shares of a tween's time, from 0 to 1, into shares of its way."""

from collections.abc import Callable

import numpy as np

from talos.ecs.fields import NDArray

Easing = Callable[[NDArray], NDArray]
_OVERSHOOT = 1.70158  # takes `back` a tenth of the way past its end


def _bounce(t: NDArray) -> NDArray:
    # Four parabolas, each a quarter as high as the one before.
    t = (1 - t) * 2.75
    arcs = [t**2, (t - 1.5) ** 2 + 0.75, (t - 2.25) ** 2 + 0.9375, (t - 2.625) ** 2 + 0.984375]
    return np.asarray(1 - np.select([t < 1, t < 2, t < 2.5], arcs[:3], arcs[3]))


_STARTS: dict[str, Easing] = {
    "quad": lambda t: t * t,
    "cubic": lambda t: t * t * t,
    "sine": lambda t: 1 - np.cos(t * (np.pi / 2)),
    "expo": lambda t: (np.exp2(10 * t) - 1) / 1023,
    "back": lambda t: t * t * ((_OVERSHOOT + 1) * t - _OVERSHOOT),
    "elastic": lambda t: (np.exp2(10 * t) - 1) / 1023 * np.cos((1 - t) * (20 * np.pi / 3)),
    "bounce": _bounce,
}


def _family(name: str, start: Easing) -> dict[str, Easing]:
    def both(t: NDArray) -> NDArray:
        half = start(1 - np.abs(2 * t - 1)) / 2
        return np.where(t < 0.5, half, 1 - half)

    return {f"in-{name}": start, f"out-{name}": lambda t: 1 - start(1 - t), f"in-out-{name}": both}


# A save holds an easing's place in this table, so new ones go at the end.
EASINGS: dict[str, Easing] = {
    "linear": lambda t: t,
    **{name: easing for family in _STARTS.items() for name, easing in _family(*family).items()},
}
