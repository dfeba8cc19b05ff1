"""When a character jumps, and how high: coyote time, buffered presses, and letting go early."""

import math
from enum import IntEnum

from talos.physics.components import Controller
from talos.physics.steering import Wish


class Jump(IntEnum):
    """What asked for a jump, and so what can cut it short. `Controller.leap` holds one."""

    NONE = 0
    CODE = 1
    BUTTON = 2


class Jumper:
    """One character's rules for jumping. Its memory is in the live `controller`."""

    def __init__(self, settings: Controller, controller: Controller, gravity: float, dt: float) -> None:
        self._controller, self._cut = controller, settings.jump_cut
        self._speed = math.sqrt(2 * abs(gravity) * settings.jump_height)
        self._grace, self._patience = round(settings.coyote_time / dt), round(settings.jump_buffer / dt)

    def rise(self, wish: Wish, standing: bool, rise: float) -> tuple[float, bool]:
        """Return the upward speed with which this tick begins, and whether it takes off."""
        controller = self._controller
        asked = wish.jump or wish.pressed
        leap, waiting, ending = controller.leap, controller.buffered, controller.end_jump
        if not (asked or leap or ending):
            return rise, False
        if asked:
            leap, waiting = Jump.CODE if wish.jump else Jump.BUTTON, self._patience + 1
        takes_off = waiting > 0 and (standing or controller.coyote > 0)
        if takes_off:
            rise, waiting, controller.coyote = max(rise, self._speed), 0, 0
        elif waiting > 1:
            # It may still be rising from the last jump, which this press is too late to prolong.
            controller.leap, controller.buffered = leap, waiting - 1
            return rise, False
        elif waiting or rise <= 0:
            leap = Jump.NONE
        if leap and (ending or (leap == Jump.BUTTON and not (wish.held or wish.pressed))):
            rise, leap = rise * self._cut, Jump.NONE
        controller.leap, controller.buffered, controller.end_jump = leap, 0, False
        return rise, takes_off

    def leave_ground(self, rise: float) -> None:
        """Note that the ground has gone. Unless it was thrown upwards, the character may jump a little longer."""
        self._controller.coyote = self._grace if rise <= 0 else 0

    def fall(self) -> None:
        """Count a tick in the air."""
        if (left := self._controller.coyote) > 0:
            self._controller.coyote = left - 1


def forget_jumps(controller: Controller) -> None:
    """Drop any jump that is under way, waiting or still allowed."""
    controller.leap = controller.buffered = controller.coyote = 0
    controller.jump = controller.end_jump = False
