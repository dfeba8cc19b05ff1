"""Which project a test belongs to, and where its files go."""

import hashlib
import re
from pathlib import Path

import pytest

_LONGEST = 80


def project_of(file: Path) -> Path | None:
    """Return the nearest folder above `file` that has a `talos.toml`."""
    return next((folder for folder in file.parents if (folder / "talos.toml").is_file()), None)


def file_name(text: str) -> str:
    """Return a name that any file system takes. Texts that lose something on the way still get different names."""
    plain = re.sub(r"[^a-z0-9_-]+", "-", text.lower()).strip("-")[:_LONGEST]
    if plain and plain == text:
        return plain
    return f"{plain}-{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:6]}"


def name_in_file(item: pytest.Item) -> str:
    """Return a test's name with those of its classes, which is the same wherever pytest is started."""
    return "-".join([*(node.name for node in item.listchain() if isinstance(node, pytest.Class)), item.name])


def failures_of(item: pytest.Item) -> Path:
    """Return the folder for what a failing test leaves behind. It may not exist yet."""
    root, chosen = project_of(item.path) or item.path.parent, item.config.getoption("talos_out")
    if chosen is None:
        folder, file = root / ".talos" / "failures", item.path.relative_to(root)
    else:  # which the tests of several projects may share
        folder, file = item.config.invocation_params.dir / chosen, Path(root.name, item.path.relative_to(root))
    return Path(folder, file.with_suffix(""), file_name(name_in_file(item)))
