"""The same work, written for each library in the quickest way that its documentation shows.

Each module has `movement(tables, rows)`, which returns one step of `position += velocity * dt` and a function that
sums the X positions, and `lifecycle(count, lap)`, which passes each of its chores, by name, to `lap` to be timed.
"""

from importlib import import_module
from types import ModuleType

DT = 1 / 60
COLUMN_STORES = ("keelpy", "microecs", "pybevy")


def installed() -> dict[str, ModuleType]:
    """Return the module of each library that can be imported here."""
    found = {}
    for name in ("talos", "esper", *COLUMN_STORES):
        try:
            found[name] = import_module(f"benchmarks.rivals.with_{name}")
        except ImportError:
            if name not in COLUMN_STORES:
                raise
    return found
