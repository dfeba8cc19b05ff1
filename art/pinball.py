"""The pinball table's painted playfield, its parts, and the sky behind it. Measures are the table's own."""

import json
from dataclasses import replace

import numpy as np

from art.glb import UNLIT, Finish, model
from art.pictures import Array, Picture, Point, noise, png, ramp, rgb
from art.shapes import Shape, ball, box, card, lathe, polygon, ring, slab, star

FOLDER = "games/pinball/assets"

CYAN, PINK, AMBER, GREEN, VIOLET, INK = "#28d7ff", "#ff3d9a", "#ffb52e", "#5cf04a", "#9468ff", "#0b0828"
LOW, HIGH = (-5.0, -2.5), (6.0, 18.0)  # the playfield's corners
BUMPERS = (((-1.35, 13.0), PINK), ((1.75, 13.0), AMBER), ((0.2, 10.9), CYAN))
CHROME = Finish(0.3, 0.6)


def arc(centre: Point, radius: float, start: float = 0, end: float = 360, steps: int = 32) -> list[Point]:
    angles = np.radians(np.linspace(start, end, steps + 1))
    return list(zip(centre[0] + radius * np.cos(angles), centre[1] + radius * np.sin(angles), strict=True))


def chevron(picture: Picture, at: Point, degrees: float, size: float, color: str) -> None:
    corners = complex(*at) + np.array([-1 - 0.5j, 0.5j, 1 - 0.5j]) * size * np.exp(1j * np.radians(degrees))
    picture.line([(each.real, each.imag) for each in corners], size * 0.55, color)


def scatter_stars(picture: Picture, count: int, width: float) -> None:
    chance = np.random.RandomState(count)
    for _ in range(count):
        at = chance.uniform(picture.x.min(), picture.x.max()), chance.uniform(picture.y.min(), picture.y.max())
        color = chance.choice(("#ffffff", "#9db8ff", "#ffd9b0"))
        picture.line([at, at], width * (1 + 1.5 * chance.rand() ** 5), color, chance.uniform(0.25, 1))


def playfield() -> Array:
    field = Picture(LOW, HIGH, 48)
    field.coat(1, ramp((field.y + 1) / 19, "#4a1466", "#261670", "#16206e", "#101245"))
    scatter_stars(field, 160, 0.035)
    hub = 0.2, 12.3
    rays = np.sin(18 * np.arctan2(field.x - hub[0], field.y - hub[1]))
    field.coat((rays * 8).clip(0, 1) * 0.3 * (1 - field.distance(hub) / 7).clip(0, 1), "#5a48e0")
    for radius, at, color in ((2.6, 200, AMBER), (3.5, 35, PINK), (4.4, 150, CYAN)):
        field.coat(0.6 * field.inside(abs(field.distance(hub) - radius) - 0.02), "#7f70ff")
        field.line(arc(hub, radius, at, at, 1), 0.3, color, 0.8)
    sun = field.distance((0, 5.6))
    field.coat(0.35 * np.exp(-((sun / 3) ** 2)), PINK)
    slits = field.inside(0.035 * (6.4 - field.y) - abs(field.y % 0.42 - 0.21))
    field.coat(field.inside(sun - 2.3) * slits * 0.8, ramp((field.y - 3.3) / 4.6, "#7a1a80", "#c22f7c", "#e08a3c"))
    for at, color in BUMPERS:
        field.coat(0.3 * np.exp(-((field.distance(at) / 1.2) ** 2)), color)
        for start in range(0, 360, 30):
            field.line(arc(at, 0.95, start, start + 16, 2), 0.06, color, 0.8)
    mark_lanes(field)
    return field.pixels


