"""Bakes are kept on disk by their inputs."""

import pytest

import talos.nav.bake as baking
from talos.ecs.jit import cache


@pytest.fixture
def bakes(tmp_path, monkeypatch):
    """A list that grows with each real bake, with the cache in an empty folder."""
    baking.prepare()
    monkeypatch.setenv("TALOS_CACHE_DIR", str(tmp_path))
    done, build = [], baking.build
    monkeypatch.setattr(baking, "build", lambda *inputs: done.append(1) or build(*inputs))
    return done


def contents(baked):
    return [(array.dtype, array.shape, array.tobytes(), array.flags.writeable) for array in vars(baked.mesh).values()]


def test_the_same_level_is_baked_once(level, bakes):
    level.floor().box((0, 1, 0), (2, 2, 2))
    assert contents(level.bake(cached=True)) == contents(level.bake(cached=True)) and len(bakes) == 1


def test_any_change_of_input_is_baked_again(level, bakes):
    level.floor().bake(cached=True)
    level.bake(cached=True, agent_radius=0.5)
    level.bake(cached=True, filled=False)
    level.area(1, (0, 0, 0), (2, 2, 2)).bake(cached=True)
    level.boxes[0][0, 3] += 1e-3
    level.bake(cached=True)
    assert len(bakes) == 5


@pytest.mark.parametrize("damage", [lambda _: b"", lambda data: data[:-9], lambda data: data[:-9] + b"123456789"])
def test_a_damaged_entry_is_baked_again_and_replaced(level, bakes, tmp_path, damage):
    first = contents(level.floor().bake(cached=True))
    [entry] = (tmp_path / "navmeshes").iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert contents(level.bake(cached=True)) == contents(level.bake(cached=True)) == first and len(bakes) == 2


def test_a_cache_that_cannot_be_written_is_no_error(level, bakes, tmp_path):
    (tmp_path / "navmeshes").write_text("a file is in the way")
    assert level.floor().bake(cached=True).heights(0, 0) == level.bake(cached=True).heights(0, 0) == [0]
    assert len(bakes) == 2


def test_the_cache_stays_within_its_size(level, bakes, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 2000)
    for storey in range(6):
        level.boxes.clear()
        level.floor(4, y=storey).bake(cached=True)
    assert 0 < sum(entry.stat().st_size for entry in (tmp_path / "navmeshes").iterdir()) <= 2000 and len(bakes) == 6
