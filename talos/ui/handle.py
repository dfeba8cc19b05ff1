"""`game.ui` and `ctx.ui`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, Any, cast

from talos.core.closed import Closed
from talos.core.input.signals import Gesture
from talos.core.plain import plain
from talos.errors import TalosError, suggest
from talos.ui.library import Library
from talos.ui.outcome import Outcome, RefusedError, is_mistake
from talos.ui.ui import Clipboard, Ui
from talos.ui.verbs import VERBS, UntakenError, node_of, read_event

if TYPE_CHECKING:
    from talos.core.input.gestures import Direction, UiEvent
    from talos.game.game import Game
    from talos.ui.plugin import UiPlugin

Log = Callable[[str, list[Any], Callable[[], Outcome]], Outcome]


class UiHandle(Closed):
    """Each verb acts at once and returns an `Outcome`, which is false if the state of the UI forbade it.

    A name that nothing answers to is a mistake in the code, and raises `TalosError`.
    """

    _instead = "use a verb, such as ui.set(id, name, value), set_theme or set_scale"

    def __init__(self, game: Game, log: Log) -> None:
        self._game, self._log = game, log
        self._idle: tuple[object, Ui] | None = None
        self._clipboard: Clipboard | None = None  # the system's, which a window gives

    @property
    def _live(self) -> Ui:
        """The screens and their nodes, to read. It has none in a scene without `meta.ui`."""
        game = self._game
        if (plugin := game._plugins.get("ui")) is not None:
            return cast("UiPlugin", plugin).ui
        if self._idle is None or self._idle[0] is not game.meta:
            self._idle = game.meta, Ui(game, Library(game.project.root, game.meta), lambda: None)
        return self._idle[1]

    @property
    def stack(self) -> list[str]:
        """The names of the screens that are up, bottom first."""
        return [screen.name for screen in self._live.screens]

    @property
    def top(self) -> str | None:
        return next(reversed(self.stack), None)

    @property
    def focused(self) -> str | None:
        """The qualified id of the node that has the focus."""
        node = self._live.focus
        return None if node is None else node.qualified

    @property
    def _cursor(self) -> bool:
        """Whether a screen wants the mouse to point."""
        return "ui" in self._game._plugins and self._live.cursor

    @property
    def hovered(self) -> str | None:
        """The qualified id of the node under the pointer, or None where a click would reach the world."""
        node = self._live.hovered
        return None if node is None else node.qualified

    @property
    def theme(self) -> str:
        return self._live.theme

    @property
    def themes(self) -> list[str]:
        return self._live.themes

    @property
    def scale(self) -> float:
        return self._live.scale

    @property
    def locale(self) -> str:
        """The base locale is ""."""
        return self._live.locale

    @property
    def locales(self) -> list[str]:
        return list(self._live.locales)

    def text(self, key: str) -> str:
        """Return one of `meta.strings` in the present locale, or the key if there is none."""
        return self._live.text(key)

    def get(self, id: str, name: str = "value") -> Any:
        """Return a property of a node, of those that `set` takes."""
        ui = self._live
        node = node_of(ui, id, "set")
        ui.settle()
        return next(deepcopy(screen.read(node, name)) for screen in ui.screens if screen.holds(node))

    def push(self, screen: str, props: Mapping[str, object] | None = None) -> Outcome:
        """Put a screen on top. Its markup reads `props` by name."""
        return self._do("push", screen, props)

    def replace(self, screen: str, props: Mapping[str, object] | None = None) -> Outcome:
        """Put a screen in the top one's place."""
        return self._do("replace", screen, props)

    def pop(self, screen: str | None = None) -> Outcome:
        """Take away the top screen, or the one named."""
        return self._do("pop", screen)

    def set(self, id: str, name: str, value: object) -> Outcome:
        """Set a property of a node, such as "text", "value", "visible" or "items", until its screen is popped."""
        return self._do("set", id, name, value)

    def activate(self, id: str) -> Outcome:
        """Click the middle of a node, if a player could."""
        return self._do("activate", id)

    def focus(self, id: str) -> Outcome:
        """Move the focus to a node, if Tab could."""
        return self._do("focus", id)

    def navigate(self, direction: Direction) -> Outcome:
        """Press a direction, as on a gamepad."""
        return self._do("navigate", direction)

    def input(self, events: Sequence[UiEvent | Mapping[str, object]]) -> Outcome:
        """Carry out up to 64 events, such as `{"type": "key", "key": "enter"}`, in order."""
        return self._do("input", events)

    def set_theme(self, theme: str) -> Outcome:
        return self._do("theme", theme)

    def set_scale(self, scale: float) -> Outcome:
        return self._do("scale", scale)

    def set_locale(self, locale: str) -> Outcome:
        return self._do("locale", locale)

    def listen(self, event: str | None) -> Outcome:
        """Take the next key or button that is pressed, and raise `event` with its name. None stops listening."""
        return self._do("listen", event)

    def send(self, event: UiEvent | Mapping[str, object]) -> None:
        """Queue an event for the next tick, in turn with the keys and buttons of `game.input`."""
        self._game.input._save().queue.append(Gesture(read_event(event)))

    def _drive(self, op: str, *args: object) -> Outcome:
        """Carry out a verb by its name. Every refusal is in the outcome, and only malformed input raises."""
        if op not in VERBS:
            raise TalosError(f'the UI has no verb "{op}"{suggest(str(op), VERBS)}')
        data = plain(args, f"what was given to ui.{op}")
        return self._log(op, data, lambda: self._apply(op, deepcopy(data)))

    def _apply(self, op: str, args: list[Any]) -> Outcome:
        """Do the work of `_drive`, which the history has logged."""
        game = self._game
        if "ui" not in game._plugins:
            game._subsystems.wake(["ui"])
        ui, refused = self._live, None
        heard = ui.heard = []
        try:
            handled = VERBS[op](ui, *args)
        except RefusedError as error:
            ui.refused(error)
            refused, handled = error.refusal, error.handled if isinstance(error, UntakenError) else None
        finally:
            ui.heard = None
        if not game._ticking:  # else the tick's end does it, once for all of its writes
            ui.update()
        activated, submitted = ([id for what, id in heard if what == kind] for kind in ("activated", "submitted"))
        return Outcome(not refused, op, game.frame, self.stack, self.focused, activated, submitted, handled, refused)

    def _do(self, op: str, *args: object) -> Outcome:
        outcome = self._drive(op, *args)
        if (refused := outcome.refused) is not None and is_mistake(refused.code):
            raise RefusedError(refused.code, refused.message, refused.next)
        return outcome
