"""`ctx.nav` and `game.nav.agent(entity)`. A handle keeps no state of its own."""

from numbers import Real
from typing import TYPE_CHECKING

from talos.core.app import App
from talos.core.arguments import Numbers, as_vector
from talos.core.closed import Closed
from talos.core.hierarchy import world_pose
from talos.core.plugin import EntityRef
from talos.core.transform import Transform
from talos.errors import TalosError
from talos.math import Vec3
from talos.nav.components import FASTEST, Crossing, NavAgent, State
from talos.physics.components import Controller
from talos.physics.recipes import checked_vector

if TYPE_CHECKING:
    from talos.nav.plugin import NavPlugin


class AgentHandle(Closed):
    """Gives an agent its orders, which it acts on in this tick's physics phase. Points are in the world."""

    _instead = 'give an order, or write a prop with entity.set("navagent", ...)'

    def __init__(self, app: App, entity: int, plugin: "NavPlugin") -> None:
        self._app, self._entity, self._plugin = app, entity, plugin
        self._agent = app.world.get(entity, NavAgent)

    @property
    def state(self) -> State:
        """One of "idle", "moving", "arrived", "stuck" and "unreachable"."""
        return self._agent.state

    @property
    def arrived(self) -> bool:
        """Whether it has got to its destination, or caught up with its target."""
        return self._agent.state == "arrived"

    @property
    def stuck(self) -> bool:
        """Whether it has got nowhere for longer than its patience. It goes on trying."""
        return self._agent.state == "stuck"

    @property
    def velocity(self) -> Vec3:
        """Metres a second, over the ground."""
        return self._agent.velocity

    @property
    def remaining(self) -> float:
        """Metres to the end of its route, as of its last step."""
        return self._agent.remaining

    @property
    def crossing(self) -> Crossing:
        """The kind of link that it is on, or ""."""
        return self._agent.crossing

    @property
    def route(self) -> list[Vec3]:
        """Its place and the corners before it, as of its last step; empty if it has no route."""
        return [Vec3(*point) for point in self._plugin.crowd.route(self._entity).tolist()]

    def move_to(self, point: Numbers, *, speed: float | None = None) -> None:
        """Walk to a point, or as near as there is a way to. A `speed` becomes the agent's own."""
        place = Vec3(*checked_vector("nav.move_to's point", as_vector(point, "nav.move_to's point")))
        self._hasten(speed)
        self._agent.move_to(place)

    def follow(self, target: EntityRef | str, *, speed: float | None = None) -> None:
        """Keep after an entity, or the one with this id, until told otherwise or until that is despawned."""
        world, agent = self._app.world, self._agent
        handle = self._app._ids.handle_of(target) if isinstance(target, str) else getattr(target, "handle", 0)
        if handle == self._entity or handle not in world or not world.has(handle, Transform):
            raise TalosError(f"nav.follow takes another living entity, or its id, not {target!r}")
        self._hasten(speed)
        if agent.target != handle:
            agent.move_to(world_pose(world, handle)[0])
            agent.target = handle

    def stop(self) -> None:
        """Give up, and slow to a halt. On a link, it gets to the far end first."""
        self._agent.stop()

    def _hasten(self, speed: float | None) -> None:
        if speed is None:
            return
        if not (isinstance(speed, Real) and 0 <= speed <= FASTEST):
            raise TalosError(f"an agent's speed is from 0 to {FASTEST:g} metres a second, not {speed!r}")
        self._agent.speed, world = speed, self._app.world
        if world.has(self._entity, Controller) and self._agent.speed > world.get(self._entity, Controller).speed:
            cause = f'the agent "{self._app._ids.id_of(self._entity)}" was told to go faster than its controller can'
            self._app.unwired.count("nav_speed_override", cause)
