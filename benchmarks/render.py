"""What it costs to prepare a frame, to draw the swarm, and a whole frame of moving cubes beside Panda3D and Ursina.

Those two need a display: with none, run this under `xvfb-run`.
"""

import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from importlib import metadata, util
from time import thread_time

import numpy as np

import talos
from benchmarks.cubes import COUNT, SIZE
from benchmarks.cubes.with_talos import Bob, bob
from benchmarks.report import Figure, duration
from benchmarks.swarm import CROWDS, SWARM, besieged
from talos import Mesh, Quat, Transform
from talos.camera.lens import Lens
from talos.core.view import View
from talos.render.context import describe_opengl
from talos.render.instances import Instances
from talos.render.poses import History
from talos.render.shadows import cascades

BUDGETS = {10_000: 1e-3, 100_000: 6e-3}
LEADS = {"panda3d": 2, "ursina": 5}
FRAMES, TURNS = 60, 7
FULL_HD = (1920, 1080)


def preparing(count: int, in_play: bool) -> float:
    """Return the median CPU time from a world in which all has moved to the rows of each draw call.

    Either every instance is in view, or the camera is `in_play`: among them, between two ticks, with four cascades.
    """
    eye = (0, 12, 40) if in_play else (0, 200, 200)
    lens = Lens(View(position=eye, rotation=Quat.look_at([-axis for axis in eye]), far=1000), 16 / 9)
    suns = cascades(lens, np.array([0.48, 0.8, 0.36]), 50, 4, 2048) if in_play else []
    with talos.Game() as game:
        game.add_system(bob)
        for name in ("cube", "gem"):
            batch = game.world.spawn_batch(count // 2, Transform(), Mesh(name, "red"), Bob())
            batch[Transform].position[:] = np.random.default_rng(len(name)).uniform(-100, 100, (count // 2, 3))
        instances, times = Instances(game.world, game.assets, History(game) if in_play else None), []
        for _ in range(FRAMES):
            game.step()
            started = thread_time()
            instances.gather(0.5)
            batches, _ = instances.seen(lens.matrix())
            for sun in suns:
                instances.casters(sun.clip)
            times.append(thread_time() - started)
        if len(batches) != 2 or not (in_play or sum(len(each.rows) for each in batches) == count):
            raise RuntimeError("the instances were not all in view, in one draw call for each mesh")
    return statistics.median(times)


def swarm_frame() -> float:
    """Return the median time to draw games/swarm under siege at 1080p, until OpenGL has finished."""
    with talos.load(SWARM, strict=True) as game:
        game.restore(besieged(CROWDS[0]))
        times = []
        for _ in range(2 * TURNS):
            game.step()
            times.append(game.photos.frame(width=FULL_HD[0], height=FULL_HD[1]).perf.render_ms / 1e3)
    return statistics.median(times)


def frames(engines: list[str]) -> dict[str, tuple[float, float]]:
    """Return each engine's median frame and how much its cubes cover. They take turns, so a slow spell falls on all."""
    with ExitStack() as stack:
        commands = {name: [sys.executable, "-m", f"benchmarks.cubes.with_{name}"] for name in engines}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        running = {name: stack.enter_context(subprocess.Popen(each, **pipes)) for name, each in commands.items()}
        turns: dict[str, list[list[float]]] = {name: [] for name in engines}
        for _ in range(TURNS + 1):
            for name, process in running.items():
                print(file=process.stdin, flush=True)
                line = next((line for line in process.stdout if line.startswith("frame ")), None)
                if line is None:
                    raise RuntimeError(f"{name} could not draw; with no display, run this under xvfb-run")
                turns[name].append([float(word) for word in line.split()[1:]])
    # The first turn is taken while the others are still starting.
    return {name: (statistics.median(time for time, _ in each[1:]), each[0][1]) for name, each in turns.items()}


def measure() -> Iterator[Figure]:
    for count, budget in BUDGETS.items():
        for in_play, where in ((False, "all in view"), (True, "from among them, between ticks, with 4 cascades")):
            seconds, work = preparing(count, in_play), f"Prepare {count:,} moving instances, {where}"
            yield Figure(work, duration(seconds), "", f"under {duration(budget)}", seconds < budget)
    yield Figure(f"Draw the swarm's {CROWDS[0]:,} enemies at 1080p on {describe_opengl()}", duration(swarm_frame()))
    peers = [name for name in LEADS if util.find_spec(name)]
    results = frames(["talos", *peers])
    ours, covered = results["talos"]
    work = f"Move and draw {COUNT:,} lit cubes at {SIZE[0]}x{SIZE[1]} on {describe_opengl()}"
    for name, lead in LEADS.items():
        if name not in peers:
            yield Figure(work, duration(ours), f"{name} is not installed; see the `peers` extra")
            continue
        theirs, their_cover = results[name]
        if not 0.7 < their_cover / covered < 1.4:
            raise RuntimeError(f"the cubes cover {their_cover:.0%} of {name}'s picture, and {covered:.0%} of Talos's")
        beside = f"{name} {metadata.version(name)}: {duration(theirs)}, {theirs / ours:.1f} times as long"
        yield Figure(work, duration(ours), beside, f"{lead} times faster", theirs / ours >= lead)
