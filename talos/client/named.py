"""`game.hud` and `game.cvars` of a served game: values by name, read and written in the game when they are used."""

from collections.abc import ItemsView, Iterator, Mapping, ValuesView
from typing import Any, Literal

from talos.client.connection import Connection
from talos.core.hud import UnknownFieldError
from talos.errors import suggest

_NOUNS = {"hud": "HUD field", "cvars": "console variable"}


class RemoteValues(Mapping[str, Any]):
    """A mapping whose values can be assigned. `dict(values.items())` reads them all on one frame."""

    def __init__(self, api: Connection, part: Literal["hud", "cvars"]) -> None:
        self._api, self._part = api, part

    def __repr__(self) -> str:
        return f"<{self._part} {self._read()}>"

    def __getitem__(self, name: str) -> Any:
        values = self._read()
        if name not in values:
            raise UnknownFieldError(f'the game has no {_NOUNS[self._part]} "{name}"{suggest(str(name), values)}')
        return values[name]

    def __setitem__(self, name: str, value: object) -> None:
        self.update({name: value})

    def __iter__(self) -> Iterator[str]:
        return iter(self._read())

    def __len__(self) -> int:
        return len(self._read())

    def items(self) -> ItemsView[str, Any]:
        return self._read().items()

    def values(self) -> ValuesView[Any]:
        return self._read().values()

    def update(self, values: Mapping[str, object] | None = None, /, **more: object) -> None:
        """Write several, all or none."""
        self._api.post("/resources", {self._part: {**(values or {}), **more}})

    def _read(self) -> dict[str, Any]:
        values: dict[str, Any] = self._api.get("/resources")[self._part]
        return values
