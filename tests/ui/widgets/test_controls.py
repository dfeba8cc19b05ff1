import pytest
from PIL import Image
from pytest import approx

from talos import TalosError

RADIOS = "".join(f'<input type="radio" id="{id}" name="level" value="{id}" bind="level" checked>' for id in "abc")
SELECT = """<select id="s" emit="picked"><option value="en" key="english"></option><option disabled>Latin</option>
<option id="de" value="de">German</option></select><button id="b">B</button>"""
STRINGS = {"english": "English", "fr.english": "Anglais"}


def test_a_checkbox_turns_by_click_key_and_label(form):
    page = form('<label id="l">Music <input id="c" type="checkbox" emit="turned"></label>')
    page.click("c")
    page.keys("space")
    page.click("l", across=0.05)
    assert [data["value"] for data in page.heard("turned")] == [True, False, True]
    page.restore()
    assert page.ui.get("c") is True


def test_a_label_does_nothing_for_a_disabled_control(form):
    page = form('<label id="l" for="c">Music</label><input id="c" type="checkbox" disabled>')
    page.click("l")
    assert page.ui.get("c") is False


def test_one_radio_of_a_group_is_on_and_the_hud_says_which(form):
    page = form(RADIOS + '<input type="radio" id="d" name="other" checked>')
    assert [page[id].checked for id in "abcd"] == [True, False, False, True]
    page.click("c")
    assert page.game.hud["level"] == page.ui.get("a") == "c"
    page.restore()
    page.game.hud["level"] = "b"
    page.game.step()
    assert [page[id].checked for id in "abcd"] == [False, True, False, True]


def test_a_slider_follows_a_drag_even_past_its_end(form):
    page = form('<input id="s" type="range" min="0" max="1" step="0.1" emit="slid">')
    page.mouse("down", "s::track", 0.31)
    assert page["s::track::thumb"].box.logical.centre[0] == approx(page.point("s::track", 0.3)["x"], abs=0.1)
    page.restore()
    page.mouse("move", "s::track", 1.5, 20)
    page.mouse("up", "s::track", 1.5, 20)
    page.mouse("move", "s::track", 0.5)
    assert page.ui.get("s") == 1


def test_keys_and_pads_step_a_slider_by_exact_decimals(form):
    page = form('<input id="s" type="range" min="0" max="1" step="0.1" value="0.1" emit="slid">')
    page.keys("right right end right home")
    page.ui.navigate("right")
    assert [data["value"] for data in page.heard("slid")] == [0.2, 0.3, 1, 0, 0.1]


def test_a_progress_bar_takes_its_value_and_its_limit_in_either_order(form):
    page = form('<progress id="p"></progress>')
    page.ui.set("p", "value", 30)
    page.ui.set("p", "max", 120)
    assert page["p::fill"].box.logical.width == approx(50)
    page.restore()


@pytest.mark.parametrize(("id", "value"), [("p", "full"), ("p", 1e300), ("p", None), ("c", "no"), ("f", None)])
def test_a_bad_value_is_refused_and_changes_nothing(form, id, value):
    page = form('<progress id="p" value="0.5"></progress><input id="c" type="checkbox"><input id="f" value="a">')
    before = page.ui.get(id)
    with pytest.raises(TalosError, match=f'form:{id}: "value" cannot be'):
        page.ui.set(id, "value", value)
    assert page.ui.get(id) == before


def test_a_select_opens_over_its_neighbours_and_takes_a_click(form):
    page = form(f'<div style="overflow: hidden; height: 50px">{SELECT}</div>', strings=STRINGS)
    assert page["de"].box is None
    page.click("s")
    page.restore()
    assert page.ui.activate("de").ok
    assert (page["s::value"].text, page["de"].box) == ("German", None)
    assert [data["value"] for data in page.heard("picked")] == ["de"]


def test_keys_pass_a_disabled_option_and_escape_only_closes_the_list(form):
    page = form(SELECT, strings=STRINGS)
    assert page.keys("enter down escape").stack == ["form"] and page.ui.get("s") == "en"
    page.keys("enter down enter")
    assert page.ui.get("s") == "de" and not page["s"].open
    assert page.keys("enter tab").focus == "form:b" and not page["s"].open


def test_a_click_elsewhere_closes_a_select(form):
    page = form(SELECT, strings=STRINGS)
    page.click("s")
    page.ui.input([{"type": "click", "x": 390, "y": 290}])
    assert not page["s"].open and page.ui.get("s") == "en"


def test_a_select_shows_its_choice_in_the_new_language(form):
    page = form(SELECT, strings=STRINGS)
    page.ui.set_locale("fr")
    assert page["s::value"].text == "Anglais"
    page.restore()


def test_a_long_select_at_the_bottom_opens_upward_and_scrolls(form):
    page = form('<select id="s" style="position: absolute; bottom: 0"></select>')
    page.ui.set("s", "items", [{"text": f"<{n}>", "value": n} for n in range(40)])
    page.keys("enter end")
    popup, last = page["s::popup"].box.logical, page["s#39"].box
    assert popup.y >= 0 and popup.bottom <= page["s"].box.logical.y and last.shown == approx(last.logical)
    page.restore()
    page.mouse("down", "s::popup::scrollbar-vertical")
    page.mouse("up", "s::popup::scrollbar-vertical")
    page.keys("enter")
    assert (page.ui.get("s"), page["s::value"].text) == ("39", "<39>")
    with pytest.raises(TalosError, match="at most 2000"):
        page.ui.set("s", "items", ["x"] * 2001)


def test_an_image_has_its_files_size_and_a_missing_one_is_reported(form, project):
    folder = project.write("ui/empty.css", "").parent
    for name, size in (("a", (30, 10)), ("é b", (20, 40))):
        Image.new("RGB", size).save(folder / f"{name}.png")
    page = form('<img id="i" src="ui/a.png">', "screen { display: flex; align-items: start }")
    assert page["i"].box.logical[2:] == (30, 10)
    page.ui.set("i", "src", "ui/é b.png")
    page.restore()
    assert page["i"].box.logical[2:] == (20, 40)
    page.ui.set("i", "src", "ui/gone.png")
    assert [problem for problem in page.ui._live.problems if problem.startswith("ui/form.html:1") and "gone" in problem]
