import pytest

from talos import TalosError


def test_without_a_layout_every_field_shows_top_left(game):
    game.hud.update(high_score=12, time=1.5049, hint=None)
    assert game.hud._lines() == [("top-left", "High score", "12"), ("top-left", "Time", "1.5")]


def test_a_layout_places_its_fields_and_counts_writes_to_others(project):
    project.scene(hud={"score": {"value": 0, "label": "Points", "anchor": "top-right"}})
    game = project.load()
    game.hud["scroe"] = 3
    assert (game.hud._lines(), game.unwired.counts.hud_set) == ([("top-right", "Points", "0")], 1)


def test_a_field_that_is_laid_out_with_no_value_reads_as_none_and_does_not_show(project):
    project.scene(hud={"message": {"anchor": "center"}})
    hud = project.load().hud
    assert (hud["message"], hud._lines()) == (None, [])


def test_a_field_that_was_never_set_is_explained(game):
    game.hud["score"] = 0
    with pytest.raises(TalosError, match='did you mean "score"'):
        game.hud["scroe"] += 1
    assert game.hud.get("scroe") is None


@pytest.mark.parametrize("value", [[1], object(), 2**80])
def test_a_field_takes_only_what_can_be_shown_and_saved(game, value):
    with pytest.raises(TalosError, match='HUD field "bag"'):
        game.hud["bag"] = value


def test_a_goal_is_reached_once(game):
    game.goals.add("exit", order=1)
    game.goals.add("key", order=0)
    for _ in range(2):
        game.step(5)
        game.goals.reach("key")
    assert [(goal.id, goal.at_frame) for goal in game.goals] == [("key", 5), ("exit", None)]
    assert len(game.events.named("goal-reached")) == 1 and not game.goals.complete
    game.goals.reach("exit")
    assert game.goals.complete
