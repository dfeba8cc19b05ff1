import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from talos.assets.fonts import built_in_font, typeface
from talos.ui.css.style import FontFace
from talos.ui.layout.fonts import Fonts
from talos.ui.layout.text import Paragraphs, TextBlock, TextStyle


def block(text, room=1000.0, **style):
    return TextBlock(Paragraphs(text, TextStyle(typeface(built_in_font(), 400), 16.0, **style)), room)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("open the gate", ["open ", "the ", "gate"]),
        ("well-worn", ["well-", "worn"]),
        ("at -5", ["at ", "-5"]),
        ("10\u00a0kg", ["10\u00a0kg"]),
        ("one\n\ntwo", ["one", "", "two"]),
        ("日本。語", ["日", "本。", "語"]),
    ],
)
def test_lines_break_where_a_reader_expects(text, lines):
    assert [line.text for line in block(text, 1.0).lines] == lines


def test_a_space_at_the_end_of_a_line_does_not_upset_its_alignment():
    first = block("open the", 50.0, align=1.0).lines[0]
    assert first.xs[4] == approx(50)


def test_a_click_puts_the_caret_on_the_nearer_side_of_a_letter():
    text = block("mm")
    assert [text.index_at(x, 5) for x in (-9, 6, 9, 999)] == [0, 0, 1, 2]


def test_a_click_past_the_end_of_a_wrapped_line_stays_on_that_line():
    text = block("open the", 50.0)
    assert text.caret(text.index_at(999, 5)).y == 0


def test_a_caret_never_parts_a_letter_from_its_accent():
    text = block("e\u0301x")
    assert text.index_at(text.caret(1).x, 5) == 2


def test_a_selection_has_a_rectangle_on_each_of_its_lines():
    text = block("ab\ncd\nef")
    first, second = text.selection(4, 1)
    assert (first.x, first.y, second.right, second.y) == (text.caret(1).x, 0, text.caret(4).x, 22)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("aW -\n\t", max_size=30), st.floats(0, 120), st.booleans())
def test_wrapping_loses_nothing_and_every_caret_can_be_clicked(text, room, breaks):
    text_block = block(text, room, breaks_words=breaks)
    assert "".join(line.text for line in text_block.lines) == text.replace("\n", "")
    for index in range(len(text) + 1):
        assert text_block.index_at(*text_block.caret(index).centre) == index


def test_text_that_does_not_fit_ends_in_an_ellipsis(page):
    css = "p {width: 80px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis}"
    text = page('<p id="a">A very long name</p>', css)["a"].box.text
    assert text.truncated and text.lines[0].text == "A very lo…" and text.lines[0].width <= 80


def test_spaces_collapse_unless_they_are_preserved(page):
    screen = page('<p id="a"></p><p id="b" style="white-space: pre"></p>')
    screen["a"].text = screen["b"].text = " a  b\x00"
    screen.settle()
    assert (screen.lines("a"), screen.lines("b")) == (["a b"], [" a  b "])


def test_a_flex_box_centres_its_own_text(page):
    css = "p {display: flex; align-items: center; justify-content: center; width: 200px; height: 40px}"
    box = page('<p id="a">Resume</p>', css)["a"].box
    assert box.text_origin == approx((100 - box.text.width / 2, 9))


def test_a_phrase_carries_on_from_the_words_before_it(page):
    screen = page('<p style="width: 110px">Press <b id="key">the red key</b> now</p>')
    assert screen.lines("key") == ["the red ", "key"]
    assert [line.xs[0] > 0 for line in screen["key"].box.text.lines] == [True, False]


def test_a_projects_font_is_used_where_it_is_named(page, tmp_path):
    (tmp_path / "pen é.ttf").write_bytes(built_in_font(italic=True))
    fonts = Fonts(tmp_path, [FontFace("Pen", "pen é.ttf")])
    screen = page('<p id="a" style="font-family: Missing, pen">a</p><p id="b">b</p>', fonts=fonts)
    assert [screen[id].box.text.style.face.file == built_in_font(italic=True) for id in "ab"] == [True, False]


@pytest.mark.parametrize("name", ["absent.ttf", "broken.ttf"])
def test_a_font_that_cannot_be_read_is_reported_and_the_text_still_shows(page, tmp_path, name):
    (tmp_path / "broken.ttf").write_text("not a font")
    fonts = Fonts(tmp_path, [FontFace("Pen", name)])
    assert page('<p id="a" style="font-family: Pen">Hello</p>', fonts=fonts)["a"].box.text.width > 30
    assert len(fonts.problems) == 1 and name in fonts.problems[0]
