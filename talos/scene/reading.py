"""Reading a project's documents so that one pass names every mistake."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from talos.assets.reading import convert, read_json, read_toml
from talos.errors import TalosError, suggest

__all__ = ["Problems", "convert", "read_json", "read_toml"]

_MOST_SHOWN = 20


class Problems:
    """Collects mistakes, so that one pass over a project can name them all."""

    def __init__(self) -> None:
        self._found: dict[str, None] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._found)

    def add(self, place: str, cause: str) -> None:
        """Note one mistake. The same one is noted once."""
        self._found[f"{place}: {cause}" if place else cause] = None

    def suggest(self, wrong: str, known: Iterable[str]) -> str:
        """Like `errors.suggest`, but only for the first few mistakes, since each costs a search of every id."""
        return suggest(wrong, known) if len(self._found) < _MOST_SHOWN else ""

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Note a `TalosError` that ends the block as a mistake at `place`, and go on."""
        try:
            yield
        except TalosError as error:
            self.add(place, str(error))

    def raise_any(self) -> None:
        """Raise one `TalosError` with a line for each mistake, if there were any."""
        lines = list(self._found)
        if len(lines) > _MOST_SHOWN:
            lines[_MOST_SHOWN:] = [f"and {len(lines) - _MOST_SHOWN} more, which `talos check` lists"]
        if lines:
            raise TalosError("\n".join(lines))
