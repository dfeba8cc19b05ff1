"""The effects that have names. Each is sized for a person of 1.8 m, and shows against both day and night."""

from talos.particles.spray import Spray

_FALL = (0, -9.8, 0)
_FLAME = ("#ffe066", "#ffb520", "#f57a0c", "#b83a08")
_HOT = ("#fff1b8", "#ffb13d", "#ff5a14")

# fmt: off
PRESETS: dict[str, tuple[Spray, ...]] = {
    "fire": (
        Spray(rate=70, lifetime=(0.5, 1), area=(0.5, 0.1, 0.5), spread=8, speed=(0.3, 0.8), gravity=(0, 1.9, 0),
              stretch=0.18, size=(0.4, 0.48, 0.26, 0.05), colors=_FLAME, opacity=(0, 0.85, 0.85, 0.7, 0), glow=1.15,
              additive=0.1, shape="puff"),
        Spray(rate=7, lifetime=(0.9, 1.7), radius=0.2, spread=25, speed=(0.8, 1.6), sway=0.14, size=(0.05, 0.025),
              colors=_HOT, glow=3, additive=0.3, shape="disc"),
    ),
    "smoke": (
        Spray(rate=14, lifetime=(2.4, 3.4), radius=0.12, spread=12, speed=(0.7, 1.1), gravity=(0.1, 0.15, 0), drag=0.3,
              sway=0.1, spin=35, size=(0.4, 1.1, 1.7), colors=("#55565a", "#9c9da1"),
              opacity=(0, 0.65, 0.5, 0.33, 0.16, 0), shape="puff"),
    ),
    "sparks": (
        Spray(burst=36, lifetime=(0.35, 0.8), spread=75, speed=(2.5, 6.5), gravity=_FALL, drag=1.2, size=(0.05, 0.025),
              stretch=0.05, colors=_HOT, glow=2.5, additive=0.2, shape="disc"),
    ),
    "explosion": (
        Spray(burst=22, lifetime=(1.1, 1.9), radius=0.3, spread=180, speed=(1.5, 4), gravity=(0, 1.8, 0), drag=3,
              spin=50, size=(0.7, 1.6, 2), colors=("#34322f", "#77746f"), opacity=(0, 0.65, 0.55, 0.3, 0),
              shape="puff"),
        Spray(burst=34, lifetime=(0.35, 0.9), radius=0.2, spread=180, speed=(2, 7), gravity=(0, 2, 0), drag=5.5,
              spin=120, size=(0.7, 1.4, 1.4, 1), colors=(*_FLAME, "#3a1c10"), opacity=(1, 1, 0.85, 0), glow=1.3,
              additive=0.05, shape="puff"),
        Spray(burst=40, lifetime=(0.5, 1.1), spread=180, speed=(5, 12), gravity=_FALL, drag=1.6, size=(0.07, 0.03),
              stretch=0.04, colors=_HOT, glow=3, additive=0.2, shape="disc"),
        Spray(burst=1, lifetime=(0.12, 0.12), speed=(0, 0), size=(3, 4.5), size_variation=0, colors=("#ffdf9e",),
              opacity=(1, 0), glow=2, additive=1),
    ),
    "dust": (
        Spray(burst=16, lifetime=(0.5, 0.95), area=(0.5, 0, 0.5), spread=95, speed=(1, 3.2), gravity=(0, -0.8, 0),
              drag=4, spin=60, size=(0.25, 0.6, 0.75), colors=("#d8c9ab",), opacity=(0.6, 0.4, 0), shape="puff"),
    ),
    "sparkle": (
        Spray(rate=12, lifetime=(0.6, 1.1), radius=0.6, spread=180, speed=(0.1, 0.4), gravity=(0, 0.4, 0), spin=50,
              size=(0, 0.55, 0.32, 0), size_variation=0.5, colors=("#ffe9a3", "#ffc93a"), opacity=(1,), glow=1.7,
              additive=0.3, shape="star"),
    ),
    "confetti": (
        Spray(burst=120, lifetime=(1.8, 2.8), spread=38, speed=(4, 10), gravity=(0, -3.6, 0), drag=2.8, sway=0.12,
              spin=540, size=(0.12,), colors=("red", "yellow", "#39c26d", "blue", "magenta", "cyan", "orange"),
              pick_color=True, opacity=(1, 1, 1, 1, 1, 0), glow=1, shape="square"),
    ),
    "fountain": (
        Spray(rate=520, lifetime=(1, 1.25), radius=0.04, spread=10, speed=(5, 6), gravity=_FALL, size=(0.035, 0.03),
              size_variation=0.5, stretch=0.03, colors=("#eaf7ff", "#8cc8f5"), opacity=(0.6, 0.7, 0.7, 0.6, 0),
              shape="disc"),
    ),
    "rain": (
        Spray(rate=3600, lifetime=(0.9, 1), area=(24, 0, 24), direction=(0.08, -1, 0), spread=1, speed=(12, 15),
              size=(0.02,), stretch=0.04, colors=("#d5e2f2",), opacity=(0.6,), shape="disc"),
    ),
    "snow": (
        Spray(rate=420, lifetime=(9, 11), area=(24, 0, 24), direction=(0.1, -1, 0), spread=12, speed=(0.9, 1.4),
              sway=0.2, size=(0.055,), size_variation=0.5, colors=("#fff",), opacity=(0, *[1] * 14, 0), shape="disc"),
    ),
    "trail": (
        Spray(per_metre=28, lifetime=(0.6, 0.6), speed=(0, 0), size=(0.5, 0.08), size_variation=0,
              colors=("#7fe0ff", "#1f6bff"), opacity=(0.7, 0), glow=1.3, additive=0.1),
    ),
}
# fmt: on
