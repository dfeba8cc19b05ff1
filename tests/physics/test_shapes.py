"""Shapes, the models that some are made from, and what a backend refuses."""

import json

import pytest
from pytest import approx

import talos
from talos import Collider, Joint, RigidBody, TalosError, Velocity
from talos.physics.backend import CAPABILITIES, Capabilities
from talos.physics.components import MODELLED


def terrain(height, xs=range(-4, 5), zs=range(-2, 3)):
    """Return a grid of quads as OBJ."""
    across, lines = len(xs), [f"v {x} {height(x, z)} {z}" for z in zs for x in xs]
    corners = [row * across + column + 1 for row in range(len(zs) - 1) for column in range(across - 1)]
    return "\n".join(lines + [f"f {n} {n + across} {n + across + 1} {n + 1}" for n in corners])


VALLEY = terrain(lambda x, z: abs(x - 1) / 2)
SLAB = terrain(lambda x, z: 0) + "\nv 0 -1 0\nv 1 -1 0\nv 0 -1 1\nf -1 -2 -3"


@pytest.fixture
def level(project, backend):
    """Write a scene of these entities with one model, "land", and return the project."""

    def write(model, *entities, **options):
        project.write("models/my land.OBJ", model)
        path = project.scene(*entities, physics=backend, **options)
        assets = {"land": {"kind": "model", "path": "models/my land.OBJ"}}
        project.write(path, {**json.loads(path.read_text()), "assets": assets})
        return project

    return write


def land(project, shape, position=(0, 0, 0), scale=(1, 1, 1), **more):
    return project.entity("land", position, scale, collider={"shape": shape, "asset": "land"}, **more)


@pytest.mark.parametrize(("props", "height"), [({}, 0.5), ({"height": 2}, 1), ({"size": (1, 0.6, 1)}, 0.3)])
def test_a_cylinder_stands_on_its_end(backend, ground, props, height):
    barrel = ground.spawn(Collider("cylinder", **props), RigidBody(), position=(0, 1.2, 0))
    ground.step(90)
    assert barrel.position.y == approx(height, abs=0.02)


@pytest.mark.parametrize("shape", ["trimesh", "heightfield"])
@pytest.mark.parametrize("stretch", [1, 2, -1])
def test_a_ball_rolls_to_the_bottom_of_a_valley(project, level, shape, stretch):
    game = level(VALLEY, land(project, shape, (10, 1, 0), (stretch, 1, 1))).load()
    ball = game.spawn(Collider("sphere"), RigidBody(angular_damping=2), position=(10 - stretch, 3, 0.3))
    game.step(500)
    assert (ball.position.x, ball.position.y) == (approx(10 + stretch, abs=0.1), approx(1.54, abs=0.04))


@pytest.mark.parametrize("shape", ["trimesh", "heightfield"])
def test_a_model_stays_where_it_was_drawn(project, level, shape):
    game = level(terrain(lambda x, z: x / 10, range(100, 111), range(-1, 4)), land(project, shape)).load()
    assert game.raycast((103.5, 50, 0.2), (0, -1, 0)).point.y == approx(10.35, abs=0.02)
    assert game.raycast((3.5, 50, 0.2), (0, -1, 0)) is None


@pytest.mark.parametrize("shape", ["trimesh", "heightfield"])
def test_a_box_slides_over_a_surface_s_seams_without_tripping(project, level, shape):
    game = level(terrain(lambda x, z: 0), land(project, shape)).load()
    box = game.spawn(Collider(), RigidBody(velocity=(6, 0, 0)), position=(-3, 0.25, 0.3), scale=(1, 0.5, 1))
    game.step(120)
    assert (box.position.x, box.position.y) == (approx(-3 + 6**2 / 9.81, abs=0.3), approx(0.25, abs=0.02))


def test_a_convex_body_lands_on_its_hull(project, level):
    floor = project.entity("floor", (0, -0.5, 0), (40, 1, 40), collider={})
    game = level(VALLEY, floor, land(project, "convex", (0, 4, 0), (1, -1, 1), rigidbody={})).load()
    game.step(400)
    assert game["land"].body.asleep and game.raycast((0, 9, 0), (0, -1, 0)).entity.id == "land"


def test_a_kinematic_surface_lifts_what_lies_on_it(project, level):
    game = level(terrain(lambda x, z: 0), land(project, "trimesh", rigidbody={"kind": "kinematic"})).load()
    crate = game.spawn(Collider(), RigidBody(), position=(0, 0.5, 0))
    game["land"].add(Velocity((0, 1, 0)))
    game.step(60)
    assert crate.position.y == approx(1.5, abs=0.05)


@pytest.mark.parametrize("shape", MODELLED)
def test_a_model_s_shape_survives_a_restore(project, level, shape):
    game, other = level(VALLEY, land(project, shape)).load(), project.load()
    game.spawn(Collider("sphere"), RigidBody(), id="ball", position=(1, 4, 0))
    game.step(10)
    other.restore(game.snapshot())
    for each in (game, other):
        each.step(50)
    assert tuple(other["ball"].position) == approx(tuple(game["ball"].position), abs=0.02)


