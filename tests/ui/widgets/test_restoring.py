from random import Random

import pytest

EVERYTHING = """<input id="f" value="some words that are too long for it"><textarea id="t" rows="2">{a} b</textarea>
<input id="n" type="number" max="9"><select id="s"></select><input id="v" type="range">
<ul id="l" selectable droppable><li draggable droppable>{item}</li></ul>"""
CSS = "ul { width: 200px; height: 70px }"
KEYS = [
    "tab",
    "enter",
    "escape",
    "up",
    "down",
    "shift+left",
    "ctrl+right",
    "backspace",
    "end",
    "page-down",
    "select-all",
    "cut",
    "paste",
]


def gesture(random):
    place = {"x": random.choice([20, 120, 196, 300]), "y": random.uniform(0, 290)}
    return random.choice(
        [
            *({"type": kind, **place} for kind in ("down", "move", "up", "click")),
            {"type": "wheel", **place, "dy": random.uniform(-60, 90)},
            *({"type": "key", "key": random.choice(KEYS)} for _ in range(3)),
            {"type": random.choice(["text", "composition"]), "text": random.choice(["7", "two\nlines and more "])},
        ]
    )


@pytest.mark.parametrize("seed", range(2))
def test_whatever_a_player_does_goes_on_the_same_from_a_restore(form, seed):
    page, random = form(EVERYTHING, CSS, flags="modal"), Random(seed)
    for id in "sl":
        page.ui.set(id, "items", list("abcdefghijkl"))

    def play(gestures):
        for each in gestures:
            page.ui.send(each)
            page.game.step()
        return page.looks(), page.game._plugins["ui"].save().screens[0].widgets

    for _ in range(8):
        gestures, snapshot = [gesture(random) for _ in range(8)], page.game.snapshot()
        first = play(gestures)
        page.game.restore(snapshot)
        assert play(gestures) == first


def test_what_is_hidden_has_the_same_parts_after_a_restore(form):
    page = form(f'<div id="all">{EVERYTHING}</div>', CSS)
    page.ui.set("l", "items", list("abcdefghijkl"))
    page.keys("select-all")

    def ids():
        return [node.id for node in page.ui._live.screens[0].nodes]

    assert any("::scrollbar" in id for id in ids()) and any("::selection" in id for id in ids())
    page.ui.set("all", "visible", False)
    hidden = ids()
    page.game.restore(page.game.snapshot())
    assert ids() == hidden


def test_crossing_scrollbars_lie_the_same_way_after_a_restore(form):
    page = form('<ul id="l"><li id="row" style="height: 300px"></li></ul>', CSS)
    page.ui.set("row", "style.width", "900px")
    ids = [node.id for node in page["l"].children]
    page.game.restore(page.game.snapshot())
    assert len(ids) == 3 and [node.id for node in page["l"].children] == ids
