"""Input of the shapes that once ran out of stack, memory or time."""

import pytest
from msgspec.structs import replace

import talos
from talos import Snapshot, TalosError
from talos.assets.store import Assets
from talos.game.loading import check
from talos.ui.markup import parse_screen


def nested(levels, wrap, value):
    for _ in range(levels):
        value = wrap(value)
    return value


def brood(levels, last):
    return nested(levels, lambda child: {"children": [child]}, last)


def test_a_document_that_nests_too_deeply_is_refused_before_anything_recurses_through_it(project):
    project.write("a.py", "import talos\nclass A(talos.Behavior):\n    kept: object = None")
    state = {"kept": nested(600, lambda inner: [inner], 0)}
    project.scene(project.entity("a", script={"module": "a.py", "state": state}))
    with pytest.raises(TalosError, match="nested too deeply, over 200"):
        project.load()


def test_entities_may_nest_as_deeply_as_is_promised(project):
    project.scene({"id": "a", **brood(64, {"components": [{"type": "light", "props": {"color": [1, 1, 1]}}]})})
    assert len(project.load().world) == 65


def test_deep_prefabs_that_hold_each_other_are_refused(project):
    project.scene(prefabs={f"p{n}": brood(60, {"prefab": f"p{n + 1}"}) for n in range(40)} | {"p40": {}})
    with pytest.raises(TalosError, match="nest at most 64 deep"):
        project.load()


def test_prefabs_that_multiply_are_refused_though_none_is_placed(project):
    parts = [{"type": "collider"}, {"type": "vehicle"}]
    prefabs = {f"p{n}": {"children": [{"prefab": f"p{n + 1}"}] * 10} for n in range(5)} | {"p5": {"components": parts}}
    project.scene(prefabs=prefabs | {f"q{n}": {"prefab": "p0"} for n in range(500)})
    (problem,) = check(project.root)
    assert "over 200,000 entities" in problem


def test_a_library_that_an_obj_names_again_is_read_once(project, monkeypatch):
    project.write("a.mtl", "newmtl a\nKd 1 0 0")
    project.write("a.obj", "mtllib a.mtl\nmtllib ./a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")
    read, kind = [], type(project.root)
    monkeypatch.setattr(kind, "read_bytes", lambda path, plain=kind.read_bytes: read.append(path.name) or plain(path))
    assert Assets(project.root.resolve()).model("a.obj").parts[0].primitive.surface.name == "a"
    assert read == ["a.obj", "a.mtl"]


def test_a_style_elements_problems_have_the_lines_of_its_screen():
    text = "<screen>\n\n<style>\n@media (min-width: 1px) {\na { colour: red }\n}\n@nope;</style></screen>"
    assert [problem.partition(" ")[0] for problem in parse_screen(text, "a").problems] == ["a:5:", "a:7:"]


@pytest.mark.parametrize("frame", [-1, 2**63 - 1])
def test_a_snapshot_of_an_impossible_frame_is_refused(game, tmp_path, frame):
    replace(game.snapshot(), frame=frame).save(tmp_path / "a")
    with pytest.raises(TalosError, match="frame"):
        game.restore(Snapshot.load(tmp_path / "a"))


@pytest.mark.parametrize("seed", [-1, 2**63])
def test_a_saved_seed_out_of_range_is_refused_before_anything_changes(game, seed):
    game.spawn(talos.Particles())
    game.step()
    saved = game.snapshot()
    game.step()
    with pytest.raises(TalosError, match="seed"):
        game.restore(replace(saved, _core=saved._core.amended(seed=seed)))
    assert game.frame == 2


def test_a_timer_rings_once_a_tick_even_in_a_very_late_frame(game):
    game.after(0, "ring", repeat=True)
    game.restore(
        replace(game.snapshot(), frame=2**50)._amended("timing", timers=[[1, 0, 1e-9, "ring", None, 0, False]])
    )
    game.step(3)
    assert len(game.events.since(0)) == 3


def test_a_saved_emitter_that_is_no_entity_is_forgotten(game):
    game.spawn(talos.Particles())
    game.step()
    game.restore(game.snapshot()._amended("particles", emitters=[2**63 - 1]))
    assert len(game._plugins["particles"].pool.seen) < 100
