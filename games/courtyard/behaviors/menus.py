"""Opens the pause screen, starts the game again, and quits. The screens' markup opens and closes the rest."""

from typing import Any

import talos


class Menus(talos.Behavior):
    def init(self, ctx: talos.Context) -> None:
        if ctx.game.cvars.declare("skip-title", False, help="Whether a restart goes straight into play."):
            self.close_all(ctx)

    def update(self, ctx: talos.Context, dt: float) -> None:
        if ctx.input.pressed("pause") and not ctx.ui.stack:
            ctx.ui.push("pause")

    def while_paused(self, ctx: talos.Context) -> None:
        if ctx.input.pressed("pause") and ctx.ui.top == "pause":
            ctx.ui.pop()

    def on_event(self, ctx: talos.Context, name: str, data: Any) -> None:
        if name in ("play-again", "to-title"):
            ctx.game.cvars["skip-title"] = name == "play-again"  # a console variable outlasts the restart
            ctx.session.restart()
        elif name == "quit":
            ctx.session.quit()
        elif name == "rewound":  # the player wants the world of that moment, and not the menu that was up
            self.close_all(ctx)

    def close_all(self, ctx: talos.Context) -> None:
        for _ in ctx.ui.stack:
            ctx.ui.pop()
