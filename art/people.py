"""The courtyard's hero and guard. Each gait is made for a speed at which the game moves them."""

from art import motions
from art.glb import Finish
from art.motions import Gait
from art.shapes import Shape, ball, box, cylinder, lathe, ring, slab, star
from art.skeleton import Build, Clip, Part, bending, paired, rigid, skinned

FOLDER = "games/courtyard/assets"

CLOTH, STEEL = Finish(0.65), Finish(0.35, 0.5)
SKIN, LEATHER, TEAL, BRASS, PLATE = "#f6c9a0", "#5c3b22", "#2a9d8f", "#e7b83f", "#c9d0da"

HERO = Build(hip=(0.15, 0.62), ankle=0.1, waist=0.66, neck=1.04, shoulder=(0.27, 0.94), elbow=(0.35, 0.76))
HERO_GAITS = {
    "walk": Gait(1.6, 0.52, 0.5, tuck=38, crouch=0.09, bounce=0.035, lean=3, swing=26, elbow=18),
    "run": Gait(6.0, 0.42, 0.135, tuck=60, crouch=0.14, bounce=-0.025, lean=12, swing=50, elbow=65),
    "sprint": Gait(9.6, 0.36, 0.112, tuck=66, crouch=0.17, bounce=-0.02, lean=22, swing=62, elbow=75),
}
GUARD = Build(hip=(0.14, 0.78), ankle=0.1, waist=0.86, neck=1.3, shoulder=(0.31, 1.2), elbow=(0.39, 0.99))
GUARD_GAITS = {
    "walk": Gait(1.6, 0.68, 0.5, tuck=38, crouch=0.085, bounce=0.04, lean=0, swing=24, elbow=14),
    "run": Gait(4.2, 0.54, 0.23, tuck=62, crouch=0.125, bounce=-0.035, lean=13, swing=45, elbow=65),
}


def repertoire(build: Build, gaits: dict[str, Gait]) -> dict[str, Clip]:
    moves = {move.__name__: move(build) for move in (motions.idle, motions.jump, motions.fall)}
    return moves | {name: motions.stride(build, gait) for name, gait in gaits.items()}


def limbs(build: Build, sleeve: Shape, hand: Shape, hose: str) -> list[Part]:
    x, top = build.hip
    heights = (build.ankle, build.knee - 0.07, build.knee, build.knee + 0.07, top)
    leg = lathe(list(zip((0.075, 0.085, 0.09, 0.095, 0.1), heights, strict=True)), 7, True).at(x).painted(hose)
    boot = ball(0.15, 8).scaled(0.9, 0.75, 1.4).at(x, 0.11, -0.05).painted(LEATHER)
    return paired(
        lambda side: [
            bending(f"{side}-arm", f"{side}-forearm", build.elbow[1], 0.08, sleeve, hand),
            bending(f"{side}-thigh", f"{side}-shin", build.knee, 0.07, leg),
            rigid(f"{side}-foot", boot),
        ]
    )


def hero() -> bytes:
    tunic = lathe([(0, 0.45), (0.36, 0.46), (0.33, 0.68), (0.24, 1), (0, 1.06)], 12, True).painted("#d9622b", "#ff9445")
    hat = lathe([(0, 1.44), (0.46, 1.42), (0.46, 1.45), (0.26, 1.52), (0.2, 1.7), (0, 1.78)], 12, True)
    head = rigid(
        "head",
        ball(0.29, 12).at(y=1.27).painted(SKIN),
        ball(0.29, 10).at(0, 1.3, 0.05).painted("#6a4324"),
        ball(0.04, 6).scaled(1, 1.5, 0.7).at(0.11, 1.29, -0.27).painted("#1d2b45").mirrored(),
        ball(0.05, 6).at(0, 1.22, -0.29).painted("#eeb088"),
        hat.painted("#e8d3a0", "#f7ecd0"),
        ring(0.245, 0.035, 12).at(y=1.55).painted(TEAL),
        ball(0.05, 6).scaled(0.5, 4.5, 1.4).turned("x", 35).at(0.24, 1.7, 0.14).painted("#e8505b"),
    )
    kit = rigid(
        "chest",
        ring(0.22, 0.07, 12).at(y=1.01).painted(TEAL),
        box(0.42, 0.42, 0.22, 0.05).at(0, 0.76, 0.38).painted("#7a4e2a", "#a56f3e"),
        cylinder(0.09, 0.54, 8).turned("z", 90).at(0.27, 1.03, 0.4).painted(TEAL),
    )
    trunk = bending("chest", "hips", 0.52, 0.16, tunic, ring(0.335, 0.035, 12).at(y=0.63).painted(LEATHER))
    sleeve = ball(0.1, 8).scaled(1, 2.4, 1).turned("z", 22).at(0.34, 0.78).painted("#f07f38")
    parts = [head, kit, trunk, *limbs(HERO, sleeve, ball(0.085, 6).at(0.43, 0.56).painted(SKIN), "#3b4763")]
    return skinned(HERO, repertoire(HERO, HERO_GAITS) | {"cheer": motions.cheer(HERO)}, (CLOTH, parts))


