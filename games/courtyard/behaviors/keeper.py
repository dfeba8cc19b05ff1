"""Quick-save, quick-load and rewind. The engine keeps the whole game, so this only asks, and says how it went."""

from typing import Any

import talos

SLOT = "quick"
NOTICES = {
    "slot-saved": "Saved",
    "slot-loaded": "Loaded",
    "slot-save-failed": "Could not save",
    "slot-load-failed": "Could not load the save",
    "player-caught": "Caught! Back to the start. R rewinds",
    "rewind-failed": "Could not rewind",
}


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
                self.show(ctx, "Nothing is saved yet: F5 saves")
        elif ctx.input.pressed("rewind"):
            ctx.session.rewind(self.rewind_seconds)

    def on_event(self, ctx: talos.Context, name: str, data: Any) -> None:
        if name in NOTICES:
            self.show(ctx, NOTICES[name])
        elif name == "rewound":
            self.show(ctx, f"Rewound {data['seconds']:.1f} s")
        elif name == "notice-over":
            ctx.hud["notice"] = None

    def show(self, ctx: talos.Context, text: str) -> None:
        ctx.hud["notice"] = text
        ctx.cancel("notice-over")
        ctx.after(self.notice_seconds, "notice-over", private=True)
