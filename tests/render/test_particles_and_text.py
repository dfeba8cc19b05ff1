import numpy as np
import pytest
from PIL import Image

from talos import Label, Mesh, Particles, Spray
from talos.particles.presets import PRESETS

ORIGIN = (0, 0, 0)


def ball(color="#fff", **fields):
    plain = {"burst": 1, "speed": (0, 0), "lifetime": (9, 9), "size": (0.6,), "size_variation": 0, "opacity": (1,)}
    return Spray(**{**plain, "glow": 1, "shape": "disc", "colors": (color,), **fields})


def inked(stage):
    """Return the left, top, width and height of all that is bright."""
    rows, columns = np.nonzero(stage.picture().max(axis=2) > 110)
    return (columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1) if len(rows) else None


def test_every_preset_shows_and_drawing_it_changes_nothing(studio):
    stage = studio()
    game = stage.game
    for preset in PRESETS:
        emitter = game.spawn(Particles(preset, prewarm=True))
        for tick in range(8):
            emitter.position = (tick / 10, 0, 0)
            game.step()
        before, picture = game.state_hash(), stage.picture()
        assert picture.max() > 40, preset
        assert (stage.picture() == picture).all()
        assert game.state_hash() == before
        emitter.despawn()
        game.particles.clear()


def test_a_particle_flies_as_gravity_and_drag_say(studio):
    stage = studio()
    thrown = {"direction": (1, 0, 0), "spread": 0, "speed": (2, 2), "gravity": (0, -2, 0), "size": (0.25,)}
    stage.game.particles.emit([ball("#f00", **thrown), ball("#0f0", drag=2, **thrown)], ORIGIN)
    stage.game.step(60)
    free, slowed = stage.at((2, -1, 0), (0.865, -0.568, 0))
    assert free[0] > 200 < slowed[1]


def test_near_particles_cover_far_ones_and_walls_cover_both(studio):
    stage = studio()
    stage.game.particles.emit(ball("#f00"), (0, 0, 1))
    stage.game.particles.emit(ball(), ORIGIN, color="#00f")
    assert stage.at(ORIGIN).argmax() == 0
    stage.game.spawn(Mesh(material="#0f0"), position=(0, 0, 2.5))
    assert stage.at(ORIGIN).argmax() == 1


def test_a_texture_plays_its_frames_over_a_life(studio, project):
    stage = studio()
    Image.fromarray(np.array([[(255, 0, 0)] * 8 + [(0, 0, 255)] * 8] * 8, np.uint8)).save(project.root / "two.png")
    stage.game.particles.emit(ball(texture="two.png", frames=(2, 1), lifetime=(1, 1)), ORIGIN)
    assert [stage.game.step(20) and stage.at(ORIGIN).argmax() for _ in range(2)] == [0, 2]


def test_a_missing_texture_warns_and_the_shape_is_drawn(studio):
    stage = studio()
    stage.game.particles.emit(ball(texture="gone.png"), ORIGIN)
    assert stage.at(ORIGIN).min() > 200
    assert "gone.png" in "".join(stage.game.assets._warnings)


def test_a_label_stands_centred_on_its_point_and_follows_its_text(studio):
    stage = studio()
    sign = stage.game.spawn(Label("HH", offset=ORIGIN, size=120))
    left, top, width, height = inked(stage)
    assert abs(left + width / 2 - 80) <= 1
    assert 50 < top + height <= 60
    sign.set("label", text="HHHH\nHHHH")
    assert np.greater(inked(stage)[2:], (width * 1.8, height * 2)).all()


def test_only_a_label_with_a_height_shrinks_with_distance(studio):
    stage = studio()
    sign, widths = stage.game.spawn(Label("HHH", offset=ORIGIN, size=120)), []
    for height, z in [(0, 0), (0, -5), (1, 0), (1, -5)]:
        sign.set("label", height=height)
        sign.position = (0, 0, z)
        widths.append(inked(stage)[2])
    assert widths[0] == widths[1]
    assert widths[2] == pytest.approx(2 * widths[3], abs=3)


@pytest.mark.parametrize("antialias", ["fxaa", "msaa"])
def test_a_label_is_hidden_by_walls_by_range_and_behind_the_camera(studio, antialias):
    stage = studio(render={"antialias": antialias})
    stage.game.spawn(Mesh(material="#000"), position=(0, 0, 1), scale=(9, 9, 0.1))
    sign = stage.game.spawn(Label("Exit", size=120))
    assert not inked(stage)
    sign.set("label", on_top=True)
    assert inked(stage)
    sign.set("label", range=4)
    assert not inked(stage)
    sign.set("label", range=0, on_top=False)
    sign.position = (0, -1, 2)
    assert inked(stage)
    sign.position = (0, -1, 9)
    assert not inked(stage)


def test_any_text_can_be_a_label(studio):
    stage = studio()
    for text in ("", " ", "\0\r\n\t", "e\u0301 漢字 🙂 <b>", "long " * 10_000):
        stage.game.spawn(Label(text, size=90))
    assert inked(stage)


def test_debug_lines_hide_behind_walls_unless_on_top(studio):
    stage = studio()
    stage.game.spawn(Mesh(material="#000"), position=(0, 0, 1))
    for y, on_top in [(0.3, False), (-0.3, True)]:
        stage.game.debug.line((-2, y, 0), (2, y, 0), color="#f00", width=24, on_top=on_top)
    clear, hidden, through = (color[0] for color in stage.at((1.5, 0.3, 0), (0, 0.3, 0), (0, -0.3, 0)))
    assert clear > 240 < through
    assert hidden < 100


def test_a_debug_line_that_passes_the_camera_is_cut_there(studio):
    stage = studio()
    stage.game.debug.line((1, 0, 0), (1, 0, 50), width=18)
    left, _, width, height = inked(stage)
    assert (left > 90, left + width, height < 6) == (True, 160, True)


def test_debug_text_without_a_place_runs_down_the_left_edge(studio):
    stage = studio()
    stage.game.debug.text("one", size=80)
    left, top, _, height = inked(stage)
    stage.game.debug.text(2, size=80)
    assert (left < 10, inked(stage)[1], inked(stage)[3] > 2 * height) == (True, top, True)
