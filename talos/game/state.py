"""Gathers a game's state into a snapshot, and puts one back: all is checked before anything is applied."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random
from typing import TYPE_CHECKING, Any

import msgspec

from talos.core.events import Message, Touch
from talos.core.goals import GoalState
from talos.core.hud import HudValue
from talos.core.input.state import InputState
from talos.core.plugin import Plugin
from talos.errors import TalosError
from talos.game.blame import blame
from talos.game.snapshot import Part, Snapshot
from talos.scene.meta import Seed

if TYPE_CHECKING:
    from talos.game.game import Game

CORE_VERSION = 1
_LAST_FRAME = 2**53  # timers and tweens count frames in floats


class _Core(msgspec.Struct):
    seed: Seed
    rng: tuple[int, tuple[int, ...], float | None]
    counters: dict[str, int]
    input: InputState
    hud: dict[str, HudValue]
    goals: list[GoalState]
    queued: list[Message]
    touches: list[Touch]


def capture(game: "Game") -> Snapshot:
    """Return the game's state, changing nothing."""
    game._hierarchy.propagate()
    core = _Core(
        *(game.seed, game.rng.getstate(), game._ids.counters, game.input._save(), dict(game.hud), list(game.goals)),
        *(game.events._queued, game.events._touches),
    )
    plugins = {}
    for name, plugin in sorted(game._plugins.items()):
        if type(plugin).save is Plugin.save:  # so that a server, say, leaves no mark on the hash
            continue
        data = plugin.save()
        try:
            plugins[name] = Part(plugin.version, msgspec.msgpack.encode(data))
        except (TypeError, ValueError, OverflowError, RecursionError) as error:
            raise TalosError(f'plugin "{name}" cannot be saved: {error}; return plain data from save()') from None
    saved = Part(CORE_VERSION, msgspec.msgpack.encode(core))
    return Snapshot(game.scene_path, game.frame, game.world.save(), saved, plugins)


def check(game: "Game", snapshot: Snapshot) -> Callable[[], None]:
    """Return a function that restores `snapshot`. Raises `TalosError`, having changed nothing, if that would fail."""
    with refusing(game, "the core"):
        if not 0 <= snapshot.frame <= _LAST_FRAME:
            raise TalosError(f"its frame is {snapshot.frame}; give one from 0 to 2^53")
        core = msgspec.convert(_open(snapshot._core, CORE_VERSION), _Core)
        Random().setstate(core.rng)
    parts = {}
    for name, part in snapshot._plugins.items():
        with refusing(game, f'plugin "{name}"'):
            if name not in game._plugins:
                raise TalosError("this game lacks it; add the plugin before restoring")
            parts[name] = open_part(part, game._plugins[name])
            game._plugins[name].check(parts[name])
    with refusing(game, "the world"):
        load_world = game.world._check(snapshot._world, game._catalog.resolve)

    def apply() -> None:
        load_world()
        game.frame, game.seed = snapshot.frame, core.seed
        game.rng.setstate(core.rng)
        game._ids.reset(core.counters)
        game.input._load(core.input)
        game.hud._replace(core.hud)
        game.goals._replace(core.goals)
        game.events._queued, game.events._touches = core.queued, core.touches
        for name, plugin in tuple(game._plugins.items()):
            if name in parts:
                plugin.load(parts[name])

    return apply


def open_part(part: Part, plugin: Plugin) -> Any:
    """Return what a plugin saved, in the shape of its present version."""
    data = _open(part, plugin.version)
    return data if part.version == plugin.version else plugin.migrate(data, part.version)


def _open(part: Part, version: int) -> Any:
    if part.version > version:
        raise TalosError(
            f"it was saved at version {part.version}, and this one is {version}; use the version that saved it"
        )
    return msgspec.msgpack.decode(part.data)


@contextmanager
def refusing(game: "Game", what: str) -> Iterator[None]:
    """Turn any error into a refusal to restore `what`."""
    # Damaged data can trip a plugin's check in any way at all; each is a refusal, not a crash.
    try:
        yield
    except Exception as error:
        cause = str(error) if isinstance(error, TalosError) else blame(error, game.project.root)
        raise TalosError(f"cannot restore {what}: {cause}") from error
