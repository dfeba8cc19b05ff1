"""What sprites and tile maps look like, pixel by pixel."""

import math

import numpy as np
import pytest

from talos import Material, Mesh, Quat, Sprite
from talos.render.layer import Shot
from talos.render.offscreen import Offscreen
from talos.sprites.extents import boxes

pytestmark = pytest.mark.usefixtures("opengl")
HERO = "art/hero.json"
LOOK = {"environment": {"sky": {"color": "#000000"}, "fog": {"density": 0}}, "render": {"shadows": False}}
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


@pytest.fixture
def flat(studio, project):
    """Starts a game whose camera sees x from 0 to 4 and y from -2 to 0: 16 by 8 texels."""
    eye = project.entity("eye", (2, -1, 10), camera={"orthoHeight": 2, "rig": "fixed"})
    for name, color in {"red": RED, "green": GREEN, "blue": BLUE}.items():
        studio.image(name, np.full((16, 16, 3), color))
    return lambda *entities: studio.start(eye, *entities, **LOOK)


def seen(game, zoom=1):
    return np.asarray(game.capture(16 * zoom, 8 * zoom).convert("RGB"))


def cell(picture, column, row=0):
    return picture[4 * row :, 4 * column :][:4, :4]


def test_a_sprite_comes_out_texel_for_texel_wherever_it_stands(flat, studio):
    game = flat()
    hero = game.spawn(Sprite(HERO, frame=5))
    for nudge in (0, 0.013, 1 / 24, 0.07):
        hero.position = (1.5 + nudge, -1 - nudge, 0)
        picture = seen(game, 3)
        rows, columns = picture.any(axis=2).nonzero()
        shown = picture[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
        assert np.array_equal(shown, studio.picture(5).repeat(3, 0).repeat(3, 1))


def test_flips_pivots_and_a_new_animations_first_frame(flat, studio):
    studio.sheet("standing", pivot=[0, 0])
    game = flat()
    game.spawn(Sprite(HERO, flip_x=True), position=(0.5, -0.5, 0))
    game.spawn(Sprite(HERO, "wave", flip_y=True), position=(1.5, -0.5, 0))
    game.spawn(Sprite("art/standing.json"), position=(2, -1, 0))
    wanted = studio.picture(0)[:, ::-1], studio.picture(4)[::-1], studio.picture(0)
    assert np.array_equal(seen(game)[:4, :12], np.hstack(wanted))


def test_layer_then_depth_then_order_then_height_decide_what_is_in_front(flat):
    game = flat()
    red, _ = (game.spawn(Sprite(f"art/{name}.png", sort_y=True), position=(2, -1, 0)) for name in ("red", "green"))
    steps = [
        (lambda: None, GREEN),
        (lambda: setattr(red, "position", (2, -1.25, 0)), RED),
        (lambda: red.set("sprite", order=-1), GREEN),
        (lambda: setattr(red, "position", (2, -1, 1)), RED),
        (lambda: red.set("sprite", layer=-1), GREEN),
    ]
    for change, color in steps:
        change()
        assert tuple(seen(game)[4, 8]) == color


def test_opacity_blends_in_linear_light_and_a_missing_image_still_draws(flat, studio, caplog):
    studio.sheet("lost", image="gone.png")
    game = flat()
    game.spawn(Sprite("art/red.png", opacity=0.5), position=(0.5, -0.5, 0))
    game.spawn(Sprite("art/lost.json", "walk"), position=(1.5, -0.5, 0))
    assert seen(game)[2, [2, 6]] == pytest.approx(np.array([(188, 0, 0), (255, 0, 255)]), abs=1)
    assert "art/gone.png" in caplog.text


def test_tiles_are_flipped_as_tiled_flips_them(flat, studio):
    game, tile = flat(studio.map(studio.tiles(np.arange(8).reshape(2, 4) * 2**29 + 3))), studio.picture(2)
    picture, before = seen(game), game.state_hash()
    for flags in range(8):
        wanted = (tile.swapaxes(0, 1) if flags & 1 else tile)[:: -1 if flags & 2 else 1, :: -1 if flags & 4 else 1]
        assert np.array_equal(cell(picture, flags % 4, flags // 4), wanted)
    assert game.state_hash() == before


def test_tiles_have_no_seams_at_any_zoom(flat, studio):
    studio.image("all", np.pad(np.full((4, 4, 3), 200), ((0, 4), (4, 8), (0, 0))))
    level = studio.map(studio.tiles(["2" * 9] * 6))
    game = flat(level | {"position": (-1.337, 1.21, 0)})
    for size in ((37, 19), (50, 25), (101, 47)):
        assert (np.asarray(game.capture(*size).convert("RGB")) == 200).all()


def test_tiles_animate_and_can_be_painted(flat, studio):
    water = {"id": 0, "animation": [{"tileid": 4, "duration": 100}, {"tileid": 5, "duration": 50}]}
    game = flat(studio.map(studio.tiles(["1."]), tiles=[water]))
    for ticks, number in ((5, 4), (1, 5), (3, 4)):
        game.step(ticks)
        assert np.array_equal(cell(seen(game), 0), studio.picture(number))
    game.tilemap("level").set("ground", (1, 0), 8)
    assert np.array_equal(cell(seen(game), 1), studio.picture(7))


def test_sprites_go_between_a_maps_layers_and_hidden_layers_stay_hidden(flat, studio):
    roof = studio.tiles([".2"], "roof", properties=studio.marks(layer=1))
    game = flat(studio.map(studio.tiles(["11"]), roof, studio.tiles(["..3"], "notes", visible=False)))
    game.spawn(Sprite("art/red.png"), position=(1, -0.5, 0), scale=(2, 1, 1))
    assert np.array_equal(
        seen(game)[:4, :12], np.hstack([np.full((4, 4, 3), RED), studio.picture(1), np.zeros((4, 4, 3))])
    )


def test_tile_objects_and_repeating_parallax_images_are_drawn(flat, studio):
    sky = {"type": "imagelayer", "image": "../art/all.png", "repeatx": True, "parallaxx": 0.5}
    game = flat(studio.map(sky, studio.objects({"gid": 7, "x": 0, "y": 0, "width": 4, "height": 4, "rotation": 90})))
    wanted = np.rot90(studio.picture(6), -1), studio.picture(0), studio.picture(1), studio.picture(2)
    picture = seen(game)
    assert np.array_equal(picture[:4], np.hstack(wanted))
    assert np.array_equal(cell(picture, 0, 1), studio.picture(7))


def test_the_id_buffer_has_the_sprite_that_shows_and_not_its_clear_texels(flat, studio):
    studio.image("half", [[(9, 9, 9, 255), (9, 9, 9, 0)]])
    game = flat()
    back = game.spawn(Sprite("art/red.png"), position=(2, -1, 1))
    front = game.spawn(Sprite("art/half.png", layer=1, pixels_per_meter=2), position=(2, -1, 0))
    offscreen = Offscreen(game, game.meta)
    _, buffers = offscreen.take(Shot((16, 8), ids=True, depth=True))
    offscreen.close()
    assert [buffers.handles.get(int(buffers.ids[4, x])) for x in (1, 7, 8)] == [None, front.handle, back.handle]
    assert buffers.depth[4, 8] < buffers.depth[4, 1]
    assert boxes(game, [back.handle]).tolist() == [[[1.5, -1.5, 1], [2.5, -0.5, 1]]]


def test_in_3d_a_billboard_faces_the_camera_shows_its_side_and_hides_behind_meshes(studio, project):
    studio.image("sides", [[RED, GREEN, BLUE, (255, 255, 0)]])
    studio.sheet("guard", image="sides.png", frameSize=[1, 1], views=4, pixelsPerMeter=1, animations={})
    game = studio.start(project.entity("eye", camera={"rig": "fixed"}), physics="rapier", **LOOK)
    guard = game.spawn(Sprite("art/guard.json", billboard="upright", lit=False, cast_shadow=True))
    for view, place in enumerate([(0, 0, -3), (-3, 0, 0), (0, 0, 3)]):
        game["eye"].position, game["eye"].rotation = place, Quat.from_yaw(math.pi + view * math.pi / 2)
        game.step()
        assert (seen(game, 2)[8, 16] > 150).tolist() == [channel == view for channel in range(3)]
        assert game._plugins["sprites"].views_drawn == {guard.handle: view}
    guard.set("sprite", lit=True)
    game.spawn(Mesh("cube", Material(emissive="#ff0000", base_color="#000000")), position=(0, 0, 1))
    assert (seen(game, 2)[8, 16] > 150).tolist() == [True, False, False]


def test_a_tall_tile_of_a_collection_stands_on_its_cell_though_that_is_out_of_view(flat, studio):
    tree = {"id": 3, "image": "../art/all.png", "x": 4, "width": 4, "height": 8}
    trees = {"firstgid": 1, "tilewidth": 4, "tileheight": 8, "tilecount": 1, "tiles": [tree]}
    game = flat(studio.map(studio.tiles([".", ".", "4"]), tilesets=[trees]))
    assert np.array_equal(seen(game)[:, :4], np.vstack([np.zeros((4, 4, 3)), studio.picture(1)]))


def test_a_tilesets_margin_spacing_and_transparent_colour_and_a_layers_tint(flat, studio):
    pixels = np.full((6, 11, 3), RED)
    pixels[1:5, 6:8], pixels[1:5, 8:10] = (255, 255, 255), (255, 0, 255)
    studio.image("keyed", pixels)
    grid = {"tilewidth": 4, "tileheight": 4, "columns": 2, "tilecount": 2, "margin": 1, "spacing": 1}
    keyed = grid | {"firstgid": 1, "image": "../art/keyed.png", "transparentcolor": "#ff00ff"}
    game = flat(studio.map(studio.tiles(["2"], tintcolor="#ff00ff00"), tilesets=[keyed]))
    assert cell(seen(game), 0).tolist() == [[[*GREEN]] * 2 + [[0, 0, 0]] * 2] * 4


def test_smoothing_brings_no_hidden_colour_into_view(flat, studio):
    studio.image("soft", [[(*RED, 255), (*GREEN, 0)]])
    studio.sheet("soft", image="soft.png", frameSize=None, filter="linear", pixelsPerMeter=0.5, animations={})
    game = flat()
    game.spawn(Sprite("art/soft.json"), position=(2, -1, 0))
    picture = seen(game)
    assert (len(np.unique(picture[..., 0])) > 4, picture[..., 1].max()) == (True, 0)


def test_meshes_keep_their_smooth_edges_beside_smooth_sprites_but_not_beside_pixel_art(flat, studio):
    studio.sheet("soft", filter="linear")
    game, tilt = flat(), Quat.from_axis_angle((0, 0, 1), 0.3)
    game.spawn(Mesh("cube", Material(shading="unlit")), position=(2, -1, 0), rotation=tilt)
    game.spawn(Sprite("art/soft.json"), position=(50, 0, 0))
    assert len(np.unique(seen(game, 4)[..., 0])) > 2
    game.spawn(Sprite(HERO), position=(50, 0, 0))
    assert len(np.unique(seen(game, 4)[..., 0])) == 2


def test_a_game_whose_sprites_have_all_gone_still_draws(flat):
    game = flat()
    game.spawn(Sprite(HERO), position=(2, -1, 0)).despawn()
    assert not seen(game).any()
