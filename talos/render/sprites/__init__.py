"""Draws sprites and tile maps."""

from talos.render.sprites.layer import SpriteLayer

__all__ = ["SpriteLayer"]
