import numpy as np
import pytest

from talos import Mesh
from talos.capture.requests import CaptureRequestError

MENU = """<screen style="display: block; padding: 0; background: none">
<div id="red" style="margin: 8px; width: 40px; height: 20px; background: red"></div>
<div style="height: 10px; overflow: hidden"><div id="cut" style="height: 30px"></div><p id="under">a</p></div>
<p id="gone" hidden>a</p><img src="missing.png"></screen>"""


@pytest.fixture
def menu(opengl, project):
    project.write("menu.html", MENU)
    screens = {"menu": "menu.html", "twin": "menu.html"}
    project.scene(ui={"screens": screens, "open": ["menu"]}, render={"size": [96, 64]})
    return project.load()


def test_the_ui_alone_is_the_same_whatever_the_game_does(menu):
    first = menu.photos.frame(ui_only=True, depth=True, overlays=["bounds"])
    menu.spawn(Mesh("cube"))
    menu.hud["score"], menu._darkness = 3, 0.5
    menu.step()
    assert menu.photos.at((0, 0, 3), (0, 0, 0), ui_only=True).image == first.image and first.depth is None
    assert len(first.image.getcolors()) == 2 and first.perf.draw_calls == 2


def test_a_crop_is_the_node_and_no_more_at_any_scale(menu):
    for scale in (1, 1.25, 1.5, 2):
        size = {"width": int(96 * scale), "height": int(64 * scale)}
        image = menu.photos.frame(ui_only=True, node="menu:red", **size).image
        assert image.size == (40 * scale, 20 * scale) and image.getcolors() == [(800 * scale**2, (255, 0, 0))]
    assert menu.photos.frame(ui_only=True, node="cut").image.size == (96, 10)


def test_screens_show_over_a_fade_and_go_with_the_hud(menu):
    menu._darkness = 1.0
    photo = menu.photos.frame(node="red", ids=True)
    assert photo.image.getcolors() == [(800, (255, 0, 0))] and photo.ids is None
    assert not np.asarray(menu.photos.frame(hud=False).image).any()


def test_a_node_with_no_pixels_is_refused_with_the_reason(menu):
    for node, reason in (("gone", "display: none"), ("under", "clipped"), ("redd", 'did you mean "red"')):
        with pytest.raises(CaptureRequestError, match=reason):
            menu.photos.frame(node=node)
    menu.ui.push("twin")
    with pytest.raises(CaptureRequestError, match='"menu:red" or "twin:red"'):
        menu.photos.frame(node="red")


def test_a_picture_of_another_size_leaves_the_pointer_on_the_same_node(menu):
    menu.photos.frame(ui_only=True, width=300, height=64)
    assert menu.ui._live.hit(10, 10).id == "red" and menu.ui._live.find("cut")[0].box.layout.width == 96
