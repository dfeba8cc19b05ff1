"""Physics' part of a snapshot."""

import pytest
from msgspec.structs import asdict, replace
from pytest import approx

import talos
from talos import Collider, Controller, RigidBody, Trigger

pytestmark = pytest.mark.usefixtures("backend")


@pytest.fixture
def busy(ground):
    """A growing pile, a compound body, a lift, a trigger, and a character that walks into it all."""

    def meddle(game, dt):
        if game.frame % 20 == 0:
            game.spawn(Collider(), RigidBody(), position=(game.rng.uniform(-1, 1), 4, -3), tags=["box"])
        if game.frame % 70 == 0:
            game.find("box")[0].despawn()
        game["zone"].scale = 2 + game.frame % 50 // 10

    hammer = ground.spawn(Collider("capsule"), RigidBody(), position=(1, 2, -5))
    ground.spawn(Collider(), parent=hammer, position=(0.3, 1, 0))
    ground.spawn(Collider(), RigidBody("kinematic", velocity=(1, 0, 0)), id="lift", position=(-3, 0.5, -3))
    ground.spawn(Trigger(), id="zone", position=(0, 1, -3))
    ground.spawn(Controller(speed=2, input_basis="world"), id="player")
    ground.input.axis("move", (0, 1), frames=None)
    ground.add_system(meddle)
    ground._ready()
    return ground


def future(game):
    first = game.events.seq
    game.step(100)
    touches = [replace(record, seq=0) for record in game.events if record.seq > first]
    return game.state_hash(), touches


@pytest.mark.parametrize("frame", [0, 1, 70, 133])
def test_a_restore_repeats_the_unbroken_run_or_on_pymunk_every_other_restore(busy, backend, frame, tmp_path):
    busy.step(frame)
    busy["lift"].teleport((-2, 0.5, -3))  # changes that the solver has not heard of are state too
    busy.spawn(Collider("sphere"), RigidBody(), position=(0, 6, -3))
    before = busy.state_hash()
    busy.snapshot().save(tmp_path / "save")
    unbroken, restored = future(busy), []
    for _ in range(2):
        busy.restore(talos.Snapshot.load(tmp_path / "save"))
        assert busy.state_hash() == before
        restored.append(future(busy))
    assert restored[0] == restored[1] and restored[0][1]
    assert restored[0] == unbroken or backend == "pymunk"


def test_snapshots_and_hashes_never_change_the_future(backend):
    def play(looking):
        with talos.Game(physics=backend) as game:
            game.spawn(Collider(), position=(0, -0.5, 0), scale=(40, 1, 40))
            for tick in range(200):
                if tick % 10 == 0 and tick < 80:
                    game.spawn(Collider(), RigidBody(), position=(tick % 7 / 10, 2 + tick / 10, 0))
                if looking:
                    game.snapshot(), game.state_hash()
                game.step()
            return game.state_hash()

    assert play(looking=True) == play(looking=False)


@pytest.mark.parametrize("backend", ["rapier", "rapier-2d"])
def test_a_restore_on_the_tick_that_a_body_falls_asleep_is_exact(ground):
    box = ground.spawn(Collider(), RigidBody(), position=(0, 0.6, 0))
    ground.step(15)
    while any(box.velocity):
        state = ground.snapshot()
        ground.step()
        unbroken = ground.state_hash()
        ground.restore(state)
        ground.step()
        assert ground.state_hash() == unbroken
    assert ground.frame > 20


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data[:999] + b"\xff" + data[1000:], bytes.hex])
def test_a_damaged_solver_state_is_refused_before_the_solver_sees_it(busy, damage):
    busy.step(50)
    physics = busy._plugins["physics"]
    state = physics.save()
    plain = {"opaque": {**asdict(state.opaque), "data": damage(state.opaque.data)}}
    for attempt in (physics.check, physics.load):
        with pytest.raises(talos.TalosError, match="damaged"):
            attempt(plain)
    assert physics.save() == state


def test_bodies_are_made_again_when_the_state_is_another_solvers(ground, caplog):
    resting = ground.spawn(Collider(), RigidBody(velocity=(1, 0, 0)), position=(0, 0.5, 0))
    falling = ground.spawn(Collider(), RigidBody(), position=(5, 50, 0))
    ground.step(60)
    physics, seq, place = ground._plugins["physics"], ground.events.seq, resting.position
    state = physics.save()
    physics.load(replace(state, opaque=replace(state.opaque, version="0.1", data=b"older")))
    ground.step(60)
    assert f"{state.opaque.backend} 0.1" in caplog.text and ground.events.seq == seq
    assert falling.velocity.y == approx(-2 * 9.81, abs=0.01) and resting.position == approx(place, abs=0.01)
