import pytest

from talos import TalosError

STRINGS = {"hud.coins": "{coins} coins", "de.hud.coins": "{coins} Münzen", "hud.bye": "Bye"}
HUD = """<screen><p id="score" bind="score"></p><p id="coins" key="hud.coins"></p><p id="bye" key="hud.bye"></p>
<p id="won" bind-visible="won" bind-class.low="!score">Won</p><input id="volume" type="range" max="10" bind="volume">
<div id="list"><button id="row" emit="picked">{index}: {name}</button></div></screen>"""


@pytest.fixture
def game(screens):
    css = '[data-theme="red"] p { color: red }'
    return screens(css, meta={"strings": STRINGS}, ui={"open": ["m"]}, m=HUD)


def texts(game, *ids):
    return [game.ui.get(id, "text") for id in ids]


def test_text_and_flags_follow_the_hud(game):
    assert (game.ui.get("won", "visible"), game.ui.get("won", "class.low")) == (False, True)
    game.hud.update(score=2.5, coins=3, won=True)
    game.step()
    assert texts(game, "score", "coins") == ["2.5", "3 coins"]
    assert (game.ui.get("won", "visible"), game.ui.get("won", "class.low")) == (True, False)


def test_a_slider_and_its_field_follow_each_other(game):
    game.hud["volume"] = 4
    game.step()
    game.ui.focus("volume")
    game.ui.navigate("right")
    assert game.hud["volume"] == game.ui.get("volume") > 4


def test_a_players_text_is_only_text(game):
    game.hud.update(coins="<b>{score}</b>", score=1)
    game.ui.set("bye", "text", "<button>{score}")
    assert texts(game, "coins", "bye") == ["<b>{score}</b> coins", "<button>{score}"]


def test_a_locale_falls_back_and_leaves_what_code_has_set(game):
    game.hud["coins"] = 1
    assert game.ui.locales == ["", "de"]
    game.ui.set_locale("de-AT")
    assert texts(game, "coins", "bye") == ["1 Münzen", "Bye"]
    game.ui.set("coins", "text", "none")
    game.ui.set_locale("")
    assert texts(game, "coins") == ["none"]
    game.ui.set("coins", "text", None)
    assert texts(game, "coins") == ["1 coins"]


def test_a_theme_restyles_and_unknown_settings_are_refused(game):
    game.ui.set_theme("red")
    assert game.ui._live.find("bye")[0].style.color[:3] == (1, 0, 0)
    codes = [game.ui._drive(*ask).refused.code for ask in (("theme", "x"), ("locale", "hud"), ("scale", 9))]
    assert codes == ["ui.theme.unknown", "ui.locale.unknown", "ui.scale.out-of-range"]


def test_a_list_repeats_its_first_child_and_says_which_was_picked(game):
    game.ui.set("list", "items", [{"name": "Axe"}, {"name": "Bow"}])
    game.ui.activate("row#1")
    assert texts(game, "row#0", "row#1") == ["0: Axe", "1: Bow"]
    assert game.events.named("picked")[0].data["item"] == {"name": "Bow"}
    assert game.ui.set("list", "items", [{"name": "Cap"}] * 3).focus == "m:row#1"
    game.ui.set("list", "items", [])
    assert game.ui._live.find("row#0") == []


def test_a_style_is_set_and_taken_away(game):
    game.ui.set("bye", "style.width", "50px")
    assert game.ui._live.find("bye")[0].box.logical.width == 50
    game.ui.set("bye", "style.width", None)
    assert game.ui._live.find("bye")[0].box.logical.width == 400


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (("bye", "txt", "x"), 'did you mean "text"'),
        (("by", "text", "x"), 'did you mean "bye"'),
        (("bye", "text", [1]), "takes a number, text"),
        (("bye", "style.color", "red; width: 0"), "one CSS value"),
        (("bye", "items", [1]), "no child to repeat"),
        (("list", "items", [0] * 30_000), "show a page"),
    ],
)
def test_a_bad_write_changes_nothing(game, write, message):
    before = game.state_hash()
    with pytest.raises(TalosError, match=message):
        game.ui.set(*write)
    assert game.state_hash() == before


def test_typing_in_the_middle_of_a_bound_field_leaves_the_caret_there(screens):
    game = screens(ui={"open": ["m"]}, m='<screen><input id="name" bind="name"></screen>')
    for event in ({"type": "text", "text": "ad"}, {"type": "key", "key": "left"}):
        game.ui.input([event])
    for letter in "bc":
        game.ui.input([{"type": "text", "text": letter}])
    assert game.hud["name"] == "abcd"


def test_a_scene_that_starts_in_an_unknown_theme_or_locale_is_told(screens):
    game = screens(ui={"theme": "defualt", "locale": "fr"}, m="<screen></screen>")
    theme, locale = game.ui._live.problems
    assert 'did you mean "default"' in theme and 'nothing in "fr"' in locale
