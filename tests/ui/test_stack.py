from runpy import run_path

import pytest

from talos import Behavior, TalosError
from tests.manual.pages import shown

MENU = '<screen dismissible><button id="a" emit="go" value="7">A</button><button id="b" opens="ask">B</button></screen>'
ASK = '<screen modal dismissible pauses-world context="menu"><button id="a" closes>{question}</button></screen>'
BUTTON = {"kind": "button", "keys": ["Q"]}
CONTEXTS = {"input": {"active": "play", "contexts": {"play": {"fire": BUTTON}, "menu": {"close": BUTTON}}}}


@pytest.fixture
def game(screens):
    return screens(meta=CONTEXTS, menu=MENU, ask=ASK)


def told(game, what):
    return [record for record in game.events if record.type == "ui" and record.what == what]


def test_screens_are_pushed_replaced_and_popped(game):
    assert game.ui.push("menu").stack == ["menu"]
    assert game.ui.replace("ask", {"question": "Quit?"}).stack == ["ask"]
    assert game.ui.get("a", "text") == "Quit?"
    game.ui.push("menu")
    assert game.ui.pop("ask").stack == ["menu"]
    assert game.ui.pop().stack == []


def test_what_the_stack_forbids_is_refused_and_a_misspelling_raises(game):
    assert game.ui.pop().refused.code == "ui.stack.empty"
    game.ui.push("menu")
    assert game.ui.push("menu").refused.code == "ui.screen.duplicate"
    with pytest.raises(TalosError, match='did you mean "menu"'):
        game.ui.replace("mneu")
    assert game.ui.stack == ["menu"]
    assert [each.name for each in told(game, "refused")] == [
        "ui.stack.empty",
        "ui.screen.duplicate",
        "ui.screen.unknown",
    ]


def test_markup_opens_and_closes_screens_and_the_focus_comes_back(game):
    game.ui.push("menu")
    assert game.ui.activate("b").focus == "ask:a"
    assert game.ui._drive("activate", "a").refused.code == "ui.activate.ambiguous"
    outcome = game.ui.activate("ask:a")
    assert (outcome.stack, outcome.focus) == (["menu"], "menu:b")


def test_a_screen_holds_the_world_without_undoing_the_games_own_pause(game):
    game.ui.push("ask")
    game.step(5)
    assert (game.frame, game.time) == (5, 0)
    game.session.pause()
    game.ui.pop()
    assert game.paused
    game.session.resume()
    assert not game.paused


def test_a_screen_has_its_context_while_it_is_up(game):
    game.ui.push("ask")
    game.step()
    game.input.key("Q")
    game.step()
    assert game.input.actions.pressed("close")
    game.ui.pop()
    game.step()
    assert game.input.context == "play"


def test_a_context_that_the_map_lacks_is_wanted_but_not_entered(screens):
    game = screens(ask=ASK)
    game.ui.push("ask")
    game.step()
    assert (game.ui._live.wanted_context, game.input.context) == ("menu", "play")


def test_behaviours_drive_screens_and_hear_of_them_in_a_pause(game):
    class Host(Behavior):
        def init(self, ctx):
            ctx.ui.push("ask")

        def on_event(self, ctx, name, data):
            ctx.hud[name] = data["message"] or data["screen"]

    game.spawn(Host())
    game.step(2)
    game.input.key("Escape")
    game.step()
    assert (game.hud["ui.pushed"], game.hud["ui.popped"]) == ("ask", "uiBack")


def test_a_press_raises_the_nodes_event(game):
    game.ui.push("menu")
    game.ui.activate("a")
    assert game.events.named("go")[0].data == {"id": "menu:a", "screen": "menu", "value": "7"}


def test_a_restart_brings_back_the_scenes_first_screens(screens):
    game = screens(ui={"open": ["menu"]}, menu=MENU, ask=ASK)
    start = game.state_hash()
    game.ui.push("ask")
    game.session.restart()
    assert (game.ui.stack, game.paused, game.state_hash()) == (["menu"], False, start)


def test_a_mistake_in_a_screen_is_told_once_and_the_rest_shows(screens):
    game = screens(menu='<screen>\n<blink>x</blink><button id="a">A</button></screen>')
    assert game.ui.push("menu") and game.ui.activate("a")
    assert ["ui/menu.html:2" in each.message for each in told(game, "diagnostic")] == [True]


def test_a_scene_cannot_open_a_screen_that_it_lacks(screens):
    with pytest.raises(TalosError, match='did you mean "menu"'):
        screens(ui={"open": ["men"]}, menu=MENU)


def test_the_manuals_pause_menu_works(screens, project):
    html, code = shown("ui.md", "pauses-world"), shown("ui.md", "class Menus")
    game = screens(pause=html)
    game.spawn(run_path(project.write("menus.py", f"import talos\n{code}"))["Menus"]())
    game.input.press("interact")
    game.step(3)
    assert game.paused and game.ui._live.problems == [] and game.ui.activate("again")
    game.step()
    assert (game.frame, game.ui.stack) == (0, [])


def test_a_theme_may_be_declared_in_a_screens_own_style(screens):
    game = screens(m='<screen><style>[data-theme="ember"] p { width: 7px }</style><p id="p">p</p></screen>')
    game.ui.set_theme("ember")
    game.ui.push("m")
    assert game.ui._live.find("p")[0].box.layout.width == 7


def test_a_screen_is_pushed_as_its_file_is_now_and_not_as_it_was_left(screens, project):
    game = screens(ui={"open": ["m"]}, m='<screen><p id="p">old</p></screen>')
    game.ui.set("p", "class", "marked")
    game.ui.replace("m")
    assert game.ui.get("p", "class") is None
    project.write("ui/m.html", '<screen><p id="p">new</p></screen>')
    game.ui.replace("m")
    assert game.ui.get("p", "text") == "new"


def test_long_text_in_a_row_wraps_within_a_screen_that_has_no_stylesheet(screens):
    words = "many more words than a line holds " * 3
    markup = f'<screen><div id="row" class="row"><p>{words}</p></div><label id="label">{words}</label></screen>'
    game = screens(ui={"open": ["m"], "styles": []}, m=markup)
    for id in ("row", "label"):
        box = game.ui._live.find(id)[0].box.logical
        assert box.width <= 400 and box.height > 40
