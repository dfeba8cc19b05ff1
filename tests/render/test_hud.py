import numpy as np
import pytest

import talos
from talos.render.hud import paint_panel

ROOM = (600, 300)


def panel(text, label=""):
    return np.asarray(paint_panel([(label, text)], 20, ROOM, centred=False))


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
def test_a_field_shows_at_its_anchor(opengl, project, anchor, thirds):
    project.scene(hud={"score": {"label": "Score", "anchor": anchor}})
    assert (hud_box(project.load(), (480, 270))[0] * 3).astype(int).tolist() == thirds


def test_the_hud_has_one_layout_at_any_display_scale(opengl):
    with talos.Game() as game:
        plain, *scaled = (hud_box(game, (int(640 * scale), int(360 * scale))) for scale in (1, 1.25, 1.5, 2))
    assert np.abs(np.array(scaled) - plain).max() < 0.015


def test_accented_letters_have_shapes_of_their_own():
    letters = ["e", "é", "è", "ü", "Ж", "λ", "\U0010ffff"]
    assert len({panel(letter).tobytes() for letter in letters}) == len(letters)
    assert np.array_equal(panel("e\u0301"), panel("é"))


def test_markup_is_shown_as_it_was_typed():
    assert panel("<b>{0}%s</b>").shape[1] > panel("{0}%s").shape[1] + 50


def test_long_text_wraps_and_never_leaves_the_picture():
    assert panel("word " * 30).shape[0] > 2 * 20
    for text in ("word " * 100_000, "x" * 100_000, "a\n" * 1000, "\0\ud800\t"):
        height, width, _ = panel(text, label="Note").shape
        assert width <= ROOM[0] and height <= ROOM[1]
