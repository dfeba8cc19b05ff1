"""`talos mcp`: lets an agent edit, play and test a project."""

import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])

_ENDINGS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def _option(name: str, **settings: Any) -> Callable[[F], F]:
    variables = [f"TALOS_{prefix}_{name}".upper().replace("-", "_") for prefix in ("mcp", "control")]
    return click.option(f"--mcp-{name}", f"--control-{name}", name.replace("-", "_"), envvar=variables, **settings)


@click.command()
@click.argument("path", metavar="[PROJECT]", default=".", type=click.Path(path_type=Path))
@_option("port", type=click.IntRange(0, 65535), metavar="N", help="Serve POST /mcp here; 0 picks a free port.")
@_option("token-file", type=click.Path(path_type=Path), metavar="FILE", help="Require a token, saved here.")
@_option("bind", metavar="IP", help="Listen here, not on 127.0.0.1; needs --mcp-token-file.")
@click.pass_context
def mcp(context: click.Context, path: Path, port: int | None, token_file: Path | None, bind: str | None) -> None:
    """Let an agent edit, play and test a project.

    It speaks the Model Context Protocol on standard input and output, or with --mcp-port over HTTP. PROJECT may be
    empty or missing: the agent can make one there.
    """
    for name in ("token_file", "bind"):
        if port is None and context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE:
            flag = f"--mcp-{name}".replace("_", "-")
            raise click.UsageError(f"{flag} does nothing without --mcp-port; add --mcp-port N, or leave it out")

    from talos.agents.host import Host
    from talos.agents.protocol.endpoint import Endpoint
    from talos.agents.protocol.stdio import Lines, take_standard_streams

    with ExitStack() as running:
        host = Host(path)
        endpoint = Endpoint(host)
        _on_endings(partial(_interrupt, endpoint.desk.finish))
        if port is None:
            if sys.stdin.isatty():
                click.echo(
                    "Speaking MCP on standard input and output, for an agent to start. Ctrl-D ends it.", err=True
                )
            Lines(endpoint, *take_standard_streams())
        else:
            from talos.agents.protocol.http import HttpServer

            server = running.enter_context(HttpServer(endpoint, port, token_file, bind or "localhost"))
            click.echo(f"Serving MCP at {server.url}")
        running.callback(host.close)
        running.callback(_on_endings, signal.SIG_IGN)  # so that an impatient client cannot cut the rescue of work short
        try:
            endpoint.desk.work()
        except KeyboardInterrupt:
            return


def _on_endings(handler: Any) -> None:
    for number in _ENDINGS:
        signal.signal(number, handler)


def _interrupt(finish: Callable[[], None], number: int, frame: object) -> None:
    finish()  # in case a project's code catches the interruption
    raise KeyboardInterrupt
