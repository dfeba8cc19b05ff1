"""The raycast vehicle."""

import math

import pytest
from pytest import approx

import talos
from talos import Collider, Controller, Drift, Quat, RigidBody, Vec3, Vehicle, Wheel
from talos.game import check

BODY = (1.8, 0.6, 4)


@pytest.fixture
def lot(game):
    """A game with a wide floor whose top is at y = 0."""
    game.spawn(Collider(), id="floor", position=(0, -0.5, 0), scale=(900, 1, 900))
    return game


def park(game, size=BODY, mass=1200, at=(0, 1, 0), rotation=None, **props):
    car = game.spawn(Collider(size=size), RigidBody(mass=mass), Vehicle(**props), position=at, rotation=rotation)
    game.step(90)
    return car


def hold(game, ticks, **actions):
    for action, value in actions.items():
        game.input.axis(action, value, frames=ticks)
    game.step(ticks)


def launch(game, car, speed):
    car.velocity = car.rotation.forward() * speed
    game.step()


@pytest.mark.parametrize(
    ("size", "mass"), [(BODY, 1200), (BODY, 1), ((0.2, 0.08, 0.4), 2), ((2.5, 3, 9), 12_000), ((1, 1, 1), 50)]
)
def test_any_car_settles_on_its_wheels_and_takes_a_hard_turn_upright(lot, size, mass):
    car = park(lot, size, mass, at=(0, size[1] / 2 + 0.4, 0))
    assert car.position.y == approx(size[1] / 2 + 0.0675 * size[2], abs=0.004) and car.velocity.length() < 0.01
    hold(lot, 150, throttle=1)
    assert car.position.z < -20 and abs(car.position.x) < 0.01
    for steer in (1, -1, 1):
        hold(lot, 60, throttle=1, steer=steer)
        assert car.rotation.up().y > 0.95 and car[Vehicle].wheels_on_ground == 4


def test_a_collider_and_a_vehicle_make_a_car_that_the_keys_drive(lot):
    car = lot.spawn(Collider(), Vehicle(), position=(0, 0.3, 0), scale=BODY)
    lot.input.key("W")
    lot.input.key("D")
    lot.step(70)
    assert car.position.x > 1 and car.position.z < -1 and car[Vehicle].steer_angle > 0


def test_a_character_is_the_player_before_a_car_is(lot):
    car = park(lot)
    hold(lot, 10, throttle=1)
    lot.spawn(Controller(), position=(9, 0, 0))
    hold(lot, 120, throttle=1)
    assert car[Vehicle].throttle == 0 and car[Vehicle].speed == approx(0, abs=0.01)


def test_the_brake_stops_it_and_then_backs_it_up(lot):
    car = park(lot)
    launch(lot, car, 10)
    hold(lot, 40, brake=1)
    assert car[Vehicle].gear == 1 and 0 < car[Vehicle].speed < 2
    hold(lot, 150, brake=1)
    assert car[Vehicle].gear == -1 and car[Vehicle].speed == approx(-9, abs=0.05)
    hold(lot, 40, brake=1, steer=1)
    assert car.position.x > 0.5 and car.rotation.yaw() > 0.2  # its tail goes to the right
    hold(lot, 90, throttle=1)
    assert car[Vehicle].gear == 1 and car[Vehicle].speed > 3


@pytest.mark.parametrize("tilt", [(0.3, 0, 0), (0, 0, 0.3)], ids=["uphill", "across"])
def test_it_stays_parked_on_a_slope(lot, tilt):
    lot["floor"].rotation = turn = Quat.from_euler(*tilt)
    car = park(lot, at=(0, 0.7, 0), rotation=turn)
    lot.step(60)
    start = car.position
    lot.step(600)
    assert car.position.distance(start) < 0.01


def test_the_handbrake_swings_the_tail_out_and_the_car_recovers(lot):
    car = park(lot)
    launch(lot, car, 20)
    hold(lot, 30, throttle=0.6, steer=1)
    assert abs(car[Vehicle].slip) < 0.1
    hold(lot, 35, steer=1, handbrake=1)
    assert 0.3 < car[Vehicle].slip < 1.2
    hold(lot, 70, throttle=1)
    assert abs(car[Vehicle].slip) < 0.01 and car[Vehicle].speed > 10


