"""`Snapshot`: one moment of a game as a value, and its file."""

import hashlib
import os
from random import Random

import msgspec
from msgspec.structs import replace

from talos.core.files import Container
from talos.ecs import WorldState
from talos.errors import TalosError

FORMAT = 1
_FILE = Container("snapshot", b"TALOSAVE", FORMAT)


class Part(msgspec.Struct, frozen=True):
    """What one plugin saved, in MessagePack, under that plugin's version."""

    version: int
    data: bytes

    def amended(self, **entries: object) -> "Part":
        """Return a copy with these entries written into the mapping that it holds."""
        try:
            others = msgspec.msgpack.decode(self.data, type=dict[str, msgspec.Raw])
        except (msgspec.DecodeError, RecursionError) as error:
            raise TalosError(f"the snapshot is damaged ({error}); use an earlier copy") from None
        try:
            return Part(self.version, msgspec.msgpack.encode({**others, **entries}))
        except OverflowError:
            raise TalosError(f"a whole number in {' or '.join(entries)} does not fit 64 bits; make it text") from None


class Snapshot(msgspec.Struct, frozen=True, rename=lambda name: name.removeprefix("_")):
    """All that affects a game's later ticks. It holds no code and refers to no game, so it can be restored often."""

    scene: str | None
    frame: int
    _world: WorldState
    _core: Part
    _plugins: dict[str, Part]

    def __repr__(self) -> str:
        return f"<Snapshot of {self.scene or 'a game'} at frame {self.frame}>"

    def digest(self) -> str:
        """Return the state hash of this moment."""
        return hashlib.sha256(msgspec.msgpack.encode(self)).hexdigest()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file. Whatever interrupts that, a file already at `path` is left whole."""
        _FILE.save(path, self)

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, solver: bool = True) -> "Snapshot":
        """Read a file that `save` wrote. Raises `TalosError` if it is cut off, damaged, or of a newer format.

        For a file from someone else, pass `solver=False`: see `without_solver`.
        """
        snapshot = _FILE.load(path, cls)
        return snapshot if solver else snapshot.without_solver()

    def without_solver(self) -> "Snapshot":
        """Return this moment without the physics solver's own bytes, the only part that native code parses.

        Restoring it makes bodies again from their transforms and velocities, so their future is close, not exact.
        """
        return self._amended("physics", opaque=None) if "physics" in self._plugins else self

    def reseeded(self, seed: int) -> "Snapshot":
        """Return this moment with the random numbers of a game that has just been given `seed`."""
        if not isinstance(seed, int) or not 0 <= seed < 2**63:
            raise TalosError(f"a seed is a whole number from 0 to 2^63 - 1, not {seed!r}")
        core = self._core.amended(seed=seed, rng=Random(seed).getstate())
        return replace(self, _world=replace(self._world, seed=seed), _core=core)

    def _amended(self, plugin: str, **entries: object) -> "Snapshot":
        """Return a copy with these entries written into the mapping that a plugin saved."""
        if plugin not in self._plugins:
            raise TalosError(f'the snapshot is damaged: it has no part "{plugin}"; use an earlier copy')
        return replace(self, _plugins={**self._plugins, plugin: self._plugins[plugin].amended(**entries)})
