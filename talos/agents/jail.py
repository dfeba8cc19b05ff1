"""Where a tool may read and write: only under the project's root."""

from pathlib import Path, PureWindowsPath

from talos.errors import TalosError


def inside(root: Path, relative: str) -> Path:
    """Return what a project-relative path names, whether or not it exists. Links are followed before it is judged."""
    if PureWindowsPath(relative).anchor:
        raise TalosError(
            f'"{relative}" is an absolute path; give one from the project\'s root, such as behaviors/door.py'
        )
    try:
        path = (root / relative.replace("\\", "/")).resolve()
        path.exists()  # which refuses a name that is too long
    except (OSError, ValueError, RuntimeError):
        raise TalosError(f"{relative[:200]!r} is not a usable path; give one such as behaviors/door.py") from None
    if not path.is_relative_to(root):
        raise TalosError(f'"{relative}" leads outside the project; give a path under {root}')
    return path
