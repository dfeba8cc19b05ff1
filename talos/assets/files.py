"""Finding and reading a project's files, with the rule that no path leaves the project."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from talos.assets.sources import consult
from talos.errors import TalosError, suggest


class MissingFileError(TalosError):
    """The path is inside the project, and nothing is there."""


def within(root: Path, relative: str | Path, folder: Path | None = None) -> Path:
    """Return where a path from `folder`, or from `root`, leads. Links are followed before it is judged."""
    try:
        path = ((folder or root) / str(relative).replace("\\", "/")).resolve()
        path.is_file()  # which refuses a name that is too long
    except (OSError, ValueError, RuntimeError):
        raise TalosError(f"{str(relative)!r} is not a usable path; give one such as scenes/main.json") from None
    if not path.is_relative_to(root):
        raise TalosError(f'"{relative}" is outside the project; move it under {root}')
    return path


def locate(root: Path, relative: str | Path, folder: Path | None = None) -> Path:
    """Return the existing file that `within` finds."""
    path = within(root, relative, folder)
    consult(path)
    if not path.is_file():
        wanted = path.relative_to(root).as_posix()
        alike = (other for other in path.parent.glob("*") if other.suffix == path.suffix and other.is_file())
        nearby = [other.relative_to(root).as_posix() for other in alike]
        raise MissingFileError(f'there is no file "{wanted}" in the project{suggest(wanted, nearby)}')
    return path


def read_bytes(path: Path, most: int, remedy: str = "make it smaller") -> bytes:
    """Return a file's content, unless it is over `most` bytes."""
    try:
        if path.stat().st_size > most:
            raise TalosError(f"is over {most >> 20} MiB; {remedy}")
        return path.read_bytes()
    except OSError as error:
        raise TalosError(f"cannot be read: {error.strerror}") from None


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put `place` before the message of any `TalosError` from the block."""
    try:
        yield
    except TalosError as error:
        raise TalosError(f"{place}: {error}") from None
