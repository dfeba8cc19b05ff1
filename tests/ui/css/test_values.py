import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from talos.ui.css.properties import FIELDS, PROPERTIES
from talos.ui.css.schema import describe
from talos.ui.css.sheet import default_theme
from talos.ui.css.shorthands import SHORTHANDS
from talos.ui.css.style import INITIAL, Color, GridLine, Length, Repeat, Shadow, Step, Style, Track
from talos.ui.css.styler import Styler

RED, BLUE = Color(1, 0, 0), Color(0, 0, 1)


@pytest.mark.parametrize(
    ("css", "field", "expected"),
    [
        ("WIDTH: 10PX", "width", Length(10)),
        ("width: 10vw", "width", Length(80)),
        ("width: 2em; font-size: 150%", "width", Length(48)),
        ("width: 2rem; font-size: 40px", "width", Length(32)),
        ("width: calc(100% - 2 * (5px + 1em))", "width", Length(-42, 100)),
        ("width: clamp(10px, 50vw, 300px)", "width", Length(300)),
        ("padding: calc(1px - 5px)", "padding_top", Length()),
        ("margin: 1px auto 3px", "margin_left", None),
        ("margin: 1px 2px 3px; margin-bottom: -4px", "margin_bottom", Length(-4)),
        ("flex: 2", "flex_basis", Length()),
        ("flex: 1 0 30px", "flex_shrink", 0),
        ("flex: none", "flex_basis", None),
        ("gap: 1px 2px", "column_gap", Length(2)),
        ("aspect-ratio: 3/2", "aspect_ratio", 1.5),
        ("overflow-x: hidden", "overflow_y", "auto"),
        ("color: hsl(240 100% 50%)", "color", BLUE),
        ("color: rgba(255, 0, 0, .5)", "color", Color(1, 0, 0, 0.5)),
        ("color: color-mix(in srgb, red 25%, transparent)", "color", Color(1, 0, 0, 0.25)),
        ("border: solid; color: red", "border_left_color", RED),
        ("border: solid", "border_left_width", 3),
        ("border-width: 4px", "border_left_width", 0),
        ("background-color: red; background: url(ui/a.png)", "background_color", Color(0, 0, 0, 0)),
        ("background: url('./a b.png') center / cover no-repeat", "background_image", "ui/a b.png"),
        ("border-image: url(p.png) 8 fill / 4px", "border_image_slice", (Length(8),) * 4),
        ("background: red url(../art/a.png)", "background_image", "art/a.png"),
        ("border-image: url(p.png) 8 fill", "border_image_fill", True),
        ("box-shadow: inset 1px 2px 3px red", "box_shadow", (Shadow(1, 2, 3, 0, RED, True),)),
        (
            "transform: translateY(-50%) scale(2)",
            "transform",
            (Step("translate", (0, 0, 0, -50)), Step("scale", (2, 2))),
        ),
        ("transform-origin: top right", "transform_origin", (Length(0, 100), Length())),
        ('font: italic bold 20px/1.5 "A B", C D', "font_family", ("A B", "C D")),
        ("font: 600 20px/1.5 x", "line_height", Length(0, 150)),
        ("grid-template-columns: repeat(2, 1fr)", "grid_template_columns", (Track("auto", 1.0),) * 2),
        (
            "grid-template-rows: repeat(auto-fit, 5px)",
            "grid_template_rows",
            (Repeat("auto-fit", (Track(*[Length(5)] * 2),)),),
        ),
        ("grid-column: 2 / span 3", "grid_column_end", GridLine(span=3)),
        ("grid-area: head", "grid_column_end", GridLine(area="head")),
        ("transition: color 1s, opacity 200ms linear 2s", "transition_delay", (0, 2)),
        ("transition: none", "transition_property", ("none",)),
    ],
)
def test_a_value_means_what_it_does_on_the_web(page, css, field, expected):
    shown = page(f"div {{ {css} }}")
    assert shown.styler.problems == []
    assert getattr(shown["a"].style, field) == expected


