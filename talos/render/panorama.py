"""Sums over a panorama: its sun, the soft light that it gives, and its blurs for rough reflections.

A panorama is equirectangular linear light, with its top row first and -Z in the middle.
"""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from talos.camera.lens import Floats

Pixels = NDArray[np.float32]
Size = tuple[int, int]

SIZE = (256, 128)  # of the sharpest reflection
LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32)
_LOBES = (120.0, 24.0, 7.0)  # how tight the last three blurs are: a roughness of 0.3, 0.45 and 0.6
_SUN_CONE = math.cos(math.radians(8))
_SUN_CONTRAST = 12.0  # what is this much brighter than the whole sky is a sun


@cache
def directions(size: Size) -> Pixels:
    """Return the unit vector towards each pixel."""
    bearing, polar = np.meshgrid(*((np.arange(side) + 0.5) / side * math.pi for side in size))
    across, bearing = np.sin(polar), 2 * bearing - math.pi
    return np.stack([across * np.sin(bearing), np.cos(polar), -across * np.cos(bearing)], -1, dtype=np.float32)


def shrunk(pixels: Pixels, size: Size) -> Pixels:
    """Return the panorama at another size, with all its light."""
    way = Image.Resampling.BOX if pixels.shape[1] >= size[0] else Image.Resampling.BILINEAR
    return np.stack([np.asarray(Image.fromarray(pixels[..., i]).resize(size, way)) for i in range(3)], -1)


def split_sun(pixels: Pixels) -> tuple[Floats, Floats, Pixels]:
    """Return the way to a panorama's sun, its light, and the sky without it, at SIZE.

    Where no sun stands out, as in a JPEG, a modest one goes in the brightest part of the sky, so that things still
    have shadows.
    """
    sky, rays, shares = shrunk(pixels, SIZE), directions(SIZE), _shares(SIZE)
    brightness = sky @ LUMA
    upper = slice(SIZE[1] // 2)
    ceiling = _SUN_CONTRAST * float(np.median(brightness[upper])) + 1e-6
    if brightness[upper].max() > max(ceiling, 2):
        near = rays @ rays[upper].reshape(-1, 3)[brightness[upper].argmax()] > _SUN_CONE
        excess = sky * (near * np.maximum(1 - ceiling / np.maximum(brightness, 1e-9), 0))[..., None]
        to_sun = np.tensordot(excess @ LUMA * shares, rays, 2)
        light, sky = 4 * np.tensordot(shares, excess, 2), (sky - excess).astype(np.float32)
    else:
        high = (brightness / (brightness.max() + 1e-9)) ** 24 * (rays[..., 1] > 0.1) * shares
        to_sun = np.tensordot(high, rays, 2) / (high.sum() + 1e-30)
        to_sun[1] = max(to_sun[1], 0.4)
        light = np.full(3, 3 * float((brightness * shares)[upper].sum()))
    return to_sun / np.linalg.norm(to_sun), light, sky


def soft_light(pixels: Pixels) -> Floats:
    """Return nine colours that give the light on a matte face, weighted by 1, x, y, z, xy, yz, zx, x2 - z2, 3y2 - 1."""
    small = shrunk(pixels, (32, 16))
    x, y, z = np.moveaxis(directions((32, 16)), -1, 0)
    terms = np.stack([np.ones_like(x), x, y, z, x * y, y * z, z * x, x * x - z * z, 3 * y * y - 1])
    # Spherical harmonics: each weight is 4 pi times the term's squared norm times its share of a cosine lobe.
    weights = np.array([1, 2, 2, 2, 15 / 4, 15 / 4, 15 / 4, 15 / 16, 5 / 16])
    colors: Floats = np.tensordot(terms * _shares((32, 16)), small, 2) * weights[:, None]
    return colors


def blurs(pixels: Pixels) -> list[Pixels]:
    """Return the mipmaps of a panorama of SIZE, each as a rougher surface reflects it."""
    levels = [pixels, shrunk(pixels, (SIZE[0] // 2, SIZE[1] // 2))]
    for tightness in _LOBES:
        height, width = (side // 2 for side in levels[-1].shape[:2])
        rows = np.fft.rfft(shrunk(levels[1], (width, height)), axis=1).transpose(1, 0, 2)
        blurred = np.fft.irfft((_lobe((width, height), tightness) @ rows).transpose(1, 0, 2), axis=1)
        levels.append(np.maximum(blurred, 0).astype(np.float32))
    return levels


@cache
def _shares(size: Size) -> Floats:
    """Return the share of the sphere that each pixel covers."""
    across = np.sqrt(1 - directions(size)[..., 1].astype(np.float64) ** 2)
    shares: Floats = across / across.sum()
    return shares


@cache
def _lobe(size: Size, tightness: float) -> NDArray[np.complex128]:
    """Return a blur from each row to each row, by frequency: along a row it is a convolution."""
    rays = directions(size)
    weights = np.exp(tightness * (np.einsum("ik,jwk->ijw", rays[:, 0], rays) - 1)) * _shares(size)
    return np.fft.rfft(weights / weights.sum((1, 2), keepdims=True)).transpose(2, 0, 1)
