"""The disk cache of machine code. Whatever goes wrong with it costs a compilation, and nothing more."""

import contextlib
import hashlib
import os
import platform
import sys
import tempfile
from functools import cache
from importlib import metadata
from pathlib import Path

import llvmlite.binding as llvm
import msgspec
import platformdirs

from talos.version import VERSION

MOST_BYTES = 256 << 20
_DIGEST_BYTES = hashlib.sha256().digest_size


class Machine(msgspec.Struct, frozen=True):
    """One function's machine code, and what the compiler learnt of it."""

    code: bytes
    needs: list[str]  # the symbols that it takes from the process
    reads: list[tuple[int, int]]  # a system's parameter or `Near` member, and a field's index
    writes: list[tuple[int, int]]


def folder() -> Path:
    """Return where the cache is: `TALOS_CACHE_DIR`, or else the user's cache folder."""
    return Path(os.environ.get("TALOS_CACHE_DIR") or platformdirs.user_cache_path("talos")) / "kernels"


@cache
def _toolchain() -> bytes:
    """Return a digest of all that shapes machine code besides the program itself."""
    facts = [VERSION, sys.version, platform.machine(), llvm.get_host_cpu_name(), metadata.version("numba")]
    with contextlib.suppress(RuntimeError):  # LLVM cannot list them on every system
        facts.append(llvm.get_host_cpu_features().flatten())
    if {"NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES"} <= os.environ.keys():  # the code is for that processor, not for this
        facts = [VERSION, sys.version, platform.machine(), metadata.version("numba")]
    facts += [f"{name}={value}" for name, value in sorted(os.environ.items()) if name.startswith("NUMBA_")]
    digest = hashlib.sha256(repr(facts).encode())
    # An installation from git keeps its version number while these change.
    ecs = Path(__file__).parent.parent
    for pattern in (
        "compiler/*.py",
        "../math/*.py",
        "layout.py",
        "memory.py",
        "params.py",
        "structural.py",
        "grid.py",
        "chance.py",
    ):
        for path in sorted(ecs.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.digest()


def _path(key: str) -> Path:
    return folder() / hashlib.sha256(_toolchain() + key.encode()).hexdigest()[:40]


def _seal(path: Path, body: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + body).digest()


def fetch(key: str) -> Machine | None:
    """Return the entry for `key`, or None if it is missing or damaged."""
    try:
        path = _path(key)
        data = path.read_bytes()
    except (OSError, RuntimeError):
        return None
    seal, body = data[:_DIGEST_BYTES], data[_DIGEST_BYTES:]
    if seal != _seal(path, body):
        return None
    with contextlib.suppress(OSError):
        path.touch()  # the entries used least lately are the first to go
    return msgspec.msgpack.decode(body, type=Machine)


def store(key: str, machine: Machine) -> None:
    """Keep an entry if the folder allows. It appears whole or not at all, however many processes write it."""
    body = msgspec.msgpack.encode(machine)
    with contextlib.suppress(OSError, RuntimeError):
        path = _path(key)
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as draft:
            draft.write(_seal(path, body) + body)
        Path(draft.name).replace(path)
        trim(path.parent)


def trim(entries: Path) -> None:
    """Delete the files in a folder that were used least lately, until the rest fit in `MOST_BYTES`."""
    room = MOST_BYTES
    for entry in sorted(os.scandir(entries), key=lambda entry: -entry.stat().st_mtime):
        room -= entry.stat().st_size
        if room < 0:
            Path(entry.path).unlink()
