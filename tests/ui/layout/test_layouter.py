import gc
import random
import subprocess
import sys

import pytest
from pytest import approx

from talos.ui.css.sheet import default_theme
from talos.ui.layout.layouter import Layouter
from talos.ui.node import Node

LIST = '<div id="list">' + "".join(f'<p id="row{n}">Row</p>' for n in range(10)) + "</div>"
LIST_STYLE = "#list {height: 100px; width: 200px; overflow: auto} p {height: 30px}"


def test_a_larger_scale_leaves_fewer_logical_pixels(page):
    box = page('<p id="a" style="width: 50%; height: 40px"></p>', size=(600, 300), scale=1.5)["a"].box
    assert (box.logical, box.device) == ((0, 0, 200, 40), (0, 0, 300, 60))


def test_a_screen_that_is_laid_out_again_and_again_takes_no_more_memory(page):
    shown, blocks = page(LIST), []
    for _ in range(3):
        for width in range(300, 330):
            shown.size = (width, 360)
            shown.settle()
        gc.collect()
        blocks.append(sys.getallocatedblocks())
    assert blocks[2] - blocks[1] < 300


def test_a_transform_moves_the_bounds_but_not_the_layout(page):
    box = page('<p id="a" style="width: 100px; height: 20px; transform: rotate(90deg)"></p>')["a"].box
    assert box.layout == (0, 0, 100, 20) and box.logical == approx((40, -40, 20, 100))


def test_a_turned_node_is_hit_only_where_it_is(page):
    box = page('<p id="a" style="width: 100px; height: 100px; transform: rotate(45deg)"></p>')["a"].box
    assert box.contains(50, 115) and not box.contains(95, 95)


def test_a_node_scaled_to_nothing_is_not_hit(page):
    assert not page('<p id="a" style="height: 100px; transform: scale(0)"></p>')["a"].box.contains(320, 50)


def test_a_turned_window_clips_what_is_hit_inside_it(page):
    css = (
        "div {width: 100px; height: 100px; overflow: hidden; transform: rotate(45deg)} p {width: 300px; height: 300px}"
    )
    box = page('<div><p id="a"></p></div>', css)["a"].box
    assert box.contains(50, 50) and not box.contains(95, 95)


def test_scrolling_moves_and_clips_the_rows_and_stops_at_the_end(page):
    screen = page(LIST, LIST_STYLE)
    assert screen["row9"].box.shown.empty
    screen["list"].scroll = 50, 999
    assert screen.settle()
    assert (screen["list"].box.scroll, screen["row9"].box.shown) == ((0, 200), (0, 70, 200, 30))


def test_a_fixed_node_is_neither_scrolled_nor_clipped(page):
    screen = page(LIST, LIST_STYLE + "#row0 {position: fixed; left: 300px; top: 5px; width: 9px}")
    screen["list"].scroll = 0, 40
    screen.settle()
    assert screen["row0"].box.shown == (300, 5, 9, 30)


def test_a_widgets_popup_escapes_its_panel_and_is_in_front(page):
    screen = page('<div id="a" style="transform: scale(2); overflow: hidden"></div><p style="z-index: 9"></p>')
    popup = screen["a"].add_part("popup")
    popup.set_attribute("style", "position: fixed; left: 5px; top: 6px; width: 7px; height: 8px")
    screen.settle()
    assert popup.box.shown == (5, 6, 7, 8) and screen.layouter.order[-1] is popup


def test_nodes_are_painted_in_stacking_order(page):
    html = """<p id="high" style="position: relative; z-index: 2"></p>
        <div id="capped" style="position: relative; z-index: 1">
        <p id="in" style="position: relative; z-index: 9"></p></div>
        <p id="placed" style="position: absolute"></p> <p id="flow"></p> <p style="display: none"></p>
        <p id="low" style="position: relative; z-index: -1"></p>"""
    assert [node.id for node in page(html).layouter.order[1:]] == ["low", "flow", "placed", "capped", "in", "high"]


@pytest.mark.parametrize(("style", "size"), [("", (64, 32)), ("width: 20px", (20, 10)), ("height: 64px", (128, 64))])
def test_an_image_keeps_its_shape(page, style, size):
    screen = page(f'<img id="a" src="a.png" style="{style}">')
    screen["a"].natural_size = 64, 32
    screen.settle()
    assert screen["a"].box.layout[2:] == size


