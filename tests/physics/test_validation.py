"""What the solver must never be given, and what happens if it fails all the same."""

import math
import subprocess
import sys

import pytest
import rapier3d
from pytest import approx

import talos
from talos import Camera, Collider, Controller, Joint, RigidBody, Transform, Trigger, Vehicle, Velocity, Wheel, World
from talos.ecs import schema_of
from talos.game import check
from talos.physics.backend import Part, PartSpec, Role, SolverError, Sphere, find_backend
from talos.physics.rapier import Rapier


@pytest.mark.parametrize(
    ("cls", "props", "word"),
    [
        (Collider, {"size": (1, 0, 1)}, "size"),
        (Collider, {"radius": -1}, "radius"),
        (Collider, {"friction": math.nan}, "friction"),
        (Trigger, {"shape": "blob"}, "blob"),
        (RigidBody, {"mass": 0}, "mass"),
        (Controller, {"radius": 1, "height": 1}, "height"),
    ],
)
def test_an_impossible_component_cannot_be_made(cls, props, word):
    with pytest.raises(talos.TalosError, match=word):
        cls(**props)


@pytest.mark.parametrize("cls", [Collider, Trigger, RigidBody, Joint, Controller, Vehicle, Wheel, Camera])
def test_a_number_at_its_limit_is_still_within_it_once_stored(cls):
    world, fields = World(), [field for field in schema_of(cls).fields if field.kind == "float"]
    limits = [(field, limit) for field in fields for test, _, limit in field.bounds if test(limit, limit)]
    for field, limit in limits:
        stored = world.get(world.spawn(cls()), cls)
        setattr(stored, field.name, limit)
        assert field.check(getattr(stored, field.name)) == approx(limit)
    assert limits


def test_the_thinnest_and_lightest_body_is_taken(backend, game):
    speck = game.spawn(Collider(size=(1e-4, 1e-4, 1e-4), height=1e-4), RigidBody(mass=1e-4))
    game.step(30)
    assert speck.position.y < -1


@pytest.mark.parametrize("to", [lambda game: "floor", lambda game: game["floor"]], ids=["id", "entity"])
def test_a_joint_that_is_not_given_a_handle_says_what_to_give(ground, to):
    with pytest.raises(talos.TalosError, match=r"Joint\.to.*\.handle"):
        ground.spawn(Collider(), RigidBody(), Joint(to=to(ground)))


@pytest.mark.parametrize(
    ("cls", "field", "value"),
    [
        (Transform, "position", math.nan),
        (Transform, "position", 1e20),
        (Transform, "rotation", 0),
        (Transform, "scale", 0),
        (Velocity, "linear", math.inf),
        (Collider, "size", -1),
        (Collider, "friction", math.nan),
        (RigidBody, "mass", 0),
    ],
)
@pytest.mark.parametrize("kind", ["dynamic", "kinematic"])
def test_a_bad_write_to_a_column_is_named_and_can_be_mended(backend, ground, kind, cls, field, value):
    ground.spawn(Collider(), RigidBody(kind), id="box", position=(0, 0.5, 0))
    ground.step(5)

    def column():
        [(rows, *_)] = ground.world.query(cls, with_=[Velocity]).tables()
        return getattr(rows, field)

    good, column()[:] = column().copy(), value
    late = ground.spawn(Collider(), RigidBody(), position=(0, 3, 0), tags=["late"]) if cls is Velocity else None
    with pytest.raises(talos.TalosError, match=f'entity "box".*{"velocity" if late else field}'):
        ground.step()
    assert ground._plugins["physics"].body_count == 1
    if late:
        late.despawn()
    column()[:] = good
    ground.step(30)
    assert ground["box"].position == approx((0, 0.5, 0), abs=0.01)


@pytest.mark.parametrize(("cls", "field"), [(Controller, "move"), (Controller, "speed"), (Velocity, "linear")])
def test_a_nan_in_a_character_is_named(backend, ground, cls, field):
    player = ground.spawn(Controller(), id="player")
    ground.step(5)
    [(rows,)] = ground.world.query(cls).tables()
    getattr(rows, field)[:] = math.nan
    with pytest.raises(talos.TalosError, match='entity "player"'):
        ground.step()
    assert player.position == approx((0, 0, 0), abs=1e-3)


@pytest.mark.parametrize(
    ("parts", "word"),
    [({"scale": (9, 0, 9), "collider": {}}, "scale"), ({"controller": {}, "rigidbody": {}}, "rigidbody")],
)
def test_a_scene_that_physics_cannot_hold_is_named_by_check_and_by_load(project, parts, word):
    project.scene(project.entity("odd", **parts))
    [problem] = check(project.root)
    assert problem.startswith('scenes/main.scene.json: entity "odd"') and word in problem
    with pytest.raises(talos.TalosError, match=word):
        project.load()


def test_a_controller_that_is_given_a_collider_in_play_is_refused(ground):
    ground.spawn(Controller(), id="player").add(Collider())
    with pytest.raises(talos.TalosError, match=r'entity "player".*collider'):
        ground.step()


def test_a_panic_in_the_solver_is_an_error_and_not_the_end_of_the_process():
    backend = find_backend("rapier")((0, -9.81, 0), 1 / 60)
    backend.add_part(Part(1, Role.SOLID), PartSpec(Sphere(1)))
    nobody = rapier3d.RigidBodyHandle(7, 0)
    backend._world.impulse_joints.insert(nobody, rapier3d.RigidBodyHandle(8, 0), rapier3d.FixedJoint.builder().build())
    with pytest.raises(SolverError, match="solver failed in step"):
        backend.step()


def test_a_game_goes_on_after_its_solver_has_failed(ground, monkeypatch):
    box = ground.spawn(Collider(), RigidBody(), id="box", position=(0, 3, 0))
    ground.step(10)

    def fail(self):
        raise SolverError("it broke", box.handle)

    with monkeypatch.context() as patch:
        patch.setattr(Rapier, "step", fail)
        with pytest.raises(talos.TalosError, match='entity "box": it broke'):
            ground.step()
    ground.step(90)
    assert box.position.y == approx(0.5, abs=0.01)


def test_the_solver_is_not_imported_until_it_is_needed():
    probe = "import sys, talos.physics.plugin; print('rapier3d' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "False"
