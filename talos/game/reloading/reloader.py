"""`reload`: all of a project's edits are taken up together, or the game goes on exactly as it was."""

import os
from collections.abc import Collection, Iterable
from contextlib import ExitStack
from pathlib import Path
from traceback import format_exception
from typing import TYPE_CHECKING, Any, cast

from talos.assets.sources import stamp_of
from talos.core.events import ScriptErrorRecord
from talos.errors import TalosError
from talos.game.blame import blame
from talos.game.entity import Entity
from talos.game.library import Library
from talos.game.reloading.carrying import carry, shed
from talos.game.reloading.draft import Version, draft
from talos.game.reloading.outcome import Reloaded, failures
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


def reload(game: "Game", paths: Iterable[str | os.PathLike[str]]) -> Reloaded:
    """Do the work of `Game.reload`."""
    game._require_idle("reload")
    if game.history.busy or game.replaying:
        cause = "while a replay is playing" if game.replaying else "from the game's own code"
        raise TalosError(f"cannot reload {cause}, since its ticks could not be run again as they were")
    sources, project = game._library.sources, game.project
    stamps = {path: stamp_of(path) for path in (project.file(Path(each)) for each in paths)} | sources.changed()
    changed, notes = sorted(map(project.relative, stamps)), []
    if PROJECT_FILE in changed:
        changed.remove(PROJECT_FILE)
        notes.append(f"{PROJECT_FILE} is read only when a game starts; start it again to use the changes")
    if changed:
        try:
            _take_up(game, changed, notes)
        except (Exception, SystemExit) as error:  # a project's code can raise anything as it is imported
            report = str(error) if isinstance(error, TalosError) else blame(error, project.root)
            errors, trace = failures(report, changed), "".join(format_exception(error.__cause__ or error))
            for each in errors:
                game.events.record(ScriptErrorRecord, "", each.file, "reload", each.message, trace)
            return Reloaded(errors=errors)
    else:
        game.environment.end_trial()
    sources.stamps.update(stamps)
    return Reloaded(changed, notes=notes)


def _take_up(game: "Game", changed: list[str], notes: list[str]) -> None:
    old, history = Version.running(game), game.history
    library = Library(game.project, old.library.sources)
    with ExitStack() as on_failure:
        on_failure.callback(library.modules.close)
        new = draft(game, library, changed)
        try:
            way_back = game.snapshot()
        except TalosError as error:
            raise TalosError(f"the game's state cannot be carried over: {error}") from None
        history.catch_up()
        loads, untried, onlooker = game.input.loads, game.environment.untried, _camera(game).override
        looks = {game.assets.relative(path) for kind, path in game.assets.files if kind in _LOOKS}
        try:
            _swap(game, old, new, way_back, changed, notes)
        finally:
            game.environment.untried, _camera(game).override = untried, onlooker
            history.overlook(loads)
        on_failure.pop_all()
    old.library.modules.close()
    game.environment.end_trial()
    if old.level.scene.meta.environment != game.meta.environment:
        game.environment.reset()
    if not looks.issuperset(changed):
        history.forget(f"{changed[0]} was reloaded at frame {game.frame}")
    game.events.post(RELOADED, {"files": changed})


def _swap(
    game: "Game", old: Version, new: Version, way_back: Snapshot, changed: Collection[str], notes: list[str]
) -> None:
    """Whatever this raises, the game is as `way_back` has it, on its old files."""
    world, recall = game.world, None
    try:
        with unseen(game):
            shed(game, old, new)
            saved = game.snapshot()
            recall = world.retire(old.library.modules.owns)
            kept = start(game, new)
            fresh, declared, woken = game.snapshot(), dict(game.cvars.declared), list(game.plugins)
            switch = rebind(game, notes)
            game.subsystems.wake(saved.plugins)
            reshaped = any(name.lower().endswith(_SHAPES) for name in changed)
            _resume(game, carry(game, saved, fresh, old, reshaped), kept)
            game.subsystems.wake(woken)
            for name, each in declared.items():
                default: Any = each.default
                game.cvars.declare(name, default, help=each.help, min=each.min, max=each.max, choices=each.choices)
        edited = Patch(game, old.level.blueprints, new.level.blueprints).apply()
        reread = new.level.scene.assets is not old.level.scene.assets
        for handle in world.query(Laid).handles().tolist() if reread and "sprites" in game.plugins else ():
            world.get(handle, Laid).settings = ""  # so that its colliders are compared with its map
        game.ready()
        nav = cast("NavPlugin | None", game.plugins.get("nav"))
        remapped = any(name.lower().endswith(_MAPS) for name in changed)
        if nav is not None and nav.level.pinned is not None and (edited or reshaped or remapped):
            nav.level.rebake()
        if reread:
            prove_shaders(game)
        switch()
    except BaseException:
        with unseen(game):
            game.scripts.load([])
            world.retire(new.library.modules.owns)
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
    return cast("CameraPlugin", game.plugins["camera"])
