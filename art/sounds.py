"""The sounds of every game and template. Each is given its peak here, so that a game can play it as it is."""

from collections.abc import Sequence

import numpy as np

from art import music
from art.pictures import Array
from art.synth import FLUTE, SAW, SQUARE, arranged, bell, clock, hertz, noise, ogg, struck, together, tone

FOLDER = "."
Bank = dict[str, tuple[Array, float]]  # by name, a sound and its peak


def chimes(notes: Sequence[int], gap: float, ring: float) -> Array:
    return arranged((index * gap, bell(note, ring)) for index, note in enumerate(notes))


def jingle(notes: Sequence[int], gap: float, last: float) -> Array:
    """Play notes on a square wave, and hold the last."""
    lengths = [gap] * (len(notes) - 1) + [last]
    return arranged((index * gap, music.chip(note, lengths[index])) for index, note in enumerate(notes))


def fanfare() -> Array:
    call = ((0, 67, 0.14), (0.14, 72, 0.14), (0.28, 76, 0.14), (0.42, 79, 0.28), (0.7, 76, 0.14))
    notes = (*call, *((0.84, note, 1.1) for note in (60, 72, 76, 79, 84)))
    return arranged((at, struck(tone(hertz(note), long + 0.05, SAW[:7], 0.6), 2, 0.015)) for at, note, long in notes)


def thud(pitch: float, seconds: float, grit: float, seed: int = 0) -> Array:
    body = struck(tone((pitch, 0.6 * pitch, 0.5 * pitch), seconds, FLUTE))
    return together(body, grit * struck(noise(0.7 * seconds, 300, 2600, seed), 7))


def whoosh(seconds: float, attack: float) -> Array:
    """Noise that darkens as it dies."""
    bands = ((2000, 6000, 0.4, 9), (500, 2000, 0.8, 6), (60, 500, 1, 3))
    return together(*(level * struck(noise(seconds, low, high), decay, attack) for low, high, level, decay in bands))


def coin() -> Array:
    return chimes((83, 88), 0.07, 0.45)


def hop() -> Array:
    return struck(tone((240, 430, 620), 0.18, FLUTE), 2.5, 0.008)


def tumble() -> Array:
    return struck(tone((700, 420, 130), 0.5, SQUARE[:5]), 2)


def fountain() -> Array:
    """A hiss, and bubbles, each of which rises in pitch."""
    chance = np.random.RandomState(1)
    drops = zip(chance.uniform(0, 3, 170), 500 * 4 ** chance.rand(170), chance.rand(170), strict=True)
    bubbles = arranged(((at, size * struck(tone((pitch, 1.5 * pitch), 0.05), 4)) for at, pitch, size in drops), 3)
    return bubbles + 0.5 * noise(3, 500, 4500)


def portcullis() -> Array:
    """A ratchet for as long as the gate rises, and a clank."""
    clicks = [(0.11 * n, 0.4 * together(bell(62 + 3 * (n % 2), 0.1), thud(170, 0.08, 1, n))) for n in range(20)]
    rumble = 0.35 * struck(noise(2.5, 45, 260), 0.3, 0.2)
    return arranged([*clicks, (0, rumble), (2.25, together(thud(110, 0.4, 0.7), 0.5 * bell(50, 0.7)))])


def engine() -> Array:
    """One second of firing at 60 Hz. Every partial fits the second a whole number of times, so it loops."""
    uneven = 1 + 0.25 * np.sin(2 * np.pi * 15 * clock(1))
    firing = tone(60, 1, [n**-0.9 * (1.5 if n in (2, 4, 7) else 1) for n in range(1, 25)])
    return uneven * (firing + 0.4 * tone(30, 1, SQUARE)) + 0.25 * noise(1, 150, 1200)


def squeal() -> Array:
    angle = 2 * np.pi * 880 * clock(1) + 9 * noise(1, 6, 30)
    return np.sin(angle) + 0.4 * np.sin(2 * angle) + 0.15 * np.sin(3 * angle) + 0.6 * noise(1, 600, 2800)


