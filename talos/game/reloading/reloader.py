"""`reload` takes up a project's edits, but for the broken ones; `fall_back` gives up those that break in play."""

import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from traceback import format_exception
from typing import TYPE_CHECKING, Any, cast

from talos.assets.sources import Stamp, stamp_of
from talos.core.events import ScriptErrorRecord
from talos.errors import TalosError
from talos.game.blame import blame, users_mistake
from talos.game.entity import Entity
from talos.game.library import Library
from talos.game.reloading.carrying import carry, shed
from talos.game.reloading.draft import Version, draft
from talos.game.reloading.outcome import Failure, Reloaded, failures
from talos.game.reloading.patching import Patch
from talos.game.reloading.proofing import prove_shaders
from talos.game.reloading.swapping import rebind, resume, start, unseen
from talos.game.snapshot import Snapshot
from talos.scene.project import PROJECT_FILE
from talos.sprites.components import Laid

if TYPE_CHECKING:
    from talos.camera.plugin import CameraPlugin
    from talos.game.game import Game
    from talos.nav.plugin import NavPlugin

RELOADED = "reloaded"
_LOOKS = ("shader", "material", "envmap")  # no tick can tell what these hold
_SHAPES = (".glb", ".gltf", ".bin", ".obj")
_MAPS = (".tmj", ".tsj")
_RESTART = "; undo that, or start the game again"


@dataclass(frozen=True)
class Fallback:
    """The version from before the latest edit of code, and the stamps that the files edited since had in it."""

    version: Version
    stamps: dict[Path, Stamp]


def reload(game: "Game", paths: Iterable[str | os.PathLike[str]]) -> Reloaded:
    """Do the work of `Game.reload`."""
    game._require_idle("reload")
    if game.history._busy or game.replaying:
        cause = "while a replay is playing" if game.replaying else "from the game's own code"
        raise TalosError(f"cannot reload {cause}, since its ticks could not be run again as they were")
    sources, project = game._library.sources, game.project
    stamps = {path: stamp_of(path) for path in (project.file(Path(each)) for each in paths)} | sources.changed()
    changed, notes = sorted(map(project.relative, stamps)), list[str]()
    if PROJECT_FILE in changed:
        changed.remove(PROJECT_FILE)
        notes.append(f"{PROJECT_FILE} is read only when a game starts; start it again to use the changes")
    if not changed:
        game.environment._end_trial()
    taken, errors, old = changed, list[Failure](), Version.running(game)
    while taken:
        try:
            notes += _take_up(game, taken, [name for name in changed if name not in taken])
            break
        except (Exception, SystemExit) as error:  # a project's code can raise anything as it is imported
            found = failures(str(error) if isinstance(error, TalosError) else blame(error, project.root), taken)
            errors += _report(game, [each for each in found if each not in errors], error)
            taken = _without_suspects(taken, found)
    held = set(changed).difference(taken)
    stamps = {path: stamp for path, stamp in stamps.items() if project.relative(path) not in held}
    if taken:
        _keep(game, old, {path: sources.stamps.get(path) for path in stamps})
    sources.stamps.update(stamps)
    return Reloaded(taken, errors, notes)


def fall_back(game: "Game", error: Exception) -> Reloaded | None:
    """After reloaded code has raised in play, go on with the version before it. Return None if that cannot be done."""
    fallback, history = game._fallback, game.history
    if fallback is None or users_mistake(error, game.project.root) is None:
        return None
    broken, earlier = Version.running(game), fallback.version
    changed = sorted(map(game.project.relative, fallback.stamps))
    history._undo_failed_tick()
    try:
        if earlier.level.scene.path != game.scene_path:
            earlier = replace(earlier, level=earlier.library.level(game.scene_path))
        notes = _switch(game, broken, earlier, changed)
    except TalosError:  # play has come to depend on the edit, as by a component that only it declares
        return None
    game._fallback, history._failed = None, None
    broken.library.modules.close()
    game._library.sources.stamps.update(fallback.stamps)
    return Reloaded([], _report(game, failures(blame(error, game.project.root), changed), error), notes)


def _report(game: "Game", errors: list[Failure], error: BaseException) -> list[Failure]:
    trace = "".join(format_exception(error.__cause__ or error))
    for each in errors:
        game.events._record(ScriptErrorRecord, "", each.file, "reload", each.message, trace)
    return errors


