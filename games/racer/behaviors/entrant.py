"""One car's race: how far it has come, its laps, and getting it back on the road."""

import course

import talos
from talos import Vehicle

STUCK_SECONDS = 2.5
RIDE_HEIGHT = 0.65


class Entrant(talos.Behavior):
    colour: str = "white"
    slot: int = 0  # on the grid, from the front
    node: int = 0  # of the course, counting on from lap to lap
    gates: int = 0  # how many it has passed in order
    crossings: tuple[float, ...] = ()  # the times at which it began each lap
    stuck: float = 0.0

    @property
    def lane(self) -> float:
        return 3.0 if self.slot % 2 else -3.0

    @property
    def laps(self) -> int:
        """How many it has finished."""
        return max(len(self.crossings) - 1, 0)

    @property
    def next_gate(self) -> int:
        """The node of the checkpoint that it must pass next."""
        lap, index = divmod(self.gates, len(course.GATES))
        return lap * course.NODES + course.GATES[index]

    def line_up(self, car: talos.Entity) -> None:
        self.node, self.gates, self.crossings = -1 - self.slot, 0, ()
        self.rescue(car)

    def rescue(self, car: talos.Entity) -> None:
        """Put the car on the road, facing the right way, and before any checkpoint that it has missed."""
        self.node, self.stuck = min(self.node, self.next_gate - 1), 0.0
        car.teleport(course.place(self.node, self.lane, RIDE_HEIGHT), yaw=course.heading(self.node).yaw())

    def pass_gate(self, ctx: talos.Context, car: talos.Entity, index: int) -> None:
        if index == self.gates % len(course.GATES) and abs(self.node - self.next_gate) < 5:
            self.gates += 1
            if index == 0:
                self.crossings += (ctx.time,)
            ctx.events.emit("checkpoint", {"car": car.id, "gate": index, "laps": self.laps})

    def update(self, ctx: talos.Context, dt: float) -> None:
        car, vehicle = ctx.entity, ctx.entity[Vehicle]
        self.node = course.nearest(car.position, self.node)
        helpless = abs(vehicle.speed) < 1 and (vehicle.throttle or vehicle.wheels_on_ground < 2)
        self.stuck = self.stuck + dt if helpless else 0.0
        if self.stuck > STUCK_SECONDS or self.node > self.next_gate + 5 or car.position.y < -5:
            self.rescue(car)