def mark_lanes(field: Picture) -> None:
    """Paint the arrows, and a socket under each lamp."""
    for side in (-1, 1):
        for step in range(3):
            chevron(field, (side * (2.0 + 0.33 * step), 8.1 + 0.36 * step), -side * 42, 0.2, "#49c23f")
            chevron(field, (side * 4.55, 4.6 - 0.6 * step), 180, 0.18, "#d8348a")
        for share in np.linspace(0, 1, 8):  # the plastic on a slingshot
            field.line([(side * 3.2, 5.2), (side * (3.2 - 0.85 * share), 3.6 - 0.55 * share)], 0.2, "#8c1c60")
    field.coat(0.7 * (field.x > 5.1) * (field.y < 12.2 + (field.x - 5.1)), INK)
    for step in range(8):
        chevron(field, (5.55, 3 + 1.1 * step), 0, 0.18, "#c48a24")
    sockets = [((0, 4.2 + 0.75 * step), 0.72) for step in range(5)] + [((x, 15.3), 0.76) for x in (-1.0, 0.2, 1.4)]
    for at, width in (*sockets, ((0, 2.9), 0.76)):
        field.line([at, at], width, INK)


def apron() -> Array:
    plate = Picture((-5, -2.5), (5.1, 0.2), 48)
    plate.coat(1, ramp((plate.y + 2.5) / 2.7, "#05041a", "#171050"))
    for offset, color in ((-0.07, "#5a1560"), (0, PINK)):
        plate.write("ORBIT", (0.05 - offset, -0.62 + offset), 0.8, color, 0.22, 0.2)
    plate.write("ORBIT", (0.05, -0.62), 0.8, "#ffe0f0", 0.06, 0.2)
    for side in (-1, 1):
        for step, color in enumerate((CYAN, VIOLET, AMBER)):
            y = -0.35 - 0.27 * step
            plate.line([(0.05 + side * (2.6 + 0.25 * step), y), (0.05 + side * 4.5, y)], 0.09, color)
    return plate.pixels


def space() -> Array:
    sky = Picture((-24, -13.5), (24, 13.5), 24)
    cloud = noise(sky.size, (7, 4), 11, 5) - 0.25 * abs(sky.y - 0.35 * sky.x) / 13 + 0.08
    sky.coat(1, ramp(cloud, "#030309", "#060518", "#170d3a", "#471a66", "#a8447f"))
    sky.coat((sky.x + 10) / 24, ramp(cloud, "#030309", "#03061a", "#09183f", "#14477a", "#3f96b5"))
    scatter_stars(sky, 700, 0.05)
    return sky.pixels


def planet(colors: tuple[str, ...], bands: tuple[int, int], seed: int, ringed: bool) -> Array:
    """Return a globe of radius 1, lit from the upper left, with alpha."""
    reach = 2.1 if ringed else 1.1
    globe = Picture((-reach, -1.1), (reach, 1.1), 80)
    out = globe.distance((0, 0))
    light = (-0.55 * globe.x + 0.45 * globe.y + 0.7 * np.sqrt((1 - out**2).clip(0))).clip(0)
    surface = ramp(noise(globe.size, bands, seed, 4), *colors)
    globe.coat(1, surface * light[..., None] + rgb("#1a1245") * (1 - light[..., None]))
    alpha = globe.inside(out - 1)
    if ringed:
        orbit = np.hypot(globe.x, globe.y / 0.26)
        cover = ((0.38 - abs(orbit - 1.66)) * 25).clip(0, 1) * (0.75 + 0.2 * np.sin(orbit * 24))
        cover *= np.where(globe.y < 0, 1, 1 - alpha)
        globe.coat(np.where(alpha > 0, cover, 1), ramp(orbit - 1.1, "#8f6a78", "#f0cf9c", "#b08a6a"))
        alpha = np.maximum(alpha, cover)
    return np.dstack([globe.pixels, alpha])


