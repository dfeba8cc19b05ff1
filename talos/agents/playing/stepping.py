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


def run_ticks(
    run: Run,
    ticks: int,
    input: tuple[wire.InputEvent, ...],
    cancelled: threading.Event,
    until: Callable[[], bool] | None = None,
    piece: int = _PIECE,
) -> Stepped:
    """Place `input`, and run `ticks` or stop after the first `piece` of them that makes `until()` true."""
    answer = run.advance(wire.StepRequest(input, min(ticks, piece)))
    ran, placed = answer.stepped, answer.input
    while not (met := bool(until and until())) and ran < ticks and answer.stepped:
        if cancelled.is_set():
            raise TalosError(f"cancelled after {ran} ticks, at frame {answer.frame}")
        answer = run.advance(wire.StepRequest(step=min(ticks - ran, piece)))
        ran += answer.stepped
    return Stepped(ran, placed, met)
