"""Shows a game's environment, and changes it. All of it runs on the game's thread."""

from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from talos import wire
from talos.assets.colors import linear
from talos.errors import TalosError, suggest
from talos.game import Game
from talos.game.edits import carry_out
from talos.game.history.log import Relight
from talos.render.daylight import daylight
from talos.scene.look import Atmosphere


def show(game: Game) -> wire.EnvironmentView:
    live = game.environment
    light = daylight(game, live.sky, live.sun)
    sky, pictured = light.sky, light.sky.kind == "hdr"
    # A night preset's moon casts its shadows, but its sun is down.
    night = light.dome.moon and live.sun.intensity is None and live.sun.direction is None
    presets = {"procedural": sky.preset, "atmosphere": (sky.atmosphere or Atmosphere()).preset}
    return wire.EnvironmentView(
        kind=sky.kind or "procedural",
        preset=presets.get(str(sky.kind)),
        asset=sky.asset if pictured else None,
        asset_path=game.assets._load(str(sky.asset), "envmap").path if pictured else None,
        color=_rounded(linear(sky.color)) if sky.kind == "color" else None,
        intensity=sky.intensity,
        rotation=sky.rotation,
        turbidity=sky.turbidity,
        sun_direction=_rounded(light.to_sun if night else -light.to_sun),
        sun_color=_rounded(light.sun_color),
        sun_intensity=0.0 if night else round(light.sun_intensity, 6),
        sun_from_sky=sky.kind in ("hdr", "atmosphere") and live.sun.direction is None,
        fog={name: value for name, value in msgspec.to_builtins(live.fog).items() if value is not None},
        effects=msgspec.to_builtins(list(live.effects)),
        persisted=False,
        findings=light.findings,
    )


def parts_of(request: wire.EnvironmentRequest) -> dict[str, Any]:
    """Return the parts of the environment that a request has something to say about."""
    return {name: part for name, part in msgspec.to_builtins(request).items() if part != {}}


def change(game: Game, request: wire.EnvironmentRequest) -> wire.EnvironmentResponse:
    parts, before = parts_of(request), game.environment._current
    known = game.assets._names("envmap")
    if (asset := parts.get("sky", {}).get("asset")) is not None and asset not in known:
        hint = suggest(asset, known) or "; add it to the scene file"
        raise TalosError(f'sky.asset: the scene\'s assets have no envmap "{asset}"{hint}')
    if parts:
        carry_out(game, Relight(parts))
    changed = tuple(before.differences(game.environment._current))
    return wire.EnvironmentResponse(**msgspec.structs.asdict(show(game)), frame=game.frame, changed=changed)


def _rounded(values: ArrayLike) -> tuple[float, float, float]:
    x, y, z = (np.round(np.asarray(values, np.float64), 4) + 0.0).tolist()
    return x, y, z
