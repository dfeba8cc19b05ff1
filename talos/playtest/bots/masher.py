"""Plays by the input map alone: a game with no character or vehicle, and the menus of any game."""

import math

from talos.game.game import Game
from talos.playtest.bots.play import Play
from talos.ui.hit import disabled, hittable, pressable

_TRIES = 12  # at one stack of screens


def buttons_of(game: Game) -> list[str]:
    """Return the live context's buttons."""
    return sorted(name for name, binding in game.input._bindings.items() if binding.kind == "button")


def mash(play: Play) -> None:
    """For a second or two, use a toolbar, hold each axis somewhere, move the pointer, and tap and hold the buttons."""
    game, rng = play.game, play.rng
    _click_a_control(play)
    axes: dict[str, float | tuple[float, float]] = {}
    for name, binding in sorted(game.input._bindings.items()):
        angle, push = rng.uniform(0, math.tau), rng.choice((0, 0.5, 1, 1, 1))
        if binding.kind != "button":
            axes[name] = (push * math.cos(angle), push * math.sin(angle) * (binding.kind == "axis2"))
    # A button that has just thrown the game away, as a restart does, is tried less and less.
    buttons = [name for name in buttons_of(game) if rng.random() < 0.6 * 0.1 ** play.upsets[name]]
    for _ in range(rng.randint(3, 6)):
        game.input.point([rng.uniform(0, side) for side in game.picture_size])
        held = [name for name in buttons if rng.random() < 0.5]
        play.upsets.update(held)
        play.hold(rng.choice((0.05, 0.15, 0.3, 0.8)), axes | dict.fromkeys(held, 1.0))
        play.hold(0.05, axes)
        play.upsets.subtract(held)


def _click_a_control(play: Play) -> None:
    """Click a control of a screen that stays up in play. Keys cannot reach one that is click-through."""
    game = play.game
    if not game.ui.stack:
        return
    ui = game.ui._live
    nodes = (node for screen in ui.screens for node in screen.nodes)
    places = [n.box.shown.centre for n in nodes if n.box and pressable(n) and hittable(n) and not disabled(n)]
    if places:
        game.input.point([side * ui.ratio for side in play.rng.choice(places)], ui.viewport)
        game.input.mouse_button("left")
        game.input.mouse_button("left", False)
        play.hold(0.05)


def leave_menus(play: Play, curious: bool) -> bool:
    """Get back to the game by the keyboard, and return whether that worked. The `curious` try other entries first."""
    game, rng = play.game, play.rng
    play.in_menu = True
    try:
        for attempt in range(_TRIES):
            play.hold(0.1)
            if play.menu is None and not game.paused:
                return True
            if play.menu is None:  # the game's own pause, which one of its buttons should end
                buttons = buttons_of(game)
                play.hold(0.2, {buttons[attempt % len(buttons)]: 1} if buttons else None)
                continue
            tabs = rng.randint(0, 5) if attempt or curious else int(game.ui.focused is None)
            for key in ["Escape"] if attempt % 3 == 2 else ["Tab"] * tabs + ["Return"]:
                for down in (True, False):
                    game.input.key(key, down)
                    play.hold(0.03)
        play.harmless.update(game.ui.stack)
        return play.menu is None and not game.paused
    finally:
        play.in_menu = False
