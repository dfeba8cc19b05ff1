"""The swarm: it hatches, flocks, hunts, bites and dies."""

import math

from loot import drop_loot
from state import Enemy, Outcome, Player, Round

import talos
from talos import Mesh, Near, Quat, Transform, Vec3, Velocity

SIGHT = 0.9  # metres within which an enemy heeds another
SEPARATION, ALIGNMENT, COHESION = 22.0, 5.0, 9.0
PACKED, JAMMED = 2.2, 3.2  # pressures at which it stops turning to the ship, and stops dead: they bound the density
SCENT = 16.0  # metres within which it hunts even in a calm
CRUISE, CHARGE = 3.5, 5.5  # metres a second
BITE = 5.0  # hull
ARMS = 5

TEAL, VIOLET = Vec3(0, 0.75, 0.9), Vec3(0.3, 0.05, 1.2)
CRIMSON, FLAME = Vec3(0.8, 0, 0.22), Vec3(1.4, 0.16, 0)


def bearing(angle: float) -> Vec3:
    return Vec3(math.cos(angle), 0, math.sin(angle))


@talos.system
def hatch(round: Round, player: Player, me: talos.Self) -> None:
    """Keep the crowd whole. A round opens on a spiral of them; later ones stream in from gates on the rim."""
    while round.missing > 0 and round.outcome != Outcome.WON:
        round.missing -= 1
        out = math.sqrt(me.uniform(0.16, 1)) if round.time == 0 else me.uniform(0.94, 1)
        angle = me.randint(1, ARMS) * math.tau / ARMS - 3 * out + 0.1 * round.time + me.uniform(-0.3, 0.3)
        place = bearing(angle) * (out * round.radius)
        if place.distance(player.position) < SCENT:
            place = -place
        size = 2.2 if me.random() < 0.004 + 0.012 * round.minutes else me.uniform(0.85, 1.15)
        me.spawn(
            Transform(position=place, scale=Vec3(0.34, 0.26, 0.85) * size),
            Velocity(linear=bearing(angle + 2) * CRUISE),
            Enemy(health=size * size * size * (0.6 + 0.8 * round.minutes), size=size),
            Mesh("enemy", cast_shadow=False),
        )


@talos.system(parallel=True)
def flock(
    t: Transform,
    v: Velocity,
    enemy: Enemy,
    crowd: Near[Transform, Velocity, Enemy],
    player: Player,
    round: Round,
    dt: float,
) -> None:
    """Steer by the three rules of boids, and towards the ship."""
    apart, heading, middle = Vec3(0, 0, 0), Vec3(0, 0, 0), Vec3(0, 0, 0)
    count, pressure = 0, 0.0
    for _, other, motion, _ in crowd.within(t.position, SIGHT):  # itself too, so count is never 0
        offset = other.position - t.position
        closeness = 1 - offset.length_squared() * (1 / SIGHT**2)
        push = closeness * closeness
        apart -= offset * push
        heading += motion.linear
        middle += offset
        pressure += push
        count += 1
    steer = apart * (SEPARATION * pressure) + (heading / count - v.linear) * ALIGNMENT + middle * (COHESION / count)

    way = player.position - t.position
    reach = min(SCENT, 1.5 * round.time) + round.surge * 2 * round.radius  # a round opens gently
    hunting = round.outcome == Outcome.PLAYING and way.length() < reach
    enemy.anger += (hunting - enemy.anger) * 2 * dt
    room = max(0.0, (PACKED - pressure) / (PACKED - 1))  # 1 when it is alone
    speed = CRUISE + (CHARGE + 0.6 * round.minutes - CRUISE) * enemy.anger
    steer += (way.normalized() * speed - v.linear * enemy.anger) * (room * (0.22 + 3 * enemy.anger))
    throttle = min(1.0, max(0.0, (JAMMED - pressure) / (JAMMED - PACKED)))
    steer += (v.linear.normalized() * (speed * throttle) - v.linear) * 2
    if t.position.length() > round.radius - 1:
        steer -= t.position.normalized() * 20
    v.linear = (v.linear + steer * dt).clamp_length(1.5 * speed)


@talos.system(parallel=True)
def swim(t: Transform, v: Velocity, enemy: Enemy, mesh: Mesh, dt: float) -> None:
    """Move, face the way, and take a colour from it, so that each flock has its own."""
    t.position += v.linear * dt
    ahead = v.linear.normalized()
    t.rotation = Quat(0, -ahead.x, 0, 1.001 - ahead.z).normalized()  # from -Z to `ahead`, with no trigonometry
    hue = 0.5 + 0.5 * ahead.x
    colour = TEAL.lerp(VIOLET, hue).lerp(FLAME.lerp(CRIMSON, hue), enemy.anger)
    mesh.tint = mesh.tint.lerp(colour, 0.15)  # so the flash of a hit fades


@talos.system
def perish(t: Transform, enemy: Enemy, player: Player, round: Round, me: talos.Self) -> None:
    """An enemy dies of its wounds, or by biting the ship. A win sends a wave through those that are left."""
    distance = t.position.distance(player.position)
    if round.outcome == Outcome.PLAYING and distance < 0.7 + 0.3 * enemy.size:
        if player.hurt == 0:
            player.hull -= BITE * enemy.size
            player.hurt = 0.2
    elif enemy.health <= 0 or (round.outcome == Outcome.WON and distance < 20 * (round.time - round.seconds)):
        round.kills += round.outcome == Outcome.PLAYING
        drop_loot(t.position, enemy.size, me)
    else:
        return
    round.missing += 1
    me.despawn()
