"""Gathers the world's sprites into quads, a sheet at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from talos.assets.colors import light_color
from talos.camera.lens import Floats, Lens
from talos.ecs import schema_of, value_of
from talos.errors import TalosError
from talos.render.layer import Shot
from talos.render.poses import History, placed
from talos.render.sprites.batches import Look, Rows, rows_of, snapped
from talos.sprites.components import Sprite
from talos.sprites.placing import Cards, cards, frames_shown, views_shown

if TYPE_CHECKING:
    from talos.core.app import App

_POSE = ("position", "rotation", "scale")


class Figures(NamedTuple):
    """Sprites of one look. `keys` sort them from back to front: layer, nearness, order, lowness and age."""

    look: Look
    rows: Rows
    keys: Floats
    views: dict[int, int]


def nearness(points: Floats, lens: Lens) -> Floats:
    """Return how far points are towards the camera, to a tenth of a millimetre, so that those in one plane tie."""
    return np.asarray((points @ -lens.forward).round(4))


def gather_figures(app: App, history: History | None, shot: Shot, lens: Lens) -> Iterator[Figures]:
    """Yield the sprites that may be seen, or that cast a shadow."""
    everyone = _read(app, history)
    if not everyone:
        return
    wanted = everyone["visible"] & (everyone["opacity"] > 0)
    if shot.only is not None:
        wanted &= np.isin(everyone["handles"], shot.only)
    styles = everyone["lit"] + 2 * everyone["cast_shadow"]
    for asset in np.unique(everyone["asset"][wanted]).tolist():
        try:
            sheet = app.assets._sheet(value_of(asset))
        except TalosError as error:
            app.assets._warn(f"sprite: {error}")
            continue
        alike = wanted & (everyone["asset"] == asset)
        for style in np.unique(styles[alike]).tolist():
            chosen = (alike & (styles == style)).nonzero()[0]
            sprites = {name: column.take(chosen, axis=0) for name, column in everyone.items()}
            handles, position, views = sprites["handles"], sprites["position"], views_shown(sheet, sprites, lens)
            rects = sheet.rects[frames_shown(sheet, sprites)[0] * sheet.views + views]
            look = Look(sheet.image, "", sheet.filter == "linear", bool(style & 1), bool(style & 2))
            quads = cards(sheet, sprites, rects, lens)
            if not look.smooth:
                quads = quads._replace(corner=snapped(quads.corner, lens, shot))
            lowness = np.where(sprites["sort_y"], -position[:, 1], -np.inf)
            keys = sprites["layer"], nearness(position, lens), sprites["order"], lowness, app.world._serials(handles)
            seen = _in_view(quads, lens) | look.cast_shadow
            shown = dict(zip(handles.tolist(), views.tolist(), strict=True)) if sheet.views > 1 else {}
            rows = rows_of(quads, rects, _colors(app, sprites), handles)
            yield Figures(look, rows[seen], np.column_stack(keys)[seen], shown)


def _read(app: App, history: History | None) -> dict[str, NDArray[Any]]:
    names, tables = ["handles", *schema_of(Sprite).by_name], []
    for pose, sprites in placed(app.world, Sprite):
        poses = history.blended(pose, app.alpha) if history else [getattr(pose, name) for name in _POSE]
        tables.append([*(getattr(sprites, name) for name in names), *poses])
    return dict(zip([*names, *_POSE], map(np.concatenate, zip(*tables, strict=True)), strict=False))


def _colors(app: App, sprites: dict[str, NDArray[Any]]) -> Floats:
    symbols, which = np.unique(sprites["color"], return_inverse=True)
    palette = np.ones((len(symbols), 3))
    for row, symbol in enumerate(symbols.tolist()):
        try:
            palette[row] = light_color(value_of(symbol))
        except TalosError as error:
            app.assets._warn(f"sprite: {error}")
    return np.column_stack([palette[which] * sprites["tint"].clip(0), sprites["opacity"].clip(0, 1)])


def _in_view(quads: Cards, lens: Lens) -> NDArray[np.bool_]:
    clip = lens.matrix()
    sides = np.array([clip[3] + sign * clip[axis] for axis in range(3) for sign in (1, -1)]).T
    farthest = (
        quads.corner @ sides[:3] + sides[3] + (quads.across @ sides[:3]).clip(0) + (quads.down @ sides[:3]).clip(0)
    )
    return np.asarray((farthest >= 0).all(axis=1))
