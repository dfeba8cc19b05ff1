"""`talos run`: plays a game in a window, with none, or into a recording, and serves it if asked."""

from __future__ import annotations

import math
import re
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from talos.cli.serving import ACCESS_FLAGS, access_from, announce, serving_options

if TYPE_CHECKING:
    from talos.api.access import Access
    from talos.host.runner import Runner

_LARGEST_SIDE = 4096


@dataclass(frozen=True)
class _Options:
    path: Path
    headless: bool
    frames: int | None
    paused: bool
    seed: int | None
    size: tuple[int, int] | None
    fullscreen: bool | None
    audio: bool | None
    record: Path | None
    seconds: float | None
    fps: float
    save_replay: Path | None
    replay: Path | None
    watch: bool
    serve: bool
    port: int
    ws_port: int
    access: Access | None = None

    @property
    def audible(self) -> bool:
        """Whether an audio device is asked for."""
        return not (self.headless or self.record or self.serve) if self.audio is None else self.audio


def _size(context: click.Context, option: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"([0-9]{1,9})[xX]([0-9]{1,9})", text)
    if not match or not all(1 <= int(side) <= _LARGEST_SIDE for side in match.groups()):
        raise click.BadParameter(f'"{text}" is not a size such as 1280x720, with each side from 1 to {_LARGEST_SIDE}')
    return int(match[1]), int(match[2])


def _positive(context: click.Context, option: click.Parameter, number: float) -> float:
    if not 0 < number < math.inf:  # click's own range lets NaN through
        raise click.BadParameter(f"{number:g} is not a finite number above 0")
    return number


@click.command(context_settings={"show_default": True})
@click.argument("path", type=click.Path(path_type=Path), default=".")
@click.option("--headless", is_flag=True, help="Open no window.")
@click.option("--frames", type=click.IntRange(1), metavar="N", help="Stop after N ticks.")
@click.option("--paused", is_flag=True, help="Run no tick until the API asks for one.")
@click.option("--seed", type=click.IntRange(0, 2**63 - 1), metavar="N", help="Use this seed, not the scene's.")
@click.option("--size", callback=_size, metavar="WxH", help="Size of the window or the recording, in pixels.")
@click.option("--fullscreen/--windowed", default=None, help="Start in full screen, or not. F11 switches.")
@click.option("--audio/--no-audio", default=None, help="Play sound, or not. A server is silent unless asked.")
@click.option("--record", type=click.Path(path_type=Path), metavar="OUT", help="Record a .gif, .mp4 or folder.")
@click.option("--seconds", default=5.0, callback=_positive, metavar="S", help="Length of the recording.")
@click.option("--fps", default=30.0, callback=_positive, metavar="F", help="Pictures recorded for each second.")
@click.option("--save-replay", type=click.Path(path_type=Path), metavar="FILE", help="Save the run as a replay.")
@click.option("--replay", type=click.Path(path_type=Path), metavar="FILE", help="Play a replay, not the controls.")
@click.option("--watch", is_flag=True, help="Reload the project's files as they are saved.")
@click.option("--serve", is_flag=True, help="Serve the query API on 127.0.0.1.")
@serving_options
@click.pass_context
def run(context: click.Context, /, **flags: Any) -> None:
    """Play, record or serve a game.

    PATH is a project folder, a scene file, or a Python file with a setup(game). Ctrl-C ends the run.
    """
    flags["headless"] |= flags["session_kind"] == "test"  # a test session opens no devices
    options = _Options(**{name: value for name, value in flags.items() if name not in ACCESS_FLAGS})
    given = {name for name in flags if context.get_parameter_source(name) is not ParameterSource.DEFAULT}
    if nonsense := _nonsense(options, given):
        raise click.UsageError(nonsense)
    if options.serve:
        from talos.host.speaker import silenced_by

        window = not (options.headless or options.record)
        options = replace(options, access=access_from(flags, window, options.audible and not silenced_by()))

    from talos.game.history.playback import Playback
    from talos.game.history.replay import Replay
    from talos.host.headstart import compiling_ahead
    from talos.host.launch import require_display, running
    from talos.host.replays import report, saving
    from talos.host.speaker import sounding

    replay = None if options.replay is None else Replay.load(options.replay)
    if not (options.headless or options.record):
        require_display()
    seed = options.seed if replay is None else replay.seed
    starting = running(options.path, seed, options.paused, options.frames, replaying=replay is not None)
    with compiling_ahead(draws=bool(options.record) or not options.headless), starting as runner, ExitStack() as stack:
        playback = None if replay is None else Playback(runner.game, replay)
        if replay is not None:
            runner.frames = min(len(replay.ticks), options.frames or len(replay.ticks))
            if "seconds" not in given:
                options = replace(options, seconds=None)
        if options.save_replay:
            stack.enter_context(saving(runner.game, options.save_replay, partial(click.echo, err=options.serve)))
        if options.watch:
            from talos.host.watcher import watching

            stack.enter_context(watching(runner))
        stack.enter_context(sounding(runner, options.audible))
        try:
            _play(runner, options)
        finally:
            diverged = report(playback, options.replay) if playback and options.replay else None
            if diverged:
                click.echo(diverged, err=True)
    if diverged:
        raise SystemExit(1)