def table() -> bytes:
    """The playfield at z = 0, in the cabinet's frame, with the apron over its drain."""
    floor = polygon([(x, y, 0) for x, y in [(-5, -2.5), (6, -2.5), *arc((0.5, 12.5), 5.5, 0, 180, 40)]])
    floor = replace(floor, uvs=(floor.points[..., :2] - (LOW[0], HIGH[1])) / (HIGH[0] - LOW[0], LOW[1] - HIGH[1]))
    frame = slab([(-5.6, -3), (6.6, -3), *arc((0.5, 12.5), 6.1, 0, 180, 40)], 0.6, 0.2).at(z=-0.35)
    return model(
        (Finish(0.9, texture="playfield.png", glow="#fff", strength=0.25), floor),
        (CHROME, frame.painted("#232447", "#565b8f")),
        (Finish(texture="apron.png", unlit=True), card(10.1, 2.7).at(0.05, -1.15, 1.4)),
    )


def flipper() -> bytes:
    """From its hinge, along +Y."""

    def bat(base: float, tip: float, depth: float) -> Shape:
        return slab([*arc((0, 0), base, 180, 360, 8), *arc((0, 1.6), tip, 0, 180, 8)], depth, 0.03)

    body = bat(0.15, 0.09, 0.6) + ball(0.09, 8).at(z=0.3).painted("#59608a")
    return model((Finish(0.3, glow="#888"), body), (Finish(glow=PINK, strength=1.5), bat(0.21, 0.17, 0.4).painted(INK)))


def bumper() -> bytes:
    profile = [(0.62, 0), (0.56, 0.3), (0.48, 0.34), (0.44, 0.3)]
    cap = lathe([(0.44, 0.3), (0, 0.36)], 24).painted(INK)
    return model((CHROME, (lathe(profile, 24).painted("#c9d0ee") + cap).turned("x", 90)))


def files() -> dict[str, bytes]:
    lights = ring(0.66, 0.06, 24).turned("x", 90) + star(5, 0.4, 0.17, 0.1).at(z=0.4).mottled(0.5, 2)
    target = box(1, 1, 1, 0.12).painted("#777", "#fff")
    made = {
        "table.glb": table(),
        "flipper.glb": flipper(),
        "bumper.glb": bumper(),
        "bumper-lights.glb": model((UNLIT, lights)),
        "target.glb": model((UNLIT, target)),
        "space.glb": model((Finish(texture="space.png", unlit=True), card(48, 27))),
    }
    pictures = {make.__name__: make() for make in (playfield, apron, space)}
    pictures["giant"] = planet(("#8f2f4a", "#e0654a", "#ffb87a", "#fff0d0"), (2, 9), 1, ringed=True)
    pictures["ocean"] = planet(("#0f3f9a", "#1f78d0", "#2fa5d8", "#58c27a", "#f0f5e0"), (4, 4), 5, ringed=False)
    pictures["moon"] = planet(("#6a6690", "#b0acd0", "#f0eeff"), (5, 5), 3, ringed=False)
    pictures["lamps"] = lamps()
    made |= {f"{name}.png": png(pixels) for name, pixels in pictures.items()}
    for name in ("giant", "ocean", "moon"):
        made[f"{name}.sheet.json"] = sheet(name, pixelsPerMeter=80)
    return made | {"lamps.sheet.json": sheet("lamps", pixelsPerMeter=100, frameSize=[64, 64])}


def lamps() -> Array:
    """Return white lenses in a row, for the game to colour: a plain one, then X1 to X5."""
    frames = []
    for text in ("", *(f"X{number}" for number in range(1, 6))):
        lens = Picture((-1, -1), (1, 1), 32)
        out = lens.distance((0, 0))
        lens.coat(1, ramp(out, "#fff", "#eee", "#bbb", "#fff"))
        lens.write(text, (0, 0), 0.72, "#000", 0.24)
        frames.append(np.dstack([lens.pixels, lens.inside(out - 0.95)]))
    return np.hstack(frames)


def sheet(name: str, **fields: object) -> bytes:
    return json.dumps({"image": f"{name}.png", "filter": "linear", **fields}).encode() + b"\n"
