"""Dicts as shared values."""

from dataclasses import field
from typing import Annotated, Any

import numpy as np
import pytest

from talos import TalosError
from talos.ecs import Shared, World, component


@component
class Loot:
    odds: Annotated[dict[Any, Any], Shared] = field(default_factory=dict)


def test_a_shared_dict_is_a_copy_that_nothing_can_change_and_it_survives_a_restore():
    world, given = World(), {"b": [1, {"gold": 2}], "a": (True, "x")}
    chest = world.spawn(Loot(given))
    given["b"][1]["gold"] = 3
    with pytest.raises(TalosError, match="cannot be changed"):
        world.get(chest, Loot).odds["b"][1]["gold"] = 4
    saved = world.save()
    world.get(chest, Loot).odds = {}
    world.load(saved)
    assert list(world.get(chest, Loot).odds.items()) == [("a", (True, "x")), ("b", (1, {"gold": 2}))]


def test_dicts_are_one_value_in_any_order_but_true_is_not_one():
    world = World()
    for odds in ({"a": 1, "b": 2}, {"b": np.int64(2), "a": 1}, {"a": True, "b": 2}):
        world.spawn(Loot(odds))
    ((loot,),) = world.query(Loot).tables(readonly=True)
    assert loot.odds[0] == loot.odds[1] != loot.odds[2]


def test_a_key_that_is_not_text_is_refused():
    with pytest.raises(TalosError, match=r"Loot\.odds: .*keys are text"):
        World().spawn(Loot({1: 2}))
