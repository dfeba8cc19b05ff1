"""A large answer is written by kernels and a small one by Python. They must say the same."""

import enum
import json
from dataclasses import field

import msgspec
import pytest

import talos
from talos import Transform, Vec3
from talos.api.live.publisher import Publisher
from talos.api.live.sheet import BATCH
from talos.api.source import EntitySelector
from talos.game.objects import Bag, Objects
from talos.host.runner import Runner


class Fleece(enum.Enum):
    WHITE = "white"
    BLACK = "black"


@talos.component
class Sheep:
    weight: float = 40.5
    home: Vec3 = Vec3(0.1, 2, -3)
    lambs: int = 0
    shorn: bool = False
    fleece: Fleece = Fleece.WHITE
    mother: talos.Handle = 0
    calls: list[str] = field(default_factory=list)


@talos.component
class Penned:
    pass


class Bell:
    def __init__(self):
        self.pitch = 3


class Graze(talos.Behavior):
    bites: int = 0

    def update(self, ctx, dt):
        self.bites += 1


class Flock:
    """The yard, with more entities than Python is left to describe."""

    def __init__(self, game):
        self.game = game
        self.ewe = game.spawn(Sheep(fleece=Fleece.BLACK, calls=["baa\n"]), id='ewe "1"', name="Brébis", tags=["old"])
        self.lambs = game.world.spawn_batch(BATCH, Transform(), Sheep(mother=self.ewe.handle), Penned()).handles
        game.spawn(id="bell", parent=self.ewe, position=(0, 0.3, 0))
        game.spawn(Sheep(), Graze(), Graze(), id="ram")
        game.world.spawn(Penned())
        self.publisher = Publisher(Runner(game))
        self.publisher.add_details()

    @property
    def state(self):
        self.publisher.note_change()
        self.publisher.publish_if_changed()
        return self.publisher.feed.state

    def read(self, **selector):
        """Return a large answer, having checked it against the same entities read one at a time."""
        state = self.state
        whole = json.loads(state.entities(EntitySelector(**selector)).json, parse_constant=pytest.fail)
        single = [json.loads(msgspec.json.encode(state.entity(each["id"]))) for each in whole]
        kept = selector.get("fields")
        assert len(whole) > BATCH
        assert whole == [{k: v for k, v in each.items() if not kept or k in {"id", *kept}} for each in single]
        return {each["id"]: each for each in whole}


@pytest.fixture
def flock(yard):
    with talos.load(yard) as game:
        yield Flock(game)


def test_a_large_answer_has_every_kind_of_field(flock):
    flock.game.step(40)
    flock.game.spawn(Objects(Bag({Bell: Bell()})), Sheep(), id="wether")
    found = flock.read()
    assert set(found["wether"]["live"]) == {"bell", "sheep"}
    assert found['ewe "1"']["live"]["sheep"]["calls"] == ["baa\n"] and found["bell"]["parent"] == 'ewe "1"'
    assert found["lamp"]["overrides"] and found["ball"]["velocity"] and len(found["ram"]["scripts"]) == 2


@pytest.mark.parametrize("fields", ["id", "position,live", "components,frame", "velocity,parent,anim"])
def test_a_large_answer_narrows_to_fields_and_pages(flock, fields):
    assert len(flock.read(fields=frozenset(fields.split(",")), cursor=2, limit=BATCH + 5)) == BATCH + 5


def test_a_large_answer_follows_each_kind_of_change(flock):
    game, ewe = flock.game, flock.ewe
    saved, first = game.snapshot(), flock.read()
    ewe[Sheep].weight, ewe.position = 0.7, Vec3(4, 0, 0)
    ewe[Sheep].calls.append("meh")
    found = flock.read()
    assert found["bell"]["position"] == [4, 0.3, 0] and found[ewe.id]["live"]["sheep"]["weight"] == 0.7
    game.world.remove(int(flock.lambs[0]), Penned)
    ewe.despawn()
    assert not any("mother" in each.get("live", {}).get("sheep", {}) for each in flock.read().values())
    game.restore(saved)
    assert flock.read() == first


def test_a_large_answer_has_the_ids_and_names_of_entities_that_replaced_others(flock):
    saved = flock.game.snapshot()
    flock.game.spawn(id="fox", name="Fox")
    assert flock.read()["fox"]["name"] == "Fox"
    flock.game.restore(saved)
    flock.game.spawn(id="wolf", name="Wolf")  # in the fox's place, with its handle
    found = flock.read()
    assert found["wolf"]["name"] == "Wolf" and "fox" not in found


def test_a_state_keeps_its_answer_while_later_ones_are_read(flock):
    early = flock.state
    flock.ewe.position = Vec3(9, 9, 9)
    flock.read()
    page = early.entities(EntitySelector())
    assert [each["position"] for each in json.loads(page.json) if each["id"] == flock.ewe.id] == [[0, 0, 0]]
    assert early.entities(EntitySelector()) is page


def test_a_large_answer_scrubs_and_counts_what_is_not_finite(flock):
    flock.game.world.spawn(Transform(position=Vec3(float("nan"), 1, float("-inf"))))
    whole = json.loads(flock.state.entities(EntitySelector()).json, parse_constant=pytest.fail)
    assert whole[-1]["position"] == [0, 1, 0] and flock.publisher.scrubber.count == 2


def test_only_what_was_written_is_copied_again(flock):
    before = flock.state.components
    flock.ewe[Sheep].lambs = 2
    after = flock.state.components
    assert after[Transform] is before[Transform] and after[Sheep].columns["weight"] is before[Sheep].columns["weight"]
    assert (before[Sheep].columns["lambs"].sum(), after[Sheep].columns["lambs"].sum()) == (0, 2)
