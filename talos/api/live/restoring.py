"""`POST /snapshot`: folds a body's edits into its snapshot, so that the game sees one restore or none."""

from collections.abc import Callable

from msgspec import UNSET, msgpack
from msgspec.structs import replace

from talos.api.live.animators import check_playheads, move_playheads
from talos.api.live.moments import Moment, compare, same, unpack
from talos.api.live.numbers import Scrubber
from talos.errors import TalosError
from talos.game import Game
from talos.game.revising import Revision
from talos.game.snapshot import Part, Snapshot
from talos.game.state import open_part, refusing
from talos.wire import RestoreResponse, WorldStateBody


def prepare(view: WorldStateBody) -> Callable[[Game], RestoreResponse]:
    """Do all that needs no game, and return the rest. Either raises `TalosError` having changed nothing."""
    sent = unpack(view)
    known = None if sent is None else compare(sent, view.entities)

    def restore(game: Game) -> RestoreResponse:
        # A body with the readable fields alone is laid over the present.
        moment = sent or Moment.of(game, Scrubber())
        changes = known or compare(moment, view.entities)
        snapshot = moment.snapshot if sent else moment.snapshot.without_solver()
        revision = Revision(game, snapshot, changes.census, moment.origin)
        snapshot = revision.made(changes.edits)
        empty = not changes.strangers and not len(changes.census.handles)
        if revision.lost.issuperset(changes.matched.tolist()) and not empty:
            raise TalosError("no entity in the snapshot is in this scene; it must be from another scene or project")
        check_playheads(game, changes.anims)
        game.restore(_with_the_rest(snapshot, moment, view, game))
        move_playheads(game, changes.anims)
        return RestoreResponse(True, game.frame, changes.strangers + len(revision.lost))

    return restore


def _with_the_rest(snapshot: Snapshot, moment: Moment, view: WorldStateBody, game: Game) -> Snapshot:
    """Return the snapshot with the body's frame, clock, seed, HUD and goals, where those are not the moment's."""
    core: dict[str, object] = {}
    if view.hud is not UNSET and not same(view.hud, moment.hud):
        core["hud"] = view.hud
    if view.goals is not UNSET and view.goals != moment.goals:
        core["goals"] = view.goals
    if view.rng_seed is not UNSET and not same(view.rng_seed, moment.seed):
        if not 0 <= view.rng_seed < 2**63:
            raise TalosError(f"rng_seed is from 0 to 2^63 - 1, not {view.rng_seed}")
        snapshot = snapshot.reseeded(view.rng_seed)
    paused = view.session_paused is True
    if (view.frame, view.time, paused) != (snapshot.frame, moment.time, moment.paused):
        # Time stands still in a pause, so it may be behind the frame. Any other is worked out again.
        rate = game._level_of(snapshot.scene).scene.meta.tick_rate
        behind = view.time is not UNSET and 0 <= view.time * rate < view.frame
        held = view.frame - round((view.time or 0) * rate) if behind else 0
        snapshot = snapshot._amended("session", paused=paused, held=held)
        if shift := view.frame - held - round(moment.time * rate):
            snapshot = _postponed(snapshot, shift, game)
    return replace(snapshot, frame=view.frame, _core=snapshot._core.amended(**core) if core else snapshot._core)


def _postponed(snapshot: Snapshot, ticks: int, game: Game) -> Snapshot:
    """Return the snapshot with each timer and tween as far from its end as it was before the clock was edited."""
    timing = game._timing
    with refusing(game, f'plugin "{timing.name}"'):
        saved = timing.postponed(open_part(snapshot._plugins[timing.name], timing), ticks)
    return replace(snapshot, _plugins={**snapshot._plugins, timing.name: Part(timing.version, msgpack.encode(saved))})
