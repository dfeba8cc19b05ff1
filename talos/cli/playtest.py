"""`talos playtest`: has bots play a game, and says what they find."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from talos.errors import TalosError

if TYPE_CHECKING:
    from talos.playtest import Progress, Report

FOUND, MISTAKE, UNFINISHED = 1, 2, 3


class _Mistake(click.ClickException):
    exit_code = MISTAKE  # so that a script can tell it from findings


@click.command()
@click.argument("path", type=click.Path(path_type=Path), default=".")
@click.option("--runs", type=int, default=8, show_default=True, help="How many times to play.")
@click.option("--seconds", type=float, default=60, show_default=True, help="Game time for each run.")
@click.option("--out", type=Path, metavar="DIR", help="Folder for the report.  [default: the project's out/playtest]")
@click.option("--seed", type=int, default=0, show_default=True, help="The bots' seed; the game keeps its own.")
@click.option("--workers", type=int, help="Runs to play at once.  [default: one for each core]")
@click.option("--ray", metavar="ADDRESS", help="Play on the Ray cluster at HOST:PORT, or a `local` one.")
@click.option("--pictures/--no-pictures", default=True, help="Whether each finding gets a picture.")
@click.option(
    "--patience", type=float, default=180, show_default=True, help="Seconds before a silent worker is replaced."
)
def playtest(path: Path, out: Path | None, **options: Any) -> None:
    """Have bots play a game, and report the faults that they meet.

    PATH is a project folder, a scene file or a Python file. The status is 0 with no findings, 1 with findings, 2 if
    the game cannot be played, and 3 if nothing was found but a run could not finish.
    """
    import talos.playtest
    from talos.playtest.campaign import out_folder

    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # which keeps the finished runs, as Ctrl-C does
    try:
        with _meter(options["runs"], options["seconds"]) as progress:
            report = talos.playtest.playtest(path, out, progress=progress, **options)
    except TalosError as error:
        raise _Mistake(str(error)) from None
    finally:
        signal.signal(signal.SIGTERM, before)
    _show(report, out_folder(path, out))
    if not report.clean:
        raise SystemExit(FOUND if report.findings else UNFINISHED)


@contextmanager
def _meter(runs: int, seconds: float) -> Iterator[Callable[["Progress"], None]]:
    """Show progress on standard error: a bar at a terminal, and elsewhere a line for each run."""
    from rich import progress as bars
    from rich.console import Console

    from talos.playtest.report import counted

    console, over = Console(stderr=True), 0
    columns = bars.BarColumn(), bars.TaskProgressColumn(), bars.TimeRemainingColumn(), "{task.description}"
    with bars.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("starting", total=None)

        def show(now: "Progress") -> None:
            nonlocal over
            line = f"{now.runs} of {counted(runs, 'run')}, {counted(now.findings, 'finding')}"
            bar.update(task, total=runs * seconds, completed=now.played, description=line)
            if now.note:
                console.out(now.note, highlight=False)
            if now.runs > over and not console.is_terminal:
                click.echo(line, err=True)
            over = now.runs

        yield show


def _show(report: "Report", out: Path) -> None:
    from talos.playtest.folder import PAGE
    from talos.playtest.page import place_of, verdict_of

    for finding in report.findings:
        replay = f"; replay: {out / finding.replay}" if finding.replay else ""
        click.echo(f"{finding.code}: {finding.message}\n    {place_of(finding)}{replay}")
    for warning in report.warnings:
        click.echo(f"Warning: {warning}", err=True)
    for lost in report.lost:
        click.echo(f"Run {lost.run} did not finish: {lost.reason}", err=True)
    click.echo(f"{verdict_of(report)}: {out / PAGE}")
