import json

import pytest
from PIL import Image

import talos.game


def check(folder, html="", css="", **settings):
    ui = {"screens": {"menu": "menu.html"}, "styles": ["a.css"], **settings}
    scene = {"format": 1, "meta": {"ui": ui, "strings": {"play": "Play"}}, "entities": []}
    (folder / "main.scene.json").write_text(json.dumps(scene))
    (folder / "menu.html").write_text(f"<screen>\n{html}</screen>")
    (folder / "a.css").write_text(f"\n{css}")
    Image.new("RGB", (2, 2)).save(folder / "panel.png")
    return talos.game.check(folder / "main.scene.json")


def test_a_sound_ui_has_no_problems(tmp_path):
    html = '<button key="play" opens="menu" style="--n: 2px"><img src="panel.png"></button>'
    css = "[data-theme=ember] img { top: var(--n); color: var(--accent); border-image: url(panel.png) 1 }"
    assert check(tmp_path, html, css, theme="ember") == []


@pytest.mark.parametrize(
    ("given", "place", "told"),
    [
        ({"html": "<buton></buton>"}, "menu.html:2", '"button"'),
        ({"html": '<p key="pley"></p>'}, "menu.html:2", '"play"'),
        ({"html": '<button opens="men"></button>'}, "menu.html:2", '"menu"'),
        ({"html": '<p bind-visble="won"></p>'}, "menu.html:2", '"visible"'),
        ({"html": '<label for="x"></label>'}, "menu.html:2", "no id"),
        ({"html": '<img src="pane.png">'}, "menu.html:2", '"panel.png"'),
        ({"css": "p { colr: red }"}, "a.css:2", '"color"'),
        ({"css": "p:hover { color: var(--acent) }"}, "a.css:2", '"--accent"'),
        ({"css": "screen { color: var(--acent) }"}, "a.css:2", "--acent"),
        ({"css": "p:hover { width: var(--accent) }"}, "a.css:2", "not a length"),
        ({"css": "p { background: url(a.css) }"}, "a.css:2", "background"),
        ({"css": "p { font-family: Title }"}, "a.css:2", "no @font-face"),
        ({"css": "@font-face { font-family: T; src: url(t.ttf) }"}, "a.css:2", "t.ttf"),
        ({"styles": ["b.css"]}, "b.css", "no file"),
        ({"theme": "ember"}, "main.scene.json", "ember"),
        ({"locale": "de"}, "main.scene.json", '"de"'),
    ],
)
def test_check_names_each_mistake_once_with_its_place(tmp_path, given, place, told):
    [problem] = check(tmp_path, **given)
    assert problem.startswith(f"{place}: ") and told in problem
