"""`talos export`: makes a folder and an archive that play without Python."""

import signal
from functools import partial
from pathlib import Path

import click


@click.command()
@click.argument("project", type=click.Path(path_type=Path), default=".")
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="Put it here, not in PROJECT/dist.")
@click.option("--api", is_flag=True, help="Let the game serve the query API, when it is started with --serve.")
@click.option("--archive/--no-archive", default=True, help="Make an archive of the folder too, or not.")
def export(project: Path, out: Path | None, api: bool, archive: bool) -> None:
    """Pack a game for players who have no Python.

    PROJECT is a folder with a talos.toml. The export runs on the kind of system that made it.
    """
    from talos.export import build

    # As Ctrl-C does, it ends PyInstaller too, and clears away hundreds of megabytes.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        places = build.export(project, out, api=api, archive=archive, say=partial(click.echo, err=True))
    finally:
        signal.signal(signal.SIGTERM, before)
    click.echo(f"Exported to {places.folder}\n\n  play it:  {places.program}")
    if archive:
        click.echo(f"  send it:  {places.archive}")
