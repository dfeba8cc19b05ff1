"""The component that makes an entity give off particles."""

from typing import TYPE_CHECKING, Annotated

import msgspec
from msgspec import Meta

from talos.assets.colors import Color, LookError, checked
from talos.ecs import Shared, component
from talos.errors import suggest
from talos.particles.presets import PRESETS
from talos.particles.spray import Spray

if TYPE_CHECKING:
    from talos.assets.store import Assets

__all__ = ["Particles", "Spray"]

Effect = str | Spray | tuple[Spray, ...]
MOST_SPRAYS = 16


@component
class Particles:
    """Emits at the entity's place, turned as it is. Particles then live in the world, and outlast the entity."""

    effect: Annotated[Effect, Shared, Meta(description=f"One of {', '.join(PRESETS)}; or sprays.")] = "sparkle"
    amount: Annotated[float, Meta(ge=0, le=1000, description="Multiplies how many are born.")] = 1.0
    scale: Annotated[float, Meta(gt=0, le=1000, description="Multiplies sizes, distances and speeds.")] = 1.0
    color: Annotated[Color, Shared, Meta(description="Takes the place of the effect's own colours.")] = ""
    emitting: Annotated[bool, Meta(description="Each time that it turns true, the effect's burst is fired.")] = True
    prewarm: Annotated[bool, Meta(description="Start as if it had been running for a long time.")] = False

    def __post_init__(self) -> None:
        self.effect = checked_effect(self.effect)
        self.color = "" if isinstance(self.color, str) and not self.color else checked(self.color)

    def check_assets(self, assets: "Assets") -> None:
        """Raise `TalosError` if a spray names a texture that the scene does not declare."""
        for spray in sprays_of(self.effect):
            if spray.texture:
                assets.texture(spray.texture)


def checked_effect(effect: object) -> Effect:
    """Return `effect` in a hashable form, or raise LookError."""
    if isinstance(effect, str):
        if effect not in PRESETS:
            raise LookError(f'unknown particle effect "{effect}"{suggest(effect, PRESETS)}')
        return effect
    try:
        # A struct's bounds are checked only on the way in from plain data.
        plain = msgspec.to_builtins(effect, enc_hook=lambda vector: [float(number) for number in vector])
        sprays: Spray | tuple[Spray, ...] = msgspec.convert(plain, Spray | tuple[Spray, ...])
    except (msgspec.ValidationError, TypeError, ValueError) as error:
        raise LookError(f"an effect is a preset's name, a Spray or a list of Sprays: {error}") from None
    if isinstance(sprays, tuple) and not 0 < len(sprays) <= MOST_SPRAYS:
        raise LookError(f"an effect has from 1 to {MOST_SPRAYS} sprays, not {len(sprays)}")
    return sprays


def sprays_of(effect: Effect) -> tuple[Spray, ...]:
    """Return what an effect is made of."""
    if isinstance(effect, str):
        return PRESETS[effect]
    return effect if isinstance(effect, tuple) else (effect,)
