"""The games' music. Each piece is a loop of eight bars, and the layers of one piece are equally long."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from art.pictures import Array
from art.synth import FLUTE, SAW, SQUARE, arranged, hertz, noise, struck, together, tone

Instrument = Callable[[int, float], Array]  # from a note and its seconds
Notes = Iterator[tuple[float, Array]]
MAJOR, MINOR = (0, 4, 7, 12, 16, 19), (0, 3, 7, 12, 15, 19)
Chords = Sequence[tuple[int, Sequence[int]]]  # a root and its intervals, for each bar
STEPS = 8  # in a bar


@cache
def lute(note: int, seconds: float) -> Array:
    return struck(tone(hertz(note), seconds + 0.6, SAW[:8], mellowing=4), 4)


@cache
def pipe(note: int, seconds: float) -> Array:
    return struck(tone(hertz(note), seconds + 0.08, FLUTE), 0.8, attack=0.04)


@cache
def chip(note: int, seconds: float) -> Array:
    return struck(tone(hertz(note), seconds + 0.05, SQUARE, mellowing=1.5), 2)


@cache
def bass(note: int, seconds: float) -> Array:
    return struck(tone(hertz(note), seconds, SAW[:10], mellowing=3), 1.5, attack=0.006)


def line(instrument: Instrument, level: float, step: float, score: str, root: int, scale: Sequence[int]) -> Notes:
    """Play a score with a character for each step: a digit is a place in the scale, `-` holds, and `.` rests."""
    score = score.replace(" ", "")
    for index, sign in enumerate(score):
        if sign.isdigit():
            rest = score[index + 1 :]
            held = 1 + len(rest) - len(rest.lstrip("-"))
            yield index * step, level * instrument(root + scale[int(sign)], held * step)


def backing(instrument: Instrument, level: float, step: float, figure: str, chords: Chords, shift: int = 0) -> Notes:
    """Play one bar's figure on each chord."""
    for bar, (root, intervals) in enumerate(chords):
        for start, wave in line(instrument, level, step, figure, root + shift, intervals):
            yield bar * STEPS * step + start, wave


def drums(level: float, step: float, figure: str) -> Notes:
    """Repeat a figure of kicks, snares and hats for eight bars."""
    kit = {
        "k": struck(tone((150, 60, 48, 45), 0.18), 3),
        "s": together(0.5 * struck(noise(0.15, 900, 6000)), 0.4 * struck(tone((220, 170), 0.09))),
        "h": 0.2 * struck(noise(0.05, 5500, 10_000)),
    }
    return ((index * step, level * kit[figure[index % len(figure)]]) for index in range(8 * STEPS))


def piece(step: float, *parts: Notes) -> Array:
    """Loop the parts, with a faint echo."""
    loop = 8 * STEPS * step
    dry = arranged((note for part in parts for note in part), loop)
    return arranged([(0, dry), (3 * step, 0.16 * dry)], loop)


def courtyard() -> dict[str, Array]:
    """A lute and a pipe in D; and drums for a chase."""
    step, scale = 0.3, (0, 2, 4, 5, 7, 9, 11, 12, 14, 16)
    d, g, a, b = (50, MAJOR), (43, MAJOR), (45, MAJOR), (47, MINOR)
    chords = (d, g, d, a, b, g, a, d)
    tune = "4--57-42 3-5-7--. 4-2-0-24 1---..12 2-5-7-65 3--57-53 4-6-8-64 7-----.."
    return {
        "music": piece(step, backing(lute, 0.6, step, "02343232", chords), line(pipe, 0.5, step, tune, 62, scale)),
        "chase": piece(step, drums(1, step, "khskkhss"), backing(bass, 0.6, step, "00200232", chords)),
    }


def pinball() -> dict[str, Array]:
    """Slow arpeggios in A minor; and a beat for multiball."""
    step = 0.25
    chords = ((45, MINOR), (45, MINOR), (41, MAJOR), (41, MAJOR), (48, MAJOR), (43, MAJOR), (45, MINOR), (40, MAJOR))
    calm = backing(chip, 0.3, step, "02354523", chords, 12), backing(bass, 0.7, step, "0--0-.2-", chords)
    fast = drums(1, step, "khshkksh"), backing(chip, 0.25, step, "5.45.435", chords, 24)
    return {"music": piece(step, *calm), "multiball": piece(step, *fast)}


def racer() -> dict[str, Array]:
    step, scale = 0.2, (0, 2, 4, 5, 7, 9, 10, 12, 14, 16)
    e, d, a = (40, MAJOR), (38, MAJOR), (45, MAJOR)
    tune = "7-47-479 7-4-2-4. 6-36-368 7-5-3--. 7-47-479 9-8-7-4. 6-8-6-35 7---..45"
    low = backing(bass, 0.7, step, "00300323", (e, e, d, a, e, e, d, a))
    return {"music": piece(step, drums(0.9, step, "khshkksh"), low, line(chip, 0.4, step, tune, 64, scale))}


def swarm() -> dict[str, Array]:
    """A pulse in C minor; and what joins it in a surge."""
    step = 0.22
    c, flat, f, g = (36, MINOR), (32, MAJOR), (41, MINOR), (43, MAJOR)
    chords = (c, c, flat, flat, f, f, g, g)
    calm = backing(bass, 0.8, step, "00300302", chords), backing(pipe, 0.3, step, "3--4--2-", chords, 24)
    surge = drums(1, step, "khskkhsh"), backing(chip, 0.3, step, "03453454", chords, 24)
    return {"music": piece(step, *calm), "surge": piece(step, *surge)}
