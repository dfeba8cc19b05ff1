"""Figures, and the Markdown table that shows them."""

import os
import platform
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path


@dataclass(frozen=True)
class Figure:
    """One row of the table. `met` is None where there is no target."""

    work: str
    talos: str
    beside: str = ""
    target: str = ""
    met: bool | None = None


def duration(seconds: float) -> str:
    """Return a time with three digits, in the unit that suits it."""
    unit, size = next(
        ((unit, size) for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)) if seconds >= size), ("ns", 1e-9)
    )
    value = seconds / size
    return f"{value:.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def hardware() -> str:
    """Return the machine and the versions that the figures hold for."""
    info = Path("/proc/cpuinfo")
    lines = info.read_text(encoding="utf-8").splitlines() if info.exists() else []
    processor = next((line.partition(": ")[2] for line in lines if line.startswith("model name")), platform.processor())
    versions = ", ".join(f"{name} {metadata.version(name)}" for name in ("numba", "numpy", "esper"))
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}, {versions}"


def show(title: str, figures: Iterable[Figure]) -> None:
    """Print each figure as soon as it is measured."""
    print(f"\n### {title}\n\n| Work | Talos | Beside | Target | Met |\n|---|---|---|---|---|", flush=True)
    for figure in figures:
        verdict = {True: "yes", False: "**no**", None: ""}[figure.met]
        print(f"| {figure.work} | {figure.talos} | {figure.beside} | {figure.target} | {verdict} |", flush=True)
