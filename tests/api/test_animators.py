"""An entity's `anim` field."""

import pytest
from pytest import approx

from tests.puppet import Puppet

POINTS = [{"clip": "Walk", "at": 1}, {"clip": "Run", "at": 3}]
STATES = {"move": {"blend": {"param": "speed", "points": POINTS}}, "walk": {"clip": "Walk"}}
DASH = """
    import talos

    class Dash(talos.Behavior):
        def update(self, ctx, dt):
            if ctx.frame == 8:
                ctx.animator.play("Run", fade=0.2)
"""


@pytest.fixture
def api(serve, project):
    puppet = Puppet(project).gait("Walk").gait("Run")
    puppet.write()
    project.write("dash.py", DASH)
    hero = puppet.entity(states=STATES, params={"speed": 1.5})
    hero["components"].append({"type": "script", "props": {"module": "dash.py"}})
    project.scene(hero, puppet.entity("extra", initial="Walk", speed=0.9), project.entity("rock"))
    return serve(project.root)


def test_the_anim_field_says_what_plays_and_lists_a_clip_once_through_a_crossfade(api):
    api.post("/step", step=6)
    hero, extra, rock = api.get("/entities?fields=anim")
    assert hero["anim"] == {
        "state": "move",
        "clip": "Walk",
        "time": approx(0.1),
        "speed": 1,
        "looping": True,
        "phase": approx(0.1),
        "params": {"speed": 1.5},
        "weights": [{"clip": "Walk", "weight": 0.75}, {"clip": "Run", "weight": 0.25}],
    }
    assert (extra["anim"]["speed"], "params" in extra["anim"], rock) == (0.9, False, {"id": "rock"})
    api.post("/step", step=7)
    anim = api.get("/entity/hero")["anim"]
    assert anim["once"] == {"name": "Run", "next": "move", "remaining": approx(0.9)} and not anim["looping"]
    assert anim["weights"] == [{"clip": "Run", "weight": approx(0.625)}, {"clip": "Walk", "weight": approx(0.375)}]


def test_a_snapshot_shows_each_playhead_and_takes_an_edit_to_it(api):
    api.post("/step", step=6)
    saved, before = api.get("/snapshot"), api.get("/hash")
    hero, _, rock = saved["entities"]
    assert (hero["anim"], "anim" in rock) == ({"state": "move", "time": approx(0.1)}, False)
    api.post("/step", step=6)
    api.post("/snapshot", **saved)
    assert api.get("/hash") == before
    hero["anim"] = {"state": "wakl", "time": 0.5}
    assert 'did you mean "walk"' in api.call("POST", "/snapshot", saved).json["message"]
    hero["anim"]["state"] = "walk"
    api.post("/snapshot", **saved)
    assert api.get("/entity/hero")["anim"].items() >= {"state": "walk", "time": 0.5}.items()
