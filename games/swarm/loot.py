"""What the dead leave: sparks, gems and repairs."""

from state import Fleeting, Outcome, Pickup, Player, Round

import talos
from talos import Material, Mesh, Transform, Vec3, Velocity

GLOW = Material(shading="unlit")  # a mesh's tint gives the colour
EMBER, GREEN, WHITE = Vec3(2.5, 0.7, 0.1), Vec3(0.15, 1.6, 0.25), Vec3(2, 2, 2)
FADE = 0.25  # seconds


def drop_loot(place: Vec3, size: float, me: talos.Self) -> None:
    for _ in range(int(2 * size * size)):
        me.spawn(
            Transform(position=place, scale=Vec3(0.4, 0.4, 0.4)),
            Velocity(linear=Vec3(me.uniform(-5, 5), me.uniform(1, 9), me.uniform(-5, 5))),
            Fleeting(life=me.uniform(0.25, 0.5)),
            Mesh("gem", GLOW, tint=EMBER, cast_shadow=False),
        )
    luck = me.random()
    if luck < 0.12 * size * size:
        repair = luck < 0.0008
        me.spawn(
            Transform(position=place.with_y(0.4), scale=Vec3(1, 1, 1) if repair else Vec3(0.4, 0.7, 0.4)),
            Velocity(),
            Pickup(repair=15) if repair else Pickup(gems=1),
            Fleeting(life=14),
            Mesh("repair" if repair else "gem", GLOW, tint=WHITE if repair else GREEN, cast_shadow=False),
        )


@talos.system
def collect(t: Transform, v: Velocity, pickup: Pickup, player: Player, round: Round, me: talos.Self) -> None:
    """Pickups fly to a ship that comes near. Enough gems make a level."""
    way = player.position - t.position
    pulled = round.outcome == Outcome.PLAYING and way.length() < 4 + 0.2 * player.level
    v.linear = v.linear.lerp(way.normalized() * 24 * pulled, 0.2)
    if pulled and way.length() < 1:
        me.despawn()
        player.hull = min(player.full_hull, player.hull + pickup.repair)
        player.gems += pickup.gems
        if player.gems >= player.gems_needed:
            player.gems = 0
            player.level += 1
            player.recharge = 0


@talos.system
def fly(t: Transform, v: Velocity, fleeting: Fleeting, me: talos.Self, dt: float) -> None:
    t.position += v.linear * dt
    fleeting.life -= dt
    if fleeting.life < FADE:
        t.scale *= 0.9
    if fleeting.life <= 0:
        me.despawn()
