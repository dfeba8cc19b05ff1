import pytest

GRID = "<screen><div>" + "".join(f'<button id="{id}">{id}</button>' for id in "abcdef") + "</div></screen>"


def keys(game, *names):
    return [game.ui.input([{"type": "key", "key": name}]).focus.partition(":")[2] for name in names]


def test_tab_goes_by_tabindex_then_the_document_and_skips_what_cannot_be_used(screens):
    game = screens(
        ui={"open": ["m"]},
        m="""<screen><button id="a">a</button><div disabled><button>x</button></div><button hidden>x</button>
        <button id="never" tabindex="-1">x</button><div id="b" emit="e">b</div><button id="c" tabindex="1">c</button>
        </screen>""",
    )
    assert keys(game, "tab", "tab", "tab", "shift+tab") == ["a", "b", "c", "b"]
    assert game.ui.focus("never").refused.code == "ui.focus.unreachable"


def test_directions_follow_the_layout_and_a_column_wraps(screens):
    game = screens("div { display: grid; grid-template-columns: 100px 100px }", ui={"open": ["m"]}, m=GRID)
    assert keys(game, "right", "right", "down", "left", "down", "down", "up") == list("bbdceae")


def columns(screens, left, footer=""):
    right = "".join(f'<button id="{id}">{id}</button>' for id in "wxyz")
    css = "main { display: flex; gap: 10px; align-items: flex-start } #left { display: grid; gap: 45px }"
    markup = f'<screen><main><div id="left">{left}</div><div>{right}</div></main>{footer}</screen>'
    return screens(css, ui={"open": ["m"]}, m=markup)


def test_up_and_down_keep_to_a_column_whose_neighbour_has_closer_rows(screens):
    game = columns(screens, '<button id="a">a</button><button id="b">b</button>', '<button id="ok">ok</button>')
    assert keys(game, "down", "down", "down", "right", "down", "down", "left", "up") == [
        *("b", "ok", "a", "w", "x", "y", "b", "a")
    ]


def test_a_column_of_sliders_does_not_trap_the_arrows(screens):
    game = columns(screens, '<input id="a" type="range"><input id="b" type="range">')
    assert keys(game, "down", "down", "left") == list("bwa")


def test_markup_chooses_the_first_focus_and_a_neighbour(screens):
    game = screens(ui={"open": ["m"]}, m=GRID.replace('id="c"', 'id="c" autofocus nav-left="f"'))
    assert (game.ui.focused, game.ui.navigate("left").focus) == ("m:c", "m:f")


def test_the_focus_leaves_a_node_that_is_disabled(screens):
    game = screens(ui={"open": ["m"]}, m=GRID)
    assert game.ui.set("a", "disabled", True).focus == "m:b"


def test_the_focus_scrolls_a_list_to_reach_what_is_clipped(screens):
    game = screens("div { height: 40px; overflow-y: auto }", ui={"open": ["m"]}, m=GRID)
    assert game.ui.activate("f").refused.code == "ui.activate.clipped"
    assert keys(game, *["down"] * 5) == list("bcdef")
    assert game.ui.activate("f").activated == ["m:f"]


def test_down_from_below_a_list_wraps_round_and_not_into_the_rows_scrolled_behind_it(screens):
    markup = GRID.replace("</div>", '</div><button id="ok" autofocus>ok</button>')
    assert keys(screens("div { height: 40px; overflow-y: auto }", ui={"open": ["m"]}, m=markup), "down") == ["a"]


@pytest.mark.parametrize(("flag", "reached"), [("modal", False), ("", True)])
def test_only_a_modal_screen_keeps_input_from_those_below(screens, flag, reached):
    game = screens(ui={"open": ["m", "top"]}, m=GRID, top=f'<screen {flag}><button id="t">t</button></screen>')
    assert (bool(game.ui.focus("c")), bool(game.ui.activate("c"))) == (reached, reached)
    assert game.ui.activate("a").refused.code == "ui.activate.occluded"


def test_a_node_that_lets_the_pointer_through_is_not_hittable(screens):
    game = screens("#a { pointer-events: none }", ui={"open": ["m"]}, m=GRID)
    assert game.ui.activate("a").refused.code == "ui.activate.not-hittable"


def test_a_press_that_ends_elsewhere_is_no_click(screens):
    game = screens(ui={"open": ["m"]}, m=GRID)
    assert game.ui.input([{"type": "down", "x": 5, "y": 5}, {"type": "up", "x": 5, "y": 25}]).activated == []


def test_the_ring_shows_for_keys_and_not_for_the_pointer(screens):
    game = screens(ui={"open": ["m"]}, m=GRID)
    game.ui.activate("b")
    assert not game.ui._live.focus.focus_visible
    game.ui.navigate("down")
    assert game.ui._live.focus.focus_visible
