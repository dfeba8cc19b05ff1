"""The settings screen. What the player chooses is kept in `ctx.save`, so it outlasts a rewind and the run."""

from typing import Any

import controls

import talos

BUSES = ("master", "music")


class Settings(talos.Behavior):
    waiting: int = -1  # the row that the next key is for

    def init(self, ctx: talos.Context) -> None:
        self.recall(ctx)

    def on_event(self, ctx: talos.Context, name: str, data: Any) -> None:
        if name in ("rewound", "slot-loaded"):  # which bring back the settings of their moment
            self.recall(ctx)
        elif name == "setting-changed":
            self.choose(ctx, data["id"].removeprefix("settings:"), data["value"])
        elif name == "keys-reset":
            self.choose(ctx, "keys", {})
        elif name == "key-chosen":
            self.waiting = data["index"]
            ctx.ui.listen("key-struck")
        elif name == "key-struck":
            if "key" in data and self.waiting >= 0:  # Escape, the mouse and a gamepad leave the key as it is
                self.choose(ctx, "keys", controls.swapped(ctx, list(controls.ROWS)[self.waiting], data["key"]))
            self.waiting = -1
        elif name == "ui.popped" and data["screen"] == "settings":
            self.waiting = -1
            ctx.ui.listen(None)
        if name in ("ui.pushed", "keys-reset", "key-chosen", "key-struck") and "settings" in ctx.ui.stack:
            self.show(ctx)

    def choose(self, ctx: talos.Context, setting: str, value: Any) -> None:
        self.apply(ctx, setting, value)
        ctx.save[setting] = value

    def recall(self, ctx: talos.Context) -> None:
        for setting in (*BUSES, "scale", "language", "keys"):
            if (value := ctx.save.get(setting)) is not None:
                try:
                    self.apply(ctx, setting, value)
                except (talos.TalosError, TypeError, ValueError) as error:  # the file may have been edited
                    ctx.log(f'the saved setting "{setting}" is left out: {error}')

    def apply(self, ctx: talos.Context, setting: str, value: Any) -> None:
        if setting in BUSES:
            ctx.audio.bus(setting, min(value, 100) / 100)
        elif setting == "scale":
            ctx.ui.set_scale(float(value))
        elif setting == "language":
            ctx.ui.set_locale(value)
        else:
            for action in controls.ACTIONS:
                ctx.game.input.rebind(action)
                if action in value and len(value[action]) == len(ctx.game.input.binding(action).keys):
                    ctx.game.input.rebind(action, keys=value[action])

    def show(self, ctx: talos.Context) -> None:
        for bus in BUSES:
            ctx.ui.set(bus, "value", round(ctx.audio.bus(bus) * 100))
        ctx.ui.set("scale", "value", f"{ctx.ui.scale:g}")
        ctx.ui.set("language", "value", ctx.ui.locale)
        rows = [
            {"label": f"keys.{row}", "key": "…" if index == self.waiting else key, "waiting": index == self.waiting}
            for index, (row, key) in enumerate(controls.keys(ctx).items())
        ]
        ctx.ui.set("keys", "items", rows)
        ctx.ui.set("advice", "key", "settings.advice" if self.waiting < 0 else "settings.waiting")
