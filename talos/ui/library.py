"""A scene's screens, stylesheets, fonts and strings. A screen's file is read again each time that it is opened."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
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
    from talos.ui.markup import Parsed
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
    def _parse(self) -> Callable[[str, str, str], Parsed]:
        """Parses only text that has changed, since each push and each restore reads a screen again."""
        from talos.ui.markup import parse_screen

        return lru_cache(2 * len(self.settings.screens))(parse_screen)

    @cached_property
    def fonts(self) -> Fonts:
        from talos.ui.layout.fonts import Fonts

        return Fonts(self.folder, self.styler.fonts)

    @cached_property
    def themes(self) -> list[str]:
        """Those that the stylesheets select, a screen's own among them."""
        own = (sheet for name in self.settings.screens for sheet in self.parse(name).sheets)
        return sorted({"default", *self.styler.themes, *(name for sheet in own for name in sheet.themes)})

    @property
    def problems(self) -> list[str]:
        """What is wrong in the files, each with its place."""
        if not (self.settings.screens or self.settings.styles):
            return []
        flaws = list(self.setting_flaws())
        return list(dict.fromkeys([*self._problems, *self.styler.problems, *self.fonts.problems, *flaws]))

    def setting_flaws(self) -> Iterator[str]:
        """Yield what is wrong with the theme and the locale that the scene starts in."""
        theme, locale = self.settings.theme, self.settings.locale
        if theme not in self.themes:
            yield f'meta.ui.theme: no stylesheet has "{theme}"{suggest(theme, self.themes)}'
        if not self.strings.resolves(locale):
            yield f'meta.ui.locale: meta.strings has nothing in "{locale}"{suggest(locale, self.strings.locales[1:])}'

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
        """Return a screen as its file has it now. The tree is shared, so change only a copy."""
        from talos.ui.markup import read_screen

        parsed = read_screen(self.folder, self.settings.screens[name], name, self._parse)
        self._problems = list(dict.fromkeys([*self._problems, *parsed.problems]))
        return parsed.root
