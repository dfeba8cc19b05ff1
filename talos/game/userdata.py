"""Where a game keeps what belongs to its player, and how names that anyone may choose become files there."""

import hashlib
import os
import re
import unicodedata
from base64 import b32decode, b32encode
from contextlib import suppress
from pathlib import Path

import platformdirs

from talos.errors import TalosError
from talos.scene.project import Project

LONGEST_NAME = 120  # bytes of UTF-8, so that the longest file name stays well under 255
_SLOT = re.compile(r"slot(?:-([a-z0-9_-]+)|=([a-z2-7]+))\.save")


def folder_of(project: Project) -> Path:
    """Return a game's folder, which goes by its name. It may not exist yet."""
    root = project.data or Path(os.getenv("TALOS_DATA_DIR") or platformdirs.user_data_path("talos", appauthor=False))
    readable = re.sub(r"[^a-z0-9]+", "-", project.name.lower()).strip("-")[:40] or "game"
    return root / f"{readable}-{hashlib.sha256(project.name.encode(errors='replace')).hexdigest()[:8]}"


def slot_file(name: str) -> str:
    """Return the name of a slot's file: lower-case ASCII, so that every file system tells two slots apart."""
    try:
        raw = unicodedata.normalize("NFC", name).encode()
    except (TypeError, UnicodeError):
        raw = b""
    if not 0 < len(raw) <= LONGEST_NAME:
        raise TalosError(f"a slot is named by text of 1 to {LONGEST_NAME} bytes, not {name!r:.60}")
    if re.fullmatch(rb"[a-z0-9_-]+", raw):
        return f"slot-{raw.decode()}.save"
    return f"slot={b32encode(raw).decode().rstrip('=').lower()}.save"


def slot_name(file: str) -> str | None:
    """Undo `slot_file`; None for a file that is not a slot's."""
    if not (found := _SLOT.fullmatch(file)):
        return None
    try:
        name = found[1] or b32decode(found[2].upper() + "=" * (-len(found[2]) % 8)).decode()
        return name if slot_file(name) == file else None
    except (ValueError, TalosError):
        return None


def slots_in(folder: Path) -> list[str]:
    """Return the names of the slots in a folder, the newest first."""
    found = []
    with suppress(OSError):  # no folder, so no slots
        for path in folder.iterdir():
            with suppress(OSError):  # deleted just now
                if (name := slot_name(path.name)) is not None:
                    found.append((-path.stat().st_mtime_ns, name))
    return [name for _, name in sorted(found)]


def delete_file(path: Path) -> None:
    """Delete a file, if it is there."""
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise TalosError(f"{path}: cannot be deleted: {error.strerror}") from None
