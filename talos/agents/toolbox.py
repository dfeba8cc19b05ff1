"""Every tool, by name."""

from functools import cache
from importlib import import_module

from talos.agents.tool import MARK, Tool

# Under talos.agents, in the order in which their tools are listed.
MODULES: tuple[str, ...] = (
    # The edit world.
    # The running game.
    # Files, help and jobs.
)


@cache
def tools() -> dict[str, Tool]:
    """Return the tools of `MODULES`."""
    members = (each for name in MODULES for each in vars(import_module(f"talos.agents.{name}")).values())
    return {found.name: found for each in members if isinstance(found := getattr(each, MARK, None), Tool)}
