"""Runs sprites' animations: one kernel over each table, against the animations that have been met so far."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from talos.assets.files import at
from talos.assets.sheets import Sheet
from talos.core.app import App
from talos.ecs import Columns, kernel, symbol_of, value_of
from talos.sprites.components import Sprite

ENDED = "sprite-ended"
_DONE = -1
_SLACK = 1e-4  # seconds; `time` is a float32 sum, and a frame of six ticks must not last seven
# A row of `clips`, which are sorted by their first two.
_SHEET, _NAME, _FIRST, _LAST, _LOOPS, _NEXT = range(6)


def _find(clips: Any, sheet: int, name: int) -> int:
    low, high = 0, len(clips)
    while low < high:
        middle = (low + high) // 2
        if clips[middle, _SHEET] < sheet or (clips[middle, _SHEET] == sheet and clips[middle, _NAME] < name):
            low = middle + 1
        else:
            high = middle
    return low if low < len(clips) and clips[low, _SHEET] == sheet and clips[low, _NAME] == name else -1


def _step_at(clips: Any, ends: Any, clip: int, time: float) -> int:
    step: int = clips[clip, _FIRST]
    while step < clips[clip, _LAST] and time + _SLACK >= ends[step]:
        step += 1
    return step


@kernel(
    "i8(const i8[::1], i8[::1], i8[::1], const f4[::1], b1[::1], f4[::1], i8[::1], i8[::1], "
    "const i8[:, ::1], const i8[:, ::1], const f8[::1], i8, i8, f8, i8[::1])"
)
def _advance(
    sheets: Any, names: Any, begun: Any, speeds: Any, playing: Any, times: Any, frames: Any, entries: Any,
    clips: Any, steps: Any, ends: Any, still: int, start: int, dt: float, ended: Any,
) -> int:  # fmt: skip
    """Return `_DONE`, or the first row whose animation is not in `clips`. `ended` gets the name of each that ends."""
    for row in range(start, len(sheets)):
        if names[row] == still:
            begun[row], times[row], entries[row] = still, 0.0, 0
            continue
        clip = _find(clips, sheets[row], names[row])
        if clip < 0:
            return row
        time = float(times[row])
        if begun[row] != names[row]:
            # Holding its last frame is how the old one ended, and no wish that the new one should wait.
            old = _find(clips, sheets[row], begun[row])
            if old >= 0 and not clips[old, _LOOPS] and time + _SLACK >= ends[clips[old, _LAST]]:
                playing[row] = True
            begun[row], time = names[row], 0.0
        if playing[row]:
            time += dt * speeds[row]
        if not 0 <= time < 1e30:
            time = 0.0
        length = ends[clips[clip, _LAST]]
        if time + _SLACK >= length:
            if clips[clip, _LOOPS]:
                time = max((time + _SLACK) % length - _SLACK, 0.0)
            elif playing[row] and dt > 0:
                ended[row] = names[row]
                if clips[clip, _NEXT] == still:
                    playing[row], time = False, length
                else:
                    names[row] = begun[row] = clips[clip, _NEXT]
                    clip, time = _find(clips, sheets[row], names[row]), max(time - length, 0.0)
        step = _step_at(clips, ends, clip, time)
        times[row], frames[row], entries[row] = time, steps[step, 0], steps[step, 1]
    return _DONE


class Animator:
    """Holds nothing but what it has read from sheets, so it has nothing to save."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._sprites = app.world.query(Sprite)
        self._sheets: dict[int, Sheet] = {}
        self._still = symbol_of("")
        self._tabulate()
        _advance.prepare()

    def advance(self, dt: float) -> None:
        """Move every animation on, and raise an event for each that ends."""
        world, over = self._app.world, list[tuple[int, int]]()
        for (sprites,) in self._sprites.tables():
            ended = np.zeros(len(sprites), np.int64)
            self._run(sprites, dt, ended)
            if len(rows := ended.nonzero()[0]):
                over += zip(sprites.handles[rows].tolist(), ended[rows].tolist(), strict=True)
        for handle, name in sorted(over, key=lambda pair: world._serial(pair[0])):
            data = {"entity": self._app._ids.id_of(handle), "animation": value_of(name)}
            self._app.events.emit(ENDED, data, by=handle, to=handle)

    def _run(self, s: Columns, dt: float, ended: NDArray[np.int64]) -> None:
        columns, row = (s.asset, s.animation, s.begun, s.speed, s.playing, s.time, s.frame, s.frame_index), 0
        while (row := _advance(*columns, *self._tables, self._still, row, dt, ended)) != _DONE:
            with at(f'entity "{self._app._ids.id_of(int(s.handles[row]))}": sprite'):
                sheet = self._app.assets._sheet(value_of(int(s.asset[row])))
                sheet.animation(value_of(int(s.animation[row])))
            self._sheets[int(s.asset[row])] = sheet
            self._tabulate()

    def _tabulate(self) -> None:
        clips, steps, ends = [], list[tuple[int, int]](), list[float]()
        for symbol, sheet in self._sheets.items():
            for name, each in sheet.animations.items():
                span = len(steps), len(steps) + len(each.frames) - 1
                clips.append((symbol, symbol_of(name), *span, each.loops, symbol_of(each.next)))
                steps += zip(each.frames, each.entries, strict=True)
                ends += each.ends
        self._tables = (
            np.array(sorted(clips), np.int64).reshape(-1, 6),
            np.array(steps, np.int64).reshape(-1, 2),
            np.array(ends, np.float64),
        )
