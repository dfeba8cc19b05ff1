"""Sheets, animations and ctx.sprite."""

import numpy as np
import pytest

import talos
from talos import Sprite, TalosError, Transform

HERO = "art/hero.json"


def frames(game, entity, ticks):
    return [game.step() and entity[Sprite].frame for _ in range(ticks)]


def handle(game, entity):
    return game._contexts["sprite"](entity)


def test_a_loop_shows_each_frame_for_exactly_its_time(studio):
    game = studio.start()
    hero = game.spawn(Sprite(HERO, "walk"))
    assert frames(game, hero, 540) == [1 + tick // 6 % 3 for tick in range(1, 541)]


def test_a_pingpong_shows_its_ends_once(studio):
    game = studio.start()
    assert frames(game, game.spawn(Sprite(HERO, "wave", speed=6)), 8) == [5, 6, 5, 4, 5, 6, 5, 4]


def test_an_animation_that_plays_once_holds_its_last_frame_and_says_so_once(studio):
    game = studio.start()
    hero = game.spawn(Sprite(HERO, "fall"), id="hero")
    assert frames(game, hero, 40) == [6] * 2 + [7] * 38
    ended = [(each.frame, each.data) for each in game.events.named("sprite-ended")]
    assert (ended, hero[Sprite].playing) == ([(15, {"entity": "hero", "animation": "fall"})], False)
    hero.set("sprite", animation="walk")
    assert frames(game, hero, 6) == [1] * 5 + [2]


def test_one_animation_leads_to_its_next(studio):
    game = studio.start()
    hero = game.spawn(Sprite(HERO, "rise", speed=6))
    assert (frames(game, hero, 4), hero[Sprite].animation) == ([6, 1, 2, 3], "walk")


def test_a_behaviour_may_ask_for_its_animation_in_every_tick(studio):
    class Walker(talos.Behavior):
        def update(self, ctx, dt):
            ctx.sprite.play("walk", speed=6)
            ctx.sprite.flip_x = True

    game = studio.start()
    hero = game.spawn(Sprite(HERO), Walker())
    assert (frames(game, hero, 4), hero[Sprite].flip_x) == ([2, 3, 1, 2], True)


def test_pausing_restarting_and_showing_a_still(studio):
    game = studio.start()
    hero = game.spawn(Sprite(HERO, "walk", speed=6))
    sprite = handle(game, hero)
    game.step()
    sprite.pause()
    assert frames(game, hero, 2) == [2, 2]
    sprite.resume()
    assert (frames(game, hero, 1), sprite.frame_index) == ([3], 2)
    sprite.play("walk", restart=True)
    assert sprite.frame == 1
    sprite.frame = 5
    assert (frames(game, hero, 2), sprite.animation) == ([5, 5], "")


def test_a_crowd_animates_at_its_own_speeds(studio):
    game = studio.start()
    crowd = game.world.spawn_batch(3, Transform(), Sprite(HERO, "walk"))
    crowd[Sprite].speed[:] = 0, 1, 2
    game.step(6)
    assert crowd[Sprite].frame.tolist() == [1, 2, 3]


def test_mistakes_in_code_name_the_nearest_word_and_change_nothing(studio):
    game = studio.start()
    hero = game.spawn(Sprite(HERO, "walk"))
    before = game.state_hash()
    for mistake, words in [
        (lambda: game.spawn(Sprite(HERO, "wlak")), 'did you mean "walk"'),
        (lambda: game.spawn(Sprite("art/herro.json")), 'did you mean "art/hero.json"'),
        (lambda: game.spawn(Sprite()), "needs a picture"),
        (lambda: hero.set("sprite", animation="wav"), 'did you mean "wave"'),
        (lambda: handle(game, hero).play("fal"), 'did you mean "fall"'),
        (lambda: handle(game, hero).show(8), "from 0 to 7"),
        (lambda: setattr(handle(game, hero), "flipx", True), 'did you mean "flip_x"'),
    ]:
        with pytest.raises(TalosError, match=words):
            mistake()
    assert game.state_hash() == before


def test_an_unknown_animation_written_straight_to_the_component_names_the_entity(studio):
    game = studio.start()
    game.spawn(Sprite(HERO), id="hero")[Sprite].animation = "swim"
    with pytest.raises(TalosError, match=r'entity "hero".*no animation "swim"'):
        game.step()


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"framesize": [4, 4]}, 'did you mean "frameSize"'),
        ({"frameSize": [40, 4]}, "into 0 pictures"),
        ({"views": 3}, "each frame takes 3"),
        ({"frameSize": None, "rects": [[14, 0, 4, 4]]}, "leaves the image"),
        ({"image": "../../secret.png"}, "outside the project"),
        ({"format": 2}, "upgrade Talos"),
        ({"animations": {"a": {"frames": [8]}}}, "no frame 8"),
        ({"animations": {"a": {"frames": [1], "next": "a"}}}, "never ends"),
        ({"animations": {"a": {"frames": [1], "durations": [1, 2]}}}, "1 frames and 2 durations"),
    ],
)
def test_a_faulty_sheet_is_refused_by_name(studio, project, keys, words):
    studio.sheet(**keys)
    with pytest.raises(TalosError, match=rf"art/hero\.json.*{words}"):
        studio.start(project.entity("hero", sprite={"asset": HERO}))


def test_margin_and_spacing_cut_a_sheet(studio):
    studio.sheet(frameSize=[4, 3], margin=1, spacing=1, animations={})
    assert np.array_equal(studio.start().assets._sheet(HERO).rects[[0, 2, 3], :2], [(1, 1), (11, 1), (1, 5)])
