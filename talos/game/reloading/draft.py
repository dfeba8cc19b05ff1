"""Reads a project's edited files beside the running game, which nothing here touches."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from talos.assets.images import Image
from talos.assets.store import Assets
from talos.game.library import Level, Library, Setup
from talos.scene.meta import Meta
from talos.scene.reading import Problems

if TYPE_CHECKING:
    from talos.game.game import Game
    from talos.ui.plugin import UiPlugin

_LINE = re.compile(r":\d+(?=: )")


@dataclass(frozen=True)
class Version:
    """A project as it was read at one time: its code, the running scene, and the `setup` of a file run alone."""

    library: Library
    level: Level
    bare: Level
    setup: Setup | None

    @staticmethod
    def running(game: "Game") -> "Version":
        """Return the one that a game is playing."""
        library = game._library
        return Version(library, game._level, game._bare, library.script_setup)


def draft(game: "Game", library: Library, changed: Collection[str], held: Collection[str]) -> Version:
    """Read the project through a new `library`. Raises one `TalosError` that names every mistake.

    The edits of `held` are left out. It has any of the changed code, and either all the other files or none.
    """
    old, problems = game._level, Problems()
    library.modules.texts.update({name: text for name, text in game._modules.texts.items() if name in held})
    library.modules.mentions.update(game._modules.mentions)  # so that no subsystem in use is left asleep
    for relative in game._modules.files:
        if (game.project.root / relative).is_file():
            with problems.at(""):
                library.modules.load(relative)
    problems.raise_any()
    if game._library.script is not None:
        library.adopt(game._library.script)
    if old.scene.path is None and old.setup is None:
        level = library.empty(old.scene.meta)
    else:
        only_code = all(name.endswith(".py") for name in changed)  # which spares reading every model again
        level = library.read(old.scene.path, problems, old.scene if only_code else None)
    problems.raise_any()
    if level.scene.assets is not game.assets:
        _check_assets(game.assets, level.scene.assets, changed, problems)
    _check_ui(game, level.scene.meta, [*changed, *held], problems)  # screens are always read from disk
    problems.raise_any()
    return Version(library, level, library.empty(game._bare.scene.meta), library.script_setup)


def _check_assets(old: Assets, new: Assets, changed: Collection[str], problems: Problems) -> None:
    """Read now what code has named in play, and refuse the damaged images that a fresh start only warns of."""
    for kind, path in old._files:
        if path.is_file():
            with problems.at(""):
                loaded = new._load(f"./{new._relative(path)}", kind)
                if isinstance(loaded, Image) and loaded.name in changed:
                    with problems.at(loaded.name):
                        loaded.decode()
    for warning in new._warnings:
        if warning not in old._warnings and warning.partition(": ")[0] in changed:
            problems.add("", warning.removesuffix("; drawing without it"))


def _check_ui(game: "Game", meta: Meta, changed: Collection[str], problems: Problems) -> None:
    """The UI plays on past what is wrong in its files, so only the mistakes that an edit has brought count."""
    if meta.ui is None:
        return
    from talos.ui.library import Library as Screens

    screens = Screens(game.project.root, meta)
    screens.prepare()
    plugin = cast("UiPlugin | None", game._plugins.get("ui"))
    known = {_LINE.sub("", problem) for problem in plugin.ui.problems} if plugin else set()
    for problem in screens.problems:
        if _LINE.sub("", problem) not in known and problem.partition(":")[0] in changed:
            problems.add("", problem)
