"""What the engine asks of a solver each tick, and what it takes on trust."""

import sys

import numpy as np
import pytest
import rapier3d as rp

import talos
from talos import Collider, Controller, Joint, RigidBody, TalosError
from talos.physics import rapier
from talos.physics.backend import BodySpec, Box, Part, PartSpec, Pose, Role


def calls_in_a_tick(backend, columns, ticks):
    """Return the fewest calls made from Python in one of five ticks of a pile, and whether it sleeps."""
    with talos.Game(physics=backend) as game:
        game.spawn(Collider(size=(200, 1, 200)), position=(0, -0.5, 0))
        game.spawn(Controller(), position=(-5, 0, 0))
        places = [(1.5 * column, 0.5 + layer, 0) for column in range(columns) for layer in range(3)]
        boxes = [game.spawn(Collider(), RigidBody(), position=place) for place in places]
        game.step(ticks)
        counts = []
        for _ in range(5):
            events = []
            sys.setprofile(lambda frame, event, argument, note=events.append: note(event))
            try:
                game.step()
            finally:
                sys.setprofile(None)
            counts.append(events.count("call") + events.count("c_call"))
        return min(counts), boxes[0].body.asleep


@pytest.mark.parametrize(("ticks", "asleep"), [(15, False), (240, True)])
def test_a_resting_pile_makes_no_python_call_for_each_body_or_contact(backend, ticks, asleep):
    few, many = (calls_in_a_tick(backend, columns, ticks) for columns in (20, 60))
    assert few == many == (few[0], asleep)


def test_rapier_s_encoding_of_a_body_is_laid_out_as_it_is_read():
    solver = rapier.Rapier((1, -2, 3), 0.01)
    solver.set_body(7, BodySpec("dynamic", ccd=True))
    for role in Role:
        solver.add_part(Part(7, role), PartSpec(Box((1, 2, 3)), Pose((1, 0, 0)), body=7))
    solver.place_body(7, Pose((4, 5, 6), (0.1, 0.7, 0.5, 0.5)))
    solver.set_velocity(7, (7, 8, 9), (1, 2, 3))
    solver.step()
    [(_, body)] = solver._world.rigid_bodies
    told = body.translation.to_tuple(), body.rotation.quaternion, body.linvel.to_tuple(), body.angvel.to_tuple()
    assert np.concatenate(solver.motion()[1:], axis=1).tolist() == [[number for part in told for number in part]]


@pytest.mark.parametrize("verb", ["_ready", "step"])
@pytest.mark.parametrize("physics", ["rapier", "rapier-2d"])
def test_a_panic_while_bodies_are_being_made_is_an_error_and_play_can_go_on(monkeypatch, physics, verb):
    def panic(*arguments):
        rp.SharedShape.trimesh(np.eye(3, dtype=np.float32), np.array([[0, 1, 9]], np.uint32))

    with talos.Game(physics=physics) as game:
        lamp = game.spawn(Collider(), RigidBody(), Joint("rope", to_anchor=(0, 2, 0)))
        with monkeypatch.context() as patch:
            patch.setattr(rapier, "generic", panic)
            with pytest.raises(TalosError, match="the physics solver failed"):
                getattr(game, verb)()
        game.step(30)
        assert lamp.position.y == pytest.approx(0, abs=0.02)
