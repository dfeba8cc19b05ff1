import pytest
from pytest import approx

import talos
from talos import TalosError, Transform


def edges(game, action, ticks):
    """Return a letter for each tick: Pressed, Held, Released, or a dot."""
    actions, seen = game.input.actions, ""
    for _ in range(ticks):
        game.step()
        reads = zip("PHR", (actions.pressed, actions.held, actions.released), strict=True)
        seen += next((letter for letter, read in reads if read(action)), ".")
    return seen


def axis(game, action="move"):
    game.step()
    return tuple(game.input.actions.axis(action))


def tap(game, code):
    game.input.key(code, True)
    game.input.key(code, False)


def test_a_tap_between_two_ticks_is_seen_by_exactly_one(game):
    tap(game, "Space")
    game._draw()
    game._draw()
    assert edges(game, "jump", 3) == "PR."


def test_taps_in_two_ticks_running_are_two_presses(game):
    tap(game, "Space")
    first = edges(game, "jump", 1)
    tap(game, "Space")
    assert first + edges(game, "jump", 2) == "PPR"


def test_a_held_key_is_pressed_once_however_it_repeats(game):
    game.input.key("Space")
    first = edges(game, "jump", 2)
    game.input.key("Space")
    game.input.gamepad("A", 1)
    assert first + edges(game, "jump", 2) == "PHHH"


def test_a_key_let_up_and_struck_again_between_ticks_is_a_new_press(game):
    game.input.key("Space")
    game.step(2)
    game.input.key("Space", False)
    game.input.key("Space", True)
    assert edges(game, "jump", 2) == "PH"


def test_losing_focus_releases_devices_but_not_injected_input(game):
    game.input.key("W")
    game.input.press("jump", frames=5)
    game.step()
    game.input.release_all()
    assert axis(game) == (0, 0) and game.input.actions.held("jump")


def test_an_injected_press_lasts_its_frames(game):
    game.input.press("jump", frames=3)
    assert not game.input.actions.held("jump")
    assert edges(game, "jump", 5) == "PHHR."


def test_a_sustained_axis_lasts_until_released(game):
    game.input.axis("move", (0.5, 0), frames=None)
    game.step(700)
    assert axis(game) == (0.5, 0)
    game.input.release("move")
    assert axis(game) == (0, 0)


@pytest.mark.parametrize(
    ("down", "up", "action"), [("KeyW", "W", "move"), ("Up", "ArrowUp", "move"), ("ShiftLeft", "lshift", "sprint")]
)
def test_both_spellings_name_one_key(game, down, up, action):
    game.input.key(down)
    first = edges(game, action, 1)
    game.input.key(up, False)
    assert first + edges(game, action, 1) == "PR"


def test_a_diagonal_is_no_faster_and_opposites_cancel(game):
    game.input.key("W")
    game.input.key("D")
    assert axis(game) == approx((0.5**0.5, 0.5**0.5))
    game.input.key("A")
    assert axis(game) == (0, 1)


def test_a_one_way_axis_reads_as_x(game):
    game.input.key("Up")
    game.input.key("A")
    assert (axis(game, "throttle"), axis(game, "steer")) == ((1, 0), (-1, 0))


@pytest.mark.parametrize(("level", "value"), [(0.1, 0), (0.575, 0.5), (-1, -1)])
def test_a_stick_rises_smoothly_from_its_dead_zone(game, level, value):
    game.input.gamepad("LeftY", level)
    assert axis(game) == approx((0, value))


def test_the_directional_pad_moves(game):
    game.input.gamepad("DpadLeft", True)
    assert axis(game) == approx((-1, 0))


def test_the_mouse_turns_by_its_sensitivity_and_only_once(game):
    game.input.mouse(200, 0)
    game.input.mouse(40, 50)
    assert tuple(game.input._pending_delta("look")) == approx((24, -5))
    game.step()
    assert tuple(game.input.actions.delta("look")) == approx((24, -5))
    game.step()
    assert game.input.actions.delta("look") == (0, 0)


def test_a_click_fires(game):
    game.input.mouse_button("left")
    assert edges(game, "fire", 2) == "PH"


def test_a_key_means_what_the_live_context_says(project):
    contexts = {"play": {"jump": {"kind": "button", "keys": ["Space"]}}, "menu": {"ok": {"kind": "button"}}}
    project.scene(input={"active": "play", "contexts": contexts})
    game = project.load()
    game.input.key("Space")
    first = edges(game, "jump", 1)
    game.input.switch("menu")
    assert (first + edges(game, "jump", 2), game.input.context) == ("PR.", "menu")
    assert not game.input.actions.held("sprint")


@talos.system
def drive(t: Transform, keys: talos.Input) -> None:
    t.position += talos.Vec3(keys.axis("move").x, 1.0 if keys.pressed("jump") else 0.0, keys.delta("look").x)


def test_a_compiled_system_reads_actions_by_name(game):
    game.add_system(drive)
    cart = game.spawn()
    game.input.axis("move", (0.5, 0), frames=4)
    game.input.press("jump", frames=3)
    game.input.mouse(10, 0, frames=3)
    game.step(10)
    assert tuple(cart.position) == approx((2, 1, 3))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda keys: keys.press("jmup"), 'did you mean "jump"'),
        (lambda keys: keys.actions.held("jmup"), 'did you mean "jump"'),
        (lambda keys: keys.press("jump", frames=0), "frames"),
        (lambda keys: keys.axis("move", (2, 0)), "value"),
        (lambda keys: keys.axis("move", (float("nan"), 0)), "value"),
        (lambda keys: keys.axis("move", (0, 0, 1)), "length 2"),
        (lambda keys: keys.key("Spcae"), 'did you mean "Space"'),
        (lambda keys: keys.mouse(float("inf"), 0), "delta"),
        (lambda keys: keys.mouse_button("back"), "no button"),
        (lambda keys: keys.gamepad("LeftZ", 1), "no control"),
        (lambda keys: keys.switch("menu"), "no context"),
    ],
)
def test_senseless_input_is_refused_and_queues_nothing(game, call, words):
    before = game.state_hash()
    with pytest.raises(TalosError, match=words):
        call(game.input)
    assert game.state_hash() == before
