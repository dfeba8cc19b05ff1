"""Every tool, by name."""

from functools import cache
from importlib import import_module

from talos.agents.tool import MARK, Tool

# Under talos.agents, in the order in which their tools are listed.
MODULES: tuple[str, ...] = (
    # The edit world.
    "editing.project_tools",
    "editing.object_tools",
    "editing.component_tools",
    "editing.prefab_tools",
    "editing.grid_tools",
    "editing.script_tools",
    # The running game.
    "playing.state_tools",
    "playing.play_tools",
    "playing.runtime_tools",
    "playing.history_tools",
    "playing.reload_tools",
    "playing.ui_tools",
    "playing.evidence_tools",
    "playing.preview_tools",
    # Files, help and jobs.
    "file_tools",
    "asset_tools",
    "reference",
    "testing_tools",
    "playtest_tools",
    "export_tools",
)


@cache
def tools() -> dict[str, Tool]:
    """Return the tools of `MODULES`."""
    members = (each for name in MODULES for each in vars(import_module(f"talos.agents.{name}")).values())
    return {found.name: found for each in members if isinstance(found := getattr(each, MARK, None), Tool)}
