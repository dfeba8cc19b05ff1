"""The navigation mesh's bake beside Recast's: `python -m benchmarks.nav_bake FOLDER`.

The folder holds the levels as .obj files, such as `RecastDemo/Bin/Meshes` of recastnavigation. Recast's side needs a
C++ compiler and the library (`librecast-dev` on Debian).
"""

import argparse
import ctypes
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.report import Figure, duration, hardware, show
from benchmarks.timing import race
from talos.assets.solids import solid_of
from talos.assets.store import Assets
from talos.nav.bake import bake
from talos.scene.navigation import NavSettings

DEMO = NavSettings(agent_radius=0.6, agent_height=2, agent_climb=0.9, cell_size=0.3, cell_height=0.2)


def levels(folder: Path) -> Iterator[tuple[str, NDArray[np.float32], NDArray[np.int32]]]:
    """Yield each level's name, vertices and triangles."""
    assets = Assets(folder.resolve())
    for path in sorted(folder.glob("*.obj")):
        assets._declare(path.stem, "model", path.name)
        solid = solid_of(assets, path.stem)
        yield path.stem, solid.vertices(), np.frombuffer(solid.indices, np.uint32).astype(np.int32).reshape(-1, 3)


def compiled(source: str, *libraries: str) -> ctypes.CDLL | None:
    """Return a C++ file of this folder as a loaded library, or None without a compiler or the libraries."""
    if (compiler := shutil.which("c++")) is None:
        return None
    with tempfile.TemporaryDirectory() as folder:
        built = Path(folder) / "rival.so"
        command = [compiler, "-O2", "-shared", "-fPIC", str(Path(__file__).with_name(source)), "-o", str(built)]
        failed = subprocess.run([*command, *(f"-l{name}" for name in libraries)], check=False).returncode
        return None if failed else ctypes.CDLL(str(built))


def figures(folder: Path) -> Iterator[Figure]:
    """Yield each level's time to bake, and how its area compares."""
    if recast := compiled("recast.cpp", "Recast"):
        recast.bake.restype = ctypes.c_double
    for name, vertices, triangles in levels(folder):
        ours = partial(bake, vertices, triangles, (), DEMO, cached=False)
        a, b, c = ours().detail.transpose(1, 0, 2)
        work, area = f"Bake `{name}`, {len(triangles):,} triangles", np.cross(b - a, c - a)[:, 1].sum() / 2
        if recast is None:
            yield Figure(work, duration(race({"talos": ours})["talos"]), "Recast is not installed")
            continue
        theirs = partial(recast.bake, vertices.ctypes, len(vertices), triangles.ctypes, len(triangles))
        best = race({"talos": ours, "recast": theirs})
        ratio = best["talos"] / best["recast"]
        beside = f"Recast {duration(best['recast'])}"
        yield Figure(work, f"{duration(best['talos'])} ({ratio:.2f} times)", beside, "2 times", ratio <= 2)
        share = area / theirs()
        yield Figure("Its walkable area", f"{area:,.0f} m²", f"{share:.1%} of Recast's", "3%", abs(share - 1) <= 0.03)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.nav_bake", description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of .obj levels")
    chosen = parser.parse_args().folder
    if not any(chosen.glob("*.obj")):
        parser.error(f"{chosen} holds no .obj file")
    print(hardware())
    show("Baking beside Recast", figures(chosen))
