from types import SimpleNamespace

import glfw
import pytest
from pytest import approx

import talos
from talos.core.input import KEYS
from talos.host import devices

RESTING = [0, 0, 0, 0, -1, -1]


def test_every_key_that_a_scene_can_bind_is_a_key_of_the_window():
    assert sorted(devices.KEY_NAMES.values()) == sorted(KEYS)
    assert [devices.KEY_NAMES[key] for key in (glfw.KEY_LEFT_SHIFT, glfw.KEY_KP_ENTER)] == ["LShift", "NumpadEnter"]


@pytest.fixture
def pad(monkeypatch):
    """Stands in for glfw, with one gamepad plugged in."""
    pad = SimpleNamespace(buttons=[0] * 15, axes=list(RESTING), plugged=True)
    for name in ("key", "mouse_button", "cursor_pos", "scroll", "cursor_enter", "window_focus"):
        monkeypatch.setattr(glfw, f"set_{name}_callback", lambda window, callback: None)
    monkeypatch.setattr(glfw, "get_window_size", lambda window: (640, 360))
    monkeypatch.setattr(glfw, "poll_events", lambda: None)
    monkeypatch.setattr(glfw, "get_window_attrib", lambda window, attribute: 1)
    monkeypatch.setattr(glfw, "joystick_is_gamepad", lambda joystick: pad.plugged and joystick == glfw.JOYSTICK_3)
    monkeypatch.setattr(glfw, "get_gamepad_state", lambda joystick: pad)
    return pad


def test_a_gamepad_plays_until_it_is_unplugged(pad):
    with talos.Game() as game:
        window, actions = devices.Devices(None, game.input, lambda: None), game.input.actions

        def read():
            window.poll(wants_cursor=False)
            game.step()
            return *actions.axis("move"), actions.axis("throttle").x, actions.held("jump")

        assert read() == (0, 0, 0, False)
        pad.axes[glfw.GAMEPAD_AXIS_LEFT_Y], pad.axes[glfw.GAMEPAD_AXIS_RIGHT_TRIGGER] = -1, 1
        pad.buttons[glfw.GAMEPAD_BUTTON_A] = 1
        assert read() == (0, approx(1), approx(1), True)
        pad.plugged = False
        assert read() == (0, 0, 0, False)


def test_pads_keep_their_players_as_others_come_and_go(game, monkeypatch):
    def leaning(x):
        return SimpleNamespace(buttons=[0] * 15, axes=[x, *RESTING[1:]])

    plugged = {4: leaning(1), 9: leaning(-1)}
    monkeypatch.setattr(glfw, "joystick_is_gamepad", plugged.__contains__)
    monkeypatch.setattr(glfw, "get_gamepad_state", plugged.get)
    pads = devices.Gamepads(game.input)
    game.input.assign(["pad1"], ["pad2"])

    def read(focused=True):
        pads.poll(focused)
        game.step()
        return [game.input.player(number).axis("move").x for number in (1, 2)], game.input.gamepads

    game.step()
    without = game.snapshot()
    assert read() == ([1, -1], (1, 2))
    del plugged[4]
    assert read() == ([0, -1], (2,))
    plugged[12] = leaning(-1)
    assert read() == ([-1, -1], (1, 2))
    assert read(focused=False) == ([0, 0], (1, 2))
    game.restore(without)
    pads.announce()
    assert read() == ([-1, -1], (1, 2))


def test_a_menu_frees_the_cursor_and_closing_it_takes_it_back_with_no_click(pad, game, monkeypatch):
    modes, on_key = [], []
    monkeypatch.setattr(glfw, "set_key_callback", lambda window, callback: on_key.append(callback))
    monkeypatch.setattr(glfw, "set_input_mode", lambda window, name, mode: modes.append(mode))
    monkeypatch.setattr(glfw, "raw_mouse_motion_supported", lambda: False)
    monkeypatch.setattr(glfw, "get_cursor_pos", lambda window: (0, 0))
    window = devices.Devices(None, game.input, lambda: None)
    for pointing in (False, True):
        window.poll(wants_cursor=True, pointing=pointing)
        on_key[0](None, glfw.KEY_ESCAPE, 0, glfw.PRESS, 0)
    window.poll(wants_cursor=True)
    assert modes == [glfw.CURSOR_DISABLED, glfw.CURSOR_NORMAL, glfw.CURSOR_DISABLED]
