"""A project as one message, for a machine that does not have its files."""

from pathlib import Path

import msgspec

from talos.assets.files import within
from talos.errors import TalosError
from talos.scene.project import find_project, project_files
from talos.version import VERSION

MOST_BYTES = 1 << 30


class Bundle(msgspec.Struct, frozen=True):
    """`folder` is the name of the project's root, by which a game may go; `target` is what to play, from there."""

    version: str
    folder: str
    target: str
    files: dict[str, bytes]


def pack(path: Path, without: Path | None = None) -> bytes:
    """Return the project of a resolved path, leaving out hidden files, links out of it, and the folder `without`."""
    root = find_project(path).root
    target = path.relative_to(root).as_posix()
    names = {name for name in project_files(root) if (root / name).resolve().is_relative_to(root)}
    if without and not path.is_relative_to(without) and not root.is_relative_to(without):
        names -= {name for name in names if (root / name).is_relative_to(without / "evidence")}
        names -= {name for name in names if (root / name).with_suffix("") == without / "report"}
    try:
        sizes = {name: (root / name).stat().st_size for name in sorted({*names, target}) if (root / name).is_file()}
        if sum(sizes.values()) > MOST_BYTES:
            raise TalosError(
                f"{root} is over {MOST_BYTES >> 20:,} MiB, the most that is sent to a cluster; move what the game "
                f"does not need out of it (the largest file is {max(sizes, key=sizes.__getitem__)})"
            )
        files = {name: (root / name).read_bytes() for name in sizes}
        return msgspec.msgpack.encode(Bundle(VERSION, root.name or "game", target, files))
    except (OSError, UnicodeError) as error:
        raise TalosError(f"{root} cannot be sent to the cluster: {error}; mend or remove that file") from None


def unpack(packed: bytes, into: Path) -> Path:
    """Write a project under `into`, and return what to play."""
    bundle = msgspec.msgpack.decode(packed, type=Bundle)
    if bundle.version != VERSION:
        raise TalosError(f"a node of the cluster has Talos {VERSION}; install {bundle.version} on every node")
    root = within(into.resolve(), bundle.folder)
    for name, content in bundle.files.items():
        file = within(root, name)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    return within(root, bundle.target)
