import numpy as np
import pytest
from pytest import approx

BLACK, WHITE, RED, GREEN, BLUE = [0, 0, 0], [255, 255, 255], [255, 0, 0], [0, 255, 0], [0, 0, 255]


def at(picture, *points):
    return [picture[y, x].tolist() for x, y in points]


def extent(picture):
    rows, columns = np.nonzero(picture.any(axis=2))
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


@pytest.mark.parametrize("scale", [1, 1.25, 1.5, 2])
def test_edges_and_thin_borders_are_sharp_at_every_scale(easel, scale):
    picture = easel.box("background: red; border: 1px solid blue; transform: translate(0.3px, 0.2px)", scale=scale)
    assert np.unique(picture.reshape(-1, 3), axis=0).tolist() == [BLACK, BLUE, RED]
    assert extent(picture) == approx([20 * scale, 20 * scale, 80 * scale, 60 * scale], abs=1)
    across, down = picture[int(40 * scale), :, 2], picture[:, int(50 * scale), 2]
    assert np.count_nonzero(across) == np.count_nonzero(down) == 2 * int(scale)


@pytest.mark.parametrize(("radius", "lost"), [("10px", 4 * 10 * 10), ("50%", 60 * 40), ("999px", 40 * 40)])
def test_corners_are_round_and_smooth(easel, radius, lost):
    red = easel.box(f"background: red; border-radius: {radius}")[..., 0]
    assert red.sum() / 255 == approx(60 * 40 - lost * (1 - np.pi / 4), abs=4) and len(np.unique(red)) > 5


def test_each_side_of_a_border_has_its_colour(easel):
    picture = easel.box("border: 6px solid; border-color: red lime blue white")
    assert at(picture, (50, 22), (77, 40), (50, 57), (22, 40), (50, 40)) == [RED, GREEN, BLUE, WHITE, BLACK]


def test_a_turned_box_shows_nothing_on_a_side_with_no_border(easel):
    assert not easel.box("border-bottom: 2px solid; transform: rotate(10deg)")[:45].any()


def test_an_outline_stands_off_the_box(easel):
    assert at(easel.box("outline: 2px solid red; outline-offset: 3px"), (15, 40), (18, 40)) == [RED, BLACK]


def test_a_shadow_fades_outward_and_never_shows_through_its_box(easel):
    row = easel.box("box-shadow: 0 0 8px white")[40, :, 0]
    assert row[19] == approx(115, abs=8) and row[15] == approx(33, abs=8) and row[5] == row[21] == row[50] == 0


def test_shadows_are_offset_spread_and_stacked(easel):
    picture = easel.box("box-shadow: 4px 0 0 red, 0 0 0 8px blue, inset 5px 0 lime")
    assert at(picture, (82, 40), (86, 40), (13, 40), (22, 40), (26, 40)) == [RED, BLUE, BLUE, GREEN, BLACK]


def test_gradients_run_as_in_a_browser(easel):
    assert easel.box("background: linear-gradient(to right, red, blue)")[40, 35] == approx([189, 0, 66], abs=2)
    assert at(easel.box("background: linear-gradient(red 10px, blue 10px)"), (50, 29), (50, 30)) == [RED, BLUE]
    diagonal = easel.box("background: linear-gradient(to top right, red 50%, blue 50%)")
    assert at(diagonal, (22, 24), (26, 21), (74, 58), (78, 56)) == [RED, BLUE, RED, BLUE]
    round_ = easel.box("background: radial-gradient(circle, red 10px, blue 10px)")
    assert at(round_, (58, 40), (50, 48), (62, 40), (50, 52)) == [RED, RED, BLUE, BLUE]


def test_a_gradient_to_transparent_does_not_go_grey(easel):
    picture = easel(
        '<div style="background: white"></div><div style="background: linear-gradient(white, transparent)"></div>'
    )
    assert picture[20:60, 20:80].min() >= 254


def test_a_translucent_node_fades_as_one_picture(easel):
    child = '<div style="left: 0; top: 0; width: 30px; background: red"></div>'
    assert at(easel.box("opacity: 0.5; background: blue", child), (30, 40), (70, 40)) == [
        approx([128, 0, 0], abs=1),
        approx([0, 0, 128], abs=1),
    ]


def test_opacity_multiplies_down_any_depth(easel):
    html = '<div style="opacity: 0.8; left: 0; top: 0">' * 6 + '<div style="background: white"></div>' + "</div>" * 6
    assert easel(html)[40, 50, 0] == approx(255 * 0.8**6, abs=2)


