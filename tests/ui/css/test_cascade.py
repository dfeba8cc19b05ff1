import random

import pytest

from talos.ui.css.sheet import parse_stylesheet
from talos.ui.css.style import Color, FontFace, Length, Media
from talos.ui.css.styler import Styler
from talos.ui.node import LAYOUT, PAINT, Node

RED, BLUE = Color(1, 0, 0), Color(0, 0, 1)
NESTED = '<div id="a" class="x"><p id="b">hi</p></div>'
MENU = """<div id="m" lang="de-AT">words <button id="a" class="x y" data-k="one two">A</button>
<button id="b" disabled></button><p id="c">C</p></div>"""


@pytest.mark.parametrize(
    ("selector", "ids"),
    [
        *{"#m *": "abc", "div > button": "ab", ".x.y": "a", "#a + *": "b", "#a ~ *": "bc", "screen div p": "c"}.items(),
        *{"[data-k~=two]": "a", "[data-k^=ON i]": "a", ":disabled": "b", "button:enabled": "a", ":empty": "b"}.items(),
        *{"#m > :first-child": "a", "#m > :nth-child(odd)": "ac", "#m > :nth-last-child(-n+2)": "bc"}.items(),
        *{"button:last-of-type": "b", "button:not(.x, p)": "b", ":is(p, .x)": "ac", "p:lang(de)": "c"}.items(),
        *{"div:has(> .x + button)": "m", ":has(+ p)": "b", "p, #a": "ac"}.items(),
    ],
)
def test_a_selector_matches(page, selector, ids):
    shown = page(f"{selector} {{ order: 1 }}", MENU)
    assert "".join(node.id for node in shown.root.walk() if node.style.order) == ids


@pytest.mark.parametrize(
    ("css", "told"),
    [
        ("p:hovr {}", '"hover"'),
        ("buton {}", '"button"'),
        ("p::before {}", "unknown part"),
        ("p >> a {}", "not a selector"),
        ("p:nth-child(x) {}", "odd, even"),
        ("@keyframes a {}", "unknown rule"),
        ("@import 'b.css';", "meta.ui.styles"),
        ("@media (min-widht: 1px) {}", '"min-width"'),
        ("@font-face { font-family: A }", "src"),
        ("p { b { order: 1 } }", "inside another"),
    ],
)
def test_a_wrong_rule_is_reported_and_the_next_applies(page, css, told):
    shown = page(f"\n{css}\ndiv {{ order: 1 }}")
    [problem] = shown.styler.problems
    assert problem.startswith("ui/a.css:2: ") and told in problem and shown["a"].style.order == 1


def test_importance_then_inline_then_specificity_then_order_decide(page):
    css = "#a { order: 1; top: 1px } .x { order: 2; left: 2px; right: 2px !important } .x { left: 3px }"
    style = page(css, '<div id="a" class="x" style="top: 9px; right: 9px"></div>')["a"].style
    assert (style.order, style.left, style.top, style.right) == (1, Length(3), Length(9), Length(2))


def test_any_rule_of_a_project_beats_the_default_theme(page):
    assert (
        page("* { background: red }", '<button id="a" class="primary"></button>', True)["a"].style.background_color
        == RED
    )


def test_a_screens_own_style_comes_last(page):
    assert page("div { order: 1 }", '<style>div { order: 2 }</style><div id="a"></div>')["a"].style.order == 2


def test_text_properties_inherit_and_others_only_when_asked(page):
    style = page("div { color: red; font-size: 2em; top: 1px; left: 1em } p { left: inherit }", NESTED)["b"].style
    assert (style.color, style.font_size, style.top, style.left) == (RED, 32, None, Length(32))


def test_variables_inherit_fall_back_and_fill_shorthands(page):
    css = ":root { --w: 2px; --edge: var(--w) solid } .x { --c: red }"
    css += "p { border: var(--edge) var(--c); top: var(--no, 4px) }"
    style = page(css, NESTED)["b"].style
    assert (style.border_top_width, style.border_top_color, style.top) == (2, RED, Length(4))


