import numpy as np
import pytest

from talos import Collider, Controller, Game, Mesh

pytestmark = pytest.mark.usefixtures("opengl")


def pixels(game):
    return np.asarray(game.capture(96, 64)).astype(int)[..., :3]


def red(game):
    picture = pixels(game)
    return int((picture[..., 0] > 2 * picture[..., 2] + 20).sum())


@pytest.fixture
def hero(game):
    game.spawn(Mesh("cube", "white"), Collider(), position=(0, -0.5, 0), scale=(40, 1, 40))
    hero = game.spawn(Mesh("capsule", "red"), Controller())
    game.spawn(Mesh("cube", "red"), parent=hero, position=(0, 1, -1), scale=0.3)
    return hero


def test_the_first_person_sees_its_shadow_but_not_its_body_until_the_view_leaves_it(game, hero):
    game.camera.follow(hero)
    outside = pixels(game)
    game.camera.first_person(hero, pitch=70)
    inside = pixels(game)
    assert red(game) == 0
    game.camera.follow(hero)
    assert red(game) > 0 and (pixels(game) == outside).all()
    game.camera.first_person(hero, pitch=70)
    hero.set("mesh", cast_shadow=False)
    assert pixels(game).sum() > inside.sum()


def test_a_character_fades_as_a_wall_pushes_the_eye_against_it(game, hero):
    game.camera.follow(hero, pitch=0, height=1)
    wall, seen = game.spawn(Collider(), scale=(9, 9, 1), position=(0, 0, 9)), []
    for z in (2.1, 1.45, 1.15):
        wall.position = (0, 0, z)
        game.step()
        seen.append(red(game))
    assert seen[0] > seen[1] > seen[2] == 0


def test_a_2d_scene_is_lit_from_the_front_and_shakes():
    with Game(physics="rapier-2d") as game:
        game.spawn(Mesh("cube", "#c04020"), position=(0, 3, 0), scale=(4, 4, 1))
        still = pixels(game)
        assert np.abs(still[32, 48] - (0xC0, 0x40, 0x20)).max() < 40
        game.camera.shake(2)
        assert (np.abs(pixels(game) - still).max(axis=2) > 60).sum() > 20
