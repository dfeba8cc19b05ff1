"""`talos check`: finds a project's mistakes without playing it."""

import logging
from pathlib import Path

import click


@click.command()
@click.argument("path", type=click.Path(path_type=Path), default=".")
def check(path: Path) -> None:
    """List every mistake in a project, without playing it.

    PATH is a project folder, a scene file or a Python file. The status is 1 if there is a mistake.
    """
    import talos.game

    logging.getLogger("talos.assets").addHandler(logging.NullHandler())  # its warnings are among the problems
    problems = talos.game.check(path)
    for problem in problems:
        click.echo(problem, err=True)
    if problems:
        click.echo(f"{len(problems)} problem{'s' * (len(problems) > 1)} found", err=True)
        raise SystemExit(1)
    click.echo(f"{path}: no problems found")