def test_a_variable_that_loops_or_explodes_has_no_value(page):
    doubling = "".join(f"--v{n + 1}: var(--v{n}) var(--v{n});" for n in range(60))
    css = f"div {{ --a: var(--b); --b: var(--a); --v0: 1px; {doubling} top: var(--a, 1px); left: var(--v60, 2px) }}"
    style = page(css)["a"].style
    assert (style.top, style.left) == (Length(1), Length(2))


@pytest.mark.parametrize(
    ("query", "holds"),
    [
        ("(min-width: 800px)", True),
        ("screen and (max-width: 49em)", False),
        ("(400px < height <= 600px) and (orientation: landscape)", True),
        ("print, (min-aspect-ratio: 4/3)", True),
        ("not (min-resolution: 2x)", True),
    ],
)
def test_a_media_query_asks_about_the_view(page, query, holds):
    assert page(f"@media {query} {{ div {{ order: 1 }} }}")["a"].style.order == holds


def test_a_new_view_brings_its_rules_and_its_safe_area(page):
    shown = page("@media (width < 500px) { div { top: max(8px, env(safe-area-inset-top)) } }")
    shown.media = Media(400, 600, safe_area=(30, 0, 0, 0))
    assert shown.restyle() and shown["a"].style.top == Length(30)


def test_a_sheet_tells_its_fonts_and_themes():
    css = '@font-face { font-family: "T"; src: url(../f/t.ttf) format("truetype"); font-weight: 100 900 }'
    css += "[data-theme=ember] p {}"
    styler = Styler([parse_stylesheet(css, "ui/a.css")], theme=False)
    assert (styler.fonts, styler.themes) == ([FontFace("T", "f/t.ttf", (100, 900))], ["ember"])


def test_a_part_is_styled_only_through_its_own_widget(page):
    shown = page("*, .x { top: 1px } input:hover::thumb.x { order: 1 } screen::thumb { left: 1px }", '<input id="a">')
    thumb = shown["a"].add_part("track").add_part("thumb")
    thumb.set_class("x", True)
    shown["a"].hovered = True
    shown.restyle()
    assert (thumb.style.order, thumb.style.top, thumb.style.left) == (1, None, None)


def test_a_change_marks_only_what_it_alters(page):
    shown = page("p:hover { color: red } p:active { top: 1px }", NESTED)
    for node in shown.root.walk():
        node.dirty = node.dirty_below = 0
    shown["a"].hovered = True
    assert not shown.restyle()
    shown["b"].hovered = True
    assert shown.restyle() and [node.dirty for node in shown.root.walk()] == [0, 0, PAINT]
    shown["b"].pressed = True
    assert shown.restyle() and shown.root.dirty_below == PAINT | LAYOUT


@pytest.mark.parametrize("extra", ["", "div:has(.x > :hover) p { bottom: 1px }"])
def test_restyling_step_by_step_comes_to_the_same_as_restyling_afresh(page, extra):
    css = """.x { color: red; --v: 3px; top: 2px } :hover + * { order: 1 } .x ~ p span { order: 2 }
    :empty { right: 1px } div:hover > :last-child { left: var(--v, 1px) } span { top: inherit }
    :not(.x) > p:nth-child(2) { font-size: 2em }"""
    shown, dice = page(css + extra, "<div><p><span></span></p><p>a</p><div><p></p></div></div>" * 2), random.Random(1)
    for _ in range(150):
        node = dice.choice(list(shown.root.walk()))
        match dice.randrange(6):
            case 0 | 1:
                node.set_class("x", "x" not in node.classes)
            case 2 | 3:
                node.hovered = not node.hovered
            case 4:
                node.text = "" if node.text else "a"
            case _:
                node.set_children([*node.children[::-1], Node("span")][:3])
        shown.restyle()
        stepwise = [each.style for each in shown.root.walk()]
        shown.media = Media(shown.media.width + 1, 600)
        shown.restyle()
        assert stepwise == [each.style for each in shown.root.walk()]
