import pytest

from talos import TalosError

MENU = """<screen %s><button id="a" emit="a">A</button><button id="b" emit="b">B</button><button id="c">C</button>
<input id="name"></screen>"""


@pytest.fixture
def menu(screens):
    return lambda flags="": screens(ui={"open": ["m"]}, m=MENU % flags)


def tap(game, *keys):
    for key in keys:
        game.input.key(key)
    for key in keys:
        game.input.key(key, False)
    game.step()


def click(game, x, y, size=None):
    game.input.point((x, y), size)
    game.input.mouse_button("left")
    game.input.mouse_button("left", False)
    game.step()


def test_the_game_does_not_hear_a_key_that_a_menu_used(menu):
    game = menu()
    tap(game, "Space")
    assert game.events.named("a") and not game.input.actions.pressed("jump")
    tap(game, "E")
    assert game.input.actions.pressed("interact")


def test_a_modal_screen_with_no_context_takes_every_key_and_lets_go_of_those_held(screens):
    game = screens(m=MENU % "modal")
    game.input.key("W")
    game.step()
    game.ui.push("m")
    tap(game, "E")
    assert not game.input.actions.pressed("interact") and not game.input.actions.held("move")


def test_typing_does_not_play(menu):
    game = menu()
    game.ui.focus("name")
    game.input.key("W")
    game.ui.send({"type": "text", "text": "w"})
    game.step()
    assert game.ui.get("name") == "w" and not game.input.actions.held("move")


@pytest.mark.parametrize("scale", [1, 1.25, 1.5, 2])
def test_a_click_finds_its_node_at_any_scale_and_elsewhere_is_the_games(menu, scale):
    game = menu()
    game.ui.send({"type": "resize", "width": int(400 * scale), "height": int(300 * scale), "scale": scale})
    click(game, 98, 38, (400, 300))
    assert game.events.named("b") and not game.input.actions.pressed("fire")
    click(game, 102, 38, (400, 300))
    assert len(game.events.named("b")) == 1 and game.input.actions.pressed("fire")


def test_a_click_through_screen_takes_only_clicks_on_its_controls(screens):
    html = '<screen click-through style="background: red"><button emit="a">A</button></screen>'
    game = screens(ui={"open": ["m"]}, m=html)
    click(game, 5, 5)
    tap(game, "Space")
    assert len(game.events.named("a")) == 1 and game.input.actions.pressed("jump") and not game.ui._cursor
    click(game, 200, 200)
    assert game.input.actions.pressed("fire")


def test_a_pad_moves_presses_and_goes_back(menu):
    game = menu("dismissible")
    for level in (-0.7, -0.55, -0.65, 0):  # one trembling push
        game.input.gamepad("LeftY", level)
        game.step()
        assert not game.input.actions.held("move")
    for button in "AB":
        game.input.gamepad(button, 1)
        game.step()
    assert game.events.named("b") and game.ui.stack == [] and not game.input.actions.held("jump")


def test_a_held_arrow_repeats_until_it_comes_up(menu):
    game = menu()
    game.input.key("Down")
    game.step(24)
    assert game.ui.focused == "m:b"
    game.step()
    game.input.key("Down", False)
    game.step(30)
    assert game.ui.focused == "m:c"


def test_the_mouse_does_not_turn_the_camera_under_a_cursor(menu):
    game = menu()
    game.input.mouse(50, 0)
    game.step()
    assert game.input.actions.delta("look") == (0, 0)


def test_only_the_player_reaches_the_systems_clipboard(menu):
    game = menu()
    game.ui._clipboard = lambda: "theirs", lambda text: None
    game.ui.focus("name")
    game.ui.input([{"type": "key", "key": "ctrl+v"}])
    tap(game, "LControl", "V")
    assert game.ui.get("name") == "theirs"
    game.ui._clipboard = lambda: "changed", lambda text: None
    game.step(2)
    game.rewind(2)
    assert game.ui.get("name") == "theirs"


def test_listening_takes_the_next_key_to_rebind_an_action(menu):
    game = menu()
    game.ui.listen("chosen")
    tap(game, "Down")
    assert (game.events.named("chosen")[0].data, game.ui.focused) == ({"key": "Down"}, "m:a")
    game.ui.pop()
    game.input.rebind("jump", keys=["J"])
    assert game.input.binding("jump").gamepad == ("A",)
    tap(game, "J")
    assert game.input.actions.pressed("jump")
    game.input.rebind("jump")
    tap(game, "J")
    assert not game.input.actions.pressed("jump")


def test_rebinding_refuses_what_there_is_not(game):
    with pytest.raises(TalosError, match='unknown key "Spaec"'):
        game.input.rebind("jump", keys=["Spaec"])
    with pytest.raises(TalosError, match='did you mean "jump"'):
        game.input.rebind("jmup", keys=["J"])


@pytest.mark.parametrize("bad", [{"type": "key", "key": "entr"}, {"type": "click", "x": float("nan"), "y": 0}, 5])
def test_one_bad_event_stops_them_all(menu, bad):
    game = menu()
    with pytest.raises(TalosError):
        game.ui.input([{"type": "key", "key": "enter"}, bad])
    assert not game.events.named("a")


def test_a_game_can_tell_that_the_pointer_is_on_its_toolbar(screens):
    bar = '<screen click-through><div id="bar" style="pointer-events: all; height: 50px"></div></screen>'
    game = screens(ui={"open": ["m"]}, m=bar)
    for y, hovered in ((25, "m:bar"), (200, None)):
        click(game, 200, y)
        assert (game.ui.hovered, game.input.actions.pressed("fire")) == (hovered, hovered is None)
