import pytest

PAUSE = {"kind": "button", "keys": ["Escape"], "gamepad": ["RightTrigger"]}
MOVE = {"kind": "axis2", "keys": ["W", "A", "S", "D"], "gamepad": ["LeftStick"]}


@pytest.fixture
def game(project):
    contexts = {"play": {"pause": PAUSE, "move": MOVE}, "menu": {"back": PAUSE, "move": MOVE}, "map": {}}
    project.scene(input={"active": "play", "contexts": contexts})
    return project.load()


def held(game):
    game.step()
    return [name for name in ("pause", "back", "move") if game.input.actions.held(name)]


def test_pop_goes_back_to_what_push_covered_even_within_one_tick(game):
    game.input.push("menu")
    game.input.push("play")
    game.input.switch("map")
    game.step()
    seen = [game.input.context]
    for _ in range(2):
        game.input.pop()
        game.step()
        seen.append(game.input.context)
    assert seen == ["map", "menu", "play"]


def test_the_key_that_opens_a_menu_does_not_close_it_until_it_is_struck_again(game):
    game.input.key("Escape")
    assert held(game) == ["pause"]
    game.input.push("menu")
    assert held(game) == [] and game.input.actions.released("pause")
    game.input.key("Escape")  # the keyboard's repeat
    assert held(game) == []
    game.input.key("Escape", False)
    game.input.key("Escape")
    assert held(game) == ["back"] and game.input.actions.pressed("back")


def test_a_key_struck_before_a_switch_in_the_same_tick_is_not_the_new_contexts(game):
    game.input.key("Escape")
    game.input.switch("menu")
    game.input.key("W")
    assert held(game) == ["move"]


def test_a_worn_trigger_and_stick_are_heard_again_once_they_are_nearly_back(game):
    def lean(level):
        game.input.gamepad("RightTrigger", level)
        game.input.gamepad("LeftX", level)
        return held(game)

    lean(1)
    game.input.push("menu")
    assert [lean(0.9), lean(0.05), lean(1)] == [[], [], ["back", "move"]]


def test_what_a_program_held_does_not_come_back_with_its_context(game):
    game.input.axis("move", (1, 0), frames=None)
    game.step()
    game.input.push("map")
    game.step()
    game.input.pop()
    assert held(game) == []


def test_a_switch_to_the_live_context_drops_nothing(game):
    game.input.key("W")
    game.step()
    game.input.switch("play")
    assert held(game) == ["move"]
