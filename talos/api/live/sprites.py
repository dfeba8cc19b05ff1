"""The `sprite` field of an entity, worked out from a published state on a reader's thread."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from msgspec import UNSET

from talos.api.live.frozen import Handles
from talos.ecs import value_of
from talos.errors import TalosError
from talos.sprites.components import Sprite
from talos.wire import SpriteView

if TYPE_CHECKING:
    from talos.api.live.published import Published


def sprite_views(state: Published, handles: Handles) -> list[SpriteView | None]:
    """Return what each entity's sprite shows; None for one whose sheet cannot be read."""
    from talos.sprites.placing import bounds, frames_shown

    found: list[SpriteView | None] = [None] * len(handles)
    if state.sprites is None:
        return found
    frozen, scrub, drawn = state.components[Sprite], state.scrubber.rows, state.sprites.views_drawn
    everyone = {name: frozen.of(name, handles) for name in frozen.columns}
    everyone |= {name: state.pose(name, handles) for name in ("position", "rotation", "scale")}
    for asset in np.unique(everyone["asset"]).tolist():
        try:
            sheet = state.sprites.assets._sheet(value_of(asset))
        except TalosError:
            continue
        rows = (everyone["asset"] == asset).nonzero()[0]
        sprites = {name: column[rows] for name, column in everyone.items()}
        frames, entries = frames_shown(sheet, sprites)
        views = np.array([drawn.get(handle, 0) % sheet.views for handle in handles[rows].tolist()])
        with np.errstate(all="ignore"):
            boxes = bounds(sheet, sprites, sheet.rects[frames * sheet.views + views])
            lows, highs = (scrub(side.astype(np.float32)) for side in boxes)
        speeds, opacities = scrub(sprites["speed"]), scrub(sprites["opacity"])
        for n, row in enumerate(rows.tolist()):
            animation = value_of(int(sprites["animation"][n]))
            found[row] = SpriteView(
                animation=animation or UNSET,
                frame=int(frames[n]),
                frame_index=int(entries[n]),
                playing=bool(animation and sprites["playing"][n]),
                speed=speeds[n],
                view=int(views[n]),
                views=sheet.views,
                visible=bool(sprites["visible"][n]),
                opacity=opacities[n],
                bounds=(tuple(lows[n]), tuple(highs[n])),
            )
    return found
