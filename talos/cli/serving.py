"""The flags of every command that serves the query API."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from talos.errors import TalosError

if TYPE_CHECKING:
    from talos.api.access import Access
    from talos.api.http.server import Server

F = TypeVar("F", bound=Callable[..., Any])

_SESSION = ("session_kind", "project_id", "artifact_id", "job_id", "capabilities", "anonymous_capabilities")
ACCESS_FLAGS = ("session_id", *_SESSION, "token_file", "bind")

_PORT = click.IntRange(0, 65535)
_KINDS = click.Choice(["test", "preview", "human-play"])


def _names(context: click.Context, option: click.Parameter, text: str | None) -> tuple[str, ...] | None:
    return None if text is None else tuple(filter(None, map(str.strip, text.split(","))))


_OPTIONS = (
    click.option("--port", type=_PORT, default=7700, metavar="N", help="The API's port; 0 picks a free one."),
    click.option("--ws-port", type=_PORT, default=7701, metavar="N", help="The stream's port; 0 picks a free one."),
    click.option("--token-file", type=click.Path(path_type=Path), metavar="FILE", help="Require a token, saved here."),
    click.option("--bind", metavar="IP", help="Listen here, not on 127.0.0.1; needs --token-file."),
    click.option("--session-id", metavar="ID", help="Serve a managed session: ses_ and 32 hex digits."),
    click.option("--session-kind", type=_KINDS, help="The session's kind, which caps its capabilities."),
    click.option("--project-id", metavar="UUID", help="The session's project."),
    click.option("--artifact-id", metavar="ID", help="The session's build: art_ and 64 hex digits."),
    click.option("--job-id", metavar="ID", help="A test session's job: job_ and 32 hex digits."),
    click.option("--capabilities", callback=_names, metavar="A,B", help="What its holder may do; all, if left out."),
    click.option(
        "--anonymous-capabilities", callback=_names, metavar="A,B", help="What others may do; observe, if left out."
    ),
)


def serving_options(command: F) -> F:
    """Give a command `port`, `ws_port` and the flags that `access_from` reads."""
    return reduce(lambda decorated, option: option(decorated), reversed(_OPTIONS), command)


def announce(server: Server) -> None:
    """Print the ready line for programs, and the inspector's address for people, of whom a test session has none."""
    click.echo(server.ready_line)
    if server.handshake.kind != "test":
        click.echo(f"Inspector: {server.handshake.endpoints.http}/inspect", err=True)


def access_from(flags: dict[str, Any], window: bool = False, audio: bool = False) -> Access:
    """Return what a command's flags declare. `window` and `audio` say which devices the process opens."""
    from talos.api.access import LOOPBACK, Access, ManagedSession
    from talos.wire import SessionDevices

    if flags["port"] == flags["ws_port"] != 0:
        raise click.UsageError(f"--port and --ws-port are both {flags['port']}; give two ports, or 0 for any free one")
    given = {name: flags[name] for name in _SESSION if flags[name] is not None}
    if given and flags["session_id"] is None:
        flag = "--" + next(iter(given)).replace("_", "-")
        raise click.UsageError(f"{flag} does nothing without --session-id; add --session-id, or leave it out")
    try:
        session = None
        if flags["session_id"] is not None:
            kind = given.pop("session_kind", "")
            session = ManagedSession(flags["session_id"], kind, devices=SessionDevices(window, window, audio), **given)
        return Access(session, flags["token_file"], LOOPBACK if flags["bind"] in (None, "localhost") else flags["bind"])
    except TalosError as error:
        raise click.UsageError(str(error)) from None
