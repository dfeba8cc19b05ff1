"""A change of scene that a tool asks for: it comes at once, and each way of failing has a code."""

from pathlib import PurePosixPath, PureWindowsPath
from typing import TYPE_CHECKING, Literal

from talos.errors import TalosError

if TYPE_CHECKING:
    from talos.game.game import Game

Code = Literal["scene-missing", "scene-path-refused", "scene-invalid", "scene-no-root", "scene-load-failed"]


class SceneError(TalosError):
    """A scene was refused, and the one that was running still is. The message begins with `code`."""

    def __init__(self, code: Code, cause: object) -> None:
        super().__init__(f"{code}: {cause}")
        self.code = code


def switch_scene(game: "Game", path: str) -> None:
    """Start a scene of the project, as `session.load_scene` does with no fade. Raises `SceneError`."""
    if not game._has_root:
        raise SceneError("scene-no-root", "this game has no project to read scenes from; start it with talos.load")
    _check_path(game, path)
    try:
        game.project.scene_file(path)
    except TalosError as error:
        raise SceneError("scene-missing", error) from None
    try:
        level = game._library.level(path)
    except TalosError as error:
        raise SceneError("scene-invalid", error) from None
    loads = game.input._loads
    try:
        game._session.scenes.enter(level)
    except TalosError as error:
        game.history._overlook(loads)  # it was put back as it was, so its past still leads to it
        raise SceneError("scene-load-failed", error) from None


def _check_path(game: "Game", path: str) -> None:
    root, inside = game.project.root, False
    if path and "\\" not in path and not (PurePosixPath(path).is_absolute() or PureWindowsPath(path).drive):
        try:
            inside = (root / path).resolve().is_relative_to(root)
        except (OSError, ValueError, RuntimeError):
            inside = False
    if not inside:
        cause = f"{path!r} is not a path inside the project; give one from its root, such as scenes/main.scene.json"
        raise SceneError("scene-path-refused", cause)
