"""One scene in three engines: a grid of cubes of a few colours, each bobbing and spinning, all in view.

Each is lit by one sun, with no shadows or anti-aliasing, and has its cubes moved in its engine's usual way. An engine
runs in a process of its own, since they cannot share one, and times a turn of frames for each line that it reads.
"""

import sys
from collections.abc import Callable
from time import perf_counter

import numpy as np

COUNT, SIZE, FRAMES_A_TURN = 5000, (640, 360), 5
HEIGHT, FOV_Y = 62.0, 60.0  # of the camera, which looks straight down
COLORS = ((0.85, 0.28, 0.23), (0.39, 0.62, 0.29), (0.23, 0.47, 0.87), (0.97, 0.82, 0.24))
SIDE = 0.6
PLACES = [(n % 100 - 49.5, n // 100 - 24.5) for n in range(COUNT)]


def take_turns(frame: Callable[[], object], picture: Callable[[], object]) -> None:
    """Answer each line of input with the seconds of a frame, and the share of the picture that the cubes cover."""
    for _ in range(3):
        frame()
    pixels = np.asarray(picture())[..., :3].astype(int)
    covered = (np.abs(pixels - pixels[0, 0]).max(axis=2) > 12).mean()
    for _ in sys.stdin:
        started = perf_counter()
        for _ in range(FRAMES_A_TURN):
            frame()
        print("frame", (perf_counter() - started) / FRAMES_A_TURN, covered, flush=True)
