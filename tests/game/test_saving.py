"""Save slots, and `ctx.save`."""

import errno
import json
import os

import pytest

import talos
from talos import Behavior, TalosError
from talos.game.userdata import folder_of
from talos.scene.project import Project

NAMES = ["quick", "Quick", "../../up", "/etc/x", "a\\b", "CON", "café ☕", ".", " ", "a\0b", "語" * 40]


class Clerk(Behavior):
    def on_event(self, ctx, name, data):
        if name == "ask":
            getattr(ctx.session, data[0])(*data[1:])
        elif name == "visit":
            ctx.hud["visits"] = ctx.save["visits"] = ctx.save.get("visits", 0) + 1


@pytest.fixture
def ask(game):
    game.spawn(Clerk())

    def ask(*request):
        """Have a behaviour call the session, and return the event that answers."""
        game.events.emit("ask", request)
        game.step(2)
        return [record for record in game.events if record.type == "custom"][-1]

    return ask


def warnings(game):
    return " ".join(record.message for record in game.events if record.type == "script_warning")


def fill_the_disk(monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)


def test_a_behaviour_saves_loads_and_deletes_a_slot(game, ask):
    game.hud["score"] = 1
    assert ask("save_slot", "one").name == "slot-saved"
    game.hud["score"] = 2
    assert ask("load_slot", "one").name == "slot-loaded" and (game.hud["score"], game.frame) == (1, 2)
    ask("delete_slot", "one")
    assert game.session.slots() == [] and "nothing is saved" in ask("load_slot", "one").data["reason"]


def test_any_name_stays_a_name_inside_the_folder(game, data_folder):
    for index, name in enumerate(NAMES):
        game.hud["index"] = index
        game.session.save_slot(name)
    files = [path for path in data_folder.rglob("*") if path.is_file()]
    assert {path.parent for path in files} == {game.save.path.parent}
    assert len({path.name.lower() for path in files}) == len(NAMES) and sorted(game.session.slots()) == sorted(NAMES)
    for index, name in enumerate(NAMES):
        game.session.load_slot(name)
        assert game.hud["index"] == index


@pytest.mark.parametrize("name", ["", "x" * 121, None, "\ud800"])
def test_a_name_that_will_not_do_is_refused(game, name):
    with pytest.raises(TalosError, match="1 to 120 bytes"):
        game.session.save_slot(name)


def test_slots_are_listed_newest_first_and_other_files_are_not(game):
    for age, name in enumerate("bca"):
        game.session.save_slot(name)
        os.utime(game.save.path.with_name(f"slot-{name}.save"), (0, 1e9 - age))
    game.save.path.with_name("slot=a.save").touch()
    game.save["volume"] = 1
    assert game.session.slots() == ["b", "c", "a"]


def test_each_game_has_its_own_folder_whatever_it_is_called(tmp_path, data_folder):
    folders = {folder_of(Project(tmp_path, name)) for name in NAMES}
    assert len(folders) == len(NAMES) and {folder.parent for folder in folders} == {data_folder}


def test_a_damaged_slot_is_reported_and_the_game_goes_on(game, ask):
    game.session.save_slot("one")
    path = game.save.path.with_name("slot-one.save")
    path.write_bytes(path.read_bytes()[:-9])
    answer = ask("load_slot", "one")
    assert answer.name == "slot-load-failed" and "cut off" in answer.data["reason"] and game.frame == 2


def test_a_full_disk_is_reported_and_leaves_the_old_slot_whole(game, ask, monkeypatch):
    game.session.save_slot("one")
    fill_the_disk(monkeypatch)
    assert "No space" in ask("save_slot", "one").data["reason"]
    game.session.load_slot("one")
    assert game.frame == 0


def test_loading_a_slot_keeps_the_keys_that_are_down_now(game, ask):
    game.input.key("W")
    ask("save_slot", "one")
    game.input.key("W", False)
    game.input.key("D")
    ask("load_slot", "one")
    assert game.input.actions.axis("move") == (1, 0) and not game.input.actions.pressed("move")


def test_a_rewind_sees_what_was_read_and_writes_nothing(game, ask):
    game.events.emit("visit")
    ask("save_slot", "one")
    then = game.state_hash()
    game.step(5)
    game.session.delete_slot("one")
    game.save["visits"] = 50
    game.rewind(2)
    assert game.state_hash() == then and (game.hud["visits"], game.save["visits"], game.session.slots()) == (1, 50, [])


def test_saved_values_outlast_the_game_and_a_restore(game):
    start = game.snapshot()
    game.save.update(best=[1, 2.5], name="Zoë", gone=1)
    del game.save["gone"]
    game.save["best"].append(9)
    game.restore(start)
    with talos.Game() as later:
        assert dict(later.save) == dict(game.save) == {"best": [1, 2.5], "name": "Zoë"}


def test_two_runs_keep_each_others_values(game):
    assert not game.save
    with talos.Game() as other:
        other.save["theirs"] = 1
    game.save["mine"] = 2
    assert json.loads(game.save.path.read_text()) == {"format": 1, "values": {"mine": 2, "theirs": 1}}


def test_a_file_from_a_windows_editor_is_read(game):
    game.save.path.parent.mkdir()
    game.save.path.write_bytes('{"format": 1,\r\n"values": {"é": 1}}'.encode("utf-8-sig"))
    assert game.save["é"] == 1


@pytest.mark.parametrize("damage", [b"", b'{"format": 1, "values": {"be', b"[]", b"\xff\xfe", b'{"best": 3}'])
def test_a_damaged_file_is_kept_and_reported(game, damage):
    game.save.path.parent.mkdir()
    for number in (1, 2):
        game.save.path.write_bytes(damage)
        game.save["best"] = number
        assert game.save.path.with_name(f"save.damaged-{number}.json").read_bytes() == damage
        assert f"save.damaged-{number}.json" in warnings(game)


def test_a_newer_file_is_left_alone(game, ask):
    game.save.path.parent.mkdir()
    game.save.path.write_text(newer := '{"format": 2}')
    game.events.emit("visit")
    game.step()
    assert game.save["visits"] == 1 and game.save.path.read_text() == newer and "upgrade Talos" in warnings(game)


def test_a_full_disk_keeps_the_old_values_and_the_new_are_written_when_there_is_room(game, ask, monkeypatch):
    game.save["visits"] = 4
    with monkeypatch.context() as patch:
        fill_the_disk(patch)
        game.events.emit("visit")
        game.step()
    assert "No space" in warnings(game) and json.loads(game.save.path.read_text())["values"] == {"visits": 4}
    game.close()
    assert json.loads(game.save.path.read_text())["values"] == {"visits": 5}


@pytest.mark.parametrize("value", [object(), float("nan"), [float("inf")], 1 << 70])
def test_a_value_that_would_not_come_back_is_refused(game, value):
    with pytest.raises(TalosError, match="best"):
        game.save["best"] = value
    assert "best" not in game.save
