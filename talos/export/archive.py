"""An export as one file."""

import shutil
import sys
import tarfile
from pathlib import Path

SUFFIX = ".zip" if sys.platform == "win32" else ".tar.gz"  # a zip would lose the links, and the right to execute


def write_archive(folder: Path) -> Path:
    """Write a folder's archive beside it, and return that. It unpacks to one folder of the same name."""
    archive = folder.with_name(folder.name + SUFFIX)
    if SUFFIX == ".zip":
        shutil.make_archive(str(folder), "zip", folder.parent, folder.name)
    else:
        with tarfile.open(archive, "w:gz", compresslevel=5) as tar:
            tar.add(folder, folder.name, filter=_for_anyone)
    return archive


def _for_anyone(member: tarfile.TarInfo) -> tarfile.TarInfo:
    """Leave out the author's account and umask."""
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    member.mode = 0o755 if member.mode & 0o100 else 0o644
    return member
