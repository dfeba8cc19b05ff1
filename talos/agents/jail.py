"""Where a tool may read and write: only under the project's root."""

from pathlib import Path, PureWindowsPath

from talos.assets.files import within
from talos.errors import TalosError


def inside(root: Path, relative: str) -> Path:
    """Return what a project-relative path names, whether or not it exists. Links are followed before it is judged."""
    if PureWindowsPath(relative).anchor:
        raise TalosError(
            f'"{relative}" is an absolute path; give one from the project\'s root, such as behaviors/door.py'
        )
    return within(root, relative)
