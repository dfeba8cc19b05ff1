from pytest import approx

ROWS = "".join(f'<li id="r{n}">Row {n}</li>' for n in range(20))
CSS = "ul { height: 100px; width: 200px; padding: 0; border: none } li { line-height: 20px; padding: 0 }"
OUTER = "#d { height: 150px; overflow: auto }"


def scroll(page, id="l"):
    return page[id].box.scroll[1]


def test_the_wheel_scrolls_a_list_to_its_end_and_then_what_holds_it(form):
    page = form(f'<div id="d"><ul id="l">{ROWS}</ul><p style="height: 99px"></p></div>', CSS + OUTER)
    page.mouse("wheel", "l", dy=1000)
    assert (scroll(page), scroll(page, "d")) == (300, 0)
    page.mouse("wheel", "l", dy=10)
    assert (scroll(page), scroll(page, "d")) == (300, 10)
    page.restore()


def test_text_with_nothing_to_press_scrolls_by_keys_and_pad(form):
    page = form(f'<ul id="l">{ROWS}</ul><button id="b">B</button>', CSS)
    page.keys("page-down")
    assert scroll(page) == approx(87.5)
    page.keys("home")
    page.ui.navigate("down")
    assert scroll(page) == 40
    assert page.keys("end down").focus == "form:b"


def test_a_bar_is_dragged_and_goes_when_the_content_fits(form):
    page = form(f'<ul id="l">{ROWS}</ul>', CSS)
    assert page["l::scrollbar-vertical"].box.logical.height == approx(25)
    page.mouse("down", "l::scrollbar-vertical")
    page.restore()
    page.mouse("move", "l")
    assert scroll(page) == approx(150) and page.point("l::scrollbar-vertical")["y"] == approx(50)
    page.ui.set("l", "style.height", "500px")
    assert scroll(page) == 0 and not page.ui._live.find("l::scrollbar-vertical")


def test_a_player_cannot_scroll_what_is_only_clipped(form):
    page = form(f'<ul id="l" style="overflow: hidden">{ROWS}</ul>', CSS)
    page.mouse("wheel", "l", dy=50)
    page.keys("end")
    assert scroll(page) == 0


def test_code_scrolls_a_log_to_its_end(form):
    page = form(f'<ul id="l">{ROWS}</ul>', CSS)
    page.ui.set("l", "scroll", 1e9)
    assert page.ui.get("l", "scroll") == 300


def test_the_focus_brings_a_row_into_view_and_enter_chooses_it(form):
    page = form('<ul id="l" selectable emit="chosen"><li id="r">{item}</li></ul>', CSS)
    page.ui.set("l", "items", [f"Save {n}" for n in range(20)])
    page.ui.focus("r#0")
    page.keys("down " * 7 + "enter")
    assert scroll(page) == 60 and page["r#7"].selected
    assert [data["value"] for data in page.heard("chosen")] == ["Save 7"]
    page.restore()
    page.ui.set("l", "items", ["Only"])
    assert page.ui.get("l") is None
