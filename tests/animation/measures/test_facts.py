import gc
import weakref

import numpy as np
import pytest
from pytest import approx

from talos.animation.measures.facts import clip_facts


def facts(puppet, name, *span):
    rig = puppet.rig()
    return clip_facts(rig, rig.clips[name], *span)


def test_a_clip_that_ends_far_from_where_it_began_has_a_seam(puppet):
    seam = facts(puppet, "Look").seam
    assert seam.jumps and seam == (approx(60, abs=0.01), "Head", approx(2, abs=0.01))
    assert facts(puppet, "Nod").seam[:2] == (0, None)


@pytest.mark.parametrize(
    "turn", [lambda p: 1.5 * p, lambda p: 348 * p, lambda p: 360 * p], ids=["slight", "a frame short", "a whole turn"]
)
def test_a_seam_that_is_slight_or_in_step_with_the_clip_is_no_jump(puppet, turn):
    assert not facts(puppet.clip("Spin", Head=turn), "Spin").seam.jumps


def test_a_range_has_its_own_seam(puppet):
    assert facts(puppet, "Nod", 0.25, 0.75).seam.deg == approx(40, abs=0.01)
    assert not facts(puppet, "Nod", 0.0, 0.5).seam.jumps


@pytest.mark.parametrize("way", [(0, -1), (0, 1), (1, 0), (0.6, 0.8)])
def test_a_walk_s_ground_speed_is_its_planted_foot_s_whichever_way_it_goes(puppet, way):
    assert facts(puppet.gait(way=way), "Walk")[1:] == (approx(1.5, rel=0.01), "feet", True, 0)


def test_a_run_s_flight_does_not_pull_its_pace_down(puppet):
    assert facts(puppet.gait("Run", 6, down=0.2, seconds=0.6), "Run").ground_speed == approx(6, rel=0.01)


def test_a_walk_whose_root_travels_is_not_in_place(puppet):
    walk = facts(puppet.gait(seconds=0.8, travels=True), "Walk")
    assert walk[1:] == (approx(1.5, rel=0.01), "feet", False, approx(1.2, rel=1e-4))


def test_with_no_feet_that_cycle_the_pace_is_the_root_s(puppet):
    puppet.clip("Glide", 2.0, Hips=lambda phase: (3 * phase, 5 * phase, 4 * phase))
    assert facts(puppet, "Glide")[1:] == (approx(2.5), "root", False, approx(5))


def test_standing_swaying_stamping_and_pedalling_in_the_air_go_nowhere(puppet):
    def stamp(phase):
        return 0, max(0.2 * np.sin(2 * np.pi * phase), 0), 0

    puppet.clip("Sway", Hips=lambda phase: (0.2 * np.sin(2 * np.pi * phase), 0, 0))
    puppet.clip("Stamp", LeftFoot=stamp, RightFoot=lambda phase: stamp(phase + 0.5))
    puppet.gait("Pedal", Hips=lambda phase: (0, 1, 0)).gait("Shift", 0.3, down=0.9)
    for name in ("Nod", "Sway", "Stamp", "Pedal", "Shift"):
        assert facts(puppet, name)[1:] == (0, "none", False, 0), name


def test_a_clip_of_no_length_is_measured_as_still(puppet):
    assert facts(puppet.gait(), "Walk", 0.5, 0.5) == ((0, None, 0), 0, "none", False, 0)


def test_what_is_known_of_a_rig_does_not_keep_it_alive(puppet):
    rig = puppet.gait().rig()
    clip_facts(rig, 0)
    rig = weakref.ref(rig)
    puppet.rig()
    gc.collect()
    assert rig() is None
