"""Runs ticks for a tool: in pieces, so that it can be cancelled, sampled, or stopped by a condition."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from talos import wire
from talos.agents.playing.run import Run
from talos.errors import TalosError

_PIECE = 120  # ticks; between pieces the events are collected, before the game's ring drops them


class Stepped(NamedTuple):
    ticks: int
    placed: wire.InputResponse | None
    met: bool


class Condition(NamedTuple):
    """`holds` is given those of `entities` that are alive after a piece, which come with the step's own answer."""

    holds: Callable[[dict[str, wire.EntitySnapshot]], bool]
    entities: tuple[str, ...] = ()


def run_ticks(
    run: Run,
    ticks: int,
    input: tuple[wire.InputEvent, ...],
    cancelled: threading.Event,
    until: Condition | None = None,
    piece: int = _PIECE,
) -> Stepped:
    """Place `input`, and run `ticks` or stop after the first `piece` of them that makes `until` hold."""
    watched = until.entities if until else ()
    answer = run.advance(wire.StepRequest(input, min(ticks, piece), watched), cancelled)
    ran, placed = answer.stepped, answer.input
    while True:
        alive = {each.id: each for each in answer.entities}
        if (met := until is not None and until.holds(alive)) or ran >= ticks or not answer.stepped:
            run.catch_up()
            return Stepped(ran, placed, met)
        if cancelled.is_set():
            raise TalosError(f"cancelled after {ran} ticks, at frame {answer.frame}")
        answer = run.advance(wire.StepRequest((), min(ticks - ran, piece), tuple(alive)), cancelled)
        ran += answer.stepped
