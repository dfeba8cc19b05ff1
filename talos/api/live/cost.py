"""Reads `/perf`'s figures off a running game."""

import psutil

from talos.host.runner import Runner
from talos.wire import PerfSample

_MIB = 1 << 20
_PLAYING = ("behaviors", "behaviors.on_touch", "physics")  # the second runs within the third


def sample(runner: Runner) -> PerfSample:
    """Return what the game knows of its last frame. The two figures about the process are the reader's to add."""
    game, profiler = runner.game, runner.game.profiler
    counters, render_ms = profiler._counters, profiler._ms("render")
    # A span keeps its last cost, and under the game's own pause only the input phase runs.
    update_ms, touch_ms, physics_ms = (0.0, 0.0, 0.0) if game.paused else map(profiler._ms, _PLAYING)
    return PerfSample(
        frame=game.frame,
        frame_ms=profiler._tick_ms + render_ms,
        physics_ms=physics_ms - touch_ms,
        script_ms=profiler._ms("behaviors.on_event") + update_ms + touch_ms,
        render_ms=render_ms,
        p95_frame_ms=profiler._p95_frame_ms,
        draw_calls=counters.get("draw_calls", 0),
        instances=counters.get("instances", 0),
        triangles=counters.get("triangles", 0),
        entities=len(game.world),
        bodies=getattr(game._plugins.get("physics"), "body_count", 0),
        agents=getattr(game._plugins.get("nav"), "agent_count", 0),
        time_scale=runner.scale,
        paused=runner.paused,
        unwired=game.unwired.counts,
    )


def resident_mb() -> float:
    """Return the memory that the whole process holds."""
    return psutil.Process().memory_info().rss / _MIB
