"""The player's ship: it moves by the stick, and its guns aim themselves."""

import math

from loot import GLOW
from state import Bullet, Enemy, Fleeting, Outcome, Player, Round, Ship

import talos
from talos import Lookup, Mesh, Near, Quat, Transform, Vec3, Velocity

SPEED = 8.0  # metres a second
RANGE = 16.0  # metres
BULLET_SPEED, BULLET_RADIUS = 30.0, 0.6
NOVA_SECONDS, NOVA_BULLETS = 9.0, 150
GOLD, ICE, FLASH = Vec3(2.2, 1.5, 0.3), Vec3(0.9, 1.8, 2.6), Vec3(6, 6, 6)


def yaw_of(way: Vec3) -> float:
    return math.atan2(-way.x, -way.z)


@talos.system(with_=[Ship])
def pilot(t: Transform, keys: talos.Input, player: Player, round: Round, dt: float) -> None:
    stick = keys.axis("move").clamp_length(1)
    way = Vec3(stick.x, 0, -stick.y)
    if round.outcome != Outcome.LOST and way.length() > 0:
        player.position = (player.position + way * SPEED * dt).clamp_length(round.radius - 1)
        player.yaw += ((yaw_of(way) - player.yaw + math.pi) % math.tau - math.pi) * 14 * dt  # the short way round
    player.hurt = max(0.0, player.hurt - dt)
    t.position, t.rotation = player.position, Quat.from_yaw(player.yaw)
    t.scale = Vec3(1, 1, 1) * (0.01 if round.outcome == Outcome.LOST else 1 + 3 * player.hurt)


def fan(start: Vec3, yaw: float, gap: float, count: int, hits: int, colour: Vec3, me: talos.Self) -> None:
    """Fire `count` bullets, `gap` radians apart, either side of `yaw`."""
    for index in range(count):
        turn = Quat.from_yaw(yaw + (index - (count - 1) / 2) * gap)
        me.spawn(
            Transform(position=start.with_y(0.1), rotation=turn, scale=Vec3(0.36, 0.36, 2)),
            Velocity(linear=turn.forward() * BULLET_SPEED),
            Bullet(hits),
            Fleeting(life=RANGE / BULLET_SPEED),
            Mesh("gem", GLOW, tint=colour, cast_shadow=False),
        )


@talos.system
def shoot(
    player: Player,
    round: Round,
    keys: talos.Input,
    crowd: Near[Transform, Enemy],
    places: Lookup[Transform],
    me: talos.Self,
    dt: float,
) -> None:
    """Each level adds to a volley's bullets, to how many enemies each goes through, and to the rate of fire."""
    if round.outcome != Outcome.PLAYING:
        return
    player.reload -= dt
    player.recharge -= dt
    if player.reload <= 0 and (target := crowd.nearest(player.position, RANGE)):
        aim = yaw_of(places[target].position - player.position)
        fan(player.position, aim, 0.13, 3 + player.level, 3 + player.level // 2, GOLD, me)
        player.reload = 1 / (7 + 0.4 * player.level)
    if player.recharge <= 0 and keys.pressed("nova"):
        fan(player.position, 0.0, math.tau / NOVA_BULLETS, NOVA_BULLETS, 10 + 2 * player.level, ICE, me)
        player.recharge = NOVA_SECONDS


@talos.system
def strike(
    t: Transform,
    bullet: Bullet,
    crowd: Near[Transform, Enemy],
    enemies: Lookup[Enemy],
    meshes: Lookup[Mesh],
    me: talos.Self,
) -> None:
    for handle, _, _ in crowd.within(t.position, BULLET_RADIUS):
        if enemies[handle].health > 0:  # the crowd's copy would not show this tick's hits
            enemies[handle].health -= 1
            meshes[handle].tint = FLASH
            bullet.hits -= 1
            if bullet.hits == 0:
                me.despawn()
                break
