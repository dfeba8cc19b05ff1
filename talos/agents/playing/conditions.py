"""What a step can wait for: an event, a HUD field's value, or an entity's arrival or disappearance."""

import math
from collections.abc import Mapping
from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType

from talos import wire
from talos.agents.playing.run import Run
from talos.agents.playing.stepping import Condition
from talos.core.events import CustomRecord, TriggerRecord, UiRecord
from talos.errors import TalosError, suggest

Point = tuple[float, float, float]


class Until(Struct, frozen=True, forbid_unknown_fields=True):
    """Exactly one of `event`, `hud` and `entity`."""

    event: Annotated[str, Meta(description="An event's name, or a type such as collision.")] | None = None
    hud: Annotated[str, Meta(description="A HUD field: until it is true, `equals` or is `at_least`.")] | None = None
    equals: bool | float | str | UnsetType = UNSET
    at_least: float | None = None
    entity: Annotated[str, Meta(description="An id: until it is `near` a point or an id, or `gone`.")] | None = None
    near: Point | str | None = None
    within: Annotated[float, Meta(gt=0, description="Metres, for `near`.")] = 1.0
    gone: bool = False

    def __post_init__(self) -> None:
        if sum(each is not None for each in (self.event, self.hud, self.entity)) != 1:
            raise ValueError("give exactly one of `event`, `hud` and `entity`")
        if (self.equals is not UNSET) + (self.at_least is not None) > (self.hud is not None):
            raise ValueError("`hud` takes one of `equals` and `at_least`, and nothing else takes them")
        if (self.near is not None) + self.gone != (self.entity is not None):
            raise ValueError("`entity` needs one of `near` and `gone`, and nothing else takes them")


def watch(run: Run, until: Until | str) -> Condition:
    """Return a test to make after each tick. A misspelt entity is refused now, rather than waited for."""
    if isinstance(until, str):
        return _event(run, until)
    if until.event is not None:
        return _event(run, until.event)
    if until.hud is not None:
        field = until.hud
        return Condition(lambda _: _holds(until, _hud(run).get(field)))
    id = run.game[until.entity or ""].id
    if until.near is None:
        return Condition(lambda alive: id not in alive, (id,))
    goal = _point(until.near) if isinstance(until.near, str) and until.near not in run.game else until.near
    if isinstance(goal, str):
        run.game.entity(goal)

    def arrived(alive: dict[str, wire.EntitySnapshot]) -> bool:
        places = {key: each.position or (0, 0, 0) for key, each in alive.items()}
        place = places.get(goal) if isinstance(goal, str) else goal
        return id in places and place is not None and math.dist(places[id], place) <= until.within

    return Condition(arrived, (id, goal) if isinstance(goal, str) else (id,))


def near_miss(run: Run, until: Until | str) -> str | None:
    """Say why a condition did not hold. A name is not refused beforehand, since a behaviour may yet bring it in."""
    if isinstance(until, Until) and until.hud is not None:
        if until.hud in (hud := _hud(run)):
            return f'"{until.hud}" is {hud[until.hud]!r}'
        return f'the HUD has no field "{until.hud}"{suggest(until.hud, hud)}'
    if name := until if isinstance(until, str) else until.event:
        raised = {each for record in run.journal.since() for each in _names(record) if each}
        return None if name in raised else f'no event "{name}" has been raised{suggest(name, raised)}'
    return None


def _hud(run: Run) -> Mapping[str, object]:
    return run.game.api.get("/resources", wire.ResourcesView).hud


def _point(text: str) -> Point | str:
    try:
        x, y, z = map(float, text.replace(",", " ").split())
    except ValueError:
        return text
    return x, y, z


def _holds(until: Until, value: object) -> bool:
    if until.at_least is not None:
        return isinstance(value, int | float) and value >= until.at_least
    if until.equals is UNSET:
        return bool(value)
    return value == until.equals or (isinstance(until.equals, str) and str(value).lower() == until.equals.lower())


def _event(run: Run, name: str) -> Condition:
    if not name:
        raise TalosError('until takes the name of an event, such as "goal-reached", or a type, such as "collision"')
    run.catch_up()
    seen = run.journal.seq

    def raised(_: object) -> bool:
        nonlocal seen
        run.catch_up()
        fresh = run.journal.since(seen)
        seen = fresh[-1].seq if fresh else seen
        return any(name in _names(record) for record in fresh)

    return Condition(raised)


def _names(record: wire.EventRecord) -> tuple[str | None, ...]:
    match record:
        case CustomRecord() | UiRecord():
            return record.type, record.name
        case TriggerRecord():
            return record.type, record.event
    return (record.type,)
