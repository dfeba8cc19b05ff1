"""A scene's map as SVG: its colliders from above (in 2D, from the front), the bots' trails, goals and findings."""

import io
import math
from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import escape

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw

from talos.playtest.report import Finding
from talos.playtest.spec import Stretch
from talos.playtest.workers.messages import Chart

Floats = NDArray[np.float64]
SIDE = 1000  # of the map's longer side, in its own units
MOST_POINTS = 60_000  # of the trails on one map; beyond that they are thinned
_SHARP = 2  # pixels of the level's picture to a unit
_LEAST_SPAN = 10.0  # metres
_SURROUNDS = 3.0  # how far beyond the action the map may reach, in spans of it: a ground plane can be vast
_FAR = 1e6  # metres; what is further has flown off, and is left off the map
_LOW, _HIGH = np.array([226, 230, 234]), np.array([104, 116, 132])
_PIN = 13  # a finding's radius


class _View:
    """The part of the plane that a map shows."""

    def __init__(self, action: Floats, triangles: Floats) -> None:
        known = next((each for each in (action, triangles.reshape(-1, 2)) if len(each)), np.zeros((1, 2)))
        low, high = known.min(0), known.max(0)
        reach = _SURROUNDS * max(float((high - low).max()), _LEAST_SPAN)
        level = triangles[np.ptp(triangles, axis=1).max(1) <= reach].reshape(-1, 2)
        if len(level):
            low = np.minimum(low, np.maximum(level.min(0), low - reach))
            high = np.maximum(high, np.minimum(level.max(0), high + reach))
        longest = max(float((high - low).max()), _LEAST_SPAN)
        span = np.maximum(high - low, longest / 4) + longest / 8
        self.corner, self.scale = (low + high - span) / 2, SIDE / float(span.max())
        self.width, self.height = (round(each * self.scale) for each in span)

    def __call__(self, places: Floats) -> Floats:
        shown: Floats = (places - self.corner) * self.scale
        return shown


def data_url(png: bytes) -> str:
    return f"data:image/png;base64,{b64encode(png).decode()}"


def map_of(chart: Chart, trail: Sequence[Stretch], found: Sequence[tuple[int, Finding]], bots: Sequence[str]) -> str:
    """Return an `<svg>`. Each finding comes with its number, and a trail's class is its bot's place in `bots`."""
    corners = np.frombuffer(chart.triangles, "<f4").astype(np.float64).reshape(-1, 3, 3)
    lines = [_flat(stretch.points, chart.planar) for stretch in trail]
    marks = _flat([*chart.goals.values(), *(each.position for _, each in found)], chart.planar)
    view = _View(np.concatenate([marks, *lines]), corners[..., ::2])
    parts = [f'<svg viewBox="0 0 {view.width} {view.height}" role="group" aria-label="Where the bots went">']
    if len(corners):
        parts.append(f'<image width="{view.width}" height="{view.height}" href="{data_url(_level(corners, view))}"/>')
    stride = 1 + sum(map(len, lines)) // MOST_POINTS
    for stretch, line in zip(trail, lines, strict=True):
        if len(line):
            points = " ".join(f"{x:.0f},{y:.0f}" for x, y in view(np.concatenate([line[::stride], line[-1:]])))
            parts.append(f'<polyline class="trail bot{bots.index(stretch.bot)}" points="{points}"/>')
    for id, position in chart.goals.items():
        for x, y in view(_flat([position], chart.planar)):
            parts.append(
                f'<g class="goal" transform="translate({x:.0f} {y:.0f})"><path d="M0-10 10 0 0 10-10 0z"/>'
                f'<text y="-16">{escape(id)}</text></g>'
            )
    return "\n".join([*parts, *_pins(found, chart.planar, view), _ruler(view), "</svg>"])


def _flat(points: ArrayLike, planar: bool) -> Floats:
    """Return where points of the world are across and down the map, in metres."""
    given = np.asarray(points, np.float64).reshape(-1, 3)
    places = given[:, :2] * (1, -1) if planar else given[:, ::2]
    near: Floats = places[(np.abs(places) < _FAR).all(1)]
    return near


def _level(corners: Floats, view: _View) -> bytes:
    """Return a PNG in which what is higher is darker, and covers what is lower."""
    image = Image.new("RGBA", (view.width * _SHARP, view.height * _SHARP))
    draw = ImageDraw.Draw(image)
    heights = corners[..., 1].mean(1).round(2)
    # By rank, so that a low step shows beside a tower.
    levels, ranks = np.unique(heights, return_inverse=True)
    shares = ranks / (len(levels) - 1) if len(levels) > 1 else np.full(len(ranks), 0.6)
    colours = (_LOW + (_HIGH - _LOW) * shares[:, None]).astype(int).tolist()
    outlines = np.clip(view(corners[..., ::2]) * _SHARP, -_FAR, _FAR).reshape(-1, 6).tolist()
    for index in np.argsort(heights, kind="stable").tolist():
        draw.polygon(outlines[index], fill=tuple(colours[index]))
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=3)
    return png.getvalue()


def _pins(found: Sequence[tuple[int, Finding]], planar: bool, view: _View) -> Iterator[str]:
    """Yield a link to each finding. One that would cover another stands aside, on a line to its place."""
    taken: set[tuple[int, int]] = set()
    for number, finding in found:
        for x, y in view(_flat([finding.position], planar)):
            turn, across, down = 0, x, y
            while (cell := (round(across / _PIN), round(down / _PIN))) in taken:
                turn += 1
                away = 2 * _PIN * math.sqrt(turn)
                across, down = x + away * math.cos(2.4 * turn), y + away * math.sin(2.4 * turn)
            taken.update((cell[0] + i, cell[1] + j) for i in (-1, 0, 1) for j in (-1, 0, 1))
            yield (
                f'<a class="pin" href="#finding-{number}"><title>{finding.code}: {escape(finding.message)}</title>'
                f'<path d="M{x:.0f} {y:.0f}L{across:.0f} {down:.0f}"/>'
                f'<circle cx="{across:.0f}" cy="{down:.0f}" r="{_PIN}"/>'
                f'<text x="{across:.0f}" y="{down:.0f}">{number}</text></a>'
            )


def _ruler(view: _View) -> str:
    metres = 10.0 ** math.floor(math.log10(SIDE / 3 / view.scale))
    length = metres * view.scale
    return (
        f'<g class="ruler" transform="translate(14 {view.height - 12})"><path d="M0-6V0H{length:.0f}V-6"/>'
        f'<text x="{length + 8:.0f}">{metres:g} m</text></g>'
    )
