"""The same markup and style, laid out here and by Chromium."""

import base64

import pytest
from pytest import approx

from talos.assets.fonts import built_in_font

WORDS = "The old gate opens only when both well-worn plates are pressed, so bring something heavy."
THREE = "<div>One</div><div>Second item</div><div>3</div>"
SIX = "<div></div>" * 6


def group(inside):
    return f'<div class="g">{inside}</div>'


LAYOUTS = {
    "a centred menu": (
        group("<h1>Paused</h1>" + THREE),
        (
            "screen {display: flex; align-items: center; justify-content: center} h1 {font-size: 2em; font-weight: 700}"
            ".g {display: flex; flex-direction: column; gap: 10px; padding: 20px} .g > div {padding: 8px 24px}"
        ),
    ),
    "growing and shrinking": (
        group(THREE) + group(SIX),
        (
            ".g {display: flex; height: 50px} .g > div {flex: 1 1 150px} .g > :nth-child(2) {flex: 3 2 120px}"
            ".g > :last-child {max-width: 90px}"
        ),
    ),
    "wrapping rows": (
        group(SIX + SIX),
        (
            ".g {display: flex; flex-wrap: wrap; gap: 6px 2%; height: 300px; align-content: space-between;"
            "justify-content: space-evenly} .g > div {width: 130px; height: 40px} .g > :nth-child(3n) {height: 61px}"
        ),
    ),
    "reversed and ordered": (
        group(THREE) + group(THREE),
        (
            "screen {display: flex; flex-direction: column-reverse} .g {display: flex; flex-direction: row-reverse;"
            "gap: 7px; height: 70px; align-items: flex-end} .g > :last-child {order: -1; align-self: center}"
        ),
    ),
    "automatic margins": (
        group(THREE) + "<p>Centred</p>",
        ".g {display: flex; height: 80px} .g > :last-child {margin: auto 0 auto auto} p {width: 50%; margin: 9px auto}",
    ),
    "collapsing margins": (
        "<div>Top</div>" + group(THREE) + group(SIX),
        ".g {margin: 12px 30px} .g > div {margin: 20px 0 -4px} .g:last-child {border: 3px solid red}",
    ),
    "box sizing and limits": (
        group(THREE),
        (
            ".g > div {width: 60%; padding: 2% 11px; border: 5px solid red; min-height: 50px; max-width: 350px}"
            ".g > :nth-child(2) {box-sizing: border-box; min-width: 400px}"
        ),
    ),
    "fractions of a grid": (
        group(SIX),
        (
            ".g {display: grid; grid-template-columns: 100px 1fr 2.5fr; grid-template-rows: 25% 1fr; gap: 8px 5px;"
            "height: 300px; padding: 10px}"
        ),
    ),
    "an inventory that fills its width": (
        group(SIX + SIX + SIX),
        (
            ".g {display: grid; grid-template-columns: repeat(auto-fill, minmax(72px, 1fr)); gap: 6px; width: 500px}"
            ".g > div {aspect-ratio: 1}"
        ),
    ),
    "inventories as wide as what holds them": (
        f'<div class="row"><div class="side"></div>{group(SIX + group(SIX))}</div>',
        (
            ".row {display: flex; width: calc(50% + 200px)} .side {width: 90px}"
            ".g {display: grid; grid-template-columns: repeat(auto-fill, minmax(120px, 1fr)); gap: 6px; padding: 5px}"
            ".row > .g {flex: 1} .g > div {min-height: 20px}"
            ".g .g {grid-template-columns: repeat(auto-fit, minmax(38px, 1fr)); box-sizing: border-box}"
        ),
    ),
    "spans packed densely": (
        group(SIX + SIX),
        (
            ".g {display: grid; grid-template-columns: repeat(4, 1fr); grid-auto-rows: 40px; grid-auto-flow: row dense}"
            ".g > :nth-child(3n) {grid-column: span 3} .g > :first-child {grid-row: 2 / span 2; grid-column: -2}"
        ),
    ),
    "named areas": (
        "<header>Title</header><nav>Side</nav><main>Body</main><footer>Foot</footer>",
        (
            'screen {display: grid; grid-template-areas: "h h" "n m" ". f"; grid-template-columns: 120px 1fr; gap: 4px;'
            "grid-template-rows: auto 1fr 30px} header {grid-area: h} nav {grid-area: n} main {grid-area: m}"
            "footer {grid-area: f; justify-self: end}"
        ),
    ),
    "a form sized by its labels": (
        group(f"<p>Volume</p><p>7</p><p>Langue préférée</p><p>{WORDS}</p><p>Ширина</p><p>Ωμέγα</p>"),
        ".g {display: grid; grid-template-columns: max-content 1fr; align-items: center; gap: 8px 16px; width: 420px}",
    ),
    "corners of a display": (
        THREE + "<p></p>",
        (
            "div, p {position: absolute} div {top: 8px; left: 5%} div:nth-child(2) {inset: auto 12px 10% auto}"
            "div:nth-child(3) {inset: 100px 200px}"
            "p {left: 0; right: 0; bottom: 0; width: 9em; height: 9px; margin: auto}"
        ),
    ),
    "the nearest positioned ancestor": (
        group("<section><p>First</p><nav>Badge</nav><aside>Fixed</aside><footer>In place</footer></section>"),
        (
            ".g {position: relative; left: 15px; margin-left: 40px; width: 300px; padding: 30px; border: 4px solid red}"
            "section {padding: 12px} nav {position: absolute; right: 0; bottom: 0; width: 50%}"
            "aside {position: fixed; right: 3px; top: 3px} footer {position: absolute; left: 2px}"
        ),
    ),
    "an absolute node in a centring parent": (
        group("<p>Press any key</p>"),
        ".g {display: flex; justify-content: center; width: 400px; height: 90px} p {position: absolute; bottom: 20px}",
    ),
    "wrapped paragraphs": (
        f"<p>{WORDS}</p>" * 4,
        (
            "p {width: 170px} p:nth-child(2) {width: 301px; font-size: 13px; line-height: 1.7}"
            "p:nth-child(3) {width: 420px; letter-spacing: 1.5px; text-transform: uppercase; font-weight: 700}"
            "p:nth-child(4) {white-space: nowrap}"
        ),
    ),
    "text that shrinks in a row": (
        group(f"<p>{WORDS}</p><p>Unbreakable</p><p>Two<br>lines of text</p>"),
        ".g {display: flex; width: 380px; gap: 10px; align-items: start}",
    ),
    "long words": (
        group("<p>Donaudampfschifffahrtsgesellschaft mbH</p>" * 2),
        (
            ".g {display: flex; width: 200px; align-items: start} p {overflow-wrap: anywhere}"
            "p:last-child {overflow-wrap: break-word; width: 90px; flex: none}"
        ),
    ),
    "phrases within a sentence": (
        f"<p>Press <b>Enter</b> to go on. {WORDS} <b>Good</b> <b>luck</b></p><p>After</p>",
        "p {width: 260px; text-align: center} b {font-weight: 700}",
    ),
    "a scrolling list between two bars": (
        "<header>Saves</header>" + group("<p>Slot</p>" * 20) + "<footer>Back</footer>",
        (
            "screen {display: flex; flex-direction: column}"
            ".g {flex: 1; overflow: auto; padding: 6px; border: 2px solid}"
            "p {padding: 5px; margin-bottom: 3px} p:first-child {width: 700px}"
        ),
    ),
    "calc within calc": (
        group(group(THREE)),
        (
            ":root {--edge: 12px} .g {width: calc(100% - 4 * var(--edge)); height: calc(50% + 40px); padding: 1em}"
            ".g > .g > div {margin-left: calc(10% + 3px); width: 20vw}"
        ),
    ),
    "transforms within transforms": (
        group(THREE),
        (
            ".g {position: absolute; left: 50%; top: 50%; transform: translate(-50%, -50%) rotate(20deg)}"
            ".g > div {transform: scale(1.5, 0.8) skewX(10deg); transform-origin: left top}"
        ),
    ),
}

