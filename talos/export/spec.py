"""The body of PyInstaller's spec file. It runs in PyInstaller's process, in the folder that holds the recipe."""

import gc
import os
import re
import sys
from pathlib import Path

import msgspec
from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, copy_metadata

from talos.export.recipe import PACKED, RECIPE, SCRIPT, Packed, Recipe
from talos.game.blame import ENGINE

# The player's graphics and sound drivers load these too, and fail beside copies that are older than their own.
# libmvec is a part of the C library, and works only with the rest of its own version.
_PLAYERS_OWN = re.compile(
    r"lib(stdc\+\+|gcc_s|z|X\w+|xcb|xkbcommon|wayland-\w+|mvec|bsd|md|asound|jack|db-[\d.]+|pulse[\w.-]*)\.so[.\d]*"
)


def assemble() -> None:
    """Build `dist/PROGRAM`, and write down what went into it."""
    gc.disable()  # the graph of modules only grows, and going through it again and again takes a sixth of the time
    recipe = msgspec.json.decode(Path(RECIPE).read_bytes(), type=Recipe)
    found = Analysis(
        [SCRIPT],
        pathex=[] if str(ENGINE.parent) in sys.path else [str(ENGINE.parent)],  # it cannot follow an editable install
        binaries=collect_dynamic_libs("glfw"),
        datas=[
            *_engine_data(recipe),
            *collect_data_files("fontpkg_noto_sans"),
            *copy_metadata("numba"),  # the engine asks for the versions of these two
            *copy_metadata("rapier3d"),
        ],
        hiddenimports=recipe.modules,
        excludes=recipe.without,
        module_collection_mode={"talos": "pyz+py"},  # the caches of machine code and navmeshes are keyed by its source
        optimize=0,
    )
    binaries = [entry for entry in found.binaries if not _PLAYERS_OWN.fullmatch(entry[0])]
    windows = sys.platform == "win32"
    program = EXE(
        PYZ(found.pure),
        found.scripts,
        exclude_binaries=True,
        name=recipe.program,
        icon=(recipe.icon or "NONE") if windows else None,
        console=not windows,
        upx=False,
    )
    COLLECT(program, binaries, found.datas, name=recipe.program, upx=False)

    extensions = [name for name, _, kind in binaries if kind == "EXTENSION"]
    modules = {re.split(r"[./\\]", name)[0] for name in [*(entry[0] for entry in found.pure), *extensions]}
    libraries = [source for name, source, kind in binaries if kind == "BINARY" and os.sep not in name]
    Path(PACKED).write_bytes(msgspec.json.encode(Packed(sorted(modules), sorted(libraries))))


def _engine_data(recipe: Recipe) -> list[tuple[str, str]]:
    """Return the shaders, style sheets and pages of those of the engine's packages that go in."""
    packages = {name.split(".")[1] for name in recipe.modules if name.startswith("talos.")} - {"cli"}
    files = (path for package in sorted(packages) for path in (ENGINE / package).rglob("*") if path.is_file())
    return [(str(path), str(path.parent.relative_to(ENGINE.parent))) for path in files if ".py" not in path.suffix]
