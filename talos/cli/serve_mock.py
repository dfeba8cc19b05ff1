"""`talos serve-mock`: the query API over a generated world."""

from typing import Any

import click

from talos.cli.serving import access_from, announce, serving_options


@click.command("serve-mock")
@click.option("--entities", default=10_000, show_default=True, metavar="N", help="How many entities to generate.")
@click.option("--seed", type=click.IntRange(0, 2**63 - 1), default=0, metavar="N", help="Generate another world.")
@click.option("--paused", is_flag=True, help="Run no tick until the API asks for one.")
@serving_options
def serve_mock(entities: int, seed: int, paused: bool, **flags: Any) -> None:
    """Serve the query API over a generated world.

    It needs no project, window or GPU. Ctrl-C or POST /stop ends it.
    """
    access = access_from(flags)

    from talos.api import MockSource, Server
    from talos.host.launch import stopping_on_signals

    with (
        MockSource(entities, seed=seed, paused=paused) as source,
        stopping_on_signals(source._runner),
        Server(source, flags["port"], flags["ws_port"], access=access) as server,
    ):
        announce(server)
        source.wait()
