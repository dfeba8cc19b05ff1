"""Targets for snapshots and replays. Their insides are spoilt and sealed again, or the digest would stop every case."""

import json

import msgspec
from msgspec import msgpack
from msgspec.structs import replace

import talos
from talos import Snapshot, TalosError
from talos.game.history.playback import Playback
from talos.game.history.recording import Recording
from talos.game.history.replay import Replay
from talos.game.snapshot import Part
from tests.fuzz.files import HARBOUR, furnish


def busy_game(folder, stack):
    """Return a game in which every subsystem has something to save."""
    furnish(folder)
    (folder / "a.html").write_text('<screen><input id="a" value="b"><input type="range"></screen>')
    scene = json.loads((HARBOUR / "main.scene.json").read_text())
    scene["meta"] |= {"ui": {"screens": {"a": "a.html"}, "open": ["a"]}, "nav": {"cellSize": 1}}
    more = {
        "dancer": {"mesh": {"asset": "mannequin.glb"}, "animator": {"initial": "strike"}},
        "coin": {"sprite": {"asset": "art/coin.json", "animation": "spin"}, "particles": {}},
        "walker": {"navagent": {"target": "player"}},
    }
    for id, parts in more.items():
        scene["entities"].append({"id": id, "components": [{"type": k, "props": v} for k, v in parts.items()]})
    (folder / "main.scene.json").write_text(json.dumps(scene))
    game = stack.enter_context(talos.load(folder))
    game.audio.play("sounds/win.ogg")
    game.input.axis("move", (0, 1), frames=99)
    game.step(40)
    return game


def converted(data, kind):
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:  # as loading the file would
        raise TalosError(str(error)) from None


def spoilt(mutator, saved):
    """Return a snapshot with one change, in its world or inside one of its parts."""
    name = mutator.note(mutator.choice([*[""] * 12, "core", "core", *saved._plugins]))
    if not name:
        plain = msgpack.decode(msgpack.encode(saved))
        if mutator.random() < 0.3:
            return converted(mutator.tree(plain), Snapshot)
        table = mutator.choice(plain["world"]["tables"] + plain["world"]["resources"])
        columns = {(kind, key): each for kind, fields in table["components"].items() for key, each in fields.items()}
        column = columns[mutator.note(mutator.choice(list(columns)))]
        if column["kind"] == "handle" and mutator.random() < 0.5:  # itself, so that what follows handles goes round
            column["data"] = table["handles"]
        elif "values" in column and mutator.random() < 0.7:
            column["values"] = msgpack.encode([mutator.tree(each) for each in msgpack.decode(column["values"])])
        else:
            column["data"] = mutator.bytes(column["data"])
        return converted(plain, Snapshot)
    part = saved._plugins.get(name, saved._core)
    part = Part(part.version, msgpack.encode(mutator.tree(msgpack.decode(part.data))))
    return replace(saved, _core=part) if name == "core" else replace(saved, _plugins=saved._plugins | {name: part})


def snapshot(folder, stack):
    game = busy_game(folder, stack)
    saved = game.snapshot()
    saved.save(path := folder / "a.snapshot")
    whole, digest = path.read_bytes(), saved.digest()

    def case(mutator):
        if mutator.random() < 0.05:
            path.write_bytes(mutator.bytes(whole))
            other = Snapshot.load(path)
        else:
            other = spoilt(mutator, saved)
        game.restore(saved)
        try:
            game.restore(other)
        except TalosError:
            assert game.state_hash() == digest, "a refused restore changed the game"
            raise
        game.step(2)
        game.snapshot()

    return case


def replay(folder, stack):
    game = busy_game(folder, stack)
    recording = Recording(game)
    game.input.key("W")
    game.input.mouse(3, 1, frames=2)
    game.input.gamepad("LeftX", 0.5)
    game.step()
    entries = [
        {"type": "teleport", "entity": game["player"].handle, "position": [1.0, 2.0, 3.0], "yaw": 1.0},
        {"type": "write", "entity": "lamp", "component": "light", "props": {"intensity": 2.0}},
        {"type": "spawn", "document": {"prefab": "crate", "position": [0.0, 9.0, 0.0]}, "id": "b", "parent": "lamp"},
        {"type": "despawn", "entity": "gate"},
        {"type": "tune", "hud": {"crates": 3}, "cvars": {}, "resources": {}},
        {"type": "relight", "parts": {"fog": {"density": 0.1}}},
        {"type": "drive", "op": "navigate", "args": ["down"]},
        {"type": "drive", "op": "input", "args": [[{"type": "text", "text": "a"}]]},
    ]
    game.step(2)
    seed = msgpack.decode(msgpack.encode(recording.finish()))
    seed["ticks"][1]["turn"] = {"entries": entries}

    def case(mutator):
        ticks = [*seed["ticks"]]
        if mutator.random() < 0.7:
            at = mutator.randrange(2)
            ticks[at] = ticks[at] | {"turn": mutator.tree(ticks[at]["turn"])}
        recorded = converted(seed | {"ticks": ticks} if ticks != seed["ticks"] else mutator.tree(seed), Replay)
        try:
            playback = Playback(game, recorded)
            while not (playback.done or playback.explained):
                game.step()
            str(playback.divergence)
        finally:
            game.history._source = None

    return case


TARGETS = [snapshot, replay]
