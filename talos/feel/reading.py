"""Gathers the sections of one answer. Nothing here changes the game, or wakes a subsystem that is off."""

from collections.abc import Container, Iterable
from typing import TYPE_CHECKING, cast

from talos.animation.measures.views import CLIP_FIELDS, AnimatorFeel, AnimatorMiss
from talos.feel.asking import Asked, Words
from talos.feel.sight import camera_feel, player_feel
from talos.feel.views import FeelView

if TYPE_CHECKING:
    from talos.animation.plugin import AnimationPlugin
    from talos.game.casts import Entities
    from talos.game.game import Game

_EVERY = slice(None)


def feel(game: "Game", section: Words, entities: "Entities | None", fields: Words) -> FeelView:
    """Do the work of `Game.feel`."""
    asked = Asked.of(section, fields)
    if entities is None:
        return Reading(game).view(asked)
    named = entities if isinstance(entities, Iterable) and not isinstance(entities, str) else [entities]
    return Reading(game, {game.entity(each).id for each in named}).view(asked)


class Reading:
    """The game as it stands, with only the animators whose ids are among `ids`, if that is given."""

    def __init__(self, game: "Game", ids: Container[str] | None = None) -> None:
        self._game, self._ids = game, ids
        self._animation = cast("AnimationPlugin | None", game._plugins.get("animation"))
        self._handles: list[int] = []
        if self._animation is not None:
            self._animation.refresh()
            handles = [handle for troupe in self._animation.troupes for handle in troupe.handles.tolist()]
            kept = (handle for handle in handles if ids is None or game._ids.id_of(handle) in ids)
            self._handles = sorted(kept, key=game.world._serial)

    @property
    def total(self) -> int:
        """How many animators there are, before paging."""
        return len(self._handles)

    def view(self, asked: Asked, page: slice = _EVERY) -> FeelView:
        """Measure what was asked for. `page` cuts the animators alone."""
        game, (sections, fields) = self._game, asked
        return FeelView(
            game.frame,
            player_feel(game) if "player" in sections else None,
            camera_feel(game) if "camera" in sections else None,
            self._animators(fields, page) if "animators" in sections else None,
            game.audio.account() if "audio" in sections else None,
            self._misses() if "animator_misses" in sections else None,
            self._animators(fields.intersection(CLIP_FIELDS), page) if "clips" in sections else None,
        )

    def _animators(self, fields: frozenset[str], page: slice) -> list[AnimatorFeel]:
        if self._animation is None:
            return []
        from talos.animation.measures.report import Reporter  # a game with no animator never loads its kernels

        reporter = Reporter(self._game, self._animation, fields)
        return [reporter.describe(handle) for handle in self._handles[page]]

    def _misses(self) -> list[AnimatorMiss]:
        misses = self._animation.misses.items() if self._animation else ()
        return [
            AnimatorMiss(entity, call, name, miss.count, list(miss.states))
            for (entity, call, name), miss in misses
            if self._ids is None or entity in self._ids
        ]