def test_a_gradient_spaces_the_stops_that_have_no_place(page):
    found = page("div { background: linear-gradient(to right, red, blue, red 50%, blue) }")["a"].style.background_image
    assert (found.angle, [stop.at.percent for stop in found.stops]) == (90, approx([0, 25, 50, 100]))


@pytest.mark.parametrize(
    ("css", "told"),
    [
        ("colour: red", 'did you mean "color"'),
        ("display: flx", 'did you mean "flex"'),
        ("width: 10", "not a length"),
        ("width: 10pz", 'unknown unit "pz"'),
        ("width: -1px", "0 or more"),
        ("width: 1e999px", "a million"),
        ("width: calc(1px / 0)", "divide by 0"),
        ("width: calc(1px+2px)", "spaces around"),
        ("width: min(50%, 10px)", "cannot compare percentages"),
        (f"width: {'calc(' * 500}1px{')' * 500}", "nested"),
        ("color: #12", "not a colour"),
        ("color: red width: 1px", "semicolon"),
        ("border: 1px dotted red", '"dotted"'),
        ("background: url(../../secret.png)", "inside the project"),
        ("grid-template-columns: repeat(99999, 1px)", "1 to 1000"),
        ('grid-template-areas: "a b" "b a"', "not a rectangle"),
        ("transition: colr 1s", "colr"),
        ("color: var(--nope)", '"--nope" has no value'),
        ("--x: 3px; color: var(--x)", "not a colour"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_reported_by_line_and_the_rest_applies(page, css, told):
    shown = page(f"\ufeffdiv {{\r\n  height: 5px;\r\n  {css};\r\n  opacity: .5 }}")
    [problem] = shown.styler.problems
    assert problem.startswith("ui/a.css:3: ") and told in problem
    assert (shown["a"].style.height, shown["a"].style.opacity) == (Length(5), 0.5)


def test_the_table_and_the_style_agree_on_every_property_and_its_initial_value(page):
    assert {*FIELDS.values(), "border_image_fill"} == set(Style.__struct_fields__)
    assert page(f"div {{ {';'.join(f'{name}: initial' for name in PROPERTIES)} }}")["a"].style == INITIAL


def test_the_default_theme_has_no_mistakes():
    assert default_theme().problems == []


def test_the_schema_lists_what_the_parser_takes(page):
    schema = describe(Styler())
    css = "".join(f"{each['name']}: {each['initial']};" for each in schema["properties"])
    css = f"div {{ {css} }}" + "".join(
        f"{name} {{}}" for name in schema["pseudoClasses"] + schema["parts"] if "(" not in name
    )
    assert page(css).styler.problems == []
    assert len(schema["properties"]) == len(PROPERTIES) and schema["tokens"]["--accent"].startswith("#")


WORDS = (
    "0 1 -1 2.5 1e999 10px 50% 1fr 1s 9deg auto none red #fff a span to at top fill inset , / * + - ( ) [ ] { } ; : :: "
    "calc( min( var( --x env( url( rgb( hsl( color-mix( repeat( minmax( "
    "steps( scale( linear-gradient( radial-gradient( "
    '"a" \' ! \\ | > < = ~ . div not and width :not( :has( :is( :nth-child( :lang( n @media @font-face src'
)
soup = st.lists(st.sampled_from(WORDS.split()), max_size=6).map(" ".join)


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(st.sampled_from([*PROPERTIES, *SHORTHANDS]), soup)
def test_no_nonsense_stops_an_earlier_rule_from_applying(page, name, text):
    for css in (f"p {{ {name}: {text} }}", f"p{text} {{}}", f"@media {text} {{ p {{}} }}", f"@font-face {{ {text} }}"):
        assert page(f"#a {{ order: 7 }} {css}", '<div id="a"></div><p></p>')["a"].style.order == 7
