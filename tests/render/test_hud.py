from itertools import combinations

import numpy as np
import pytest

import talos
from talos.render.readout import readouts
from talos.ui.hud import HudScreen

HINT = "Take every coin. WASD walks, Space jumps, the mouse looks."
CROWD = [
    *(
        ("top-left", "Coins", "0 / 8"),
        ("top-left", "Lives", "3"),
        ("top", "", "Lap 1 of 3"),
        ("top-right", "Time", "0:03"),
    ),
    *(("left", "", "Ready"), ("center", "", "You win!"), ("bottom", "", HINT), ("bottom-right", "Speed", "120")),
]


def panels(lines, size, scale=1.0):
    hud = HudScreen()
    hud.show(lines, size, scale)
    return [node.box.device for node in hud.order if "panel" in node.classes]


def box(mask):
    """Return the middle and the size of what is marked, as shares of the picture."""
    rows, columns = np.nonzero(mask)
    low, high = np.array([columns.min(), rows.min()]), np.array([columns.max(), rows.max()])
    return (low + high) / 2 / mask.shape[::-1], (high - low) / mask.shape[::-1]


def hud_box(game, size):
    game.hud["score"] = None
    bare = np.asarray(game.capture(*size))
    game.hud["score"] = 12
    return box((np.asarray(game.capture(*size)) != bare).any(axis=2))


@pytest.mark.parametrize(
    ("anchor", "thirds"),
    [("top-left", [0, 0]), ("top", [1, 0]), ("right", [2, 1]), ("center", [1, 1]), ("bottom-left", [0, 2])],
)
def test_a_field_shows_at_its_anchor(anchor, thirds):
    (panel,) = panels([(anchor, "Score", "12")], (480, 270))
    assert [panel.centre[0] // 160, panel.centre[1] // 90] == thirds


def test_a_field_with_no_anchor_is_left_to_the_screens(project):
    project.scene(hud={"volume": {"value": 3, "anchor": "none"}})
    assert project.load().hud._lines() == []


def test_an_entitys_readout_shows_as_a_field_would_until_the_entity_goes(opengl, project):
    project.scene(hud={"ogre": {"value": 85, "label": "Ogre", "anchor": "top"}})
    field = project.load().capture(160, 48)
    readout = {"type": "hud", "props": {"text": "85", "label": "Ogre", "anchor": "top"}}
    project.scene({"id": "ogre", "components": [readout]})
    game = project.load()
    before, saved = game.state_hash(), game.snapshot()
    assert game.capture(160, 48) == field and game.state_hash() == before
    game["ogre"].despawn()
    assert game.capture(160, 48) != field
    game.restore(saved)
    assert game.capture(160, 48) == field


def test_readouts_are_in_entity_order_whatever_their_tables():
    with talos.Game() as game:
        first = game.spawn(talos.Readout(1))
        for text, anchor in (("2", "top"), ("", "top"), ("hidden", "none")):
            game.spawn(talos.Readout(text, anchor=anchor))
        first.add(talos.Label())
        assert readouts(game.world) == [("top-left", "", "1"), ("top", "", "2")]


def test_the_hud_has_one_layout_at_any_display_scale(opengl):
    with talos.Game() as game:
        plain, *scaled = (hud_box(game, (int(640 * scale), int(360 * scale))) for scale in (1, 1.25, 1.5, 2))
    assert np.abs(np.array(scaled) - plain).max() < 0.015


def test_a_label_that_is_a_key_shows_as_its_string(opengl, project):
    pictures = []
    for label in ("hud.coins", "Coins"):
        project.scene(hud={"coins": {"value": 1, "label": label}}, ui={}, strings={"hud.coins": "Coins"})
        pictures.append(project.load().capture(160, 48))
    assert pictures[0] == pictures[1]


def test_the_hud_grows_with_the_ui_scale():
    (plain,), (large,) = (panels(CROWD[:1], (640, 360), scale) for scale in (1, 1.5))
    assert large.height == pytest.approx(1.5 * plain.height)


@pytest.mark.parametrize("size", [(1280, 720), (480, 270), (320, 180), (160, 120), (150, 400)])
def test_panels_stay_apart_and_in_the_picture_however_small(size):
    rects = panels(CROWD, size)
    assert all(a.intersection(b).empty for a, b in combinations(rects, 2))
    assert all(rect.x >= 0 and rect.y >= 0 and rect.right <= size[0] and rect.bottom <= size[1] for rect in rects)


def test_a_line_at_a_corner_has_the_whole_width_if_nothing_is_beside_it():
    (panel,) = panels([("bottom-left", "", HINT)], (1280, 720))
    assert panel.width > 700 and panel.height < 60


def test_accented_letters_have_shapes_of_their_own(opengl):
    with talos.Game() as game:

        def picture(text):
            game.hud["a"] = text
            return game.capture(96, 48).tobytes()

        letters = ["e", "é", "è", "ü", "Ж", "λ", "\U0010ffff", "\0\t"]
        assert len(set(map(picture, letters))) == len(letters)
        assert picture("e\u0301") == picture("é")


def test_markup_is_shown_as_it_was_typed():
    (marked,), (plain,) = (panels([("top", "", text)], (720, 540)) for text in ("<b>{0}%s</b>", "{0}%s"))
    assert marked.width > plain.width + 50


@pytest.mark.parametrize("text", ["word " * 100_000, "x" * 100_000, "\0\ud800\t" * 30], ids=["words", "x", "controls"])
def test_long_text_wraps_and_never_leaves_the_picture(text):
    (panel,) = panels([("top-left", "Note", text)], (600, 300))
    assert panel.right <= 600 and panel.bottom <= 300
