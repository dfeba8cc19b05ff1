"""Starts a game from a scene's document, saved or not, without touching the scene's file."""

import json
import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from talos import client
from talos.agents.editing.checker import UNTITLED
from talos.agents.editing.editor import Editor
from talos.agents.jail import inside
from talos.agents.playing.run import Changes, Run
from talos.client import GameEndedError, RemoteGame
from talos.core.files import write_atomically
from talos.errors import TalosError
from talos.scene.project import DRAFTS

Document = Mapping[str, Any]

_SAVES = ".talos/userdata"  # so that an agent's play never replaces a person's saved games
_TELLING = {"PYTHONFAULTHANDLER": "1"}  # so that a crash in native code still names a line of Python


def start(editor: Editor, seed: int | None, window: bool) -> Run:
    """Launch the edit world, paused. A project that is all code, and has no scene open, is launched as it is."""
    root = editor.require_project().root
    changes = Changes(root)  # before the game reads anything, so that no edit falls between the two
    with ExitStack() as afterwards:
        path = afterwards.enter_context(_playable(editor))
        env = {
            **_TELLING,
            "TALOS_DATA_DIR": os.environ.get("TALOS_DATA_DIR") or str(root / _SAVES),
        }
        with _explained("the game did not start"):
            if window:  # which shows the game between calls too, so it has to notice changed files by itself
                game = client.launch(path, seed=seed, window=True, session=None, flags=["--watch"], env=env)
            else:
                game = client.launch(path, seed=seed, env=env)
        return Run(game, afterwards.pop_all(), changes, editor.dirty)


@contextmanager
def posed(editor: Editor, document: Document | None = None) -> Iterator[RemoteGame]:
    """Yield the edit world, or else `document` in its place, as a game at frame 0 that saves nothing for good."""
    with _playable(editor, document) as path, TemporaryDirectory(prefix="talos-") as saves:
        with _explained("the scene could not be shown"):
            game = client.launch(path, env={**_TELLING, "TALOS_DATA_DIR": saves})
        with game:
            yield game


@contextmanager
def _playable(editor: Editor, document: Document | None = None) -> Iterator[Path]:
    project = editor.require_project()
    if document is None and editor.scene is None and project.scene is None and project.entry and not editor.dirty:
        yield project.root
    elif document is None and editor.scene is not None and editor.on_disk:
        yield project.root / editor.scene
    else:
        text = json.dumps(editor.document if document is None else document)
        folder = inside(project.root, f"{DRAFTS}/{secrets.token_hex(4)}")
        try:
            write_atomically(draft := folder / (editor.scene or UNTITLED), text.encode())
            yield draft
        finally:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except GameEndedError as error:
        raise TalosError(f"{what}; mend this and try again: {error}") from None
