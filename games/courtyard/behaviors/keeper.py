"""Quick-save, quick-load and rewind. The engine keeps the whole game, so this only asks, and says how it went."""

from typing import Any

import controls

import talos

SLOT = "quick"
NOTICES = ("slot-saved", "slot-loaded", "slot-save-failed", "slot-load-failed", "player-caught", "rewind-failed")


class Keeper(talos.Behavior):
    rewind_seconds: float = 3.0
    notice_seconds: float = 1.5

    def update(self, ctx: talos.Context, dt: float) -> None:
        if ctx.input.pressed("quick-save"):
            ctx.session.save_slot(SLOT)
        elif ctx.input.pressed("quick-load"):
            if SLOT in ctx.session.slots():
                ctx.session.load_slot(SLOT)
            else:
                self.show(ctx, "no-save")
        elif ctx.input.pressed("rewind"):
            ctx.session.rewind(self.rewind_seconds)

    def on_event(self, ctx: talos.Context, name: str, data: Any) -> None:
        if name in NOTICES:
            self.show(ctx, name)
        elif name == "rewound":
            self.show(ctx, name, seconds=data["seconds"])
        elif name == "notice-over":
            ctx.hud["notice"] = None

    def show(self, ctx: talos.Context, notice: str, **values: object) -> None:
        ctx.hud["notice"] = controls.say(ctx, f"notice.{notice}", **values)
        ctx.cancel("notice-over")
        ctx.after(self.notice_seconds, "notice-over", private=True)
