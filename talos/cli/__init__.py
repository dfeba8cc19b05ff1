"""The `talos` command. Each subcommand is a module, which imports the engine only when it runs."""

from typing import Any

import click

from talos.cli.check import check
from talos.cli.doctor import doctor
from talos.cli.export import export
from talos.cli.mcp import mcp
from talos.cli.new import new
from talos.cli.playtest import playtest
from talos.cli.replay import replay
from talos.cli.run import run
from talos.cli.serve_mock import serve_mock
from talos.errors import TalosError
from talos.version import VERSION

_INTERRUPTED = 130  # what a shell reports for Ctrl-C


class _Talos(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TalosError as error:
            raise click.ClickException(str(error)) from None
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)


@click.group(
    cls=_Talos,
    commands=[new, run, replay, playtest, serve_mock, mcp, export, check, doctor],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(VERSION, message="talos %(version)s")
def main() -> None:
    """A game engine in plain Python. Start with: talos new mygame && talos run mygame"""
