"""A boost pad."""

import talos


class Pad(talos.Behavior):
    seconds: float = 1.0

    def on_trigger(self, ctx: talos.Context, other: talos.Entity, entering: bool) -> None:
        if entering and talos.Vehicle in other:
            car = other[talos.Vehicle]
            car.boost_time = max(car.boost_time, self.seconds)