def _without_suspects(changed: list[str], errors: list[Failure]) -> list[str]:
    """Return fewer files to try. Code is kept apart file by file; a scene and its assets are read as one."""
    code, named = [name for name in changed if name.endswith(".py")], {each.file for each in errors}
    if named.intersection(code):
        return [name for name in changed if name not in code or name not in named]
    if code and any(name.endswith(".py") for name in named):  # an unedited module has broken on one that it imports
        return [name for name in changed if name not in code]
    return code if code != changed else []


def _keep(game: "Game", old: Version, stamps: dict[Path, Stamp]) -> None:
    """Keep the version to fall back on, and close the modules of the one that is no longer needed."""
    kept = game._fallback
    if any(path.suffix == ".py" for path in stamps):
        game._fallback = Fallback(old, stamps)
        if kept is not None:
            kept.version.library.modules.close()
    else:
        game._fallback = kept and Fallback(kept.version, stamps | kept.stamps)
        old.library.modules.close()


def _take_up(game: "Game", changed: list[str], held: list[str]) -> list[str]:
    old = Version.running(game)
    library = Library(game.project, old.library.sources)
    try:
        notes = _switch(game, old, draft(game, library, changed, held), changed)
    except BaseException:
        library.modules.close()
        raise
    game.events._post(RELOADED, {"files": changed})
    return notes


def _switch(game: "Game", old: Version, new: Version, changed: list[str]) -> list[str]:
    """Put the game on `new`, or raise and leave it as it was. Return what could not be carried over."""
    history, notes = game.history, list[str]()
    try:
        way_back = game.snapshot()
    except TalosError as error:
        raise TalosError(f"the game's state cannot be carried over: {error}") from None
    history._catch_up()
    loads, untried, onlooker = game.input._loads, game.environment._untried, _camera(game).override
    looks = {game.assets._relative(path) for kind, path in game.assets._files if kind in _LOOKS}
    try:
        _swap(game, old, new, way_back, changed, notes)
    finally:
        game.environment._untried, _camera(game).override = untried, onlooker
        history._overlook(loads)
    game.environment._end_trial()
    if old.level.scene.meta.environment != game.meta.environment:
        game.environment.reset()
    if not looks.issuperset(changed):
        history._forget(f"{changed[0]} was reloaded at frame {game.frame}")
    return notes


def _swap(
    game: "Game", old: Version, new: Version, way_back: Snapshot, changed: Collection[str], notes: list[str]
) -> None:
    """Whatever this raises, the game is as `way_back` has it, on its old files."""
    world, recall = game.world, None
    try:
        with unseen(game):
            shed(game, old, new)
            saved = game.snapshot()
            recall = world._retire(old.library.modules.owns)
            kept = start(game, new)
            fresh, declared, woken = game.snapshot(), dict(game.cvars.declared), list(game._plugins)
            switch = rebind(game, notes)
            game._subsystems.wake(saved._plugins)
            reshaped = any(name.lower().endswith(_SHAPES) for name in changed)
            _resume(game, carry(game, saved, fresh, old, reshaped), kept)
            game._subsystems.wake(woken)
            for name, each in declared.items():
                default: Any = each.default
                game.cvars.declare(name, default, help=each.help, min=each.min, max=each.max, choices=each.choices)
        edited = Patch(game, old.level.blueprints, new.level.blueprints).apply()
        reread = new.level.scene.assets is not old.level.scene.assets
        for handle in world.query(Laid).handles().tolist() if reread and "sprites" in game._plugins else ():
            world.get(handle, Laid).settings = ""  # so that its colliders are compared with its map
        game._ready()
        nav = cast("NavPlugin | None", game._plugins.get("nav"))
        remapped = any(name.lower().endswith(_MAPS) for name in changed)
        if nav is not None and nav.level.pinned is not None and (edited or reshaped or remapped):
            nav.level.rebake()
        if reread:
            prove_shaders(game)
        switch()
    except BaseException:
        with unseen(game):
            game._scripts.load([])
            world._retire(new.library.modules.owns)
            if recall is not None:
                recall()
            resume(game, way_back, start(game, old))
        raise


def _resume(game: "Game", snapshot: Snapshot, kept: list[Entity]) -> None:
    try:
        resume(game, snapshot, kept)
    except TalosError as error:
        cause = str(error).partition(": ")[2]
        raise TalosError(f"the state does not fit this edit: {cause}{'' if ';' in cause else _RESTART}") from None


def _camera(game: "Game") -> "CameraPlugin":
    return cast("CameraPlugin", game._plugins["camera"])
