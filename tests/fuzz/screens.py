"""Targets for markup and CSS. Neither is ever refused: what is wrong is reported, and the rest is laid out."""

import json

import talos
from talos.ui.css.properties import PROPERTIES
from talos.ui.css.sheet import parse_stylesheet
from talos.ui.css.shorthands import SHORTHANDS
from talos.ui.markup import parse_screen
from talos.ui.tags import COMMON_ATTRIBUTES, TAGS
from tests.fuzz.mutations import REAL, WHOLE, WORDS

MARKUP = """<screen modal><style>p { color: red }</style><div id="a" class="x y" style="width: 50%">
<h1 key="k">A &amp; <b>b</b><br>c</h1><label>d <input type="range" min="0" max="9" step="1" value="3" autofocus></label>
<select value="1"><option value="1">e<option>f</select><input type="number" value="2"><input maxlength="9" value="g">
<textarea rows="2">h</textarea><progress value="1" max="2"></progress><input type="checkbox" checked><!-- i -->
<ul><li>j<li prop="k">&#65;</ul><img src="no.png"><button emit="l" bind-class.m="n">o</button></div></screen>"""
SHEET = """:root { --a: 4px; --b: var(--a, 1em) } @font-face { font-family: f; src: url("f.ttf"); font-weight: 400 }
@media (min-width: 100px) and (orientation: landscape) { div > p:nth-child(2n + 1), [id^="a"] ~ li { gap: 1px } }
#a.x:not(.z, :hover) { display: grid; grid-template-columns: repeat(2, minmax(9px, 1fr)); padding: var(--b) }
button:focus, input::thumb { width: calc(50% - 2 * 1em); transition: width 1s cubic-bezier(0, 0, 1, 1) !important }"""
VALUES = [
    "1px",
    "50%",
    "2em",
    "1.5",
    "2",
    "1s",
    "45deg",
    "1fr",
    "10vw",
    "#f80",
    "red",
    "auto",
    "span 2",
    "1 / 2",
    '"a b"',
]
VALUES += ["calc(1px + 2% * 3 / 4)", "min(1px, 2%)", "clamp(1px, 2em, 9%)", "rgb(1 2 3 / 0.5)", "hsl(10, 50%, 50%)"]
VALUES += ["linear-gradient(45deg, red 10%, blue)", "radial-gradient(circle at 1px 2%, red, blue 9px)", "url(a.png)"]
VALUES += ["repeat(3, 1fr)", "repeat(auto-fill, minmax(9px, 1fr))", "steps(3, end)", "cubic-bezier(0, 1, 1, 0)"]
VALUES += ["translate(1px, 2%) scale(2) rotate(1turn)", "0 1px 2px 3px red", "var(--a, 1px)", "all 1s ease 1s"]
VALUES += ["color-mix(in srgb, red 30%, blue)", "env(safe-area-inset-top)", "1px solid red", "fit-content(9px)"]
_MARKS = [*"<>/=\"'&;:(){}[],!@\\*+", "<!--", "<![", "&#", "</", "<?", "/*", "\\d800 ", "\\0 ", "e99", "U+1-"]


def lay_out(folder, markup, sheet):
    (folder / "a.html").write_text(markup, encoding="utf-8")
    (folder / "a.css").write_text(sheet, encoding="utf-8")
    meta = {"ui": {"screens": {"a": "a.html"}, "styles": ["a.css"], "open": ["a"]}}
    (folder / "a.json").write_text(json.dumps({"format": 1, "meta": meta}))
    with talos.load(folder / "a.json") as game:
        game.step()
        game.ui.navigate("down")
        game.step()
        game.restore(game.snapshot())


def markup(folder, stack):
    words = _MARKS + [f"<{tag}>" for tag in TAGS] + [f"</{tag}>" for tag in TAGS]

    def case(mutator):
        if mutator.random() < 0.5:
            text = mutator.text(MARKUP, words)
        else:
            tag = mutator.choice(list(TAGS))
            names = mutator.choices([*TAGS[tag].attributes * 4, *COMMON_ATTRIBUTES], k=3)
            given = "".join(f' {name}="{mutator.choice(WORDS + WHOLE + REAL)}"' for name in names)
            kind = f' type="{mutator.choice(["range", "number", "text", "radio"])}"' * (tag == "input")
            text = mutator.note(f"<screen><{tag}{kind}{given}>a</{tag}></screen>")
        parse_screen(text, "a")
        if mutator.random() < 0.2:
            lay_out(folder, text, SHEET)

    return case


def css(folder, stack):
    names = sorted([*PROPERTIES, *SHORTHANDS])
    takes = {
        name: [each for each in VALUES if not parse_stylesheet(f"a {{{name}: {each}}}").problems] for name in names
    }

    def declaration(mutator):
        name = mutator.choice(names)
        value = " ".join(mutator.choice(takes[name] or VALUES) for _ in mutator.few())
        value = mutator.text(value, VALUES + _MARKS)
        return mutator.note(f"--v: {value}; {name}: var(--v)" if mutator.random() < 0.1 else f"{name}: {value}")

    def case(mutator):
        if mutator.random() < 0.2:
            text = mutator.text(SHEET, VALUES + _MARKS)
        else:
            text = f"{SHEET} {mutator.choice(['*', '#a.x.y', 'li', ':focus'])} {{ {declaration(mutator)} }}"
        if mutator.random() < (0.03 if parse_stylesheet(text).problems else 0.3):
            lay_out(folder, MARKUP, text)

    return case


TARGETS = [markup, css]
