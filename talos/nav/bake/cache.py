"""The disk cache of bakes, keyed by their inputs. Whatever goes wrong with it costs a bake, and nothing more."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import msgspec
import numpy as np

from talos.core.files import Container
from talos.ecs.jit import cache as kernels
from talos.errors import TalosError
from talos.nav.bake.level import Floats, Ints, Volume
from talos.nav.mesh import NavMesh
from talos.scene.navigation import NavSettings
from talos.version import VERSION

_FILE = Container("navigation mesh", b"TALOSNAV", 1)


class _Array(msgspec.Struct, frozen=True):
    dtype: str
    shape: list[int]
    data: bytes


class _Entry(msgspec.Struct, frozen=True):
    key: str
    arrays: list[_Array]  # the fields of a NavMesh


def _method() -> bytes:
    """Return a digest of the code that bakes, which changes under one version number in an installation from git."""
    here = Path(__file__).parent
    sources = [path.read_bytes() for path in (*sorted(here.glob("*.py")), *here.parent.glob("mesh.py"))]
    return hashlib.sha256(b"".join([VERSION.encode(), *sources])).digest()


# Taken at import: were the files updated while a game ran, the old code's mesh would be stored as the new code's.
_METHOD = _method()


def key_of(corners: Floats, solids: Ints, volumes: Sequence[Volume], settings: NavSettings) -> str:
    """Return the name of the bake of these inputs."""
    boxes = [(volume.area, volume.matrix.tolist()) for volume in volumes]
    digest = hashlib.sha256(_METHOD + repr((settings, boxes, len(solids))).encode())
    digest.update(corners.tobytes())
    digest.update(solids.tobytes())
    return digest.hexdigest()[:40]


def _path(key: str) -> Path:
    return kernels.folder().with_name("navmeshes") / key


def fetch(key: str) -> NavMesh | None:
    """Return the mesh that was stored under `key`, or None if it is missing or damaged."""
    try:
        entry = _FILE.load(_path(key), _Entry)
    except (TalosError, RuntimeError):  # the latter where there is no home folder
        return None
    if entry.key != key:
        return None
    with suppress(OSError):
        _path(key).touch()  # the entries used least lately are the first to go
    return NavMesh(*(np.frombuffer(array.data, array.dtype).reshape(array.shape).copy() for array in entry.arrays))


def store(key: str, mesh: NavMesh) -> None:
    """Keep a mesh if the folder allows."""
    arrays = [getattr(mesh, field.name) for field in fields(mesh)]
    entry = _Entry(key, [_Array(array.dtype.str, array.shape, array.tobytes()) for array in arrays])
    with suppress(TalosError, OSError, RuntimeError):
        _FILE.save(_path(key), entry)
        kernels.trim(_path(key).parent)
