import math

import numpy as np
import pytest
from PIL import Image
from pytest import approx

import talos
from talos import Collider, Controller, NavAgent, NavArea, NavLink, Quat, RigidBody, TalosError, Trigger, Vec3
from talos.nav.survey import surveyed_cells, take_survey
from tests.nav.herds import Ear, block, doorway, floor, news, trail, walker, wall

WEST, EAST = (-4, 0, 0), (4, 0, 0)
CORNERS = [(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
SIDES = [(0, 1, 3), (0, 3, 2), (4, 6, 7), (4, 7, 5), (0, 4, 5), (0, 5, 1), (2, 3, 7), (2, 7, 6), (0, 2, 6), (0, 6, 4)]
SIDES += [(1, 5, 7), (1, 7, 3)]
SHAPES = {
    "box": {"size": (2, 2, 2)},
    "sphere": {"radius": 1},
    "capsule": {"radius": 1, "height": 3},
    "cylinder": {"radius": 1, "height": 2},
    "convex": {"asset": "brick"},
    "trimesh": {"asset": "brick"},
}


def detour(game):
    return game.path(WEST, EAST).length - 8


def top_down(project, *entities, **meta):
    project.scene(*entities, physics="rapier-2d", gravity=[0, 0, 0], **meta)
    return project.load(strict=True)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_route_keeps_the_agents_radius_from_a_scaled(game, shape):
    game.meshes.add("brick", CORNERS, SIDES)
    floor(game), game.spawn(Collider(shape, **SHAPES[shape]), position=(0, 1, 0), scale=2)
    assert max(abs(point.z) for point in game.path(WEST, EAST).waypoints) == approx(2.5, abs=0.3)


@pytest.mark.parametrize("shape", SHAPES)
def test_in_2d_a_route_goes_round_a(project, shape):
    game = top_down(project)
    game.meshes.add("brick", CORNERS, SIDES)
    game.spawn(Collider(shape, **SHAPES[shape]), scale=2)
    route = game.path(WEST, EAST)
    assert route.status == "complete" and not any(point.z for point in route.waypoints)
    assert max(abs(point.y) for point in route.waypoints) == approx(3.5 if shape == "capsule" else 2.5, abs=0.3)


@pytest.mark.parametrize(("shape", "mirror"), [("heightfield", 1), ("heightfield", -1), ("trimesh", -1)])
def test_the_ground_may_be_a_model_and_mirrored(game, shape, mirror):
    game.meshes.add("slope", [(-1, 0, -1), (-1, 0, 1), (1, 1, 1), (1, 1, -1)], [(0, 1, 2), (0, 2, 3)])
    game.spawn(Collider(shape, asset="slope"), scale=(10 * mirror, 4, 10))
    assert game.nav.nearest((5 * mirror, 3, 0)) == approx((5 * mirror, 3, 0), abs=0.1)


def test_a_child_is_baked_where_its_parents_put_it(game):
    floor(game)
    group = game.spawn(position=(0, 0, 3), rotation=Quat.from_yaw(math.pi / 2), scale=2)
    block(game, (1.5, 0.75, 0), (4, 1.5, 0.5), parent=group)
    assert 3.5 < detour(game) < 5
    group.position = (0, 0, 8.5)
    assert detour(game) == approx(0, abs=0.01)


def test_nothing_that_moves_or_only_senses_is_baked(game):
    floor(game), game.spawn(Trigger(), scale=2), game.spawn(Collider(), RigidBody("kinematic"), scale=2)
    for mover in (RigidBody(), Controller(), NavAgent()):
        block(game, (0, 0, -5), 2, parent=game.spawn(parent=game.spawn(mover, position=(0, 0, 5))))
    assert detour(game) == approx(0, abs=0.01)


def test_there_is_no_floor_inside_a_solid(game):
    floor(game), block(game, (0, 3, 0), (8, 6, 8))
    assert game.nav.nearest((0, 0, 0), within=2) is None


def test_where_areas_overlap_the_dearer_counts(game):
    floor(game), game.spawn(NavArea(size=(2, 2, 6), cost=50)), game.spawn(NavArea(size=(20, 2, 20), cost=1.5))
    assert detour(game) > 1.5


def test_an_agent_that_a_door_shut_out_goes_on_when_it_has_opened(game):
    floor(game), doorway(game)
    door, agent = block(game, (0, 1.5, 0), (1, 3, 2)), walker(game, WEST, EAST, Ear())
    game.step(90)
    door.despawn()
    game.step(5)
    assert game.path(WEST, EAST).status == "partial"
    game.nav.rebake()
    game.step(120)
    assert news(agent) == ["nav_unreachable", "nav_arrived"] and agent.position == approx(EAST, abs=0.01)


def test_an_agent_on_its_way_turns_aside_from_an_area_that_is_newly_blocked(game):
    floor(game)
    area, agent = game.spawn(NavArea(size=(2, 2, 6))), walker(game, WEST, EAST)
    game.step(10)
    area[NavArea].blocked = True
    game.nav.rebake()
    assert abs(trail(game, agent)[:, 2]).max() > 3 and agent[NavAgent].state == "arrived"


def test_a_restore_and_a_rewind_take_back_the_mesh_of_their_moment(game):
    floor(game), walker(game, WEST, EAST)
    barrier = wall(game)
    game.step(20)
    barrier.despawn()
    game.step(10)
    stale, then = game.snapshot(), game.state_hash()
    game.nav.rebake()
    game.step(30)
    assert detour(game) < 0.01
    game.session.rewind(0.75)
    assert game.frame == 15 and detour(game) > 3
    game.restore(stale)
    assert game.state_hash() == then and detour(game) > 3


def test_a_rebake_that_fails_keeps_the_mesh_that_there_was(game):
    ground, agent = floor(game), walker(game, WEST, EAST)
    game.step()
    ground.despawn()
    with pytest.raises(TalosError, match="no walkable surface"):
        game.nav.rebake()
    assert trail(game, agent)[-1] == approx(EAST, abs=0.01)


def test_a_level_that_init_builds_is_baked(project):
    class Builder(talos.Behavior):
        def init(self, ctx):
            floor(ctx.game), wall(ctx.game)

    project.scene(nav={})
    game = project.load(strict=True)
    game.spawn(Builder())
    assert abs(trail(game, walker(game, WEST, EAST))[:, 2]).max() > 4


def test_a_scene_with_nowhere_to_stand_is_refused_as_it_loads(project):
    project.scene(project.entity("post", scale=(0.3, 3, 0.3), collider={}), nav={})
    with pytest.raises(TalosError, match="no walkable surface"):
        project.load()


@pytest.mark.parametrize("character", [False, True])
def test_in_2d_an_agent_walks_in_the_xy_plane_and_keeps_its_depth(project, character):
    barrier = project.entity(
        "wall", (0, -2, 0), (10, 1, 1), list(Quat.from_axis_angle(Vec3(0, 0, 1), math.pi / 2)), collider={}
    )
    game = top_down(project, barrier, bounds=[[-9, -9, -1], [9, 9, 1]])
    parts = [Controller(input="script", radius=0.3, height=0.6)] if character else []
    agent = walker(game, (-4, 0, 0.25), EAST, *parts, lift=-0.3 * character)
    seen = trail(game, agent)
    assert (
        seen[-1] == approx((4, -0.3 * character, 0.25), abs=0.1) and seen[:, 1].max() > 3 and agent.rotation == Quat()
    )


def test_in_2d_areas_and_links_lie_in_the_plane(project):
    game = top_down(project, bounds=[[-9, -9, -1], [9, 9, 1]])
    game.spawn(NavArea(size=(2, 20, 0.1), blocked=True)), game.spawn(NavLink((-2, 0, 0), (2, 0, 0)), position=(0, 6, 0))
    seen = trail(game, walker(game, WEST, EAST))
    assert seen[abs(seen[:, 0]) < 1, 1] == approx(6, abs=0.1) and seen[-1] == approx(EAST, abs=0.01)


def test_in_2d_a_tile_maps_walls_are_walked_round(project):
    Image.new("RGBA", (8, 8), "grey").save(project.root / "stone.png")
    tiles = {"firstgid": 1, "image": "stone.png", "tilewidth": 8, "tileheight": 8, "columns": 1, "tilecount": 1}
    layer = {"type": "tilelayer", "name": "walls", "width": 3, "height": 6, "data": [0, 1, 0] * 6}
    size = {"width": 3, "height": 6, "tilewidth": 8, "tileheight": 8, "orientation": "orthogonal"}
    project.write("maze.tmj", {**size, "layers": [layer], "tilesets": [tiles]})
    game = top_down(project, project.entity("map", (-1.5, 2, 0), tilemap={"asset": "maze.tmj", "solid": ["walls"]}))
    assert trail(game, walker(game, WEST, EAST))[:, 1].max() == approx(2.5, abs=0.3)


@pytest.mark.parametrize(("gravity", "words"), [(-9, "seen from above"), (0, "set meta.bounds")])
def test_a_2d_scene_that_cannot_be_baked_says_what_to_change(project, gravity, words):
    project.scene(project.entity("agent", navagent={}), physics="rapier-2d", gravity=[0, gravity, 0])
    with pytest.raises(TalosError, match=words):
        project.load().step()


def test_a_scene_that_cannot_be_baked_plays_if_only_other_scenes_have_agents(project):
    project.write("talos.toml", 'name = "test"\nscene = "scenes/main.scene.json"\nentry = "main.py"\n')
    project.write("main.py", "import talos\nKIND = talos.NavAgent\ndef setup(game): pass\n")
    project.scene(project.entity("ledge", collider={}), physics="rapier-2d")
    game = project.load()
    assert game.step(3) == 3 and "nav" in game._plugins


def test_the_paths_overlay_shows_the_routes_of_agents_on_their_way(game, opengl):
    def drawn(overlay):
        return game.photos.at((0, 12, 9), (0, 0, 0), width=160, height=120, overlays=[overlay]).image

    floor(game), wall(game), walker(game, (8, 0, 8))
    agent = walker(game, WEST, EAST)
    game.step(5)
    shown, route = drawn("paths"), [list(point) for point in game.nav.agent(agent).route]
    assert np.mean(shown != drawn({"type": "paths", "paths": [route]})) < 0.001
    assert np.mean(shown != drawn({"type": "paths", "paths": []})) > 0.005


@pytest.mark.parametrize(
    "edit",
    [
        lambda game: setattr(game["wall"], "position", (1, 0, 0)),
        lambda game: setattr(game["mount"], "scale", (2, 2, 2)),
        lambda game: game["wall"].set("collider", size=(3, 1, 1)),
        lambda game: game["mount"].add(talos.RigidBody()),
        lambda game: game["wall"].despawn(),
        lambda game: game.spawn(talos.NavArea()),
    ],
)
def test_the_surveyed_cells_change_with_the_survey_and_not_with_what_moves(game, edit):
    game.spawn(talos.Collider(), id="wall", parent=game.spawn(id="mount"))
    crate = game.spawn(talos.Collider(), talos.RigidBody(), position=(9, 0, 0))
    cells, survey = surveyed_cells(game), take_survey(game)
    game.step(2)
    crate.despawn()
    assert surveyed_cells(game) == cells
    edit(game)
    assert take_survey(game) != survey and surveyed_cells(game) != cells
