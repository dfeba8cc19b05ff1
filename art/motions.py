"""Clips for a two-legged skeleton. They place the feet and solve the legs, so that a planted foot cannot slide."""

from typing import NamedTuple

import numpy as np

from art.pictures import Array
from art.skeleton import SIDES, Build, Clip

Turns = dict[str, tuple[Array | float, Array | float, Array | float]]
TAU = 2 * np.pi


class Gait(NamedTuple):
    """Lengths are shares of the leg's, and angles are degrees."""

    speed: float  # metres a second
    seconds: float  # for two steps
    stance: float  # the share of that for which a foot is down
    tuck: float  # how much more the knee bends in its swing
    crouch: float
    bounce: float  # of the hips: a walk is highest over the planted foot, and a run, below zero, is lowest there
    lean: float
    swing: float  # of the arms
    elbow: float


def stride(build: Build, gait: Gait) -> Clip:
    """The left foot is under the hips a quarter of the way through, and the right at three quarters, in every gait."""
    phase = np.linspace(0, 1, 49)
    rise = -build.leg * (gait.crouch + gait.bounce * np.cos(2 * TAU * phase))
    twist = 0.22 * gait.swing * np.cos(TAU * phase)
    turns: Turns = {
        "chest": (-gait.lean + 1.5 * np.sin(2 * TAU * phase), twist, 2.5 * np.sin(TAU * phase)),
        "head": (0.6 * gait.lean - 2 * np.sin(2 * TAU * phase - 0.8), -0.8 * twist, -1.5 * np.sin(TAU * phase)),
    }
    for side, sign in SIDES.items():
        turns |= _stepping(build, gait, side, rise, (phase - 0.5 - sign / 4 + gait.stance / 2) % 1)
        forward = sign * np.cos(TAU * phase)
        turns |= _arm(side, gait.swing * forward - 0.15 * gait.elbow, 6, gait.elbow + 0.3 * gait.swing * forward)
    return Clip(gait.seconds, rise, turns)


def idle(build: Build) -> Clip:
    """Two breaths, and a look each way."""
    phase = np.linspace(0, 1, 33)
    breath, look = np.sin(2 * TAU * phase), np.sin(TAU * phase) ** 3
    rise = build.leg * (0.012 * breath - 0.03)
    turns: Turns = {"chest": (1.5 * breath, 6 * look, 0), "head": (-2 * breath, 24 * look, 0)}
    for side in SIDES:
        turns |= _leg(build, side, rise, 0, 0, 0) | _arm(side, 2 * breath, 2 + 2 * breath, 12)
    return Clip(4.0, rise, turns)


def jump(build: Build) -> Clip:
    """From the push to the top: a knee and the other fist go up."""
    push = np.sin(np.linspace(0, np.pi / 2, 13))
    rise, leg = 0 * push, build.leg
    turns: Turns = {"chest": (-8 + 12 * push, 10 * push, 0), "head": (8 * push, -8 * push, 0)}
    turns |= _leg(build, "left", rise, 0.4 * leg * push, leg * (0.05 + 0.35 * push), -15 * push)
    turns |= _leg(build, "right", rise, -0.4 * leg * push, leg * (0.05 + 0.13 * push), -20 - 35 * push)
    turns |= _arm("left", -45 * push, 20 * push, 25) | _arm("right", 30 + 75 * push, 15 * push, 40)
    return Clip(0.3, rise, turns)


def fall(build: Build) -> Clip:
    """The arms are out, and the feet feel for the ground."""
    angle = np.linspace(0, TAU, 17)
    rise, leg = 0 * angle, build.leg
    turns: Turns = {"chest": (-5, 0, 0), "head": (-8, 0, 0)}
    for side, sign in SIDES.items():
        ahead, up = -sign * leg * (0.15 + 0.1 * np.sin(angle)), leg * (0.16 - sign * 0.05 * np.cos(angle))
        turns |= _leg(build, side, rise, ahead, up, -20)
        turns |= _arm(side, 15 + sign * 12 * np.sin(angle), 70 + 10 * np.cos(angle), 25)
    return Clip(0.6, rise, turns)


def cheer(build: Build) -> Clip:
    """It bobs at the knees, and waves both arms."""
    angle = np.linspace(0, TAU, 25)
    rise = -build.leg * (0.09 + 0.07 * np.cos(2 * angle))
    turns: Turns = {"chest": (4, 0, 7 * np.sin(angle)), "head": (10, 0, 5 * np.sin(angle - 0.6))}
    for side, sign in SIDES.items():
        turns |= _leg(build, side, rise, 0, 0, 0) | _arm(side, -15, 95 + sign * 18 * np.sin(angle), 15)
    return Clip(0.9, rise, turns)


def _stepping(build: Build, gait: Gait, side: str, rise: Array, since: Array) -> Turns:
    """Solve a leg while its foot is down, and swing it by its angles, since a knee that is solved snaps straight.

    `since` is the share of the cycle that has passed since the foot landed.
    """
    travel, air = gait.speed * gait.seconds, ((since - gait.stance) / (1 - gait.stance)).clip(0, 1)
    down_aim, down_bend = _solve(build, travel * (gait.stance / 2 - since), build.leg + rise)
    at_landing = build.leg * (1 - gait.crouch + gait.bounce * np.cos(TAU * gait.stance))
    reach, bent = _solve(build, travel * gait.stance / 2, at_landing)
    carried = min(2 * reach * (1 - gait.stance) / gait.stance, 330)  # it goes on back, and lands on its way back
    aim = reach * (2 * air * air * (3 - 2 * air) - 1) - carried * (air * (1 - air) ** 4 - (1 - air) * air**4)
    arc = np.sin(np.pi * air)
    bend = bent + gait.tuck / 2 * arc * (1.4 - 0.8 * air)
    toe = arc * (30 * air - (25 + 0.6 * gait.tuck) * (1 - air))
    return _jointed(side, np.where(air > 0, aim, down_aim), np.where(air > 0, bend, down_bend), toe)


def _leg(build: Build, side: str, rise: Array, ahead: Array | float, up: Array | float, toe: Array | float) -> Turns:
    """Put an ankle ahead of its place at rest and up from it, with the toes raised by so many degrees."""
    return _jointed(side, *_solve(build, ahead, build.leg + rise - up), toe)


def _solve(build: Build, ahead: Array | float, down: Array | float) -> tuple[Array, Array]:
    """Return the angle of the line from hip to ankle, and that of the thigh from this line."""
    bend = np.arccos(np.minimum(np.hypot(ahead, down) / build.leg, 1))
    return np.degrees(np.arctan2(ahead, down)), np.degrees(bend)


def _jointed(side: str, aim: Array, bend: Array, toe: Array | float) -> Turns:
    angles = {"thigh": aim + bend, "shin": -2 * bend, "foot": toe + bend - aim}
    return {f"{side}-{joint}": (angle, 0, 0) for joint, angle in angles.items()}


def _arm(side: str, forward: Array | float, out: Array | float, elbow: Array | float) -> Turns:
    return {f"{side}-arm": (forward, 0, SIDES[side] * out), f"{side}-forearm": (elbow, 0, 0)}
