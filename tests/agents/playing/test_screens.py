"""Reading and pressing a running game's screens."""

import pytest

from talos import TalosError


@pytest.fixture
def menu(live):
    live.host.player.game.ui.push("menu")
    return live


def widget(call, id):
    return call("get_ui_layout", id=id)["widgets"][0]


def test_the_layout_has_rects_and_says_what_is_disabled(menu):
    assert menu("get_ui_layout", role="button")["total"] == 2
    assert widget(menu, "ask")["rect"][2] > 0
    assert [widget(menu, id)["enabled"] for id in ("ask", "off")] == [True, False]
    with pytest.raises(TalosError, match="disabled"):
        menu("gui_press", id="off")


def test_a_dialog_keeps_presses_from_what_is_under_it_until_it_is_dismissed(menu):
    assert menu("gui_press", id="ask")["stack"] == ["menu", "dialog"]
    assert widget(menu, "words")["modal"]
    with pytest.raises(TalosError):
        menu("gui_press", id="name")
    assert menu("dismiss_modal")["stack"] == ["menu"]
    with pytest.raises(TalosError, match="no modal screen is open"):
        menu("dismiss_modal")


def test_text_is_typed_after_a_press(menu):
    menu("gui_press", id="name", then=[{"type": "text", "text": "Zoë"}])
    assert widget(menu, "name")["value"] == "Zoë"


def test_the_safe_area_is_in_the_pixels_of_the_rects(menu):
    menu("gui_press", then=[{"type": "resize", "width": 400, "height": 800, "scale": 2, "insets": [20, 0, 5, 0]}])
    area = menu("get_safe_area")
    assert (area["window_w"], area["safe_top"], area["safe_bottom"]) == (400, 40, 10)


def test_a_rewritten_screen_is_reloaded(menu):
    file = menu.host.path / "ui/menu.html"
    markup = file.read_text()
    try:
        file.write_text(markup.replace(">Ask<", ">Query<"))
        assert menu("reload_ui", file="ui/menu.html")["reloaded"] == ["ui/menu.html"]
        assert widget(menu, "ask")["text"] == "Query"
    finally:
        file.write_text(markup)


def test_a_press_with_no_screen_open_says_so(live):
    with pytest.raises(TalosError, match="no screen is open"):
        live("gui_press", id="ask")
