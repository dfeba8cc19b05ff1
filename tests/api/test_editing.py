import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pytest import approx

import talos
from talos import Behavior, Collider, Light, Mesh, RigidBody, Vec3, esper
from talos.ecs import Array, Handle
from talos.game.history.playback import Playback
from talos.game.history.recording import Recording
from talos.game.history.replay import Replay

BAD, MISSING = (400, "bad_request"), (404, "not_found")


@talos.component
class Stamina:
    left: float = 100.0
    rival: Handle = 0

    def __post_init__(self):
        if self.left == 13:
            raise ValueError("unlucky")


@talos.resource
class Breeze:
    force: Vec3 = Vec3(0, 0, 0)
    gust_count: int = 0
    kites: Array[Handle] = ()


class Guard(Behavior):
    walk_speed: float = 1.0
    post: Vec3 = Vec3(0, 0, 0)
    target: talos.Entity | None = None
    seen: list[int] = []  # noqa: RUF012

    def update(self, ctx, dt):
        self.seen.append(ctx.frame)
        ctx.entity.position += Vec3(self.walk_speed * ctx.game.cvars["pace"], 0, 0)

    def dispose(self, ctx):
        ctx.hud["score"] = -1


class Greeter(Behavior):
    word: str = "hello"


def camp(game):
    game.cvars.declare("pace", 1.0, min=0, max=5, help="How fast guards walk.")
    game.world.set_resource(Breeze())
    game.hud["score"] = 0
    game.spawn(Collider(), id="floor", position=(0, -0.5, 0), scale=(50, 1, 50))
    game.spawn(Collider(), RigidBody(), Mesh(), id="box", position=(0, 0.5, 0))
    game.spawn(Stamina(), Light(), Guard(), Greeter(), id="guard")
    game.spawn(id="hook")
    game.spawn(Collider(), id="bell", parent="hook", position=(9, 9, 9))


@pytest.fixture
def live(serve):
    return serve(camp)


def write(api, id, component, **props):
    return api.post(f"/entity/{id}/set", component=component, props=props)


def part(type, **props):
    return {"type": type, "props": props}


def on_its_thread(api, command):
    return api.runner.submit(command).result(60)


def test_a_write_can_be_read_as_soon_as_it_is_answered(live):
    before = live.call("GET", "/frame").stamp
    reply = live.call("POST", "/entity/guard/set", {"component": "stamina", "props": {"left": 5}})
    assert reply.json == {"entity": "guard", "frame": 0} and reply.stamp != before
    assert live.get(f"/entity/guard?at={reply.stamp}")["live"]["stamina"]["left"] == 5


def test_the_engine_s_components_show_a_write_as_an_override(api):
    authored = api.get("/entity/lamp")["components"]
    write(api, "lamp", "light", intensity=7, on=False)
    write(api, "ball", "material", baseColor="red")
    lamp = api.get("/entity/lamp")
    assert (lamp["components"], lamp["overrides"]) == (authored, {"light": {"intensity": 7, "on": False}})
    assert api.get("/entity/ball")["overrides"] == {"material": {"baseColor": "red"}}


def test_a_transform_and_a_velocity_move_a_body(live):
    write(live, "box", "transform", position=[0, 20, 5], rotation=[0, 2, 0, 0], scale=2)
    write(live, "box", "velocity", linear=[6, 0, 0])
    box = live.post("/step", step=30, entities=["box"])["entities"][0]
    assert box["position"][::2] == approx([3, 5], abs=0.1) and box["rotation"] == approx([0, 1, 0, 0])
    assert box["scale"] == [2, 2, 2] and "overrides" not in box


def test_an_entity_is_referred_to_by_its_id(live):
    write(live, "guard", "stamina", rival="box")
    guard = live.get("/entity/guard")
    assert guard["live"]["stamina"]["rival"] == "box" and "overrides" not in guard


def test_a_script_s_state_takes_its_fields_types(live):
    write(live, "guard", "script", walkSpeed=2, post=[1, 2, 3], target="box")
    live.post("/entity/guard/set", component="script", module="Greeter", props={"word": "halt"})
    guard = live.post("/step", step=2, entities=["guard"])["entities"][0]
    assert guard["position"][0] == 4 and guard["scripts"][1]["state"] == {"word": "halt"}
    assert type(live.game["guard"][Guard].post) is Vec3 and live.game["guard"][Guard].target == live.game["box"]


class Purse:
    def __init__(self):
        self.gold_coins, self.owner = 1.0, "Ann"


def test_an_esper_object_s_numbers_can_be_written(serve):
    def setup(game):
        esper.switch_world("a purse")
        esper.create_entity(Purse())
        esper.attach(game)

    api = serve(setup)
    path = f"/entity/{api.ids()[0].replace('#', '%23')}"
    assert api.call("POST", f"{path}/set", {"component": "purse", "props": {"goldCoins": 9, "owner": 1}}).error == BAD
    assert api.get(path)["live"]["purse"]["goldCoins"] == 1
    api.post(f"{path}/set", component="purse", props={"goldCoins": 5})
    assert api.get(path)["live"]["purse"] == {"goldCoins": 5, "owner": "Ann"}