# Talos sets letters one by one, has no inline boxes but in a sentence, and its scrollbars take no room.
BROWSER_STYLE = """
@font-face {font-family: Noto; font-weight: 100 900; src: url(data:font/ttf;base64,%s)}
html, body {margin: 0; height: 100%%; overflow: hidden}
body {font: 16px Noto; font-kerning: none; font-variant-ligatures: none; text-rendering: geometricPrecision}
:where(screen) {display: block; position: relative; height: 100%%}
:where(screen *) {margin: 0; font: inherit; scrollbar-width: none}
"""
MEASURE = """async ([html, css]) => {
  document.querySelector("#own").textContent = css;
  document.body.innerHTML = `<screen>${html}</screen>`;
  await document.fonts.load("16px Noto");
  return [...document.querySelectorAll("screen, screen :not(br)")].map(each => {
    const {x, y, width, height} = each.getBoundingClientRect();
    const scrolls = getComputedStyle(each).overflowY != "visible";
    const range = scrolls ? [each.scrollWidth - each.clientWidth, each.scrollHeight - each.clientHeight] : [0, 0];
    return [x, y, width, height, ...range];
  });
}"""


@pytest.fixture(scope="module")
def browser(chromium):
    tab = chromium.new_page(viewport={"width": 640, "height": 360}, offline=True)
    style = BROWSER_STYLE % base64.b64encode(built_in_font()).decode()
    tab.set_content(f'<!doctype html><style>{style}</style><style id="own"></style>')
    return tab


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_box_is_within_a_pixel_of_chromiums(page, browser, name):
    html, css = LAYOUTS[name]
    boxes = [node.box for node in page(html, css).root.walk() if node.tag != "text"]
    theirs = browser.evaluate(MEASURE, [html, css])
    assert [[*box.logical, *box.scroll_range] for box in boxes] == [approx(row, abs=1) for row in theirs]
