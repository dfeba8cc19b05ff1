"""`ctx.save`: settings and scores, which outlast a run and are no part of a snapshot."""

from collections.abc import Iterator, MutableMapping
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from talos.core.closed import Closed
from talos.core.events import ScriptWarningRecord
from talos.core.files import write_atomically
from talos.core.plain import plain
from talos.errors import TalosError
from talos.game.userdata import folder_of

if TYPE_CHECKING:
    from talos.game.game import Game

FORMAT = 1
FILE = "save.json"
MOST_BYTES = 16 << 20
_GONE = object()


class NotSavedError(TalosError, KeyError):
    """A key was read before anything set it. It is a `KeyError` too, as a mapping promises."""

    __str__ = TalosError.__str__  # KeyError would quote the message


class _DamagedError(TalosError):
    """The file is there, and is not one of ours."""


def _read(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise TalosError(f"{path}: cannot be read: {error.strerror}") from None
    try:
        document = msgspec.json.decode(data.decode("utf-8-sig"), type=dict[str, Any])
        if (number := msgspec.convert(document.get("format"), int)) <= FORMAT:
            values: dict[str, Any] = plain(msgspec.convert(document.get("values"), dict[str, Any]), "a value")
            return values
    except (msgspec.DecodeError, UnicodeError, RecursionError, TalosError) as error:
        raise _DamagedError(f"{path} is damaged ({error})") from None
    raise TalosError(f"{path} has format {number}, and this Talos reads format {FORMAT}; upgrade Talos")


class Store(Closed, MutableMapping[str, Any]):
    """A mapping of names to plain data. Reading gives a copy, so assign a list or a dict again after editing it.

    Every read goes through the log, so a rewind or a replay sees what the first run saw, and writes nothing.
    """

    _instead = 'a value is kept with save["{name}"] = ...'

    def __init__(self, game: "Game") -> None:
        self._game = game
        self._known: dict[str, Any] | None = None
        self._changes: dict[str, Any] = {}  # not on disk yet
        self._asked = -1  # the frame at whose end they will be
        self._said = ""

    @property
    def path(self) -> Path:
        """The file. Save slots are in the same folder."""
        return folder_of(self._game.project) / FILE

    def __getitem__(self, key: str) -> Any:
        found = self._game.outside("talos.save", lambda: [self._values()[key]] if key in self._values() else [])
        if not found:
            raise NotSavedError(f'nothing is saved as "{key}"; give a default, as in ctx.save.get("{key}", 0)')
        return plain(found[0], key)

    def __setitem__(self, key: str, value: object) -> None:
        if not isinstance(key, str):
            raise TalosError(f'a saved value is named by some text, such as "best", not {key!r}')
        _, value = pair = plain([key, value], f'ctx.save["{key}"]')
        try:
            text = msgspec.json.encode(pair)
        except RecursionError:
            text = b"0"
        if len(text) > MOST_BYTES or msgspec.json.decode(text) != pair:
            raise TalosError(f'ctx.save["{key}"] must fit in {MOST_BYTES >> 20} MiB of JSON, with finite numbers only')
        self._change(key, value)

    def __delitem__(self, key: str) -> None:
        self[key]
        self._change(key, _GONE)

    def __iter__(self) -> Iterator[str]:
        keys: list[str] = self._game.outside("talos.save.keys", lambda: sorted(self._values()))
        return iter(keys)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return f"<the saved values in {self.path}>"

    def _flush(self) -> None:
        """Write what has changed. If that fails, warn, and try again with the next change."""
        self._asked = -1
        try:
            self._write()
        except TalosError as error:
            self._warn(f"{error}; the changes last until the game closes")

    def _values(self) -> dict[str, Any]:
        if self._known is None:
            try:
                self._known = _read(self.path)
            except TalosError as error:
                self._known = {}
                self._warn(f"{error}; the game starts with nothing saved, and that file is kept")
        return self._known

    def _change(self, key: str, value: object) -> None:
        game = self._game
        unchanged = repr(self._values().get(key, _GONE)) == repr(value) and key not in self._changes
        if game.history._rerunning or unchanged:
            return
        self._known = _merged(self._values(), {key: value})
        if game.replaying:  # `setup` and `dispose` run outside the log, and must read back what they set
            return
        self._changes[key] = value
        if not game.history._busy:
            self._write()
        elif self._asked != game.frame:
            self._asked = game.frame
            game.between_ticks(self._flush)

    def _write(self) -> None:
        if not self._changes:
            return
        path, damage = self.path, None
        try:
            values = _read(path)  # afresh, since another run of the game may have saved something
        except _DamagedError as error:
            values, damage = self._values(), error
        values = _merged(values, self._changes)
        text = msgspec.json.format(msgspec.json.encode({"format": FORMAT, "values": values}, order="sorted"))
        if len(text) >= MOST_BYTES:
            raise TalosError(f"{path}: cannot save: it would be over {MOST_BYTES >> 20} MiB; use a slot for so much")
        if damage is not None:
            self._warn(f"{damage}; it is kept as {_set_aside(path).name}")
        write_atomically(path, text, b"\n")
        self._known, self._changes = values, {}

    def _warn(self, message: str) -> None:
        if message != self._said:
            self._said = message
            self._game.events._record(ScriptWarningRecord, "", "ctx.save", "save-file", message)


def _merged(values: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in (values | changes).items() if value is not _GONE}


def _set_aside(path: Path) -> Path:
    names = (path.with_suffix(f".damaged-{number}.json") for number in count(1))
    try:
        return path.rename(next(name for name in names if not name.exists()))
    except OSError as error:
        raise TalosError(f"{path} is damaged, and cannot be set aside: {error.strerror}; move it yourself") from None
