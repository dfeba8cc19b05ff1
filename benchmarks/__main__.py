"""Runs the suites that are named, or all of them, and prints the tables of docs/performance.md."""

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
    "history": "Keeping history, and rewinding",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of: {', '.join(SUITES)}")
    names = parser.parse_args().suites or list(SUITES)
    if unknown := [name for name in names if name not in SUITES]:
        parser.error(f"there is no suite {unknown[0]!r}; choose from {', '.join(SUITES)}")
    print(hardware())
    for name in names:
        show(SUITES[name], import_module(f"benchmarks.{name}").measure())


main()