def test_a_spawn_is_numbered_by_its_prefab_or_else_as_an_entity(api):
    assert api.post("/spawn", prefab="crate", position=[3, 4, 5], tags=["mine"]) == {"entity": "crate#1", "frame": 0}
    assert api.get("/entities?tag=mine")[0]["position"] == [3, 4, 5]
    bare = api.post("/spawn", name="Pole", parent="lamp", children=[{"name": "flag"}])["entity"]
    assert bare.startswith("entity#") and api.ids("name=Pole") == [bare]
    assert api.get("/entities?name=flag")[0]["parent"] == bare
    api.post(f"/entity/{bare.replace('#', '%23')}/despawn")
    assert api.ids("name=Pole") == api.ids("name=flag") == []


def test_a_spawn_may_bring_a_behaviour_that_no_scene_has_used(api, yard):
    (yard / "pet.py").write_text("import talos\nclass Pet(talos.Behavior):\n    owner: talos.Entity\n")
    api.post("/spawn", id="host")
    api.post("/spawn", id="pet", components=[part("script", module="pet.py", state={"owner": "host"})])
    assert api.get("/entity/pet")["script"]["state"] == {"owner": "host"}


def test_a_spawned_collider_is_hit_at_once_in_a_game_that_had_no_physics(bare):
    bare.post("/spawn", id="wall", components=[part("collider")])
    assert bare.post("/raycast", origin=[0, 5, 0], dir=[0, -1, 0])["entity"] == "wall"


def test_a_spawned_joint_holds_on_to_a_living_body(live):
    parts = [part("collider"), part("rigidbody"), part("joint", kind="rope", to="bell")]
    live.post("/spawn", id="bob", position=[9, 6, 9], components=parts)
    assert live.post("/step", step=60, entities=["bob"])["entities"][0]["position"][1] > 5


def test_a_despawn_disposes_and_is_then_not_found(live):
    live.post("/step")
    assert live.post("/entity/guard/despawn") == {"entity": "guard", "frame": 1}
    assert live.get("/resources")["hud"] == {"score": -1}
    for path, body in (
        ("/entity/guard/despawn", {}),
        ("/entity/guard/set", {"component": "light", "props": {}}),
        ("/spawn", {"parent": "guard"}),
    ):
        reply = live.call("POST", path, body)
        assert reply.error == MISSING and reply.json == live.call("GET", "/entity/guard").json


def test_resources_are_read_and_written_by_name(live):
    assert live.get("/resources") == {
        "resources": {"breeze": {"force": [0, 0, 0], "gustCount": 0, "kites": []}},
        "hud": {"score": 0},
        "cvars": {"pace": 1},
        "declared": {"pace": {"type": "float", "default": 1, "help": "How fast guards walk.", "min": 0, "max": 5}},
        "frame": 0,
    }
    breeze = {"force": [0.1, 0, 0], "kites": ["box"]}
    now = live.post("/resources", resources={"breeze": breeze}, hud={"score": None}, cvars={"pace": 3})
    assert (now["resources"]["breeze"], now["hud"]) == ({**breeze, "gustCount": 0}, {"score": None})
    assert live.post("/step", entities=["guard"])["entities"][0]["position"][0] == 3
    before = live.get("/hash")
    live.post("/resources", **live.get("/resources"))
    assert live.get("/hash") == before


def test_a_hud_field_that_the_scene_has_no_place_for_is_refused(api):
    assert 'did you mean "score"' in api.call("POST", "/resources", {"hud": {"scor": 1}}).json["message"]


def nested(depth):
    return [nested(depth - 1)] if depth else []


def a_write(id, component, **props):
    return f"/entity/{id}/set", {"component": component, "props": props}


MISTAKES = [
    (*a_write("guard", "stamna"), 'did you mean "stamina"'),
    (*a_write("box", "light"), "it has no such component"),
    (*a_write("guard", "stamina", left=1, lft=2), 'did you mean "left"'),
    (*a_write("guard", "stamina", left="much"), 'prop "left"'),
    (*a_write("guard", "stamina", left=13), "unlucky"),
    (*a_write("guard", "stamina", left=1e300), "32 bits"),
    (*a_write("guard", "stamina", left=1, rival=3), "an entity's id"),
    (*a_write("guard", "script", walkSpeed=2, target="ghost"), 'no entity "ghost"'),
    (*a_write("guard", "script", seen=[2**70]), "64 bits"),
    (*a_write("guard", "script", seen=nested(150)), "nest"),
    (*a_write("box", "script", word=""), "no behaviour"),
    (*a_write("hook", "material", roughness=1), "no mesh"),
    (*a_write("box", "transform", rotation=[0, 0, 0, 0]), "all zeros"),
    (*a_write("box", "velocity", linear=[1e20, 0, 0]), "physics needs"),
    (*a_write("hook", "transform", position=[1e20, 0, 0]), "physics needs"),
    (*a_write("box", "collider", shape="trimesh"), "collider"),
    ("/spawn", {"id": "box"}, "already"),
    ("/spawn", {"id": "a#1"}, '"#"'),
    ("/spawn", {"prefab": "tent"}, "unknown prefab"),
    ("/spawn", {"children": [{}, {"components": [part("colider")]}]}, 'child 2, component 1: unknown type "colider"'),
    ("/spawn", {"components": [part("controller"), part("collider")]}, "its own body"),
    ("/spawn", {"components": [part("vehicle")]}, "fitted to its collider"),
    ("/spawn", {"components": [part("rigidbody"), part("joint", to="hook")]}, "neither a rigidbody"),
    ("/spawn", {"components": [part("script", module="../outside.py")]}, "outside the project"),
    ("/resources", {"pace": 2}, "nothing to write"),
    ("/resources", {"cvars": {"pace": 2}, "resources": {"breze": {}}}, 'did you mean "breeze"'),
    ("/resources", {"cvars": {"pace": 2}, "resources": {"talos.view": {}}}, "no resource"),
    ("/resources", {"hud": {"score": 1}, "resources": {"breeze": {"gustCount": 1}}, "cvars": {"pace": 9}}, "at most"),
]


