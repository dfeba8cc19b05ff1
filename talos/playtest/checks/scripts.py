"""`script-error` and `unwired`: game code that raised, and game code whose calls did nothing."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, cast

from talos.core.events import ScriptErrorRecord
from talos.errors import suggest
from talos.playtest.checks.naming import original, place_of
from talos.playtest.findings import Check, Code, Fault

if TYPE_CHECKING:
    from talos.animation.plugin import AnimationPlugin
    from talos.game.game import Game

_PLACE = re.compile(r"(.+?\.py:\d+): ")
_NOT_FINITE = re.compile(r"\b(nan|inf)\b")
_REMEDIES = {
    "hud_set": 'list it there, with "anchor": "none" if only a screen shows it',
    "body_push": "make it dynamic, or move it by its transform",
    "joint_ignored": "make one of them dynamic",
    "vehicle_ignored": 'give it a dynamic body and "input": "script"',
    "nav_speed_override": "raise the controller's speed",
}


def code_of(error: str) -> Code:
    """Return the code for an exception's message. The engine refuses most NaNs at once, and that is no other fault."""
    return "nonfinite" if "finite" in error and _NOT_FINITE.search(error) else "script-error"


class ScriptErrors(Check):
    """A fault is a line of code, whatever values it failed on and however many entities run it."""

    def __init__(self) -> None:
        self._seq = 0  # so that an error in the very tick that changed the scene is seen too

    def look(self, game: "Game") -> Iterator[Fault]:
        records, self._seq = game.events.since(self._seq) if game.events.seq != self._seq else (), game.events.seq
        for record in records:
            if isinstance(record, ScriptErrorRecord):
                # Where a hook over its budget is stopped depends on the machine.
                place = None if record.phase == "budget" else _PLACE.match(record.message)
                key = place[1] if place else f"{record.module}:{record.phase}"
                message = f'{record.message} (on "{record.entity}", whose behaviour is then off)'
                yield Fault(code_of(record.message), message, key, place_of(game, game._ids.handle_of(record.entity)))


class UnwiredCalls(Check):
    """Reports each cause that `game.unwired` has been given, and each state that an animator was asked for in vain."""

    def __init__(self) -> None:
        self._causes = self._misses = 0

    def start(self, game: "Game") -> Iterator[Fault]:
        return self.look(game)

    def look(self, game: "Game") -> Iterator[Fault]:
        if len(causes := game.unwired.causes) != self._causes:
            fresh, self._causes = list(islice(causes, self._causes, None)), len(causes)
            for counter, cause in fresh:
                remedy = f"; {_REMEDIES[counter]}" if cause and counter in _REMEDIES else ""
                message = f"a call did nothing ({counter}): {cause or 'it named what the scene lacks'}{remedy}"
                yield Fault("unwired", message, f"{counter}:{original(cause)}")
        animation = cast("AnimationPlugin | None", game._plugins.get("animation"))
        if animation is not None and len(animation.misses) != self._misses:
            missed, self._misses = list(islice(animation.misses.items(), self._misses, None)), len(animation.misses)
            for (id, call, name), miss in missed:
                if call == "set":  # `play` raises, and so is a script's error
                    cause = f'the animator of "{id}" has no state "{name}"{suggest(name, miss.states)}'
                    place = place_of(game, game._ids.handle_of(id))
                    yield Fault("unwired", f"a call did nothing (animator): {cause}", f"animator:{name}", place)

    def reset(self, game: "Game") -> None:
        self._causes = self._misses = 0  # a restart empties both
