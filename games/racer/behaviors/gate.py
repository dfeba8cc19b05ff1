"""A checkpoint. A lap counts only if a car has passed every one, in order."""

import talos


class Gate(talos.Behavior):
    index: int = 0

    def on_trigger(self, ctx: talos.Context, other: talos.Entity, entering: bool) -> None:
        if entering and "car" in other.tags:
            other["Entrant"].pass_gate(ctx, other, self.index)
