"""An action space made from a game's input map, and the input that an action of it stands for."""

from collections.abc import Sequence
from math import hypot
from typing import Any

import numpy as np
from gymnasium import spaces

from talos.core.input import Controls
from talos.core.input.bindings import Binding
from talos.errors import TalosError, suggest

_STICK_AXES = ("pad.LeftX", "pad.LeftY", "pad.RightX", "pad.RightY")
_LEVELS = np.array([0.0, 1.0, -1.0])  # of a discrete choice, so that zeros do nothing in either kind of space


class Hands:
    """Holds the first player's actions as a policy says. An `axis2` takes two numbers, and any other action one."""

    def __init__(self, controls: Controls, names: Sequence[str] | None, discrete: bool) -> None:
        contexts = controls._map.contexts
        live = contexts[controls._next_context]
        known = {name: binding for context in (*contexts.values(), live) for name, binding in context.items()}
        chosen = list(live) if names is None else [names] if isinstance(names, str) else list(names)
        for name in chosen:
            if name not in known:
                raise TalosError(f'actions: the input map has no action "{name}"{suggest(str(name), known)}')
        if not chosen:
            raise TalosError(f"an environment needs an action; list some in actions{suggest('', known)}")
        self._actions = [(name, known[name].kind, _two_sided(known[name])) for name in dict.fromkeys(chosen)]
        self._discrete, self._held = discrete, set(chosen)
        slots = [
            (name + part, two_sided)
            for name, kind, two_sided in self._actions
            for part in ((".x", ".y") if kind == "axis2" else ("",))
        ]
        self.names = tuple(name for name, _ in slots)
        self._choices = np.array([2 + two_sided for _, two_sided in slots])
        self.space: spaces.Space[Any] = (
            spaces.MultiDiscrete(self._choices) if discrete else spaces.Box(-1.0, 1.0, (len(slots),), np.float32)
        )

    def forget(self) -> None:
        """Assume nothing of what is held, since the game has been put at another moment."""
        self._held = {name for name, _, _ in self._actions}

    def hold(self, controls: Controls, action: object) -> None:
        """Hold an action until the next. A button that two in a row have down is pressed once."""
        numbers = iter(self._numbers(action))
        for name, kind, two_sided in self._actions:
            x, y = next(numbers), next(numbers) if kind == "axis2" else 0.0
            if kind == "button":
                x = float(x > 0)
            elif not two_sided:
                x = max(x, 0.0)
            if x or y:
                reach = max(1.0, hypot(x, y))  # a stick moves within a circle
                controls.axis(name, (x / reach, y / reach), frames=None)
                self._held.add(name)
            elif name in self._held:
                controls.release(name)
                self._held.remove(name)

    def _numbers(self, action: object) -> list[float]:
        try:
            given = np.atleast_1d(np.asarray(action, np.float64))
        except (TypeError, ValueError):
            given = np.zeros(0)
        if given.shape != (len(self.names),) or not np.isfinite(given).all():
            raise TalosError(f"an action is a finite number for each of {', '.join(self.names)}, not {action!r:.200}")
        if self._discrete:
            if ((given < 0) | (given >= self._choices) | (given % 1 != 0)).any():
                raise TalosError(f"{action!r:.200} is not in {self.space}; 0 is at rest, 1 positive and 2 negative")
            given = _LEVELS[given.astype(int)]
        numbers: list[float] = given.clip(-1.0, 1.0).tolist()
        return numbers


def _two_sided(binding: Binding) -> bool:
    """Return whether a player can make an action negative, as with steering and unlike a throttle."""
    if binding.kind != "axis":
        return binding.kind == "axis2"
    controls = [control for control in binding._controls() if control and control != "mouse.None"]
    pushes = ({control: -1.0 if control in _STICK_AXES else 1.0} for control in controls)
    return not controls or binding.mouse == "delta" or any(binding._read(push)[0] < 0 for push in pushes)