@pytest.mark.parametrize(
    ("model", "collider", "more", "words"),
    [
        (VALLEY, {"shape": "trimesh"}, {}, 'set "asset"'),
        (VALLEY, {"asset": "land"}, {}, 'a box takes no "asset"'),
        (VALLEY, {"shape": "trimesh", "asset": "lnad"}, {}, 'no model "lnad"; did you mean "land"'),
        (VALLEY, {"shape": "trimesh", "asset": "land"}, {"rigidbody": {}}, "cannot be on a dynamic body"),
        (VALLEY, {"shape": "convex", "asset": "land"}, {"scale": (1, 0, 1)}, "too thin"),
        (VALLEY, {"shape": "cylinder", "height": 0}, {}, "height is 0"),
        (terrain(lambda x, z: x), {"shape": "convex", "asset": "land"}, {}, "is flat"),
        (SLAB, {"shape": "heightfield", "asset": "land"}, {}, "is no heightfield"),
        (terrain(lambda x, z: 0, [0, 1, 2, 3.5]), {"shape": "heightfield", "asset": "land"}, {}, "is no heightfield"),
    ],
    ids=lambda value: "" if isinstance(value, str) and "\n" in value else None,
)
def test_check_names_a_shape_that_cannot_be(project, level, model, collider, more, words):
    [problem] = talos.game.check(level(model, project.entity("rock", collider=collider, **more)).root)
    assert 'entity "rock"' in problem and words in problem


def test_a_surface_is_refused_under_a_dynamic_parent_too(project, level):
    level(VALLEY, project.entity("raft", rigidbody={}), {**land(project, "trimesh"), "parent": "raft"})
    with pytest.raises(TalosError, match=r'"land": a trimesh .* dynamic body'):
        project.load()


@pytest.mark.parametrize("shape", ["trimesh", "heightfield"])
def test_a_pile_asleep_on_a_mesh_wakes_the_same_way_in_a_game_that_is_restored(project, level, backend, shape):
    boxes = [project.entity(f"box{n}", (1, 0.6 + 1.1 * n, 0), collider={}, rigidbody={}) for n in range(3)]
    level(terrain(lambda x, z: max(abs(x) - 3, 0)), land(project, shape), *boxes)
    game, stranger = project.load(strict=True), project.load(strict=True)
    game.step(300, until=lambda: game["box2"].body.asleep)
    assert game["box0"].body.asleep
    stranger.restore(saved := game.snapshot())
    if backend == "pymunk":  # where only restores agree
        game.restore(saved)
    for each in (game, stranger):
        each["box0"].body.apply_impulse((9, 0, 0))
        each.step(60)
    assert game.state_hash() == stranger.state_hash() and game["box2"].position.y < 2


def test_a_broken_model_is_refused_at_load_with_its_file_and_line(project, level):
    level("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9", land(project, "trimesh"))
    with pytest.raises(TalosError, match=r'asset "land": models/my land.OBJ: line 4: a face uses vertex 9'):
        project.load()


@pytest.mark.parametrize(
    ("lacked", "parts"),
    [
        ("ccd", {"rigidbody": {"ccd": True}}),
        ("cylinder", {"trigger": {"shape": "cylinder"}}),
        ("one_way", {"collider": {"oneWay": True}}),
        ("hinge motor", {"rigidbody": {}, "joint": {"kind": "hinge", "motorForce": 1}}),
    ],
)
def test_what_a_backend_lacks_is_refused_by_name_even_in_a_prefab(project, monkeypatch, lacked, parts):
    monkeypatch.setitem(CAPABILITIES, "pymunk", Capabilities(True, frozenset({lacked})))
    project.scene(prefabs={"toy": {"components": project.entity("", **parts)["components"]}}, physics="pymunk")
    [problem] = talos.game.check(project.root)
    assert 'prefab "toy": physics "pymunk" cannot do' in problem and problem.endswith('"rapier" or "rapier-2d"')
    assert all(word in problem.lower() for word in lacked.replace("_", "").split())


def test_a_vehicle_is_refused_in_two_dimensions(project, planar):
    project.scene(project.entity("car", collider={}, rigidbody={}, vehicle={}), physics=planar)
    with pytest.raises(TalosError, match=f'"car": physics "{planar}" cannot do "vehicle"'):
        project.load()


@pytest.mark.parametrize("joint", [Joint("hinge", axis=(0, 1, 0)), Joint("slider")])
def test_a_joint_that_would_leave_the_plane_is_refused(planar, game, joint):
    game.spawn(RigidBody(), joint)
    with pytest.raises(TalosError, match=f"is 2D, and cannot do a {joint.kind} on this axis"):
        game.step()


def test_a_door_swings_about_an_upright_hinge_in_three_dimensions(game):
    hinge = Joint("hinge", anchor=(-0.5, 0, 0), axis=(0, 1, 0), limits=(0, 90), motor_speed=120, motor_force=50)
    door = game.spawn(Collider(size=(1, 2, 0.1)), RigidBody(), hinge, position=(0.5, 1, 0))
    game.step(90)
    assert tuple(door.position) == approx((0, 1, -0.5), abs=0.02)


def test_an_impossible_gravity_is_refused_at_load(project):
    project.scene(project.entity("ball", rigidbody={}), gravity=[0, -1e20, 0])
    with pytest.raises(TalosError, match="meta: gravity is"):
        project.load()