def test_a_mistake_is_named_and_changes_nothing(live):
    live.post("/step")
    before = live.call("GET", "/hash")
    for path, body, words in MISTAKES:
        reply = live.call("POST", path, body)
        assert reply.status == 400 and words in reply.json["message"], (body, reply.json)
        after = live.call("GET", "/hash")
        assert (after.json, after.stamp) == (before.json, before.stamp), body


NUMBERS = st.sampled_from([0, 1, -1, 0.5, 1e-30, 1e5, 1e9, 1e38, 2**40])
VALUES = NUMBERS | st.lists(NUMBERS, min_size=2, max_size=4) | st.sampled_from([None, True, "", "box", "sphere", {}])
KINDS = [talos.Transform, talos.Velocity, Collider, RigidBody, talos.Controller, talos.Joint, talos.Vehicle, Light]
PARTS = st.sampled_from([talos.ecs.schema_of(cls) for cls in [*KINDS, talos.Camera, talos.Trigger, Mesh]]).flatmap(
    lambda kind: st.tuples(st.just(kind.name), st.dictionaries(st.sampled_from(list(kind.by_name)), VALUES, max_size=2))
)


def test_no_edit_that_is_accepted_stops_the_game(live):
    start = on_its_thread(live, live.game.snapshot)

    @settings(max_examples=60, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
    @given(st.lists(PARTS, max_size=2), PARTS)
    def attempt(parts, edit):
        on_its_thread(live, lambda: live.game.restore(start))
        spawn = {"id": "new", "components": [part(name, **props) for name, props in parts]}
        assert live.call("POST", "/spawn", spawn).status in (200, 400)
        for id in ("new", "box"):
            assert live.call("POST", f"/entity/{id}/set", {"component": edit[0], "props": edit[1]}).status < 500
        live.post("/step", step=2)

    attempt()


def meddle(api):
    """Make every kind of edit, with ticks between, and return the hash after each frame that was stopped at."""
    hashes = {}
    for path, body in (
        a_write("guard", "script", seen=[7], walkSpeed=3),
        a_write("box", "velocity", linear=[0, 5, 0]),
        ("/spawn", {"position": [0, 3, 0], "components": [part("collider"), part("rigidbody")]}),
        ("/resources", {"cvars": {"pace": 2}, "hud": {"score": 4}, "resources": {"breeze": {"gustCount": 2}}}),
        ("/entity/hook/despawn", {}),
        ("/entity/guard/despawn", {}),
    ):
        api.post(path, **body)
        frame = api.post("/step", step=3)["frame"]
        hashes[frame] = api.get("/hash")["hash"]
    return hashes


@pytest.mark.parametrize("vouched", [False, True])
def test_a_rewind_runs_edits_again_from_the_log(live, vouched):
    live.game.history._vouched = vouched
    live.post("/step")
    hashes = meddle(live)
    assert len(live.game.history._timeline.stretches) == 2  # only the guard's dispose hook called for a checkpoint
    for frame in reversed(hashes):
        live.post("/rewind", frame=frame)
        assert live.get("/hash")["hash"] == hashes[frame]


def test_a_replay_holds_the_edits(live, tmp_path):
    recording = on_its_thread(live, lambda: Recording(live.game))
    last = list(meddle(live).values())[-1]
    on_its_thread(live, recording.finish).save(tmp_path / "run.replay")
    with talos.load(camp) as game:
        playback = Playback(game, Replay.load(tmp_path / "run.replay"))
        game.step(100, until=lambda: playback.done)
        assert (game.frame, game.state_hash()) == (18, last)


def test_reading_a_component_that_the_entity_lacks_is_a_404_that_names_both(bare):
    reply = bare.call("GET", "/entity/rock/get?component=light")
    assert reply.error == (404, "not_found") and reply.json["message"].startswith('entity "rock" has no light')
