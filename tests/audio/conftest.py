"""A project with a few tones in it, and an ear for what its game plays."""

import numpy as np
import pytest
import soundfile

from talos.core.view import View
from talos.host.soundtrack import Soundtrack
from talos.math import Quat, Vec3


class Studio:
    """`hum` is a second of 440 Hz at half scale; `beep` a tenth of a second of 1,000 Hz; `flat` is all 0.5."""

    def __init__(self, project):
        self.project, self.assets = project, {}
        self.add("hum.wav", self.tone(440, 1, 22_050), 22_050)
        self.add("beep.wav", self.tone(1000, 0.1))
        self.add("flat.wav", np.full(48_000, 0.5))

    @staticmethod
    def tone(hertz, seconds, rate=48_000):
        return 0.5 * np.sin(np.arange(round(seconds * rate)) * 2 * np.pi * hertz / rate)

    @staticmethod
    def hertz(samples):
        return np.abs(np.fft.rfft(samples)).argmax() * 48_000 / len(samples)

    def add(self, name, samples, rate=48_000, **options):
        soundfile.write(self.project.root / name, samples, rate, **options)
        self.assets[name.partition(".")[0]] = {"kind": "sound", "path": name}

    def scene(self, *entities, **meta):
        document = {"format": 1, "meta": meta, "assets": self.assets, "entities": entities}
        return self.project.write("scenes/main.scene.json", document)

    def load(self, *entities, **meta):
        """Return a game whose listener is at the origin, facing -Z."""
        self.scene(*entities, **meta)
        self.game = game = self.project.load(strict=True)
        game.add_system(lambda game, dt: self.look(), "late", after="camera")
        self.view = {"position": Vec3(0, 0, 0), "rotation": Quat()}
        self.look()
        self._track = None
        return game

    def look(self):
        self.game.world.set_resource(View(**self.view))

    def hear(self, ticks):
        """Step the game, and return the 800 frames of each tick."""
        self._track = self._track or Soundtrack(self.game, 60)
        parts = []
        for _ in range(ticks):
            self.game.step()
            parts.append(self._track.next_picture())
        return np.concatenate(parts)


@pytest.fixture
def studio(project):
    return Studio(project)