def guard() -> bytes:
    coat = lathe([(0, 0.62), (0.33, 0.63), (0.29, 0.86), (0.32, 1.1), (0.22, 1.3), (0, 1.34)], 12, True)
    belt = ring(0.29, 0.035, 12).at(y=0.84).painted("#2b2530") + box(0.11, 0.1, 0.04).at(0, 0.84, -0.32).painted(BRASS)
    badge = star(8, 0.13, 0.065, 0.04).turned("y", 180).at(0, 1.07, -0.31).painted("#ffd45e")
    face = rigid(
        "head",
        ball(0.25, 12).at(y=1.5).painted("#eebb92"),
        ball(0.035, 6).scaled(1, 1.3, 0.7).at(0.095, 1.54, -0.23).painted("#1d2b45").mirrored(),
        ball(0.055, 6).at(0, 1.47, -0.25).painted("#e09a78"),
        ball(0.04, 6).scaled(2.4, 1, 1).turned("z", -18).at(0.085, 1.4, -0.22).painted("#3a2a20").mirrored(),
        ball(0.06, 8).scaled(0.8, 1.9, 3.6).turned("x", 15).at(0, 1.88, 0.06).painted("#a8322d", "#f0584a"),
    )
    sleeve = ball(0.095, 8).scaled(1, 2.7, 1).turned("z", 18).at(0.38, 1.01).painted("#8f2a28")
    pole = cylinder(0.022, 1.85, 5).at(0.46, 0.3).painted("#7a4e2a")
    blade = slab([(0, 1.88), (0.2, 1.8), (0.24, 1.95), (0.2, 2.1), (0, 2.02)], 0.03).turned("y", 90)
    point = lathe([(0.02, 2.12), (0.05, 2.2), (0, 2.42)], 4).faceted()

    def held(shape: Shape) -> Part:
        """The halberd stands upright once the forearm is level."""
        return rigid("right-forearm", shape.at(y=-1).turned("x", -80).at(y=0.76))

    helmet = lathe([(0, 1.6), (0.37, 1.57), (0.37, 1.6), (0.26, 1.66), (0.2, 1.79), (0, 1.86)], 12, True)
    pauldron = ball(0.135, 8).scaled(1.1, 0.8, 1).at(0.32, 1.21).painted(PLATE)
    cloth = [
        face,
        bending("chest", "hips", 0.72, 0.16, coat.painted("#8f2a28", "#cf463b"), belt, badge),
        held(pole),
        *limbs(GUARD, sleeve, ball(0.085, 6).at(0.46, 0.76).painted(LEATHER), "#2b2f3d"),
    ]
    steel = [
        rigid("head", helmet.painted("#9aa3b0", PLATE)),
        rigid("chest", ring(0.19, 0.06, 12).at(y=1.3).painted(PLATE), pauldron.mirrored()),
        held((blade + point).at(0.46).painted(PLATE)),
    ]
    clips = {name: carrying(clip) for name, clip in repertoire(GUARD, GUARD_GAITS).items()}
    return skinned(GUARD, clips, (CLOTH, cloth), (STEEL, steel))


def carrying(clip: Clip) -> Clip:
    """Keep the right forearm level, and that arm's swing small."""
    arm = {"right-arm": (0.2 * clip.turns["right-arm"][0], 0, 3), "right-forearm": (76, 0, 0)}
    return clip._replace(turns={**clip.turns, **arm})


def files() -> dict[str, bytes]:
    return {"hero.glb": hero(), "guard.glb": guard()}