@pytest.mark.parametrize("side", [1, -1])
def test_a_drift_holds_its_angle_and_charges_a_boost(lot, side):
    car = park(lot, top_speed=20, drift=Drift())
    vehicle = car[Vehicle]
    launch(lot, car, 20)
    hold(lot, 90, throttle=1, steer=side, handbrake=1)
    assert (vehicle.drifting, vehicle.drift_tier, vehicle.slip) == (side, 2, approx(side * math.pi / 6, abs=0.05))
    assert car.velocity.length() == approx(20, abs=0.2)
    hold(lot, 1, throttle=1)
    assert (vehicle.drifting, vehicle.boost_time) == (0, approx(1.1, abs=0.02))
    hold(lot, 60, throttle=1)
    assert vehicle.speed == approx(26, abs=0.1)
    hold(lot, 90, throttle=1)
    assert vehicle.speed == approx(20, abs=0.1)


def test_a_teleport_ends_a_drift_with_no_boost(lot):
    car = park(lot, drift=Drift())
    launch(lot, car, 20)
    hold(lot, 60, throttle=1, steer=1, handbrake=1)
    car.teleport((0, 0.6, 0), yaw=0)
    lot.step(30)
    assert car[Vehicle].boost_time == 0 and car.velocity.length() < 0.1


def test_a_script_drives_a_car_that_input_does_not(lot):
    class Chauffeur(talos.Behavior):
        def update(self, ctx, dt):
            ctx.vehicle.drive(throttle=5, steer=-0.2)

    car = park(lot, input="script")
    hold(lot, 30, throttle=1)
    assert car[Vehicle].speed == approx(0, abs=1e-3)
    car.add(Chauffeur())
    hold(lot, 90, brake=1, steer=1)
    assert car[Vehicle].throttle == 1 and car.position.z < -5 and car.position.x < -1


def test_it_rides_on_a_moving_deck(game):
    game.spawn(Collider(size=(30, 1, 30)), RigidBody("kinematic", velocity=(2, 0, 1)), id="deck", position=(0, -0.5, 0))
    car = park(game)
    assert tuple(car.velocity) == approx((2, 0, 1), abs=0.01)


def test_it_weighs_on_a_loose_plank_but_leaves_litter_alone(lot):
    lot.spawn(Collider(size=(5, 0.2, 8)), RigidBody(mass=400), id="plank", position=(0, 0.1, 0))
    can = lot.spawn(Collider(size=(0.3, 0.1, 0.3)), RigidBody(mass=0.1), position=(0.81, 0.25, 1.3))
    car = park(lot)
    borne = sum(contact.impulse for contact in lot.contacts("floor"))
    assert borne == approx(1600 * 9.81 / 60, rel=0.05)
    assert can.position.distance(Vec3(0.81, 0.25, 1.3)) < 0.1 and car.rotation.up().y == approx(1)


def test_it_jumps_off_a_ramp_and_lands_on_its_wheels(lot):
    lot.spawn(Collider(), position=(0, 0.9, -30), scale=(8, 0.2, 10), rotation=Quat.from_euler(0.2, 0, 0))
    car = park(lot)
    launch(lot, car, 22)
    lot.input.axis("throttle", 1, frames=300)
    assert lot.step(150, until=lambda: car.position.y > 3) < 150 and car[Vehicle].wheels_on_ground == 0
    lot.step(150)
    assert car[Vehicle].wheels_on_ground == 4 and car[Vehicle].speed > 20 and abs(car.position.x) < 1


def test_it_is_fitted_again_when_its_colliders_change(lot):
    car = park(lot)
    lot.spawn(Collider(size=(1.8, 0.6, 2)), parent=car, position=(0, 0, 3))
    lot.step(90)
    assert sum(car[Vehicle].axles) == approx(0.65 * 6) and car.rotation.up().y == approx(1)
    car.set("vehicle", wheelbase=5)
    lot.step()
    assert sum(car[Vehicle].axles) == approx(5)


def test_a_wheel_entity_stands_on_the_ground_and_steers(lot):
    car = lot.spawn(Collider(), Vehicle(), position=(0, 1, 0), scale=BODY)
    wheel = lot.spawn(Wheel("front-right"), parent=car)
    hold(lot, 120, steer=1)
    assert tuple(wheel.world_position) == approx((0.81, 0.36, -1.3), abs=0.01)
    axle = wheel.rotation.up()
    assert abs(axle.dot(Quat.from_yaw(-math.radians(35)).right())) == approx(1, abs=1e-3)


