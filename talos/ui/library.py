"""A scene's screens, stylesheets, fonts and strings. A screen's file is read again each time that it is opened."""

from __future__ import annotations

from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from talos.errors import suggest
from talos.scene.screens import UiSettings
from talos.ui.strings import Strings

if TYPE_CHECKING:
    from talos.scene.meta import Meta
    from talos.ui.css.styler import Styler
    from talos.ui.layout.fonts import Fonts
    from talos.ui.node import Node


class Library:
    """A game that shows no screen imports no parser and no layout engine through this."""

    def __init__(self, folder: Path, meta: Meta) -> None:
        self.folder = folder
        self.settings = meta.ui or UiSettings()
        self.strings = Strings(meta.strings)
        self._problems: list[str] = []
        self._told: set[str] = set()

    @cached_property
    def styler(self) -> Styler:
        from talos.ui.css.sheet import read_stylesheet
        from talos.ui.css.styler import Styler

        return Styler([read_stylesheet(self.folder, path) for path in self.settings.styles])

    @cached_property
    def fonts(self) -> Fonts:
        from talos.ui.layout.fonts import Fonts

        return Fonts(self.folder, self.styler.fonts)

    @cached_property
    def themes(self) -> list[str]:
        return sorted({"default", *self.styler.themes})

    @property
    def problems(self) -> list[str]:
        """What is wrong in the files, each with its place."""
        if not (self.settings.screens or self.settings.styles):
            return []
        found = [*self._problems, *self.styler.problems, *self.fonts.problems]
        theme, locale = self.settings.theme, self.settings.locale
        if theme not in self.themes:
            found.append(f'meta.ui: no stylesheet has the theme "{theme}"{suggest(theme, self.themes)}')
        if not self.strings.resolves(locale):
            found.append(f'meta.ui: the strings have no locale "{locale}"{suggest(locale, self.strings.locales[1:])}')
        return list(dict.fromkeys(found))

    def note(self, problem: str) -> None:
        """Add a problem that showed only in play, such as an image that code has named."""
        if problem not in self._problems:
            self._problems.append(problem)

    def news(self) -> list[str]:
        """Return the problems that this has not returned before."""
        fresh = [problem for problem in self.problems if problem not in self._told]
        self._told.update(fresh)
        return fresh

    def prepare(self) -> None:
        """Read and import all that a screen needs, so that the first to be pushed does not hold up play."""
        for name in self.settings.screens:
            self.parse(name)
        if self.settings.screens:
            import_module("talos.ui.screen")

    def parse(self, name: str) -> Node:
        """Return a new tree of a screen."""
        from talos.ui.markup import read_screen

        parsed = read_screen(self.folder, self.settings.screens[name], name)
        self._problems = list(dict.fromkeys([*self._problems, *parsed.problems]))
        return parsed.root
