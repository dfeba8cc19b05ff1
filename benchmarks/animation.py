"""What animators cost in a tick: 500 characters of 40 joints, every joint keyed, each blending two clips."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import talos
from art.glb import MATTE, Glb
from art.shapes import box
from benchmarks.report import Figure, duration
from benchmarks.timing import race

CHARACTERS, JOINTS, KEYS, TARGET = 500, 40, 31, 3e-3
_POINTS = [{"clip": "walk", "at": 1}, {"clip": "run", "at": 3}]
_STATES = {"move": {"blend": {"param": "speed", "points": _POINTS}}}


def measure() -> Iterator[Figure]:
    for paths in (("rotation",), ("rotation", "translation")):
        with TemporaryDirectory() as folder:
            Path(folder, "body.glb").write_bytes(_model(paths))
            Path(folder, "main.scene.json").write_text('{"format": 1, "entities": []}')
            with talos.load(Path(folder, "main.scene.json")) as game:
                yield from _crowd(game, f"{CHARACTERS} characters of {JOINTS} joints, keyed in {' and '.join(paths)}")


def _crowd(game: talos.Game, name: str) -> Iterator[Figure]:
    mesh = talos.Mesh("body.glb")
    for number in range(CHARACTERS):
        animator = talos.Animator(_STATES, params={"speed": 1.2 + number % 16 / 10}, phase=number / CHARACTERS)
        game.spawn(mesh, animator, position=(number % 25, 0, number // 25))
    game.step(2)

    def come_and_go() -> None:
        extra = game.spawn(mesh, animator)
        game.step()
        extra.despawn()

    best = race({"a tick": game.step, "a tick with a spawn": come_and_go, "a snapshot": game.snapshot})
    tick = best.pop("a tick")
    yield Figure(f"{name}: a tick", duration(tick), target=duration(TARGET), met=tick <= TARGET)
    for work, seconds in best.items():
        yield Figure(f"{name}: {work}", duration(seconds))


def _model(paths: tuple[str, ...]) -> bytes:
    """Return five chains of eight joints, with two clips that move each of them."""
    file, chance = Glb(), np.random.default_rng(0)
    for joint in range(JOINTS):
        children = [joint + 1] if (joint + 1) % 8 else []
        children += range(8, JOINTS, 8) if joint == 0 else []
        file.add("nodes", translation=[0, 0.1, 0], **({"children": children} if children else {}))
    for name, seconds in (("walk", 1.0), ("run", 0.6)):
        clock = file.accessor(np.linspace(0, seconds, KEYS, dtype=np.float32))
        targets = [{"node": joint, "path": path} for joint in range(JOINTS) for path in paths]
        samplers = []
        for target in targets:
            swing = 0.3 * np.sin(np.linspace(0, 2 * np.pi, KEYS)[:, None] + chance.uniform(0, 6, 3))
            keys = np.column_stack([swing, np.ones(KEYS)]) if target["path"] == "rotation" else swing / 10
            samplers.append({"input": clock, "output": file.accessor(keys.astype(np.float32))})
        channels = [{"sampler": number, "target": target} for number, target in enumerate(targets)]
        file.add("animations", name=name, samplers=samplers, channels=channels)
    mesh = file.add("meshes", primitives=[file.primitive(MATTE, box(0.2, 0.2, 0.2))])
    return file.encode([0, file.add("nodes", mesh=mesh)])
