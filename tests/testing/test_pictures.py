import pytest
from PIL import Image

PAINT = """
from PIL import Image
def test_it(assert_picture):
    picture = Image.new("RGB", {size}, {color})
    picture.paste("white", (0, 0, {spots}, 1))
    assert_picture(picture, {options})
"""


def paint(suite, *flags, size=(100, 100), color=(0, 0, 0), spots=0, options=""):
    suite.write(PAINT.format(size=size, color=color, spots=spots, options=options))
    return suite.run(*flags)


def test_a_missing_reference_fails_until_it_is_asked_for(suite):
    status, said = paint(suite)
    assert status == 1 and "--talos-update-pictures" in said and not (suite.root / "tests/pictures").exists()
    assert paint(suite, "--talos-update-pictures")[0] == paint(suite)[0] == 0


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"color": (16, 0, 16), "spots": 10}, None),
        ({"spots": 11}, "11 pixels (0.11%) differ"),
        ({"color": (0, 17, 0)}, "by up to 17 of 255"),
        ({"spots": 50, "options": "tolerance=0.01"}, None),
        ({"color": (1, 0, 0), "options": "threshold=0"}, "10,000 pixels"),
        ({"size": (100, 50)}, "is 100x50, and the reference is 100x100"),
        ({"options": "tolerance=5"}, "a share of the pixels, from 0 to 1"),
    ],
)
def test_a_picture_may_differ_only_within_the_tolerance(suite, change, complaint):
    paint(suite, "--talos-update-pictures")
    status, said = paint(suite, **change)
    assert status == 0 if complaint is None else status == 1 and complaint in said


def test_the_pixels_that_differ_are_marked(suite):
    paint(suite, "--talos-update-pictures")
    paint(suite, spots=20)
    with Image.open(suite.root / ".talos/failures/tests/test_it/test_it/test_it.difference.png") as marked:
        assert sorted(marked.getcolors()) == [(20, (255, 0, 255)), (9980, (0, 0, 0))]


def test_an_update_leaves_a_reference_that_is_near_enough_and_replaces_a_damaged_one(suite):
    paint(suite, "--talos-update-pictures", options="'../Title'")
    [file] = suite.root.glob("tests/pictures/test_it/*")
    before = file.read_bytes()
    paint(suite, "--talos-update-pictures", spots=1, options="'../Title'")
    assert file.read_bytes() == before
    file.write_bytes(before[:50])
    assert "cannot be read" in paint(suite, options="'../Title'")[1]
    assert paint(suite, "--talos-update-pictures", options="'../Title'")[0] == 0 and file.read_bytes() == before


def test_a_game_that_loses_its_player_no_longer_matches(suite, opengl):
    suite.write("""
        def test_it(game, assert_picture):
            assert_picture(game, "start")
            if game.seed == 99:
                game["player"].despawn()
                assert_picture(game, "start")
    """)
    assert suite.run("--talos-update-pictures")[0] == 0
    status, said = suite.run("--talos-seed=99")
    assert status == 1 and "test_it.py:7: AssertionError" in said
