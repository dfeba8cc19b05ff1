"""Tiled's maps: reading them, what is solid, objects, and painting."""

import base64
import gzip
import json
import zlib

import numpy as np
import pytest
from pytest import approx

from talos import Collider, Controller, RigidBody, Snapshot, TalosError, Tilemap
from talos.game.loading import check

BACKENDS = pytest.mark.parametrize("physics", ["rapier", "rapier-2d", "pymunk"])
SOLID = [{"name": "solid", "type": "bool", "value": True}]
FLIP_X, FLIP_Y, DIAGONAL = 2**31, 2**30, 2**29


def polygon(*corners, kind="polygon", **keys):
    return {kind: [{"x": x, "y": y} for x, y in corners]} | keys


SLOPE = {"id": 1, "objectgroup": {"objects": [polygon((0, 4), (4, 0), (4, 4))]}}


def top(game, x):
    hit = game.raycast((x, 5, 0), (0, -1, 0))
    return hit and approx(hit.point.y, abs=0.01)


def ids(game, cells):
    return [tile and tile.id for tile in (game.tilemap("level").get("ground", cell) for cell in cells)]


@pytest.mark.parametrize(("compression", "pack"), [("", bytes), ("zlib", zlib.compress), ("gzip", gzip.compress)])
def test_base64_layers_are_read_and_flips_are_no_part_of_an_id(studio, compression, pack):
    data = base64.b64encode(pack(np.array([1, 0, 3 | FLIP_X | 2**28, 8], "<u4").tobytes())).decode()
    game = studio.start(studio.map(studio.tiles(["..", ".."], data=data, encoding="base64", compression=compression)))
    assert ids(game, [(0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (-1, 0)]) == [1, None, 3, 8, None, None]


def test_an_infinite_maps_chunks_join_into_one_floor(studio):
    chunks = [{"x": x, "y": -1, "width": 2, "height": 1, "data": [1, 2]} for x in (-2, 0)]
    game = studio.start(studio.map({"type": "tilelayer", "name": "ground", "chunks": chunks, "properties": SOLID}))
    assert (len(game.find("ground")), top(game, -1.5), top(game, 2.5)) == (1, 1, None)
    assert game.tilemap("level").cell_at((-1.5, 0.5, 0)) == (-2, -1)
    assert game.tilemap("level").center_of((-2, -1)) == (-1.5, 0.5, 0)


def test_external_tilesets_and_templates_keep_their_own_numbering(studio, project):
    tileset = {"image": "../../art/all.png", "tilewidth": 4, "tileheight": 4, "columns": 4, "tilecount": 8}
    tileset["tiles"] = [{"id": 1, "class": "chest", "properties": studio.marks(gold=1, locked=True)}]
    project.write("maps/sets/é.tsj", "\ufeff" + json.dumps(tileset))
    inherited = {"gid": 2, "width": 4, "height": 4, "properties": studio.marks(gold=2, key="red")}
    project.write("maps/chest.tj", {"tileset": {"firstgid": 1, "source": "sets/é.tsj"}, "object": inherited})
    chest = {"template": "chest.tj", "x": 8, "y": 8, "properties": studio.marks(gold=3)}
    sets = [{"firstgid": 20, "source": "sets/é.tsj"}]
    level = studio.start(studio.map(studio.tiles([[21]]), studio.objects(chest), tilesets=sets)).tilemap("level")
    (found,) = level.objects("chest")
    assert (found.position, found.properties) == ((2.5, -1.5, 0), {"gold": 3, "locked": True, "key": "red"})
    assert level.get("ground", (0, 0)) == (21, "chest", {"gold": 1, "locked": True})


BOMB = base64.b64encode(zlib.compress(bytes(10**7))).decode()


@pytest.mark.parametrize(
    ("layer", "keys", "words"),
    [
        ({}, {"orientation": "isometric"}, 'orientation is "isometric"'),
        ({"compression": "zstd"}, {}, 'layer "ground".*"zstd"'),
        ({"mode": "multiply"}, {}, 'blend mode "multiply"'),
        ({"data": [9]}, {}, "tile 9 is in none"),
        ({"data": [1, 1]}, {}, "does not hold 1 by 1"),
        ({"data": "@@"}, {}, "damaged"),
        ({"data": BOMB, "compression": "zlib"}, {}, "does not hold 1 by 1"),
        ({"width": 10**6, "height": 10**6}, {}, "span over"),
        ({"properties": [{"name": "solid", "value": "true"}]}, {}, "the type bool"),
        ({}, {"tilesets": [{"firstgid": 1, "source": "set.tsx"}]}, r"set\.tsx.*XML"),
        ({}, {"tilesets": [{"firstgid": 1, "source": "../../set.tsj"}]}, "outside the project"),
    ],
    ids=range(11),
)
def test_a_map_that_cannot_be_read_is_refused_by_name(studio, project, layer, keys, words):
    project.write("maps/set.tsx", "<tileset/>")
    with pytest.raises(TalosError, match=rf"maps/level\.tmj.*{words}"):
        studio.start(studio.map(studio.tiles(["1"], **layer), **keys))


@BACKENDS
def test_a_character_walks_over_merged_tiles_and_up_a_slope(studio, physics):
    level = studio.map(studio.tiles(["....21111", "134311111", "111111111"], properties=SOLID), tiles=[SLOPE])
    game = studio.start(level, physics=physics)
    assert len(game.find("ground")) == 3
    hero = game.spawn(Controller(input_basis="world", max_slope=50), position=(0.5, -1, 0))
    ball = game.spawn(Collider("sphere"), RigidBody(), position=(8.4, 1, 0))
    game.input.axis("move", (1, 0), frames=200)
    game.step(200, until=lambda: hero.position.x > 6)
    assert hero.position[:2] == approx((6, 0), abs=0.12)
    assert ball.position.y == approx(0.5, abs=0.03)


def test_a_tiles_shape_is_flipped_with_its_picture(studio):
    game = studio.start(
        studio.map(studio.tiles([[2, 2 | FLIP_X, 2 | FLIP_Y, 2 | DIAGONAL | FLIP_X, 1]]), tiles=[SLOPE])
    )
    assert [top(game, x + 0.25) for x in range(5)] == [-0.75, -0.25, 0, -0.25, None]


@BACKENDS
def test_objects_are_solid_in_their_own_shapes(studio, physics):
    cup = polygon((0, 0), (4, 0), (4, 4), (8, 4), (8, 0), (12, 0), (12, 8), (0, 8))
    ramp = polygon((0, 0), (8, 4), kind="polyline", x=16)
    ball, turned = (
        {"x": 28, "width": 8, "height": 8, "ellipse": True},
        {"x": 44, "width": 8, "height": 4, "rotation": 90},
    )
    game = studio.start(studio.map(studio.objects(cup, ramp, ball, turned, properties=SOLID)), physics=physics)
    assert [top(game, x) for x in (0.5, 1.5, 2.5, 5, 8, 10.5, 11.5)] == [0, -1, 0, -0.5, 0, 0, None]


def test_tiles_may_be_one_way_or_triggers_or_left_out(studio):
    marks = [studio.marks(oneWay=True), studio.marks(trigger="hurt"), studio.marks(solid=False)]
    tiles = [{"id": id, "properties": each} for id, each in enumerate(marks, 1)]
    game = studio.start(studio.map(studio.tiles(["22334"], properties=SOLID), tiles=tiles))
    assert [each[Collider].one_way for each in game.find("ground") if Collider in each] == [True]
    game.spawn(Collider("sphere"), RigidBody(), position=(3, 1, 0), id="ball")
    game.step(40)
    heard = [each.other for each in game.events if each.type == "trigger" and each.event == "hurt"]
    assert (heard, top(game, 4.5)) == (["ball"], None)


def test_code_can_spawn_a_map_say_what_is_solid_and_move_it(studio):
    studio.map({"type": "group", "offsetx": 4, "layers": [studio.tiles(["1"], offsety=4)]})
    game = studio.start()
    level = game.spawn(Tilemap("maps/level.tmj", tile_size=2, solid=("ground",)), position=(10, 0, 0))
    assert (top(game, 11), top(game, 13)) == (None, -2)
    level.position = (10, 1, 0)
    assert top(game, 13) == -1
    with pytest.raises(TalosError, match='did you mean "ground"'):
        level.set("tilemap", solid=("grund",))
    level.remove(Tilemap)
    game.step()
    assert top(game, 13) is None


COIN = {"tags": ["coin"], "components": [{"type": "script", "props": {"module": "coin.py"}}]}


@pytest.fixture
def coins(studio, project):
    project.write("coin.py", "import talos\nclass Coin(talos.Behavior):\n    face_value: int = 1\n")
    gold = {"type": "coin", "name": "gold", "point": True, "x": 4, "y": 8, "properties": studio.marks(faceValue=5, x=1)}
    return studio.map(studio.objects(gold, {"class": "coin", "gid": 1, "x": 8, "y": 4}, {"type": "note"}))


def test_objects_become_prefabs_with_their_names_and_properties(studio, project, coins):
    game = studio.start(coins, project.entity("eye", camera={"follow": "gold"}), prefabs={"coin": COIN})
    found = [(each.id, each.position, game._scripts.views(each.handle)[0].state) for each in game.find("coin")]
    assert found == [("gold", (1, -2, 0), {"face_value": 5}), ("coin#1", (2.5, -0.5, 0), {"face_value": 1})]


def test_a_maps_objects_are_made_once_and_go_with_it(studio, coins):
    studio.map(name="other")
    game = studio.start(coins, prefabs={"coin": COIN})
    game["gold"].despawn()
    game["level"].set("tilemap", friction=0)
    game.restore(game.snapshot())
    game.step()
    assert len(game.find("coin")) == 1
    for asset, count in (("other", 0), ("level", 2)):
        game["level"].set("tilemap", asset=f"maps/{asset}.tmj")
        game.step()
        assert len(game.find("coin")) == count
    game["level"].despawn()
    game.step()
    assert not game.find("coin")


def test_check_finds_a_property_that_does_not_fit_its_behaviour(studio, project, coins):
    level = studio.map(studio.objects({"type": "coin", "properties": studio.marks(faceValue="lots")}))
    project.scene(level, prefabs={"coin": COIN})
    (problem,) = check(project.root)
    assert 'maps/level.tmj: layer "things": object 1: state "face_value"' in problem


@BACKENDS
def test_painting_changes_the_colliders_it_touches_and_is_saved(studio, project, tmp_path, physics):
    game = studio.start(studio.map(studio.tiles(["111.1"], properties=SOLID)), physics=physics)
    untouched, before = game.raycast((4.5, 5, 0), (0, -1, 0)).entity, game.snapshot()
    game.tilemap("level").set("ground", (1, 0), None)
    game.snapshot().save(tmp_path / "save")
    stranger = project.load()
    stranger.restore(Snapshot.load(tmp_path / "save"))
    for each in (game, stranger):
        each.step()
        assert (top(each, 0.5), top(each, 1.5), ids(each, [(1, 0)])) == (0, None, [None])
    assert untouched.alive
    game.restore(before)
    assert (top(game, 1.5), ids(game, [(1, 0)])) == (0, [1])


def test_painting_refuses_what_is_no_layer_cell_or_tile(studio):
    level = studio.start(studio.map(studio.tiles(["1"]))).tilemap("level")
    for *arguments, words in [
        ("groun", (0, 0), 1, 'did you mean "ground"'),
        ("ground", (1, 0), 1, "beyond the layer"),
        ("ground", (0.5, 0), 1, "a column and a row"),
        ("ground", (0, 0), 9, "tile 9 is in none"),
        ("ground", (0, 0), "grass", "a global id"),
    ]:
        with pytest.raises(TalosError, match=words):
            level.set(*arguments)


def test_painting_inside_a_query_and_between_ticks_survives_a_rewind(studio):
    game = studio.start(studio.map(studio.tiles(["111"], properties=SOLID)))
    for column in range(3):
        for handle, _ in game.world.query(Tilemap):
            game.tilemap(handle).set("ground", (column, 0), None)
        game.step(10)
    game.rewind(15)
    assert (ids(game, [(0, 0), (1, 0), (2, 0)]), top(game, 1.5), top(game, 2.5)) == ([None, None, 1], None, 0)


def test_shapes_with_no_area_make_no_colliders(studio):
    slivers = polygon((0, 0)), polygon((0, 0), (4, 4), (8, 8)), {"width": 4}, {"point": True}
    assert not studio.start(studio.map(studio.objects(*slivers, properties=SOLID))).find("tiles")
