"""`Ui`: the stack of screens, and the services that its widgets, its input and its readers share."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING, Any

from talos.core.events import CustomRecord, Message, UiRecord, checked, without_blanks
from talos.core.input.gestures import Resize
from talos.core.plain import plain
from talos.errors import suggest
from talos.ui.css.style import Media
from talos.ui.focus import Focus
from talos.ui.hit import hit_test, lineage
from talos.ui.node import Node
from talos.ui.outcome import RefusedError
from talos.ui.pointer import Pointer

if TYPE_CHECKING:
    from pathlib import Path

    from talos.game.game import Game
    from talos.ui.css.styler import Styler
    from talos.ui.library import Library
    from talos.ui.screen import Screen

Clipboard = tuple[Callable[[], str], Callable[[str], object]]  # read, and write

_VERSIONS = count(1)  # shared, so that a picture kept of one scene's UI is never taken for the next one's
_HEARD = frozenset({"pushed", "popped", "replaced", "focus", "activated", "changed", "submitted"})
_PASSES = 4  # parts are placed by sizes, which may move other parts


class Ui:
    """`version` rises with every change that shows. Call `settle` before reading it, or any node's box."""

    def __init__(self, game: Game, library: Library, system_clipboard: Callable[[], Clipboard | None]) -> None:
        self._game, self.library, self._system_clipboard = game, library, system_clipboard
        settings = library.settings
        self.screens: list[Screen] = []  # bottom first
        self.theme, self.scale, self.locale = settings.theme, settings.scale, settings.locale
        self.window = Resize(*game.picture_size)
        self.focusing, self.pointer = Focus(self), Pointer(self)
        self.popup: Node | None = None
        self.clipboard = ""
        self.listening: str | None = None  # the event to raise for the next control that is pressed
        self.held: tuple[str, int, int] | None = None  # a control that repeats, its sign, and its next frame
        self.context: str | None = None  # the one that has been pushed for a screen
        self.at_devices = False  # the input in hand is the player's, so the system's clipboard is theirs to use
        self.heard: list[tuple[str, str]] | None = None  # what happened to which node, during a verb
        self.version = next(_VERSIONS)
        self._spoken: object = None  # the HUD's fields as the text last showed them
        self._followed: object = None  # and as the other bindings did
        self._kept = 0

    @property
    def frame(self) -> int:
        return self._game.frame

    @property
    def dt(self) -> float:
        return self._game.dt

    @property
    def folder(self) -> Path:
        """The project's."""
        return self.library.folder

    @property
    def fields(self) -> dict[str, Any]:
        """The HUD's values."""
        return self._game.hud._exposed()

    @property
    def styler(self) -> Styler:
        return self.library.styler

    @property
    def problems(self) -> list[str]:
        """What is wrong in the files that have been read."""
        return self.library.problems

    @property
    def registered(self) -> list[str]:
        return list(self.library.settings.screens)

    @property
    def themes(self) -> list[str]:
        return list(self.library.themes)

    @property
    def locales(self) -> list[str]:
        return self.library.strings.locales

    @property
    def viewport(self) -> tuple[int, int]:
        """In device pixels."""
        return self.window.width, self.window.height

    @property
    def ratio(self) -> float:
        """Device pixels to a logical one."""
        return self.window.scale * self.scale

    @property
    def media(self) -> Media:
        window, ratio = self.window, self.ratio
        return Media(window.width / ratio, window.height / ratio, ratio, window.insets)

    @property
    def focus(self) -> Node | None:
        return self.focusing.node

    @property
    def hovered(self) -> Node | None:
        return self.pointer.hovered

    @property
    def typing(self) -> bool:
        """Whether a text field has the focus."""
        return bool(self.focus is not None and self.focus.widget is not None and self.focus.widget.takes_text)

    @property
    def reachable(self) -> list[Screen]:
        """The screens that take keys, bottom first: none is click-through, or under a modal one."""
        floor = max((index for index, screen in enumerate(self.screens) if screen.modal), default=0)
        return [screen for screen in self.screens[floor:] if not screen.click_through]

    @property
    def wanted_context(self) -> str | None:
        """That of the topmost screen that takes input and names one."""
        return next((each.context for each in reversed(self.screens) if each.context and not each.click_through), None)

    @property
    def active_context(self) -> str:
        return self._game.input._next_context

    @property
    def blocking(self) -> bool:
        """Whether the game hears no device at all: a modal screen is up, and no context says what it may hear."""
        screens, contexts = self.reachable, self._game.input._map.contexts
        return bool(screens) and screens[0].modal and not any(each.context in contexts for each in screens)

    @property
    def cursor(self) -> bool:
        """Whether the mouse should point, rather than steer the camera."""
        screens = self.reachable
        return screens[-1].cursor if screens else any(screen.cursor for screen in self.screens)

    def screen_of(self, node: Node) -> Screen | None:
        """Return the screen that holds a node, unless the node has gone."""
        root = lineage(node)[-1]
        return next((screen for screen in self.screens if screen.root is root), None)

    def find(self, id: str) -> list[Node]:
        """Return the node of a qualified id, or that of each screen that has a bare one."""
        name, _, rest = id.partition(":")
        found = [screen.find(rest) for screen in self.screens if screen.name == name and rest]
        return list(filter(None, found)) or list(filter(None, (screen.find(id) for screen in self.screens)))

    def hit(self, x: float, y: float) -> Node | None:
        """Return the node at a logical point."""
        self.settle()
        return hit_test(self.screens, self.popup, x, y)

    def text(self, key: str) -> str:
        """Return a string in the present locale."""
        return self.library.strings.text(key, self.locale)

    def settle(self, size: tuple[int, int] | None = None) -> float:
        """Restyle and lay out what is stale, and return the device pixels to a logical one.

        A picture of another `size` shows the same UI, scaled with it, until the next call.
        """
        own = size is None or size == self.viewport
        size = size or self.viewport
        ratio = self.ratio * min(size[0] / self.window.width, size[1] / self.window.height)
        if not self.screens:
            return ratio
        if self._spoken != self.fields:
            self._spoken = dict(self.fields)
            for screen in self.screens:
                screen.speak()
        media, now = self.media, self.frame * self.dt
        for screen in self.screens:
            for left in reversed(range(_PASSES)):
                restyled = self.styler.restyle(screen.root, media, now)
                moved = screen.layouter.lay_out(screen.root, size, ratio)
                if restyled or moved:
                    self.repaint()
                if not (own and moved and left and screen.arrange()):
                    break
        return ratio

    def update(self) -> None:
        """Catch up with all that has changed. Each tick ends with this, so that a reader finds nothing to change."""
        if self.screens and self._followed != self.fields:
            self._followed = dict(self.fields)
            for screen in self.screens:
                screen.follow()
        self.settle()
        if self._kept != self.version:
            self.focusing.keep()
            self.pointer.keep()
            self.settle()
            self._kept = self.version
            self._hold_the_game()
            for problem in self.library.news():
                self.complain(problem)

    def repaint(self) -> None:
        """Note a change that shows but has marked no node, as a caret's move."""
        self.version = next(_VERSIONS)

    def open(self, name: str, props: dict[str, Any]) -> Screen:
        """Return a screen as its markup makes it. It is not on the stack yet."""
        from talos.ui.screen import Screen  # which loads the layout engine

        if name not in self.registered:
            hint = suggest(name, self.registered).lstrip("; ") or "list it in the scene's meta.ui.screens"
            raise RefusedError("ui.screen.unknown", f'there is no screen "{name}"', hint)
        screen = Screen(self, name, self.library.parse(name), props)
        self._dress(screen)
        return screen

    def push(self, name: str, props: dict[str, Any], replace: bool = False) -> None:
        """Put a screen on top, or in the top one's place."""
        staying = self.screens[:-1] if replace else self.screens
        if any(screen.name == name for screen in staying):
            raise RefusedError("ui.screen.duplicate", f'"{name}" is on the stack already', "pop it first")
        screen = self.open(name, props)
        replaced = self.screens[-1].name if replace and self.screens else None
        self.screens = [*staying, screen]
        screen.follow()
        self._restack("replaced" if replaced else "pushed", screen, replaced)

    def remove(self, screen: Screen, why: str | None = None) -> None:
        """Take a screen off the stack."""
        self.screens = [each for each in self.screens if each is not screen]
        self._restack("popped", screen, why)

    def redress(self) -> None:
        """Show a new theme or locale."""
        for screen in self.screens:
            self._dress(screen)
            screen.speak(everywhere=True)
            for node in screen.nodes:
                if node.widget is not None:
                    node.widget.localised()
        self.repaint()

    def refresh(self) -> None:
        """Have every binding look at its field again."""
        self._spoken = self._followed = None
        self.repaint()

    def move_focus(self, node: Node | None) -> None:
        self.focusing.move(node)

    def press(self, node: Node) -> None:
        """Do what a click on a node does."""
        if node.widget is None:
            self.activated(node)
        else:
            node.widget.activate()

    def activated(self, node: Node) -> None:
        """Tell of a press, and open or close the screens that the node's markup names."""
        self._raise("activated", node, node.role not in ("checkbox", "radio", "select", "slider", "textfield"))
        screen, opens = self.screen_of(node), node.attributes.get("opens")
        closes = "closes" in node.attributes and screen is not None
        try:
            if opens:
                self.push(opens, {}, replace=closes and screen is self.screens[-1])
            if closes and screen is not None and screen in self.screens:
                self.remove(screen)
        except RefusedError as error:
            self.refused(error)

    def changed(self, node: Node) -> None:
        """Tell of a value that the player has changed, and write it to the HUD field that it is bound to."""
        if (field := node.attributes.get("bind")) and (screen := self.screen_of(node)) is not None:
            self._game.hud._put(field, node.widget.value)
            screen.seen.setdefault(node.id, {})["value"] = node.widget.value  # or its echo would move the caret
        self._raise("changed", node, node.role != "textfield")

    def submitted(self, node: Node) -> None:
        self._raise("submitted", node, True)

    def scrolled(self, node: Node) -> None:
        self.tell("scrolled", node)

    def emit(self, node: Node, name: str, data: dict[str, Any]) -> None:
        """Raise an event of the game's on a node's behalf. Its data also says which node, and which item of a list."""
        data = {"id": node.qualified, "screen": node.screen, **data}
        if (screen := self.screen_of(node)) is not None and (item := screen.item_of(node)) is not None:
            data["index"], data["item"] = item
        self._game.events._record(UiRecord, "emitted", node.screen, node.qualified, name)
        shown = {key: node.masked(value) if key == "value" else value for key, value in data.items()}
        self._game.events._record(CustomRecord, name, without_blanks(checked(name, shown)))
        self._game.events._queued.append(Message(name, checked(name, data)))

    def tell(self, what: str, about: Node | Screen, value: Any = None, message: str | None = None) -> None:
        """Record what has happened, and let behaviours hear of it as "ui.<what>"."""
        screen, id = (about.screen, about.qualified) if isinstance(about, Node) else (about.name, None)
        shown = about.masked(value) if isinstance(about, Node) else value
        self._game.events._record(UiRecord, what, screen, id, None, shown, message)
        if what in _HEARD:
            data = {"screen": screen, "id": id, "value": value, "message": message}
            self._game.events._queued.append(Message(f"ui.{what}", plain(data, what)))
        if self.heard is not None and id is not None:
            self.heard.append((what, id))

    def complain(self, problem: str) -> None:
        self._game.events._record(UiRecord, "diagnostic", None, None, None, None, problem)

    def refused(self, error: RefusedError) -> None:
        self._game.events._record(UiRecord, "refused", None, None, error.refusal.code, None, str(error))

    def copy(self, text: str) -> None:
        self.clipboard = text
        if self.at_devices and (system := self._system_clipboard()) is not None:
            system[1](text)

    def paste(self) -> str:
        if not self.at_devices:
            return self.clipboard
        system = self._system_clipboard()
        pasted = self._game.outside("talos.clipboard", lambda: system[0]() if system else None)
        return self.clipboard if pasted is None else str(pasted)

    def _raise(self, what: str, node: Node, emits: bool) -> None:
        value = plain(None if node.widget is None else node.widget.value, node.qualified)
        value = node.attributes.get("value") if value is None else value
        self.tell(what, node, value)
        if emits and (name := node.attributes.get("emit")):
            self.emit(node, name, {"value": value})

    def _dress(self, screen: Screen) -> None:
        screen.root.set_attribute("data-theme", self.theme)
        screen.root.set_attribute("data-locale", self.locale)

    def _restack(self, what: str, screen: Screen, message: str | None) -> None:
        self.tell(what, screen, message=message)
        self.repaint()
        self.settle()
        if not screen.click_through or (self.focus is not None and self.screen_of(self.focus) is None):
            self.held = self.listening = None
            self.pointer.cancel()
            self.focusing.enter()
        if self.popup is not None and self.screen_of(self.popup) is None:
            self.popup = None
        if self.blocking and what != "popped":
            self._game.input.release_all()

    def _hold_the_game(self) -> None:
        game, wanted = self._game, self.wanted_context
        game._covered = any(screen.pauses for screen in self.screens)
        # A context that the map lacks would leave the player with no controls, so the one that is live stays.
        known = (each.context for each in reversed(self.screens) if not each.click_through)
        context = next((name for name in known if name in game.input._map.contexts), None)
        if context != self.context:
            game.input._swap(self.context, context)
            self.context = context
            game.events._record(UiRecord, "context", None, None, game.input._next_context, None, wanted)
