"""The navigation plugin: one system in the `physics` phase, `ctx.nav`, and its part of a snapshot."""

import hashlib
from typing import TYPE_CHECKING

import msgspec

from talos.core.app import App
from talos.core.plugin import EntityRef, Plugin
from talos.ecs.jit.aside import Aside
from talos.errors import TalosError
from talos.nav import bake, probes, views
from talos.nav.agent import AgentHandle
from talos.nav.components import NavAgent
from talos.nav.crowd import KERNELS, Crowd
from talos.nav.level import Level
from talos.nav.minds import Minds, SavedMinds
from talos.nav.poses import Floats
from talos.nav.search import find_routes
from talos.nav.survey import Survey, open_survey
from talos.scene.meta import Meta

if TYPE_CHECKING:
    from talos.game.game import Game


class _Saved(msgspec.Struct, array_like=True):
    survey: bytes  # empty before the first tick
    walked: bytes  # the digest of the survey on whose mesh the agents last moved
    minds: SavedMinds


class NavPlugin(Plugin):
    """Keeps to the level as it was in its first tick, or at the last `rebake`, and moves the agents over it."""

    name = "nav"

    def __init__(self, meta: Meta) -> None:
        self._meta = meta

    def build(self, game: "Game") -> None:
        # A first start has these compiled on another core, while the rest of the scene loads and its mesh is baked.
        self._kernels = Aside([*KERNELS, find_routes])
        self._app, self.level = game, Level(game, self._meta, self._kernels)
        self.crowd = Crowd(game, self.level, Minds())
        self._encoded: tuple[Survey | None, bytes, bytes] = None, b"", b""
        self._walked = b""
        if "rebake" in game._modules.mentions:
            bake.prepare()
        probes.prepare(game._modules.mentions)
        game.add_system(self._tick, "physics", name="nav.step")
        game.add_context("nav", self._agent_handle)
        if len(game.world):  # the scene has loaded, so no `ready` is to come
            self._kernels.finish()

    def ready(self) -> None:
        # A level that has no collider yet may be for a behaviour's `init` to build.
        if self.level.survey.solids or (self.level.planar and self._meta.bounds):
            try:
                _ = self.level.graph
            except TalosError:
                if self._meta.nav is not None or len(self.crowd):  # else it is on for another of the project's scenes
                    raise
        self._kernels.finish()

    def close(self) -> None:
        self._kernels.cancel()

    @property
    def agent_count(self) -> int:
        """How many agents there are."""
        return len(self.crowd)

    def agent_routes(self) -> list[Floats]:
        """Return the routes that agents are walking, for the `paths` overlay."""
        return self.crowd.routes()

    def navmesh_edges(self) -> Floats:
        """Return the polygons' edges, for the `navmesh` overlay."""
        return views.edges(self.level)

    def save(self) -> _Saved:
        return _Saved(self._survey()[0], self._walked, self.crowd.minds.save())

    def exposed(self) -> object:
        return self._survey()[1]  # only a tick changes the rest

    def check(self, data: object) -> None:
        saved = msgspec.convert(data, _Saved)
        Minds.load(saved.minds)
        if saved.survey != self._survey()[0]:
            open_survey(saved.survey)

    def load(self, data: object) -> None:
        saved = msgspec.convert(data, _Saved)
        if saved.survey != self._survey()[0]:
            self.level.pinned = open_survey(saved.survey)
        self.crowd, self._walked = Crowd(self._app, self.level, Minds.load(saved.minds)), saved.walked

    def _survey(self) -> tuple[bytes, bytes]:
        """Return the pinned survey as bytes, and their digest."""
        if (survey := self.level.pinned) is not self._encoded[0]:
            data = msgspec.msgpack.encode(survey) if survey else b""
            self._encoded = survey, data, hashlib.blake2b(data, digest_size=16).digest() if survey else b""
        return self._encoded[1:]

    def _tick(self, app: App, dt: float) -> None:
        if self.level.pinned is None:
            # A level that has yet to be built, or that its agents cannot walk on, is not kept to.
            if len(self.crowd):
                self.level.rebake()
            elif self.level.survey.solids:
                self.level.pinned = self.level.survey
            else:
                return
        digest = self._survey()[1]
        self.crowd.step(dt, rebaked=digest != self._walked)
        self._walked = digest

    def _agent_handle(self, entity: EntityRef) -> AgentHandle | None:
        return AgentHandle(self._app, entity.handle, self) if self._app.world.has(entity.handle, NavAgent) else None