def test_what_is_hidden_or_flattened_is_not_drawn(easel):
    for style in ("visibility: hidden", "opacity: 0", "display: none", "transform: scale(0)", "left: 1e6px"):
        assert not easel.box(f"background: red; box-shadow: 0 0 4px red; {style}", "Text").any(), style


def test_a_transform_turns_the_box_about_its_middle(easel):
    assert extent(easel.box("background: red; transform: rotate(90deg)") > 8) == (30, 10, 70, 70)


def test_a_clip_follows_round_corners_and_turns(easel):
    large = '<div style="left: -50px; top: -50px; width: 200px; height: 200px; background: red"></div>'
    for style in ("", "border-radius: 15px", "transform: rotate(30deg)"):
        assert (
            np.abs(easel.box(f"overflow: hidden; {style}", large) - easel.box(f"background: red; {style}")).max() < 32
        )


def test_an_image_fits_its_box_as_asked(easel):
    def image(fit):
        return easel(f'<img src="halves.png" style="image-rendering: pixelated; object-fit: {fit}">')

    assert at(image("fill"), (49, 20), (50, 59)) == [RED, BLUE]
    assert extent(image("contain")) == (20, 25, 80, 55) and extent(image("cover")) == (20, 20, 80, 60)
    assert extent(image("none")) == (49, 40, 51, 41)


def test_a_shrunken_image_is_averaged(easel):
    assert np.abs(easel.box("background: url(checks.png)")[20:60, 20:80] - 128).max() < 4


def test_nine_slices_keep_their_corners_and_do_not_bleed(easel):
    picture = easel.box("border: 8px solid; border-image: url(frame.png) 1 fill")
    assert at(picture, (27, 27), (28, 27), (27, 28), (28, 28), (72, 52)) == [RED, GREEN, GREEN, BLUE, RED]
    assert at(easel.box("border: 8px solid; border-image: url(frame.png) 1"), (50, 40)) == [BLACK]


def test_text_is_drawn_anew_at_each_scale_and_not_stretched(easel):
    def solid(scale):
        red = easel.box("color: red; font-size: 20px", "Hill", scale)[..., 0]
        return red.sum() / scale**2, np.count_nonzero(red == 255) / np.count_nonzero(red)

    (ink, crisp), (more_ink, crisper) = solid(1), solid(3)
    assert more_ink == approx(ink, rel=0.08) and crisper > max(crisp, 0.6)


def test_text_has_shadows_and_lines_and_is_cut_by_its_box(easel):
    shadowed = easel.box("color: red; text-shadow: 0 20px blue", "Hi")
    assert np.array_equal(shadowed[20:40, :, 0], shadowed[40:60, :, 2]) and shadowed.any()
    assert extent(easel.box("text-decoration: underline", "Hi"))[3] > extent(easel.box("", "Hi"))[3]
    assert extent(easel.box("overflow: hidden; white-space: pre; font-size: 500px; line-height: 0", "MMM"))[2] == 80


def test_many_nodes_take_one_call_to_paint_and_one_to_show(easel):
    cell = '<div style="left: {0}px; border: 1px solid; background: linear-gradient(red, #00{0:02}00)">{0}</div>'
    easel("".join(map(cell.format, range(100))))
    assert easel.stats.draw_calls == 2
    easel.again()
    assert easel.stats.draw_calls == 1


def test_a_change_repaints_only_its_part_and_leaves_no_trace(easel):
    easel('<div style="opacity: .7; background: #234">Ab<div style="top: 30px; box-shadow: 0 0 5px red">C</div></div>')
    outer = easel.root.children[0]
    inner = outer.children[-1]
    for change in (
        lambda: setattr(inner, "text", "Longer"),
        lambda: inner.set_attribute("style", "transform: rotate(20deg); background: url(frame.png)"),
        lambda: outer.set_attribute("style", "opacity: .3; background: #234"),
        lambda: outer.set_children([]),
    ):
        before = easel.again()
        change()
        after = easel.again()
        assert (after != before).any() and np.array_equal(after, easel.again(fresh=True))


def test_a_backdrop_is_the_same_repainted_in_part(easel):
    easel('<div style="left: 0; top: 0; width: 100%; height: 100%; background: #f008">Ab</div>')
    easel.root.children[0].text = "Cd"
    assert np.array_equal(easel.again(), easel.again(fresh=True)) and easel.again()[70, 90].tolist() == [136, 0, 0]


def test_text_is_still_right_after_the_atlas_has_filled(easel):
    first = easel.box("", "Ab")
    for size in range(330, 400, 10):
        easel.box(f"font-size: {size}px; letter-spacing: -0.9em; line-height: 0; white-space: pre", "MWQ@")
    assert np.array_equal(easel.box("", "Ab"), first)
