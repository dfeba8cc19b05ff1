import pytest
from pytest import approx

import talos
from talos import Behavior, Spawn, TalosError, Transform


class Reader(Behavior):
    right: float = 0.0
    jumps: int = 0

    def update(self, ctx, dt):
        self.right = ctx.input.axis("move").x
        self.jumps += ctx.input.pressed("jump")


@pytest.fixture
def pair(game):
    return [game.spawn(Spawn(player=number), Reader()) for number in (1, 2)]


def rights(game, entities):
    game.step()
    return [entity[Reader].right for entity in entities]


def test_one_player_has_every_pad(game):
    game.input.gamepad("LeftX", 1, pad=3)
    game.input.gamepad("LeftX", 0.05, pad=1)
    game.step()
    assert game.input.actions.axis("move") == (1, 0)


def test_two_players_have_half_a_keyboard_each(game, pair):
    for code in ("A", "Right", "Slash"):
        game.input.key(code)
    assert rights(game, pair) == [-1, 1]
    assert [entity[Reader].jumps for entity in pair] == [0, 1]


def test_a_players_keys_do_not_pass_to_the_other_when_its_entity_goes(game, pair):
    game.input.key("Right")
    game.step()
    pair[1].despawn()
    game.input.key("Up")
    assert rights(game, pair[:1]) == [0]


def test_the_second_players_entity_is_not_also_the_firsts(game):
    second = game.spawn(talos.Controller(), Spawn(player=2))
    assert game.player == 0 and game.input._actions_for(second.handle) is game.input.player(2)


def test_devices_can_be_dealt_again_and_press_nothing_as_they_move(game, pair):
    game.input.gamepad("A", 1, pad=2)
    game.step()
    game.input.assign(["pad2"], ["keyboard"])
    game.step()
    game.input.key("A")
    game.input.gamepad("RightX", 1, pad=2)
    assert rights(game, pair) == [0, -1] and game.input.actions.axis("look").x == 1
    assert [entity[Reader].jumps for entity in pair] == [0, 1]


def test_a_scene_can_deal_the_devices_and_keep_the_built_in_actions(project):
    project.scene(input={"players": [["pad1"], ["keyboard"]]})
    game = project.load()
    game.input.key("D")
    game.step()
    assert [game.input.player(number).axis("move").x for number in (1, 2)] == [0, 1]


def test_input_for_one_entity_reaches_it_alone_and_then_leaves_it(game, pair):
    guard = game.spawn(Reader())
    game.input.axis("move", (0.5, 0), entity=guard)
    game.input.axis("move", (-1, 0), entity=pair[1])
    assert rights(game, [*pair, guard]) == [0, -1, 0.5]
    game.step(3)
    assert game.input._actions_for(guard.handle) is None


@talos.system
def race(t: Transform, keys: talos.Input) -> None:
    t.position += talos.Vec3(keys.axis("move").x, keys.axis("move", 2).x, keys.wheel)


def test_a_compiled_system_reads_each_player(game):
    game.add_system(race)
    puck = game.spawn()
    game.input.axis("move", (1, 0), frames=2)
    game.input.axis("move", (-1, 0), frames=3, player=2)
    game.input.wheel(4)
    game.step(9)
    assert puck.position == (2, -3, 4)


@talos.system
def misspell(t: Transform, keys: talos.Input) -> None:
    t.position += talos.Vec3(keys.axis("mvoe").x, 0, 0)


def test_a_compiled_system_is_refused_an_action_that_the_map_lacks(game):
    game.add_system(misspell)
    game.spawn()
    with pytest.raises(TalosError, match="input map lacks"):
        game.step()


def test_a_dead_zone_is_round_and_keeps_the_sticks_direction(game):
    game.input.gamepad("LeftX", 0.1)
    game.input.gamepad("LeftY", 0.1)
    game.step()
    assert not game.input.actions.held("move")
    game.input.gamepad("LeftY", 0.9)
    game.step()
    x, y = game.input.actions.axis("move")
    assert x / y == approx(1 / 9, rel=1e-4)


def test_a_pad_that_is_pulled_out_lets_go_and_the_game_hears(game):
    game.input.plug(2)
    game.input.gamepad("A", 1, pad=2)
    game.step()
    game.input.plug(2, False)
    game.step()
    assert game.input.actions.released("jump") and game.input.gamepads == ()
    assert [record.data["connected"] for record in game.events.since(0)] == [True, False]


def test_a_click_is_seen_where_it_was_made_however_fast_the_pointer_moves_on(game):
    actions = game.input.actions
    game.input.point((10, 20), (640, 360))
    game.input.mouse_button("left")
    game.input.point((99, 99))
    assert actions.pointer is None
    game.step()
    assert actions.pressed("fire") and actions.pointer == (10, 20, (640, 360))
    game.step()
    assert actions.pointer == (99, 99, game.picture_size)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda keys: keys.assign(["keybord"]), 'did you mean "keyboard"'),
        (lambda keys: keys.assign(["keyboard"], ["keyboard-left"]), "both have"),
        (lambda keys: keys.assign("keyboard"), "a list of devices"),
        (lambda keys: keys.player(0), "from 1 to 8"),
        (lambda keys: keys.press("jump", player=9), "player"),
        (lambda keys: keys.press("jump", entity="guard"), "living entity"),
        (lambda keys: keys.gamepad("A", 1, pad=0), "from 1 to 8"),
        (lambda keys: keys.point((1, float("nan"))), "pointer"),
        (lambda keys: keys.point((1, 1), (0, 0)), "pointer"),
        (lambda keys: keys.point(3), "pixel"),
        (lambda keys: keys.wheel(float("inf")), "wheel"),
        (lambda keys: keys.pop(), "only after a push"),
    ],
)
def test_a_wrong_call_is_refused_and_queues_nothing(game, call, words):
    before = game.state_hash()
    with pytest.raises(TalosError, match=words):
        call(game.input)
    assert game.state_hash() == before
