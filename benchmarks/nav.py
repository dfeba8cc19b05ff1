"""Routes, alone and beside Detour's: `python -m benchmarks.nav FOLDER`, which times the bakes too.

The folder holds the levels as .obj files, such as `RecastDemo/Bin/Meshes` of recastnavigation. Detour's side needs a
C++ compiler and the library (`librecast-dev` on Debian). As one of the suites, it reads `TALOS_NAV_LEVELS` for them.
"""

import argparse
import ctypes
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import numpy as np
from numpy.typing import NDArray

import talos
from benchmarks import nav_bake
from benchmarks.report import Figure, duration, hardware, show
from benchmarks.timing import race
from talos.nav.mesh import NavMesh

PAIRS = 1000
ONE_PATH = 50e-6


def measure(folder: Path | None = None) -> Iterator[Figure]:
    """Yield the figures of a maze of boxes, and of each level in the folder if there is one."""
    with talos.Game() as game:
        game.spawn(talos.Collider(), position=(0, -0.5, 0), scale=(60, 1, 60))
        for x, z, width, depth in np.random.default_rng(0).uniform((-28, -28, 1, 1), (28, 28, 6, 6), (40, 4)).tolist():
            game.spawn(talos.Collider(), position=(x, 1.5, z), scale=(width, 3, depth))
        yield _one_by_one(game, "among 40 boxes, with no `meta.nav`", *_pairs(game.nav._level.graph.mesh))
    if folder is None and (named := os.environ.get("TALOS_NAV_LEVELS")):
        folder = Path(named)
    if folder is not None:
        yield from nav_bake.figures(folder)
        for name, vertices, triangles in nav_bake.levels(folder):
            yield from _level(folder, name, vertices, triangles)


def _pairs(mesh: NavMesh) -> NDArray[np.float32]:
    """Return starts and goals, spread evenly over the mesh, whether or not one leads to the other."""
    chance, (a, b, c) = np.random.default_rng(0), mesh.detail.transpose(1, 0, 2)
    sizes = np.linalg.norm(np.cross(b - a, c - a), axis=1)
    triangles = mesh.detail[chance.choice(len(sizes), (2, PAIRS), p=sizes / sizes.sum())]
    return np.asarray((triangles * chance.dirichlet((1, 1, 1), (2, PAIRS))[..., None]).sum(axis=2), np.float32)


def _one_by_one(game: talos.Game, where: str, starts: NDArray[np.float32], goals: NDArray[np.float32]) -> Figure:
    pairs = list(zip(starts[:100].tolist(), goals[:100].tolist(), strict=True))
    each = race({"talos": lambda: [game.path(start, goal) for start, goal in pairs]})["talos"] / len(pairs)
    return Figure(f"One `game.path` {where}", duration(each), "", duration(ONE_PATH), each <= ONE_PATH)


def _level(folder: Path, name: str, vertices: NDArray[np.float32], triangles: NDArray[np.int32]) -> Iterator[Figure]:
    with TemporaryDirectory() as home, talos.load(_project(Path(home), folder / f"{name}.obj")) as game:
        game.step()
        starts, goals = _pairs(game.nav._level.graph.mesh)
        yield _one_by_one(game, f"in `{name}`", starts, goals)
        ours, work = partial(game.nav.paths, starts, goals), f"Each of {PAIRS:,} paths in one call, in `{name}`"
        if (detour := nav_bake.compiled("detour.cpp", "Recast", "Detour")) is None:
            yield Figure(work, duration(race({"talos": ours})["talos"] / PAIRS), "Detour is not installed")
            return
        detour.enter.restype = ctypes.c_bool
        if not detour.enter(vertices.ctypes, len(vertices), triangles.ctypes, len(triangles)):
            raise SystemExit(f"Detour could not make a mesh of {name}")
        lengths = np.empty(PAIRS)
        best = race(
            {"talos": ours, "detour": partial(detour.routes, starts.ctypes, goals.ctypes, PAIRS, lengths.ctypes)}
        )
        ratio, beside = best["talos"] / best["detour"], f"Detour {duration(best['detour'] / PAIRS)}"
        yield Figure(work, f"{duration(best['talos'] / PAIRS)} ({ratio:.2f} times)", beside, "2 times", ratio <= 2)
        paths = ours()
    complete = paths.statuses == "complete"
    middle, worst = np.percentile((paths.lengths / lengths)[complete & (lengths > 0)], (50, 95))
    agreed = f"{np.mean(complete == (lengths >= 0)):.1%} agree on whether there is a route"
    yield Figure("Their lengths over Detour's, median and 95th percentile", f"{middle:.3f}, {worst:.3f}", agreed)


def _project(home: Path, level: Path) -> Path:
    collider = {"type": "collider", "props": {"shape": "trimesh", "asset": "level"}}
    scene = {
        "format": 1,
        "meta": {"nav": nav_bake.DEMO},
        "assets": {"level": {"kind": "model", "path": "level.obj"}},
        "entities": [{"id": "level", "static": True, "components": [collider]}],
    }
    (home / "level.obj").write_bytes(level.read_bytes())
    (home / "level.scene.json").write_bytes(msgspec.json.encode(scene))
    return home / "level.scene.json"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.nav", description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of .obj levels")
    chosen = parser.parse_args().folder
    if not any(chosen.glob("*.obj")):
        parser.error(f"{chosen} holds no .obj file")
    print(hardware())
    show("Navigation beside Recast and Detour", measure(chosen))
