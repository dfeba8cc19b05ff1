import pytest
from pytest import approx

from talos import TalosError

FAMILY = "\U0001f468\u200d\U0001f469\u200d\U0001f467"


@pytest.mark.parametrize(
    ("keys", "left"),
    [
        ("backspace", "it's a dar|"),
        ("ctrl+left", "it's a |dark"),
        ("home alt+right", "it's| a dark"),
        ("ctrl+backspace", "it's a |"),
        ("home ctrl+delete", "| a dark"),
        ("shift+left shift+left delete", "it's a da|"),
        ("ctrl+shift+left left", "it's a |dark"),
        ("home shift+right shift+right right", "it|'s a dark"),
        ("ctrl+shift+left ctrl+x home ctrl+v", "dark|it's a "),
        ("cmd+a copy end paste", "it's a darkit's a dark|"),
        ("delete right", "it's a dark|"),
    ],
)
def test_keys_edit_as_in_any_text_box(form, keys, left):
    page = form("""<input id="f" value="it's a dark">""")
    page.keys(keys)
    view = page["f"].widget.view()
    assert f"{view.value[: view.caret]}|{view.value[view.caret :]}" == left


def test_an_accent_or_an_emoji_is_one_character(form):
    page = form('<input id="f">')
    page.type(f"e\u0301{FAMILY}x")
    page.keys("left backspace")
    assert page.ui.get("f") == "e\u0301x"
    page.keys("backspace")
    assert page.ui.get("f") == "x"


def test_what_is_typed_stays_text_on_one_line_and_within_its_limit(form):
    page = form('<input id="f" maxlength="12">')
    page.type(f"<b>{{a}}\r\n\x07é\t!{FAMILY}")
    assert page.ui.get("f") == page["f::value::text"].text == "<b>{a} é !"
    with pytest.raises(TalosError, match=r"form:f.*at most 12 characters"):
        page.ui.set("f", "value", "x" * 13)


def test_enter_submits_once_and_space_does_not_activate(form):
    page = form('<input id="f" emit="named" value="Zoë">')
    assert page.keys("space").activated == []
    assert page.keys("enter").submitted == ["form:f"]
    assert [data["value"] for data in page.heard("named")] == ["Zoë"]


def test_a_composition_shows_in_place_and_is_no_part_of_the_value(form):
    page = form('<input id="f" value="ab">')
    page.keys("left")
    page.type("ni", "composition")
    assert (page.ui.get("f"), page["f::value::text"].text) == ("ab", "anib")
    assert page["f::value::composition-0"].box.logical.right == approx(page["f::value::caret"].box.logical.x, abs=0.1)
    page.restore()
    page.type("你")
    assert page.ui.get("f") == page["f::value::text"].text == "a你b"
    page.type("hao", "composition")
    assert page.keys("escape").stack == ["form"] and page["f::value::text"].text == "a你b"


def test_the_pointer_selects_letters_and_then_words_and_then_all(form):
    page = form('<input id="f" value="one two three">')
    text = page["f::value::text"].box

    def mouse(kind, index):
        x = text.text_origin[0] + text.text.caret(index).x
        page.ui.input([{"type": kind, "x": x, "y": text.logical.centre[1]}])
        return page["f"].widget.view().selection

    assert [mouse("down", 2), mouse("move", 9), mouse("up", 9)] == [None, (2, 9), (2, 9)]
    assert page["f::value::selection-0"].box.logical.width == approx(text.text.selection(2, 9)[0].width, abs=0.1)
    assert [mouse("click", 5) for _ in range(3)] == [None, (4, 7), (0, 13)]


def test_a_long_line_scrolls_to_keep_the_caret_in_sight(form):
    page = form('<input id="f">')
    page.type("wide " * 30)
    window, end = page["f::value"].box.logical, page["f::value::caret"].box.logical
    assert window.right - 3 < end.x < window.right and page["f"].box.logical.width == 200
    page.keys("left left left")
    assert window.right - 40 < page["f::value::caret"].box.logical.x < end.x - 10
    page.restore()
    page.keys("home")
    assert page["f::value::caret"].box.logical.x == approx(window.x)


def test_an_empty_field_is_one_line_high(form):
    page = form('<input id="f">', "input { line-height: 30px; padding: 0; border: none }")
    assert page["f"].box.logical.height == 30


def test_the_caret_blinks_and_goes_with_the_focus(form):
    page = form('<input id="f"><button id="b">B</button>')
    seen = set()
    for _ in range(2):
        seen.add(page["f::value::caret"].box is None)
        page.game.step(32)
    assert seen == {True, False}
    page.keys("tab")
    assert page["f::value::caret"].box is None


def test_a_password_is_neither_shown_nor_copied(form):
    page = form('<input id="f" type="password" value="a b"><input id="g">')
    page.keys("select-all cut tab paste")
    assert (page["f::value::text"].text, page.ui.get("f"), page.ui.get("g")) == ("•••", "a b", "")


def test_behaviours_hear_a_password_as_it_was_typed(form):
    page = form('<input id="f" type="password" value="a b" emit="entered">')
    page.keys("enter")
    page.game.step()
    assert [each.data["value"] for each in page.game.events._arrived if each.name == "entered"] == ["a b"]


def test_a_readonly_field_is_copied_but_not_changed(form):
    page = form('<input id="f" readonly value="code"><input id="g">')
    page.type("x")
    page.keys("backspace select-all cut tab paste")
    assert (page.ui.get("f"), page.ui.get("g")) == ("code", "code")


def test_the_placeholder_follows_the_locale_and_gives_way_to_text(form):
    page = form('<input id="f" placeholder-key="name">', strings={"name": "Name", "fr.name": "Nom"})
    page.ui.set_locale("fr")
    assert page["f::value::placeholder"].text == "Nom" and page["f"].placeholder_shown
    page.type("a")
    assert page["f::value::placeholder"].text == "" and not page["f"].placeholder_shown


def test_a_bound_field_keeps_its_caret_as_the_hud_follows(form):
    page = form('<input id="f" bind="name">')
    page.game.hud["name"] = "ac"
    page.game.step()
    page.keys("left")
    page.type("b")
    page.game.step()
    assert (page.game.hud["name"], page["f"].widget.view().caret) == ("abc", 2)


def test_a_textarea_has_lines_and_the_arrows_keep_their_column(form):
    page = form('<textarea id="f" rows="2">mmmm\nm\nmmmm</textarea><button id="b">B</button>')
    assert page["f::value"].box.logical.height == 2 * page["f::value::text"].box.text.line_height
    page.keys("left up up enter")
    assert page.ui.get("f") == "mmm\nm\nm\nmmmm"
    page.mouse("wheel", "f", dy=500)
    assert page["f::value::text"].box.logical.bottom == approx(page["f::value"].box.logical.bottom)
    page.restore()
    assert page.keys("ctrl+enter").submitted == ["form:f"]
    assert page.keys("down down").focus == "form:f" and page.keys("down").focus == "form:b"


def test_a_number_field_takes_digits_and_ends_within_its_range(form):
    page = form('<input id="f" type="number" min="1" max="20" step="0.5" bind="n">')
    for character in "1x2,.4":
        page.type(character)
        page.game.step()
    assert (page["f::value::text"].text, page.game.hud["n"]) == ("12,4", 12.5)
    page.keys("enter page-up")
    assert page["f::value::text"].text == "13"
    page.type("0")
    page.keys("enter")
    assert page["f::value::text"].text == "20"