def test_what_is_hidden_or_removed_has_no_box(page):
    screen = page(LIST, LIST_STYLE)
    first, second, *rest = screen["list"].children
    second.set_attribute("style", "display: none")
    screen["list"].set_children([second, *rest])
    screen.settle()
    assert (first.box, second.box, rest[0].box.layout.y) == (None, None, 0)


def test_changing_one_label_leaves_the_other_boxes_alone(page):
    screen = page(LIST, LIST_STYLE)
    before = {node: node.box for node in screen.root.walk()}
    assert not screen.settle()
    screen["row3"].text = "Changed"
    screen.settle()
    assert [node.id for node, box in before.items() if node.box is not box] == ["row3"]


@pytest.mark.parametrize(
    "style",
    [
        "display: grid; grid-template-columns: repeat(auto-fill, 0px)",
        "display: grid; grid-template-columns: repeat(auto-fit, minmax(0%, 1fr))",
        "width: 999999px; padding: 999999%",
        "font-size: 0",
    ],
)
def test_absurd_sizes_still_lay_out(page, style):
    assert page(f'<div style="{style}"><p id="a">Some words</p></div>')["a"].box.layout.height < float("inf")


STYLES = [
    *("", "display: none", "display: flex", "display: flex; flex-direction: column; align-items: center"),
    *("display: flex; flex-wrap: wrap; gap: 4px", "display: grid; grid-template-columns: auto 1fr", "flex: 1"),
    *("padding: 5%", "margin: 6px", "width: 120px", "height: 50%", "width: calc(100% - 20px)", "order: -1"),
    *("position: absolute; right: 4px", "position: relative; top: 3px", "position: fixed", "font-size: 22px"),
    *("overflow: auto; height: 40px", "transform: scale(0.5)", "margin: auto"),
]


def change(screen, chance):
    nodes = list(screen.root.walk())
    node = chance.choice(nodes)
    match chance.randrange(8):
        case 0 | 1:
            node.append(Node(chance.choice(["div", "div", "text", "b"]), text=chance.choice(["", "Two words"])))
        case 2:
            node.set_children(chance.sample(node.children, len(node.children))[chance.random() < 0.3 :])
        case 3:
            node.text = chance.choice(["", "Hi", "Several words that may have to wrap " * 2])
        case 4:
            node.scroll = 0, chance.randrange(30)
        case 5:
            screen.size = chance.choice([(640, 360), (300, 500)])
        case _:
            node.set_attribute("style", ";".join(chance.sample(STYLES, 2)))


def measures(root):
    boxes = [node.box for node in root.walk()]
    return [box and [*box.logical, *box.clip, *box.scroll, *box.scroll_range, *box.text_origin] for box in boxes]


@pytest.mark.parametrize("seed", range(8))
def test_a_layout_does_not_depend_on_the_changes_that_led_to_it(page, seed):
    screen, chance = page("<div><div><p>One</p><p>Two</p></div><p>Three</p></div>" * 2), random.Random(seed)
    for _ in range(60):
        change(screen, chance)
        screen.settle()
        kept, boxes = measures(screen.root), {node: node.box for node in screen.root.walk()}
        for node in boxes:
            node.box = None
        fresh = Layouter()
        fresh.lay_out(screen.root, screen.size)
        assert (kept, screen.layouter.order) == (measures(screen.root), fresh.order)
        for node, box in boxes.items():
            node.box = box


def test_the_default_theme_has_no_problems():
    assert list(default_theme().problems) == []


def test_laying_out_leaves_a_games_logging_alone():
    code = "import logging, talos.ui.layout.layouter; assert not logging.root.handlers"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_themed_panel_that_is_too_tall_for_the_view_scrolls(page):
    box = page('<div id="a" class="panel">' + "<button>Go</button>" * 6 + "</div>", scale=2, theme=True)["a"].box
    assert box.shown == box.logical and box.scroll_range[1] > 100


def test_a_panel_that_is_also_a_row_is_a_row(page):
    bar = page('<div class="panel row"><button id="a">A</button><button id="b">B</button></div>', theme=True)
    assert bar["a"].box.logical[1] == bar["b"].box.logical[1]
