"""Runs the suites that are named, or all but the long ones, and prints the tables of docs/performance.md."""

import argparse
from importlib import import_module

from benchmarks.report import hardware, show

SUITES = {
    "spine": "The engine as a whole",
    "ecs": "The ECS beside its peers",
    "esper_api": "talos.esper beside esper",
    "physics": "Physics beside the bare solvers",
    "state": "Snapshots of a large scene",
    "swarm": "The swarm's tick",
    "render": "Preparing and drawing frames",
    "particles": "Particles",
    "animation": "Animators",
    "audio": "Sound",
    "ui": "Styling, laying out and drawing a screen",
    "nav": "Routes, and bakes if TALOS_NAV_LEVELS names a folder of levels",
    "crowds": "Crowds of navigation agents",
    "captures": "Captures and recordings",
    "history": "Keeping history, and rewinding",
    "api": "The query API",
    "playtest": "Playtests, on one core and on two",
    "parsers": "Parsers at ten times the usual size",
    "soak": "A served game's memory over time",
    "endurance": "Games under random input",
}
LONG = ("soak", "endurance")  # ten minutes or more each


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of: {', '.join(SUITES)}")
    names = parser.parse_args().suites or [name for name in SUITES if name not in LONG]
    if unknown := [name for name in names if name not in SUITES]:
        parser.error(f"there is no suite {unknown[0]!r}; choose from {', '.join(SUITES)}")
    print(hardware())
    for name in names:
        show(SUITES[name], import_module(f"benchmarks.{name}").measure())


main()