@pytest.mark.parametrize("rate", [20, 240])
def test_it_drives_alike_at_any_tick_rate(project, rate):
    floor = project.entity("floor", (0, -0.5, 0), (400, 1, 400), collider={})
    project.scene(floor, project.entity("car", (0, 0.8, 0), BODY, collider={}, vehicle={}), tickRate=rate)
    game = project.load()
    game.step(2 * rate)
    hold(game, 3 * rate, throttle=1, steer=0.5)
    assert game["car"][Vehicle].speed == approx(21.5, abs=0.7) and game["car"].position.y == approx(0.57, abs=0.02)


@pytest.mark.parametrize(
    ("parts", "word"), [((Vehicle(),), "collider"), ((Vehicle(), Controller()), "controller")], ids=["bare", "walker"]
)
def test_what_cannot_be_a_car_is_refused_by_name(game, parts, word):
    game.spawn(*parts, id="car")
    with pytest.raises(talos.TalosError, match=f'"car".*{word}'):
        game.step()


@pytest.mark.parametrize(
    ("parts", "word"), [({}, "collider"), ({"trigger": {}}, "collider"), ({"controller": {}}, "controller")]
)
def test_check_names_what_cannot_be_a_car(project, parts, word):
    project.scene(project.entity("car", vehicle={}, **parts))
    [problem] = check(project.root)
    assert 'entity "car"' in problem and word in problem


def test_a_scene_s_car_needs_no_rigidbody_to_tow_or_to_be_made_of_children(project):
    car = project.entity("car", vehicle={}, joint={"kind": "rope", "to": "trailer"})
    shell = project.entity("shell", scale=BODY, collider={}) | {"parent": "car"}
    kart = {"components": [{"type": "vehicle"}], "children": [{"children": [{"components": [{"type": "collider"}]}]}]}
    project.scene(car, shell, project.entity("trailer", (0, 0, 5), collider={}, rigidbody={}), prefabs={"kart": kart})
    assert check(project.root) == []
    project.load(strict=True).step()


def test_a_car_in_two_dimensions_is_refused(planar, project):
    project.scene(project.entity("car", collider={}, vehicle={}), physics=planar)
    with pytest.raises(talos.TalosError, match=r'"car".*vehicle'):
        project.load()
    with talos.Game(physics=planar) as game:
        game.spawn(Collider(), Vehicle(), id="car")
        with pytest.raises(talos.TalosError, match=r'"car".*vehicle'):
            game.step()


@pytest.mark.parametrize("drift", [Drift(tiers=(2, 1), boosts=(1, 1)), Drift(boosts=(1,)), Drift(angle=math.nan)])
def test_a_senseless_drift_is_refused(drift):
    with pytest.raises(talos.TalosError, match="drift"):
        Vehicle(drift=drift)


@pytest.mark.parametrize("field", ["steer", "grip"])
def test_a_nan_is_refused_before_it_reaches_the_solver(lot, field):
    car = park(lot, input="script")
    handles = lot.world.query(Vehicle).handles()
    lot.world.write(handles, Vehicle, field, math.nan)
    with pytest.raises(talos.TalosError, match=field):
        lot.step()
    lot.world.write(handles, Vehicle, field, 1)
    lot.step(10)
    assert car.position.distance(Vec3(0, 0.57, 0)) < 0.01


@pytest.mark.parametrize("drift", [None, Drift()], ids=["handbrake", "drift"])
def test_mashing_the_keys_never_tips_it_or_takes_it_past_its_top_speed(lot, drift):
    car, rng = park(lot, top_speed=25, boost_speed=1, drift=drift), lot.rng
    for _ in range(35):
        pedals = {"throttle": float(rng.random() < 0.8), "brake": float(rng.random() < 0.15)}
        hold(lot, rng.randint(3, 45), steer=rng.choice((-1, 0, 1)), handbrake=float(rng.random() < 0.3), **pedals)
        assert car.rotation.up().y > 0.98 and car.velocity.length() < 26.5
    lot.step(20 * 60, until=lambda: car.velocity.length() < 1e-3)
    assert car.velocity.length() < 1e-3


def test_a_kinematic_car_stands_idle_and_a_car_can_go_with_its_parent(lot):
    garage = lot.spawn()
    lot.spawn(Collider(size=BODY), Vehicle(), parent=garage, position=(9, 1, 0))
    car = park(lot, input="script")
    car[Vehicle].drive(throttle=1)
    car.set("rigidbody", kind="kinematic")
    lot.world.despawn(garage.handle)
    lot.step(60)
    assert abs(car.position.z) < 0.01 and len(lot.world.query(Vehicle)) == 1