def layers(piece: dict[str, Array], peak: float) -> Bank:
    return {name: (wave, peak) for name, wave in piece.items()}


def courtyard() -> Bank:
    return layers(music.courtyard(), 0.14) | {
        "step": (thud(150, 0.09, 0.9), 0.15),
        "jump": (hop(), 0.14),
        "land": (thud(120, 0.18, 0.7), 0.2),
        "coin": (coin(), 0.25),
        "fountain": (fountain(), 0.2),
        "gate": (portcullis(), 0.28),
        "alarm": (jingle((74, 81), 0.08, 0.25), 0.15),
        "caught": (jingle((62, 61, 60, 55), 0.14, 0.45), 0.18),
        "win": (fanfare(), 0.38),
    }


def pinball() -> Bank:
    return layers(music.pinball(), 0.13) | {
        "flipper": (thud(190, 0.09, 1.2), 0.18),
        "plunger": (together(thud(140, 0.15, 1), 0.5 * struck(tone((160, 520), 0.3, SAW[:6]), 4)), 0.3),
        "bumper": (together(thud(200, 0.1, 0.5), bell(76, 0.4)), 0.22),
        "sling": (together(thud(260, 0.07, 1), 0.7 * struck(tone((900, 300), 0.13, SQUARE))), 0.18),
        "target": (together(thud(320, 0.06, 1), chimes((81, 88), 0.05, 0.3)), 0.2),
        "rollover": (chimes((84, 88, 93), 0.05, 0.25), 0.2),
        "drained": (tumble(), 0.18),
        "bonus": (jingle((69, 72, 76, 81, 76, 81, 84, 88), 0.07, 0.4), 0.22),
        "over": (jingle((76, 72, 69, 68, 57), 0.2, 0.7), 0.25),
    }


def racer() -> Bank:
    crunch = together(thud(110, 0.35, 1.6), 0.3 * bell(57, 0.3), 0.2 * bell(63.5, 0.25))
    return layers(music.racer(), 0.15) | {
        "engine": (engine(), 0.13),
        "skid": (squeal(), 0.08),
        "boost": (together(whoosh(0.9, 0.08), 0.3 * struck(tone((150, 700), 0.7, SAW[:6]), 3, 0.05)), 0.22),
        "crash": (crunch, 0.28),
        "beep": (struck(tone(440, 0.3, SQUARE[:5]), 1), 0.2),
        "checkpoint": (chimes((83, 88, 92), 0.06, 0.4), 0.2),
        "finish": (fanfare(), 0.28),
    }


def swarm() -> Bank:
    return layers(music.swarm(), 0.13) | {
        "shot": (struck(tone((1500, 600, 330), 0.1, FLUTE), 3.5), 0.06),
        "pop": (thud(330, 0.08, 1.1), 0.09),
        "gem": (bell(91, 0.12), 0.06),
        "bite": (together(thud(130, 0.22, 1.2), 0.6 * struck(tone((180, 70), 0.2, SAW), 3)), 0.22),
        "nova": (together(whoosh(1.1, 0.01), struck(tone((600, 110, 55, 40), 1.1, FLUTE), 3)), 0.24),
        "level": (jingle((72, 75, 79, 84), 0.07, 0.3), 0.14),
        "won": (fanfare(), 0.35),
        "lost": (together(whoosh(1.6, 0.005), 0.7 * jingle((60, 56, 55, 48), 0.22, 0.8)), 0.3),
    }


def starter() -> Bank:
    return {"coin": (coin(), 0.4), "fall": (tumble(), 0.3), "win": (fanfare(), 0.5)}


def files() -> dict[str, bytes]:
    banks = {f"games/{game.__name__}": game() for game in (courtyard, pinball, racer, swarm)}
    banks |= {"talos/cli/templates/3d": starter(), "talos/cli/templates/2d": starter() | {"jump": (hop(), 0.25)}}
    return {f"{folder}/sounds/{name}.ogg": ogg(*made) for folder, bank in banks.items() for name, made in bank.items()}
