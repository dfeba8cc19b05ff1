"""Lays out a scene's screens in each locale, apart from the game, and reports what does not fit or is out of reach.

Every screen is judged as its markup has it, whether or not a bot opens it, and again as play fills it in.
"""

import re
from collections.abc import Iterator
from functools import cached_property

import msgspec

from talos.errors import TalosError
from talos.game.game import Game
from talos.game.loading import load_for_replay
from talos.playtest.checks.fitting import overflows
from talos.playtest.checks.naming import original
from talos.playtest.checks.reaching import unreachable
from talos.playtest.evidence import photograph
from talos.playtest.findings import Check, Code, Fault, Known
from talos.ui import saving
from talos.ui.layout.geometry import Rect
from talos.ui.library import Library
from talos.ui.node import Node
from talos.ui.screen import Screen
from talos.ui.ui import Ui

_BLANK = re.compile(r"\{([\w.-]+)\}")
_DIGIT = re.compile(r"\d")
_MOST_FILLINGS = 12  # of one screen in a run, so that a ticker does not have it laid out for ever
_QUOTED = 40  # characters


class Screens(Check):
    """A fault is a box that is too small or a thing that is in the way, however many nodes and locales suffer by it."""

    every = 10

    def __init__(self, game: Game, pictures: bool, known: Known) -> None:
        self._library = Library(game.project.root, game.meta)
        self._pictures, self._known, self._version = pictures, known, 0
        self._fillings: dict[str, set[int]] = {}
        self._said: set[tuple[Code, str]] = set()

    def start(self, game: Game) -> Iterator[Fault]:
        for name in game.ui._live.registered:
            bare = saving.SavedScreen(name, {}, None, {}, {}, {}, [])
            yield from self._judge(game, bare, None)

    def look(self, game: Game) -> Iterator[Fault]:
        live = game.ui._live
        if live.version == self._version or live.popup is not None or live.pointer.holder is not None:
            return
        stack = [(screen, screen.nodes) for screen in live.screens]
        if any(node.transitions for _, nodes in stack for node in nodes):
            return
        self._version = live.version
        for index, (screen, nodes) in enumerate(stack):
            seen, filling = self._fillings.setdefault(screen.name, set()), _filling(live, nodes)
            if filling not in seen and len(seen) < _MOST_FILLINGS:
                seen.add(filling)
                yield from self._judge(game, saving.save(live).screens[index], live.locale)

    @cached_property
    def _stand_in(self) -> Game:
        """Hears the events of a UI that is only being tried, which the game must not."""
        return Game()

    def _judge(self, game: Game, saved: saving.SavedScreen, shown_in: str | None) -> Iterator[Fault]:
        """`shown_in` is the locale in which the game has this very screen up, if it has."""
        stand_in, live = self._stand_in, game.ui._live
        stand_in.hud._replace(game.hud._exposed())
        spare = Ui(stand_in, self._library, lambda: None)
        # The scale is the scene's: how far a player may turn it up is for the game to say, and to test.
        spare.theme, spare.window = live.theme, live.window
        for locale in sorted(live.locales, key=lambda each: each != live.locale):
            spare.locale = locale
            screen = _put_up(spare, saved)
            state = saving.save(spare) if self._pictures else None
            for code, key, message in _flaws(spare, screen):
                if (code, key) not in self._said:
                    self._said.add((code, key))
                    needless = locale == shown_in or (code, key) in self._known
                    picture = None if state is None or needless else _picture(game, state)
                    yield Fault(code, message, key, picture=picture)
        stand_in.events._queued.clear()


def _filling(ui: Ui, nodes: list[Node]) -> int:
    """Tell apart the states of a screen that may be laid out otherwise. A number that only counts on is no new one."""
    shown = [(node.id, _DIGIT.sub("0", node.text), node.classes) for node in nodes if node.box and not node.part]
    return hash((ui.theme, *shown))


def _put_up(spare: Ui, saved: saving.SavedScreen) -> Screen:
    """Show one screen alone. A blank that nothing has filled yet gets a short number, rather than its own name."""
    saved = msgspec.msgpack.decode(msgspec.msgpack.encode(saved), type=saving.SavedScreen)  # shares nothing with play
    spare.screens = []
    saving.load(spare, msgspec.structs.replace(saving.save(spare), screens=[saved], focus=None))
    [screen] = spare.screens
    if blanks := {name: 0 for node in screen.nodes for name in _BLANK.findall(node.text)}:
        screen.props = blanks | screen.props
        spare.redress()
    screen.follow()
    spare.settle()
    for node in screen.nodes:  # what a binding has just set is to be judged where it ends up
        if node.transitions:
            node.transitions.clear()
            node.restyle()
    spare.settle()
    return screen


def _flaws(ui: Ui, screen: Screen) -> list[tuple[Code, str, str]]:
    """Return each fault's code, key and message."""
    media, file = ui.media, screen.root.file
    setting = f"at {ui.window.width}x{ui.window.height}" + (f', in the locale "{ui.locale}"' if ui.locale else "")
    spills = list(overflows(screen, Rect(0, 0, media.width, media.height)))
    missed = list(unreachable(ui, screen))
    flaws: list[tuple[Code, str, str]] = []
    for control, culprit, why in missed:
        message = f"{file}:{control.line}: {setting}, a player cannot reach {_named(control)}: {why}"
        flaws.append(("ui-unreachable", f"{file}:{original(culprit)}", message))
    lost = {node for each in missed for node in each.control.walk()}
    blamed = {each.culprit for each in missed}  # a box that cuts one control off wholly cuts the next in part
    for node, holder, pixels in spills:
        if node not in lost and ("window" if holder.parent is None else holder.id) not in blamed:
            room = "the window" if holder.parent is None else "its own box" if holder is node else f'"{holder.id}"'
            message = (
                f"{file}:{node.line}: {setting}, {_named(node)} sticks out of {room} by {pixels:.0f} pixels; "
                "give it more room, or let it wrap, scroll or end in an ellipsis"
            )
            flaws.append(("ui-overflow", f"{file}:{original(holder.id)}", message))
    return flaws


def _named(node: Node) -> str:
    text = " ".join(node.text.split())
    text = f"{text[:_QUOTED]}…" if len(text) > _QUOTED else text
    name = f'<{node.tag} id="{node.id}">' if "id" in node.attributes else f"<{node.tag}>"
    return f'{name} ("{text}")' if text else name


def _picture(game: Game, state: saving.Saved) -> bytes | None:
    """Return a PNG of the scene with a screen up that the game is not showing, or None if nothing can draw here."""
    if game.scene_path is None:
        return None
    try:
        with load_for_replay(game.project.root / game.scene_path, game.seed) as other:
            other.hud._replace(game.hud._exposed())
            saving.load(other.ui._live, state)
            return photograph(other)
    except TalosError:
        return None
