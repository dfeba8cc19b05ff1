"""The UI on the wire: its stack, its schema, and the requests that drive it."""

from typing import Any

import msgspec

from talos import wire
from talos.game import Game
from talos.wire.ui_driving import UiRequest


def screens(game: Game) -> wire.UiScreensView:
    """Describe the stack."""
    ui = game.ui._live
    ui.settle()
    stack = [
        wire.UiScreenView(
            name=screen.name,
            modal=screen.modal,
            dismissible=screen.dismissible,
            click_through=screen.click_through,
            pauses_world=screen.pauses,
            cursor=screen.cursor,
            nodes=len(screen.nodes),
            props=msgspec.to_builtins(screen.props),
            context=screen.context,
            focus=None if screen.focus is None else screen.focus.qualified,
        )
        for screen in ui.screens
    ]
    return wire.UiScreensView(
        stack=stack,
        registered=ui.registered,
        wanted_context=ui.wanted_context or ui.active_context,
        active_context=ui.active_context,
        cursor=ui.cursor,
        scale=ui.scale,
        theme=ui.theme,
        locale=ui.locale,
        viewport=ui.viewport,
        ratio=ui.ratio,
        problems=list(ui.problems),
        frame=game.frame,
        insets=ui.window.insets,
    )


def schema(game: Game) -> dict[str, Any]:
    """Join the stylesheet parser's tables to those of the rest of the UI."""
    # A game that is never asked has no need of the parser.
    from talos.ui.bindings import BINDINGS
    from talos.ui.css.schema import describe
    from talos.ui.hit import HIT_MODES
    from talos.ui.outcome import CODES

    ui = game.ui._live
    tables = {"bindings": BINDINGS, "hitModes": HIT_MODES, "refusals": CODES}
    return describe(ui.styler) | tables | {"themes": ui.themes, "locales": list(ui.locales)}


def drive(game: Game, request: UiRequest | None) -> wire.UiResponse:
    """Carry out a request. None, which has no body, pops."""
    outcome = game.ui._drive(*_verb(request))
    op = {"navigate": "focus", "replace": "push"}.get(outcome.op, outcome.op)  # the route's name
    return wire.UiResponse(**{**msgspec.structs.asdict(outcome), "op": op})


def _verb(request: UiRequest | None) -> tuple[Any, ...]:
    match request:
        case None:
            return ("pop",)
        case wire.UiPushRequest():
            return "replace" if request.replace else "push", request.screen, request.props
        case wire.UiActivateRequest():
            return "activate", request.id
        case wire.UiFocusRequest():
            return ("navigate", request.direction) if request.id is None else ("focus", request.id)
        case wire.UiInputRequest():
            return "input", list(msgspec.to_builtins(request.events))
        case wire.UiThemeRequest():
            return "theme", request.theme
        case wire.UiScaleRequest():
            return "scale", request.scale
        case wire.UiLocaleRequest():
            return "locale", request.locale
