"""The presets of the procedural sky: colours chosen by eye, with the sun and the soft light that go with them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Preset:
    zenith: str
    horizon: str
    below: str
    cloud: str
    cloud_cover: float
    sun_direction: tuple[float, float, float]
    sun_color: str
    sun_intensity: float
    from_above: str  # the soft light on a face that looks up,
    from_below: str  # and on one that looks down
    glow: float = 0.0  # how much the horizon burns on the sun's side
    stars: float = 0.0
    moon: bool = False  # it stands in for the sun, which is down


PRESETS = {
    "clear-noon": Preset(
        "#2a84de", "#cfe8f7", "#74aadb", "#ffffff", 0.42, (0.55, -0.76, -0.35), "#fff1da", 1.0, "#92a8cc", "#8a8276"
    ),
    "morning": Preset(
        "#4c93dc", "#f2ead9", "#93b3d2", "#fff6ea", 0.35, (-0.72, -0.5, -0.48), "#ffe6c2", 1.2, "#94a8cc", "#867e74",
        glow=0.15,
    ),
    "golden-hour": Preset(
        "#4f80c4", "#ffd9a6", "#b59a92", "#ffe6c8", 0.45, (0.8, -0.4, -0.45), "#ffcb8c", 1.35, "#909cc4", "#8a7464",
        glow=0.3,
    ),
    "sunset": Preset(
        "#3c5aa0", "#f7b083", "#7c6480", "#ffb896", 0.45, (0.83, -0.22, 0.51), "#ffa862", 1.5, "#8c8cb8", "#7a5e56",
        glow=0.6,
    ),
    "dusk": Preset(
        "#1e2760", "#c9787a", "#40385e", "#a8708a", 0.4, (0.6, -0.12, 0.79), "#ff8c55", 0.7, "#6c70a4", "#524456",
        glow=0.8, stars=0.3,
    ),
    "overcast": Preset(
        "#9aa6b5", "#d3d8de", "#a3abb5", "#c6ccd4", 0.8, (0.35, -0.87, -0.35), "#f2f4f7", 0.3, "#c4cad4", "#8c8a86"
    ),
    "night": Preset(
        "#070c22", "#22325c", "#0d1430", "#2b385c", 0.35, (0.4, -0.6, 0.69), "#a9c0ff", 0.2, "#3c4a78", "#232840",
        stars=1.0, moon=True,
    ),
}  # fmt: skip
