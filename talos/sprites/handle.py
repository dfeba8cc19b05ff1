"""`ctx.sprite`."""

from typing import Any

from talos.assets.sheets import Sheet
from talos.assets.store import Assets
from talos.ecs import schema_of
from talos.errors import TalosError, suggest
from talos.sprites.components import Sprite


class SpriteHandle:
    """Plays an entity's animations. Each field of its `Sprite` can be read and set here too."""

    _sprite: Sprite
    _assets: Assets

    def __init__(self, sprite: Sprite, assets: Assets) -> None:
        vars(self).update(_sprite=sprite, _assets=assets)

    @property
    def animations(self) -> tuple[str, ...]:
        """The names of its sheet's animations."""
        return tuple(self._sheet.animations)

    def play(self, animation: str, *, speed: float | None = None, restart: bool = False) -> None:
        """Start an animation. Asking for the one that it has changes nothing, so this can be called in every tick."""
        sprite, first = self._sprite, self._sheet.animation(animation).frames[0]
        if speed is not None:
            sprite.speed = speed
        if restart or animation != sprite.animation:
            sprite.animation = sprite.begun = animation
            sprite.frame, sprite.frame_index, sprite.time, sprite.playing = first, 0, 0.0, True

    def show(self, frame: int) -> None:
        """Stop any animation, and show one frame."""
        self._sheet.check_frame(frame)
        sprite = self._sprite
        sprite.animation = sprite.begun = ""
        sprite.frame, sprite.frame_index, sprite.time, sprite.playing = frame, 0, 0.0, True

    def pause(self) -> None:
        """Hold the frame that shows."""
        self._sprite.playing = False

    def resume(self) -> None:
        """Go on from a pause."""
        self._sprite.playing = True

    @property
    def _sheet(self) -> Sheet:
        return self._assets._sheet(self._sprite.asset)

    def __getattr__(self, name: str) -> Any:
        if name not in schema_of(Sprite).by_name:
            raise AttributeError(self._lacks(name))
        return getattr(self._sprite, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in schema_of(Sprite).by_name:
            raise TalosError(self._lacks(name))
        if name == "animation" and value:
            self.play(value)
        elif name == "frame":
            self.show(value)
        else:
            if name == "asset":
                self._assets._sheet(value)
            setattr(self._sprite, name, value)

    def _lacks(self, name: str) -> str:
        known = [*schema_of(Sprite).by_name, *(each for each in vars(SpriteHandle) if not each.startswith("_"))]
        return f'ctx.sprite has no "{name}"{suggest(name, known)}'
