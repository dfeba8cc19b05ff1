import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from talos import TalosError
from talos.game.history.playback import Playback
from talos.game.history.recording import Recording

CSS = """button { transition: transform 0.2s } button:hover { transform: translateX(30px) }
ul { height: 40px; overflow: auto }"""
FORM = """<screen dismissible><button id="go" opens="ask">{n}</button><input id="name" bind="name">
<input type="range" bind="n"><input type="checkbox"><select><option>a</option><option>b</option></select>
<ul id="list"><li id="row" draggable droppable emit="row">{item}</li></ul></screen>"""
ASK = '<screen modal dismissible pauses-world><button id="no" closes>No</button></screen>'
KEYS = "tab", "down", "right", "enter", "space", "shift+left", "ctrl+x", "ctrl+v", "end", "escape"
PLACE = {"x": st.sampled_from([5, 20, 90]), "y": st.integers(0, 18).map(lambda y: y * 10)}
EVENTS = st.one_of(
    st.fixed_dictionaries({"type": st.sampled_from(["move", "down", "up", "click"]), **PLACE}),
    st.fixed_dictionaries({"type": st.just("wheel"), "dy": st.just(15), **PLACE}),
    st.fixed_dictionaries({"type": st.just("key"), "key": st.sampled_from(KEYS)}),
    st.fixed_dictionaries({"type": st.sampled_from(["text", "composition"]), "text": st.just("é a")}),
)


@pytest.fixture
def game(screens):
    game = screens(CSS, ui={"open": ["form"]}, form=FORM, ask=ASK)
    game.ui.set("list", "items", list("abcde"))
    return game


def seen(game):
    ui = game.ui._live
    ui.settle()
    nodes = [node for screen in ui.screens for node in screen.order]
    return game.state_hash(), [(node.qualified, node.text, node.states, node.box.logical) for node in nodes]


def play(game, events, watch=False):
    for event in events:
        game.ui.send(event)
        game.step()
        if watch:
            game.ui._live.settle((500, 200))
    return seen(game)


def test_a_restored_screen_looks_the_same_and_has_the_same_future_watched_or_not(game):
    start = game.snapshot()

    @settings(max_examples=25, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
    @given(st.lists(EVENTS, min_size=4, max_size=12), st.lists(EVENTS, min_size=3, max_size=6))
    def check(before, after):
        game.restore(start)
        then, saved = play(game, before), game.snapshot()
        future = play(game, after)
        game.restore(saved)
        assert seen(game) == then
        assert play(game, after, watch=True) == future

    check()


def session(game):
    game.step(2)
    game.ui.focus("name")
    game.ui.input([{"type": "text", "text": "Zoë"}])
    game.step(2)
    game.ui.activate("go")
    game.step(2)
    game.input.key("Escape")
    game.step(2)


def test_a_rewind_crosses_a_menu(game):
    session(game)
    game.rewind(5)
    assert (game.ui.stack, game.paused, game.ui.get("name")) == (["form", "ask"], True, "Zoë")
    game.rewind(1)
    assert (game.ui.stack, game.paused, game.ui.get("name")) == (["form"], False, "")


def test_a_replay_holds_what_was_done_to_the_ui(game, project):
    recording = Recording(game)
    session(game)
    replay, other = recording.finish(), project.load()
    Playback(other, replay)
    other.step(8)
    assert seen(other) == seen(game)


def test_a_snapshot_of_a_screen_that_the_scene_has_lost_is_refused(game, screens):
    other = screens(ask=ASK)
    with pytest.raises(TalosError, match='no screen "form"'):
        other.restore(game.snapshot())
    assert other.ui.stack == []


def test_a_game_without_screens_loads_no_layout_engine_and_is_not_changed_by_a_look():
    code = """if True:
        import sys, talos
        game = talos.Game()
        game.hud["score"] = 1
        game.step()
        before = game.state_hash()
        assert game.ui.stack == [] and game.state_hash() == before
        assert not {"stretchable", "tinycss2"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)
