"""The kernel that works out, from each particle's birth and age, where it is and how it looks."""

import math

from talos.ecs import kernel
from talos.math import Vec3
from talos.particles.births import AGE, COLOR, KIND, LIFE, LUCK, PLACE, SCALE, VELOCITY, Column, put, vector

# A row of the table of looks.
GRAVITY, DRAG, SWAY, SPIN, VARIATION, STRETCH, PICK, STYLE, SHEET, LOOK_FLOATS = 0, 3, 4, 5, 6, 7, 8, 9, 12, 13
# Each spray has a ramp of this many steps over a life: red, green, blue, opacity, size, and brightness for a tint.
STEPS = 61
# A row of the quads, as shaders/particle.glsl takes it.
ATTRIBUTES = {"center": 3, "size": 1, "streak": 3, "angle": 1, "color": 4, "style": 3, "fate": 2}


def _along(ramp: Column, channel: int, share: float) -> float:
    step = min(int(share * (STEPS - 1)), STEPS - 2)
    low = float(ramp[step, channel])
    return low + (float(ramp[step + 1, channel]) - low) * (share * (STEPS - 1) - step)


def _another(luck: float, salt: float) -> float:
    """Return a second number from 0 to 1 out of a particle's one."""
    return luck * salt - math.floor(luck * salt)


@kernel("i8(const f4[:, ::1], const f8[:, ::1], const f8[:, :, ::1], const f8[:, ::1], f8, b1, f4[:, ::1], i8[::1])")
def place(
    pool: Column, looks: Column, ramps: Column, clip: Column, lag: float, flat: bool, quads: Column, order: Column
) -> int:
    """Fill `quads` with the particles in view as they were `lag` seconds ago, and return how many there are.

    `clip` has the camera's planes. `order` gets keys that sort by texture, then far to near, and end in the row.
    """
    count = 0
    for index in range(len(pool)):
        born = pool[index]
        age, life, luck, scale = float(born[AGE]) - lag, float(born[LIFE]), float(born[LUCK]), float(born[SCALE])
        if not 0 <= age < life:
            continue
        look, ramp, share = looks[int(born[KIND])], ramps[int(born[KIND])], age / life
        drag, velocity, pull = look[DRAG], vector(born, VELOCITY), vector(look, GRAVITY) * scale
        left = math.exp(-drag * age)
        coasted = (1 - left) / drag if drag > 1e-3 else age
        fallen = (age - coasted) / drag if drag > 1e-3 else age * age / 2
        moved, speed = velocity * coasted + pull * fallen, velocity * left + pull * coasted
        if look[SWAY] > 0:
            beat, phase = age * (1.5 + 2 * _another(luck, 17.0)), _another(luck, 131.0) * math.tau
            sway = Vec3(math.sin(beat + phase), 0.0, math.cos(beat * 0.8 + 3 * phase))
            moved += sway * (look[SWAY] * scale * min(age * 2, 1.0))
        at = vector(born, PLACE) + (Vec3(moved.x, moved.y, 0.0) if flat else moved)
        size = _along(ramp, 4, share) * scale * (1 + look[VARIATION] * (_another(luck, 53.0) - 0.5))
        streak = speed * min(look[STRETCH], age)
        reach, seen = size + streak.length(), size > 0
        for plane in range(len(clip)):
            seen = seen and at.dot(vector(clip[plane], 0)) + clip[plane, 3] > -reach
        if not seen:
            continue
        quad = quads[count]
        put(quad, 0, at)
        put(quad, 4, streak)
        quad[3], quad[7] = size, 0.0
        if look[SPIN] > 0:
            quad[7] = _another(luck, 311.0) * math.tau + look[SPIN] * age * (2 * _another(luck, 719.0) - 1)
        for channel in range(3):
            if born[COLOR] >= 0:
                quad[8 + channel] = born[COLOR + channel] * _along(ramp, 5, share)
            elif look[PICK]:
                quad[8 + channel] = ramp[min(max(int(luck * STEPS), 0), STEPS - 1), channel]
            else:
                quad[8 + channel] = _along(ramp, channel, share)
        quad[11], quad[15], quad[16] = _along(ramp, 3, share), luck, share
        put(quad, 12, vector(look, STYLE))
        depth = min(max(at.dot(vector(clip[0], 0)) + clip[0, 3], 0.0) * 1024, 2.0**30 - 1)
        order[count] = (int(look[SHEET]) << 47) | ((2**30 - 1 - int(depth)) << 17) | count
        count += 1
    return count
