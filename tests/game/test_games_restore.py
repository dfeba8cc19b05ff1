"""Every game in games/, captured at random frames under random input, has the same future."""

import shutil
from pathlib import Path
from random import Random

import pytest

import talos

GAMES = Path(__file__).parents[2] / "games"
NAMES = sorted(path.parent.name for path in GAMES.glob("*/talos.toml"))
# Their keys step out of the run that is being compared, or write to the player's folder.
LEFT_ALONE = ("save", "load", "rewind")


def start(name, folder, physics="rapier-2d"):
    root = folder / name
    if not root.exists():
        shutil.copytree(GAMES / name, root, ignore=shutil.ignore_patterns("__pycache__", "tests"))
        scene = root / "scenes" / "main.scene.json"
        scene.write_text(scene.read_text("utf-8").replace('"pymunk"', f'"{physics}"'), "utf-8")
    game = talos.load(root, strict=True)
    if name == "courtyard":
        game.ui.activate("play")
    if name == "swarm":
        game["arena"].set("rules", crowd=300)
        game.input.press("restart")
    return game


def play(game, seed, ticks):
    """Hold random actions for random spells. Return the hash after every few ticks, and the events on the way."""
    rng, story, end = Random(seed), [], game.frame + ticks
    while game.frame < end:
        for action, binding in sorted(game.input._bindings.items()):
            rare = action in ("restart", "pause")
            if any(word in action for word in LEFT_ALONE) or rng.random() > (0.02 if rare else 0.4):
                continue
            frames, push = rng.randint(1, 40), (rng.uniform(-1, 1), rng.uniform(-0.3, 1))
            if binding.kind == "button":
                game.input.press(action, frames=frames)
            else:
                game.input.axis(action, push if binding.kind == "axis2" else push[1], frames=frames)
        seq = game.events.seq
        game.step(rng.randint(1, 20))
        story.append((game.state_hash(), [(event.frame, event.type) for event in game.events.since(seq)]))
    return story


def captures(game, folder):
    """Play on, yielding a save, the seed of the input that follows it, and the future that the two make."""
    rng = Random(2024)
    for _ in range(4):
        play(game, rng.random(), rng.randint(1, 150))
        game.snapshot().save(folder / "save")
        seed = rng.random()
        yield talos.Snapshot.load(folder / "save"), seed, play(game, seed, 90)


@pytest.mark.parametrize("name", NAMES)
def test_a_game_that_is_restored_has_the_future_of_the_one_that_played_on(name, tmp_path):
    with start(name, tmp_path) as unbroken, start(name, tmp_path) as other:
        found = list(captures(unbroken, tmp_path))
        for game in (other, unbroken):
            for saved, seed, future in reversed(found):
                game.restore(saved)
                assert game.state_hash() == saved.digest()
                assert play(game, seed, 90) == future


def test_on_pymunk_two_restores_of_pinball_agree(tmp_path):
    with start("pinball", tmp_path, "pymunk") as first, start("pinball", tmp_path) as second:
        for saved, seed, _ in list(captures(first, tmp_path)):
            first.restore(saved)
            second.restore(saved)
            assert play(first, seed, 90) == play(second, seed, 90)
