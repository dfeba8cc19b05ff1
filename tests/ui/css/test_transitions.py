import msgspec
import pytest
from pytest import approx

from talos.errors import TalosError
from talos.ui.css.effects import EASINGS
from talos.ui.css.style import Easing, Length
from talos.ui.css.transitions import SavedTransition, ease, load_transitions, save_transitions

HTML = '<div id="a"><p id="b">hi</p></div>'
ALL = """div { transition: 1s linear; width: 0; color: black }
div:hover { width: 100px; height: 9px; color: white; opacity: 0; background: red; transform: scale(3);
  box-shadow: 4px 0 red; transform-origin: 0 0; visibility: hidden }"""


def hovered(page, css):
    shown = page(css, HTML)
    shown["a"].hovered = True
    shown.restyle(0.0)
    return shown


def test_a_transition_blends_what_can_be_blended_and_then_rests(page):
    shown = hovered(page, ALL)
    assert shown.restyle(0.5)
    style = shown["a"].style
    assert (style.width, style.height, style.opacity, style.visibility) == (Length(50), Length(9), 0.5, "visible")
    assert (style.background_color, style.transform[0].numbers, style.box_shadow[0].x) == ((1, 0, 0, 0.5), (2, 2), 2)
    assert shown.restyle(1.0) and shown["a"].style.width == Length(100) and not shown.restyle(2.0)


def test_children_follow_an_inherited_transition_to_its_end(page):
    shown = hovered(page, ALL)
    assert [shown.restyle(now) and shown["b"].style.color.r for now in (0.25, 1.0)] == [0.25, 1.0]


def test_turning_back_starts_from_where_it_was_and_takes_no_longer(page):
    shown = hovered(page, ALL)
    shown["a"].hovered = False
    widths = [(shown.restyle(now), shown["a"].style.width.px)[1] for now in (0.4, 0.6, 0.8)]
    assert widths == approx([40, 20, 0])


def test_only_the_named_properties_move_each_after_its_delay(page):
    shown = hovered(page, "div { transition: padding 1s linear 1s } div:hover { padding: 8px; opacity: 0 }")
    lefts = [(shown.restyle(now), shown["a"].style.padding_left.px)[1] for now in (0.5, 1.5)]
    assert (lefts, shown["a"].style.opacity) == ([0, 4], 0)


def test_easings_follow_the_webs_curves():
    assert [ease(each, 0.5) for each in (EASINGS["ease"], EASINGS["ease-in"], Easing(0, 0, 0, 0, 3))] == approx(
        [0.8024, 0.3154, 1 / 3], abs=1e-3
    )


def test_a_saved_transition_goes_on_exactly(page):
    first, second = hovered(page, ALL), hovered(page, ALL)
    first["a"].hovered = second["a"].hovered = False
    first.restyle(0.3)
    second.restyle(9.0)
    data = msgspec.msgpack.encode(save_transitions(first.root))
    load_transitions(second.root, msgspec.msgpack.decode(data, type=list[SavedTransition]))
    assert msgspec.msgpack.encode(save_transitions(second.root)) == data
    assert first.restyle(0.4) and second.restyle(0.4)
    assert [node.style for node in first.root.walk()] == [node.style for node in second.root.walk()]


def test_a_damaged_transition_is_refused(page):
    with pytest.raises(TalosError, match="damaged"):
        load_transitions(page("").root, [SavedTransition("a", "width", "wide", 0, 1, EASINGS["ease"])])
