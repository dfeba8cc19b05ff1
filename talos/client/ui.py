"""`game.ui` of a served game."""

from collections.abc import Mapping, Sequence
from typing import Any

from talos.client.connection import Connection
from talos.client.values import Words, many
from talos.core.input.gestures import Direction, UiEvent
from talos.errors import TalosError
from talos.ui.outcome import Outcome, RefusedError, is_mistake
from talos.wire import UiNodeView, UiScreensView, UiTreeView


class RemoteUi:
    """Each verb returns an `Outcome`, which is false if the state of the UI forbade it.

    As in-process, a name that nothing answers to raises `TalosError`.
    """

    def __init__(self, api: Connection) -> None:
        self._api = api

    @property
    def stack(self) -> list[str]:
        """The names of the screens that are up, bottom first."""
        return [screen.name for screen in self.screens().stack]

    @property
    def top(self) -> str | None:
        return next(reversed(self.stack), None)

    @property
    def focused(self) -> str | None:
        """The qualified id of the node that has the focus."""
        return next((node.id for node in self.nodes() if node.focused), None)

    @property
    def theme(self) -> str:
        return self.screens().theme

    @property
    def scale(self) -> float:
        return self.screens().scale

    @property
    def locale(self) -> str:
        """The base locale is ""."""
        return self.screens().locale

    @property
    def themes(self) -> list[str]:
        return list(self.schema()["themes"])

    @property
    def locales(self) -> list[str]:
        return list(self.schema()["locales"])

    def screens(self) -> UiScreensView:
        """Return the stack with each screen's flags and props, and the UI's settings."""
        return self._api.get("/ui/screens", UiScreensView)

    def nodes(
        self, id: Words = (), *, screen: Words = (), role: Words = (), visible: bool | None = None
    ) -> list[UiNodeView]:
        """Return the nodes that match, back to front, as of one frame."""
        shown = None if visible is None else int(visible)
        return self._api.get("/ui", UiTreeView, id=many(id), screen=many(screen), role=many(role), visible=shown).nodes

    def node(self, id: str) -> UiNodeView:
        """Return the one node that answers to an id."""
        found = self.nodes(id) if id else []
        if len(found) > 1:
            raise TalosError(f'several screens have a node "{id}"; say {" or ".join(node.id for node in found)}')
        if not found:
            raise TalosError(f'no screen on the stack has a node "{id}"; ui.nodes() lists those that there are')
        return found[0]

    def schema(self) -> dict[str, Any]:
        """Return all that the UI supports: tags, properties, selectors, themes, locales and the rest."""
        return self._api.get("/ui/schema", dict[str, Any])

    def push(self, screen: str, props: Mapping[str, object] | None = None) -> Outcome:
        """Put a screen on top. Its markup reads `props` by name."""
        return self._do("push", screen=screen, props=props)

    def replace(self, screen: str, props: Mapping[str, object] | None = None) -> Outcome:
        """Put a screen in the top one's place."""
        return self._do("push", screen=screen, props=props, replace=True)

    def pop(self) -> Outcome:
        """Take away the top screen."""
        return self._do("pop")

    def activate(self, id: str) -> Outcome:
        """Click the middle of a node, if a player could."""
        return self._do("activate", id=id)

    def focus(self, id: str) -> Outcome:
        """Move the focus to a node, if Tab could."""
        return self._do("focus", id=id)

    def navigate(self, direction: Direction) -> Outcome:
        """Press a direction, as on a gamepad."""
        return self._do("focus", direction=direction)

    def input(self, events: Sequence[UiEvent | Mapping[str, object]]) -> Outcome:
        """Carry out up to 64 events, such as `{"type": "key", "key": "enter"}`, in order."""
        return self._do("input", events=events)

    def set_theme(self, theme: str) -> Outcome:
        return self._do("theme", theme=theme)

    def set_scale(self, scale: float) -> Outcome:
        return self._do("scale", scale=scale)

    def set_locale(self, locale: str) -> Outcome:
        return self._do("locale", locale=locale)

    def _do(self, route: str, **body: object) -> Outcome:
        outcome = self._api.post(f"/ui/{route}", body, Outcome)
        if (refused := outcome.refused) is not None and is_mistake(refused.code):
            raise RefusedError(refused.code, refused.message, refused.next)
        return outcome
