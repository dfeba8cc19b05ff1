import pytest
from pytest import approx

BAG = """<div id="bag"><div id="sword" draggable="weapon" value="sword" emit="looked"></div></div>
<div id="head" droppable="hat"></div><div id="hand" droppable="weapon tool" emit-drop="equipped"></div>"""
CSS = "div { width: 60px; height: 60px } #bag { overflow: hidden } #sword { width: 40px; height: 40px }"


@pytest.fixture
def page(form):
    return form(BAG, CSS)


def test_an_item_follows_the_pointer_out_of_its_bag_and_drops_on_a_slot(page):
    page.mouse("down", "sword")
    page.mouse("move", "hand")
    sword = page["sword"].box
    assert sword.shown.centre == approx(page["hand"].box.logical.centre) and sword.shown[2:] == approx((40, 40))
    assert page["sword"].dragging and page["hand"].drop_target
    page.restore()
    page.mouse("up", "hand")
    [data] = page.heard("equipped")
    assert (data["id"], data["source"]["id"], data["source"]["value"]) == ("form:hand", "form:sword", "sword")
    assert page["sword"].box.logical[:2] == (0, 0) and not page["hand"].drop_target


def test_a_slot_of_another_kind_does_not_take_it(page):
    page.mouse("down", "sword")
    page.mouse("move", "head")
    assert not page["head"].drop_target
    page.mouse("up", "head")
    assert len(page.heard("ui.drag-cancelled")) == 1


def test_a_click_is_still_a_click(page):
    assert page.ui.activate("sword").activated == ["form:sword"] and not page["sword"].dragging


def test_a_button_inside_an_item_can_be_pressed(form):
    page = form('<div draggable><button id="b">Sell</button></div>')
    assert page.click("b").activated == ["form:b"]


def test_a_pad_picks_up_and_puts_down_and_visits_only_slots_that_fit(page):
    assert page.keys("tab").focus == "form:sword"
    page.keys("enter")
    assert page.ui.navigate("down").focus == "form:hand" and page["hand"].drop_target
    page.restore()
    page.keys("enter")
    assert len(page.heard("equipped")) == 1 and not page["sword"].dragging


def test_escape_puts_it_back_and_leaves_the_screen_up(page):
    page.mouse("down", "sword")
    page.mouse("move", "hand")
    assert page.keys("escape").stack == ["form"]
    page.mouse("up", "hand")
    assert page.heard("equipped") == [] and not page["sword"].dragging
