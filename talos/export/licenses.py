"""Gathers the licences of all that an export holds besides the game."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from talos.export.recipe import Packed
from talos.game.blame import ENGINE

_NOTICE = re.compile(r"(licen[cs]e|copying|notice|copyright)(?!.*\.py[ci]?$).*", re.IGNORECASE)
_APACHE = Path(__file__).with_name("Apache-2.0.txt")  # it must go with a work, and rapier3d's wheel has no copy


def write_licenses(packed: Packed, folder: Path) -> None:
    """Fill a folder with one text for each part, and an index."""
    folder.mkdir()
    owners = metadata.packages_distributions()
    names = {"talos-engine", "pyinstaller", *(name for module in packed.modules for name in owners.get(module, ()))}
    homes = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    parts = {"python": (f"{platform.python_version()}, PSF-2.0", [home / "LICENSE.txt" for home in homes])}
    for distribution in map(metadata.distribution, names):
        parts[distribution.name.lower()] = _of_distribution(distribution)
    version, texts_of_launcher = metadata.version("pyinstaller"), parts["pyinstaller"][1]
    parts["pyinstaller"] = f"{version}, its launcher alone, which any program may carry", texts_of_launcher
    for library in packed.libraries:
        parts[Path(library).name] = "from the system that made this export", _of_system_library(library)
    index = ["This game comes with the software below. Each part's licence is in the file of its name.", ""]
    for name, (about, files) in sorted(parts.items()):
        texts = [f"---- {file.name} ----\n\n".encode() + file.read_bytes() for file in files if file.is_file()]
        if texts:
            (folder / f"{name}.txt").write_bytes(b"\n\n".join(texts))
        index.append(f"{name}: {about}{'' if texts else ' (it came with no licence text)'}")
    (folder / "README.txt").write_text("\n".join([*index, ""]), "utf-8")


def _of_distribution(distribution: metadata.Distribution) -> tuple[str, list[Path]]:
    facts = distribution.metadata.json
    classified = [line.rpartition(":: ")[2] for line in facts.get("classifier", ()) if line.startswith("License ::")]
    terms = str(facts.get("license_expression") or ", ".join(classified) or facts.get("license", "")).partition("\n")[0]
    listed = (file for file in distribution.files or () if _NOTICE.fullmatch(file.name) or "licenses" in file.parts[:2])
    files = [path for file in listed if (path := Path(str(file.locate()))).is_file()]
    if not files and distribution.name == "talos-engine":  # installed from a checkout
        files = [ENGINE.parent / "LICENSE"]
    elif not files and "Apache" in terms:
        files = [_APACHE]
    return ", ".join(filter(None, [distribution.version, terms])), files


def _of_system_library(library: str) -> list[Path]:
    """Return its package's copyright file, on a system that keeps them as Debian does."""
    if Path(library).name.lower().startswith(("libpython", "python")):
        return [Path(sysconfig.get_path("stdlib"), "LICENSE.txt")]
    if shutil.which("dpkg-query") is None:
        return []
    command = ["dpkg-query", "--search", f"*/{Path(library).resolve().name}"]
    owner = subprocess.run(command, capture_output=True, text=True, check=False).stdout.partition(":")[0]
    return [Path("/usr/share/doc", owner, "copyright")] if owner else []