def _play(runner: Runner, options: _Options) -> None:
    if options.serve:
        from talos.api.plugin import ApiPlugin

        plugin = ApiPlugin(runner, options.port, options.ws_port, access=options.access)
        announce(runner.game.add_plugin(plugin).server)
    size = options.size or runner.game.project.size
    if options.record:
        _record(runner, options.record, size, options)
    elif not options.headless:
        from talos.host.window import play

        full = runner.game.project.fullscreen if options.fullscreen is None else options.fullscreen
        play(runner, size=size, title=runner.game.project.name, fullscreen=full)
    elif runner.frames is not None and not (options.serve or options.audio):  # nobody is there to keep pace with
        runner.run_flat_out()
    else:
        runner.run_in_real_time()


def _nonsense(options: _Options, given: set[str]) -> str | None:
    """Return what is wrong with this combination of flags, if anything."""
    serving = ((flag, "serve") for flag in ("port", "ws_port", *ACCESS_FLAGS))
    for flag, needed in (("seconds", "record"), ("fps", "record"), *serving):
        if flag in given and needed not in given:
            return f"--{flag.replace('_', '-')} does nothing without --{needed}; add --{needed}, or leave it out"
    if options.replay and options.seed is not None:
        return "--seed does nothing with --replay, which has its own; leave --seed out"
    if options.replay and options.watch:
        return "--watch would change the files that --replay was made with; leave --watch out"
    if options.record and options.frames:
        return "--frames and --record disagree on when to stop; give the length of a recording with --seconds"
    if options.record and options.audio:
        return "--audio does nothing with --record, which writes the sound and plays none; leave --audio out"
    if options.record and options.paused:
        return "--paused would leave --record with one picture; leave --paused out"
    if options.paused and not options.serve:
        return "--paused needs --serve, since only the API can start the clock again; add --serve, or leave it out"
    if options.fullscreen is not None and (options.headless or options.record):
        flag = "--fullscreen" if options.fullscreen else "--windowed"
        return f"{flag} does nothing with --headless or --record, which open no window; leave it out"
    if options.size and options.headless and not (options.record or options.serve):
        return "--size does nothing with --headless, which draws nothing; add --record, or leave --size out"
    return None


def _record(runner: Runner, out: Path, size: tuple[int, int], options: _Options) -> None:
    from rich import progress
    from rich.console import Console

    from talos.host.recorder import record

    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    bar = progress.Progress("Recording", *columns, console=Console(stderr=True), redirect_stdout=False)
    task = bar.add_task("")

    def show(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)
        bar.start()  # not before the first picture, so that a refusal comes alone

    try:
        written = record(runner, out, options.seconds, options.fps, size, show, sound=options.audio is not False)
    finally:
        if bar.live.is_started:
            bar.stop()
    verb = "Stopped early, and kept" if runner.stopped else "Recorded"
    # A launcher reads a server's stdout, where the ready line must be alone.
    click.echo(f"{verb} {written} picture{'s' * (written != 1)} in {out.absolute()}", err=options.serve)
