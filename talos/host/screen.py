"""Where a window is: on which monitor, how large, and whether it fills it."""

from __future__ import annotations

import time
from typing import Any, cast

import glfw

_SMALLEST = (64, 36)
_ROOM = 0.92  # of a monitor's work area, for a window that would not fit; the rest is for its title bar
_SETTLING = 0.1  # seconds; an X11 window manager moves a window in its own time
_USUAL_RATE = 60  # for a monitor that does not say


class Screen:
    """Places and shows a hidden window. `period` is the time between refreshes of the monitor that it is on."""

    def __init__(self, window: Any) -> None:
        self._window = window
        self._placed = glfw.get_platform() != glfw.PLATFORM_WAYLAND  # there only the compositor knows where it is
        self._windowed: tuple[int, int, int, int] | None = None  # what to go back to from full screen
        self.period = 1 / _USUAL_RATE
        self._fit()
        glfw.set_window_size_limits(window, *_SMALLEST, glfw.DONT_CARE, glfw.DONT_CARE)
        glfw.set_window_pos_callback(window, lambda window, x, y: self._moved())
        glfw.show_window(window)
        self._moved()

    def fill(self, full: bool) -> None:
        """Fill the monitor that the window is on, in the video mode that it has; or go back to how it was."""
        if self._windowed is not None and not full:
            was, self._windowed = self._windowed, None
            glfw.set_window_monitor(self._window, cast("Any", None), *was, glfw.DONT_CARE)
        elif self._windowed is None and full and (monitor := self._monitor()):
            mode, self._windowed = glfw.get_video_mode(monitor), self.rectangle()
            glfw.set_window_monitor(self._window, monitor, 0, 0, *mode.size, mode.refresh_rate)

    @property
    def pixels(self) -> tuple[int, int]:
        """The size of what is drawn, which on some displays is more than that of the window."""
        width, height = glfw.get_framebuffer_size(self._window)
        return width, height

    @property
    def focused(self) -> bool:
        return bool(glfw.get_window_attrib(self._window, glfw.FOCUSED))

    def rectangle(self) -> tuple[int, int, int, int]:
        """Return the place and the size of the window's inside, in the desktop's units."""
        x, y = glfw.get_window_pos(self._window) if self._placed else (0, 0)
        width, height = glfw.get_window_size(self._window)
        return x, y, width, height

    def place(self, x: int, y: int, width: int, height: int) -> None:
        """Ask the desktop for a rectangle, and give it a moment to comply. It may choose another."""
        wanted = max(width, _SMALLEST[0]), max(height, _SMALLEST[1])
        self._restore()
        glfw.set_window_size(self._window, *wanted)
        if self._placed:
            glfw.set_window_pos(self._window, x, y)
        deadline = time.monotonic() + _SETTLING
        while self.rectangle() != (*((x, y) if self._placed else (0, 0)), *wanted) and time.monotonic() < deadline:
            time.sleep(_SETTLING / 20)

    def activate(self) -> None:
        """Bring the window forward, and give it the keyboard."""
        self._restore()
        glfw.focus_window(self._window)

    def _restore(self) -> None:
        if glfw.get_window_attrib(self._window, glfw.ICONIFIED):
            glfw.restore_window(self._window)

    def _fit(self) -> None:
        """Centre the window, shrunk in proportion if the display's scale or its own size leaves it too large."""
        if not (monitor := glfw.get_primary_monitor()):
            return
        left, top, across, down = glfw.get_monitor_workarea(monitor)
        width, height = glfw.get_window_size(self._window)
        if across and down and (width > across or height > down):
            share = _ROOM * min(across / width, down / height)
            width, height = max(1, round(width * share)), max(1, round(height * share))
            glfw.set_window_size(self._window, width, height)
        if self._placed:
            glfw.set_window_pos(self._window, left + (across - width) // 2, top + (down - height) // 2)

    def _moved(self) -> None:
        monitor = self._monitor()
        self.period = 1 / ((glfw.get_video_mode(monitor).refresh_rate if monitor else 0) or _USUAL_RATE)

    def _monitor(self) -> Any:
        """Return the monitor under the window's middle, or else the primary one."""
        x, y, width, height = self.rectangle()
        for monitor in glfw.get_monitors() if self._placed else ():
            (left, top), (across, down) = glfw.get_monitor_pos(monitor), glfw.get_video_mode(monitor).size
            if 0 <= x + width // 2 - left < across and 0 <= y + height // 2 - top < down:
                return monitor
        return glfw.get_primary_monitor()
