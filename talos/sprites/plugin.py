"""The sprites plugin: lays tile maps before physics, runs animations after it, and gives `ctx.sprite`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from talos.core.plugin import EntityRef, Plugin
from talos.scene.meta import Meta
from talos.sprites.animation import Animator
from talos.sprites.components import Sprite
from talos.sprites.handle import SpriteHandle
from talos.sprites.laying import Tiler

if TYPE_CHECKING:
    from talos.game.game import Game


class SpritePlugin(Plugin):
    """All its state is in components."""

    name = "sprites"

    def __init__(self, meta: Meta) -> None:
        # By handle, for sheets with several views. The renderer replaces it and the API reads it; no tick does either.
        self.views_drawn: Mapping[int, int] = {}

    def build(self, game: "Game") -> None:
        self._world, self.assets = game.world, game.assets
        self.tiler, animator = Tiler(game), Animator(game)
        game.add_system(lambda game, dt: self.tiler.settle(), "physics", name="sprites.maps")
        game.add_system(lambda game, dt: animator.advance(dt), "late", name="sprites.animate")
        game.add_context("sprite", self._handle)

    def ready(self) -> None:
        self.tiler.settle()

    def save(self) -> bool:
        return True  # a snapshot's parts say which subsystems are on

    def load(self, data: object) -> None:
        self.tiler.forget()

    def _handle(self, entity: EntityRef) -> SpriteHandle | None:
        world = self._world
        return SpriteHandle(world.get(entity.handle, Sprite), self.assets) if world.has(entity.handle, Sprite) else None
