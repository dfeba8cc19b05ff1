"""Transitions: each is a function of the game's clock, so that it is saved, rewound and replayed with the rest."""

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from talos.errors import TalosError
from talos.ui.css.properties import FIELDS, PROPERTIES
from talos.ui.css.shorthands import longhands
from talos.ui.css.style import CLEAR, Color, Easing, Length, Shadow, Step, Style
from talos.ui.css.values import mix
from talos.ui.node import STYLE

if TYPE_CHECKING:
    from talos.ui.node import Node

_ANIMATED = tuple(FIELDS[name] for name, each in PROPERTIES.items() if each.animates)
_SIGNED = ("top", "right", "bottom", "left", "margin", "letter_spacing", "outline_offset")
_STILL = {"translate": (0.0,) * 4, "scale": (1.0, 1.0), "rotate": (0.0,), "skew": (0.0, 0.0)}
_STILL["matrix"] = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)
_SLACK = 1e-9  # so that 0.1 s is over after six ticks of 1/60 s, whatever the rounding


class Transition(NamedTuple):
    """One field on its way to the node's computed value."""

    start: Any
    begins: float
    duration: float
    easing: Easing


class SavedTransition(msgspec.Struct, frozen=True):
    node: str
    field: str
    start: Any
    begins: float
    duration: float
    easing: Easing


def retarget(node: "Node", old: Style, new: Style, now: float) -> None:
    """Start, replace or cancel a node's transitions, as its computed style goes from `old` to `new`."""
    timings = dict(_timings(new)) if "none" not in (old.display, new.display) else {}
    if not timings and not node.transitions:
        return
    shown = advance(node, old, now)
    for field in _ANIMATED:
        before, end = getattr(old, field), getattr(new, field)
        if field not in timings:
            node.transitions.pop(field, None)
        elif before != end:
            running, start = node.transitions.pop(field, None), shown.get(field, before)
            duration, delay, easing = timings[field]
            if running and running.start == end:  # turning back takes only as long as it has come
                duration *= min(1.0, abs(_progress(running, now)))
            if start != end and duration + delay > 0 and _blend(field, start, end, 0.5) is not None:
                node.transitions[field] = Transition(start, now + delay, duration, easing)


def _timings(style: Style) -> Iterator[tuple[str, tuple[float, float, Easing]]]:
    durations, delays, easings = style.transition_duration, style.transition_delay, style.transition_timing_function
    for index, name in enumerate(style.transition_property if any(durations) or any(delays) else ()):
        timing = durations[index % len(durations)], delays[index % len(delays)], easings[index % len(easings)]
        for field in _ANIMATED if name == "all" else (FIELDS.get(each, "") for each in longhands(name)):
            yield field, timing


def advance(node: "Node", target: Style, now: float) -> dict[str, Any]:
    """Return the present value of each field in transition, and forget the transitions that are over."""
    shown = {}
    for field, each in list(node.transitions.items()):
        over = now + _SLACK >= each.begins + each.duration
        if over or (value := _blend(field, each.start, getattr(target, field), _progress(each, now))) is None:
            del node.transitions[field]
        else:
            shown[field] = value
    return shown


def _progress(transition: Transition, now: float) -> float:
    if now < transition.begins or not transition.duration:
        return 0.0
    return ease(transition.easing, min(1.0, (now - transition.begins) / transition.duration))


def ease(easing: Easing, time: float) -> float:
    """Return how far along a transition is after this share of its time."""
    if easing.steps:
        return min(1.0, (math.floor(time * easing.steps + _SLACK) + easing.x1) / easing.steps)
    if time <= 0 or (easing.x1 == easing.y1 and easing.x2 == easing.y2):
        return time
    low, high = 0.0, 1.0
    for _ in range(20):
        middle = (low + high) / 2
        low, high = (middle, high) if _bezier(easing.x1, easing.x2, middle) < time else (low, middle)
    return _bezier(easing.y1, easing.y2, (low + high) / 2)


def _bezier(first: float, second: float, t: float) -> float:
    return 3 * (1 - t) * t * ((1 - t) * first + t * second) + t * t * t


def _blend(field: str, start: Any, end: Any, share: float) -> Any:
    """Return a value between two, or None if there is none, as between `auto` and a length."""
    if start is None or end is None:
        return None
    if field == "visibility":
        return "visible" if share > 0 else start
    if field == "transform":
        return _transforms(start, end, share)
    if field.endswith("shadow"):
        return _shadows(start, end, share)
    value = _between(start, end, share)
    # An easing may overshoot.
    if field.startswith(_SIGNED) or isinstance(value, Color):
        return value
    if isinstance(value, float):
        return min(1.0, max(0.0, value)) if field == "opacity" else max(0.0, value)
    return Length() if isinstance(value, Length) and max(value) <= 0 else value


def _between(start: Any, end: Any, share: float) -> Any:
    if isinstance(start, Color):
        return mix(start, end, share)
    if isinstance(start, tuple):
        parts = [_between(a, b, share) for a, b in zip(start, end, strict=True)]
        return Length(*parts) if isinstance(start, Length) else tuple(parts)
    return float(start + (end - start) * share)


def _transforms(start: tuple[Step, ...], end: tuple[Step, ...], share: float) -> tuple[Step, ...] | None:
    first = [*start, *(Step(step.kind, _STILL[step.kind]) for step in end[len(start) :])]
    second = [*end, *(Step(step.kind, _STILL[step.kind]) for step in start[len(end) :])]
    if [step.kind for step in first] != [step.kind for step in second]:
        # Unlike lists: one is undone as the other is done, which is right at both ends.
        return (*(_transforms(start, (), share) or ()), *(_transforms((), end, share) or ()))
    return tuple(Step(a.kind, _between(a.numbers, b.numbers, share)) for a, b in zip(first, second, strict=True))


def _shadows(start: tuple[Shadow, ...], end: tuple[Shadow, ...], share: float) -> tuple[Shadow, ...] | None:
    first = [*start, *(Shadow(0.0, 0.0, 0.0, 0.0, CLEAR, each.inset) for each in end[len(start) :])]
    second = [*end, *(Shadow(0.0, 0.0, 0.0, 0.0, CLEAR, each.inset) for each in start[len(end) :])]
    found = []
    for a, b in zip(first, second, strict=True):
        if a.inset != b.inset:
            return None
        x, y, blur, spread, color = _between(a[:5], b[:5], share)
        found.append(Shadow(x, y, max(0.0, blur), spread, color, a.inset))
    return tuple(found)


def save_transitions(root: "Node") -> list[SavedTransition]:
    """Return a screen's transitions that are under way. Restyle it first."""
    running = ((node, field) for node in root.walk() for field in sorted(node.transitions))
    return [SavedTransition(node.id, field, *node.transitions[field]) for node, field in running]


def load_transitions(root: "Node", saved: Iterable[SavedTransition]) -> None:
    """Make these a restyled screen's only transitions. They show from its next restyle."""
    types = {each.name: each.type for each in msgspec.structs.fields(Style) if each.name in _ANIMATED}
    running: dict[str, dict[str, Transition]] = {}
    for each in saved:
        try:
            start = msgspec.convert(msgspec.to_builtins(each.start), types[each.field])
        except (KeyError, msgspec.ValidationError):
            raise TalosError(f'the saved transition of "{each.field}" on "{each.node}" is damaged') from None
        running.setdefault(each.node, {})[each.field] = Transition(start, each.begins, each.duration, each.easing)
    for node in root.walk():
        if node.transitions or node.id in running:
            node.transitions = running.pop(node.id, {})
            node.mark(STYLE)
