"""The keys that a player may change, and text that names them."""

import talos

# For each row of the settings: an action, and the place among its keys.
ROWS = {
    "forward": ("move", 0),
    "left": ("move", 1),
    "back": ("move", 2),
    "right": ("move", 3),
    "jump": ("jump", 0),
    "sprint": ("sprint", 0),
    "interact": ("interact", 0),
    "rewind": ("rewind", 0),
    "save": ("quick-save", 0),
    "load": ("quick-load", 0),
}
ACTIONS = tuple(dict.fromkeys(action for action, _ in ROWS.values()))


def key_of(ctx: talos.Context, row: str) -> str:
    """Return the key that a row has now."""
    action, place = ROWS[row]
    return ctx.game.input.binding(action).keys[place]


def keys(ctx: talos.Context) -> dict[str, str]:
    """Return the key that each row has now."""
    return {row: key_of(ctx, row) for row in ROWS}


def swapped(ctx: talos.Context, row: str, key: str) -> dict[str, list[str]]:
    """Return every action's keys with `key` on this row. Whatever had that key gets the row's old one."""
    old = keys(ctx)[row]
    trade = {old: key, key: old}
    return {action: [trade.get(each, each) for each in ctx.game.input.binding(action).keys] for action in ACTIONS}


def say(ctx: talos.Context, string: str, **values: object) -> str:
    """Return a string in the player's language, with its blanks filled: "{jump}" is the key that jumps."""
    text = ctx.ui.text(string)  # a hint is said in each tick, so only the keys that it names are looked up
    return text.format(**{row: key_of(ctx, row) for row in ROWS if "{" + row in text}, **values)
