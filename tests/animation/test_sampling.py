"""Clips are sampled as glTF defines them."""

import numpy as np
import pytest
from pytest import approx

from talos import Quat, Vec3
from talos.animation.rig import Rig
from talos.animation.sampling import at_bind, blend, sample
from talos.assets.model import Channel, Clip, Model, Node


def keys(path, times, values, curve="linear", node=0):
    return Channel(node, path, curve, np.array(times, np.float32), np.array(values, np.float32))


def rig(*clips, nodes=None):
    made = tuple(Clip(f"clip{n}", max(float(c.times[-1]) for c in each), tuple(each)) for n, each in enumerate(clips))
    return Rig(Model(nodes or (Node(weights=(0.0, 0.5)),), (), (), ((0, 0, 0), (1, 1, 1)), clips=made))


def yaw(degrees):
    return Quat.from_yaw(np.radians(degrees))


def mixed(of, *entries):
    poses = at_bind(of)
    blend(of, np.array([entries], np.float64), poses.local, poses.weights)
    return poses


@pytest.mark.parametrize(("curve", "xs"), [("linear", [0, 0, 1, 2, 5, 8, 8]), ("step", [0, 0, 0, 2, 2, 8, 8])])
def test_keys_are_joined_by_their_curve_and_held_outside_it(curve, xs):
    slide = rig([keys("translation", [1, 2, 4], [[0, 0, 0], [2, 0, 0], [8, 0, 0]], curve)])
    assert sample(slide, 0, [0, 1, 1.5, 2, 3, 4, 9]).local[:, 0, 0].tolist() == xs


def test_a_cubic_follows_its_tangents_over_an_interval_of_any_length():
    cube = [[[3 * t * t] * 3, [t**3] * 3, [3 * t * t] * 3] for t in (1, 3)]
    poses = sample(rig([keys("translation", [1, 3], cube, "cubic")]), 0, [1.5, 2.25])
    assert poses.local[:, 0, 0] == approx([1.5**3, 2.25**3])


def test_a_cubic_whose_keys_are_equal_still_moves_between_them():
    bump = rig([keys("translation", [0, 1], [[[0, 0, 0], [0, 0, 0], [4, 0, 0]]] * 2, "cubic")])
    assert sample(bump, 0, 0.5).local[0, 0, 0] == approx(0.5)


def test_a_cubic_rotation_stays_a_rotation():
    turn = rig([keys("rotation", [0, 1], [[[0] * 4, yaw(degrees), [0] * 4] for degrees in (0, 120)], "cubic")])
    assert sample(turn, 0, 0.5).local[0, 0, 3:7] == approx(yaw(60), abs=1e-6)


@pytest.mark.parametrize("degrees", [2, 27, 30, 170])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_rotation_turns_evenly_and_the_short_way(degrees, sign):
    turn = rig([keys("rotation", [0, 1], [yaw(0), sign * np.array(yaw(degrees))])])
    assert sample(turn, 0, 0.2).local[0, 0, 3:7] == approx(yaw(0.2 * degrees), abs=1e-5)


def test_two_keys_at_one_time_are_a_jump():
    jump = rig([keys("scale", [0, 1, 1, 2], [[1] * 3, [1] * 3, [5] * 3, [5] * 3])])
    assert sample(jump, 0, [0.99, 1]).local[:, 0, 7].tolist() == [1, 5]


def test_channels_keep_their_own_times_and_the_rest_stays_at_bind():
    both = [keys("translation", [0, 2], [[0, 0, 0], [0, 2, 0]]), keys("weights", [0, 1], [[0, 0], [1, 0.2]])]
    pair = rig(both, [keys("scale", [0, 1], [[3, 3, 3]] * 2)])
    first, second = sample(pair, 0, 0.5), sample(pair, 1, 0.5)
    assert (first.local[0, 0].tolist(), first.weights[0]) == ([0, 0.5, 0, 0, 0, 0, 1, 1, 1, 1], approx([0.5, 0.1]))
    assert (second.local[0, 0, 7], second.weights.tolist()) == (3, [[0, 0.5]])


def test_a_node_is_carried_turned_and_scaled_by_its_parent():
    turn = Quat.from_euler(0.3, 0.7, -1.1)
    nodes = (Node(rotation=tuple(turn), scale=(2, 3, 4)), Node(parent=0, translation=(1, 1, 1)))
    poses = sample(rig([keys("translation", [0, 1], [[0, 0, 0], [5, 0, 0]])], nodes=nodes), 0, 1)
    assert poses.matrices[0, 1, :, 3] == approx(Vec3(5, 0, 0) + turn.rotate((2, 3, 4)), abs=1e-5)


def test_a_blend_mixes_places_morphs_and_turns_the_short_way():
    left = [keys("rotation", [0], [yaw(170)]), keys("translation", [0], [[4, 0, 0]]), keys("weights", [0], [[1, 1]])]
    poses = mixed(rig(left, [keys("rotation", [0], [yaw(-170)])]), (0, 0, 0.5), (1, 0, 0.5))
    assert poses.local[0, 0, :7] == approx([2, 0, 0, *yaw(180)], abs=1e-6)
    assert poses.weights.tolist() == [[0.5, 0.75]]
