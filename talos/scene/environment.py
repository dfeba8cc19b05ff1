"""`game.environment`: the sky, sun, fog and effects as they are now, which start as the scene's and can be changed."""

import re
from collections.abc import Mapping
from typing import Any, cast

import msgspec

from talos.assets.files import MissingFileError
from talos.assets.reading import convert
from talos.assets.store import Assets
from talos.core.app import App
from talos.core.closed import Closed
from talos.core.plugin import Plugin
from talos.errors import TalosError, suggest
from talos.scene.look import Effect, Environment, Fog, ShaderEffect, Sky, Sun

# A field sent with no kind means the kind that it belongs to.
_IMPLIED = {"asset": "hdr", "atmosphere": "atmosphere", "color": "color", "preset": "procedural"}


class LiveEnvironment(Closed):
    """Read `sky`, `sun`, `fog` and `effects`; change them with `set` and `effect`. Snapshots hold the changes."""

    _instead = "use environment.set(sky=, sun=, fog=, effects=)"

    def __init__(self, app: App) -> None:
        self._app = app
        self._authored = self._current = Environment()
        self._untried: Environment | None = None  # as it was before something outside the game first changed it

    @property
    def sky(self) -> Sky:
        return self._current.sky

    @property
    def sun(self) -> Sun:
        return self._current.sun

    @property
    def fog(self) -> Fog:
        return self._current.fog

    @property
    def effects(self) -> tuple[Effect, ...]:
        return self._current.effects

    def set(self, **parts: object) -> list[str]:
        """Merge dicts into `sky`, `sun` and `fog`, or replace the list of `effects`. Return the parts that changed.

        None puts a field back to its default. Raises TalosError, and changes nothing, if any field is wrong.
        """
        before, self._current = self._current, merged(self._current, parts, self._app.assets)
        app = self._app
        if self._untried is None and not app._ticking and app._owner is app:
            self._untried = before
        return before.differences(self._current)

    def effect(self, name: str, on: bool = True, /, **fields: object) -> None:
        """Add or adjust a built-in effect, or a shader by its path, whose `fields` are uniforms; or take it off."""
        effects = msgspec.to_builtins(list(self.effects))
        kinds = ("bloom", "vignette", "grade")
        shader = name not in kinds
        if shader and "." not in name and name not in self._app.assets._declared:
            raise TalosError(f'there is no effect "{name}"{suggest(name, kinds)}')
        found = next((each for each in effects if each.get("path", each["kind"]) == name), None)
        if found is None:
            found = {"kind": "shader", "path": name, "uniforms": {}} if shader else {"kind": name}
            effects.append(found)
        (found["uniforms"] if shader else found).update(fields)
        self.set(effects=[each for each in effects if on or each is not found])

    def reset(self) -> None:
        """Go back to the scene's own environment."""
        self._current, self._untried = self._authored, None

    def _end_trial(self) -> None:
        """Take back what has been set from outside the game, as every reload does."""
        if self._untried is not None:
            self._current, self._untried = self._untried, None


class EnvironmentPlugin(Plugin):
    """Saves the environment, when it is not the scene's own."""

    name = "environment"

    def build(self, game: App) -> None:
        self.handle = LiveEnvironment(game)

    def start(self, authored: Environment) -> None:
        """Begin a scene."""
        self.handle._authored = authored
        self.handle.reset()

    def save(self) -> Environment | None:
        live = self.handle
        return None if live._current is live._authored or live._current == live._authored else live._current

    def check(self, data: Any) -> None:
        if data is not None:
            convert(data, Environment)

    def load(self, data: Any) -> None:
        self.handle._current = self.handle._authored if data is None else convert(data, Environment)


def environment_of(app: App) -> Environment:
    """Return the environment to draw."""
    plugin = cast(EnvironmentPlugin | None, app._plugins.get(EnvironmentPlugin.name))
    return Environment() if plugin is None else plugin.handle._current


def merged(environment: Environment, parts: Mapping[str, object], assets: Assets) -> Environment:
    """Return `environment` with `parts` laid over it, checked as a scene's would be."""
    try:
        changes = msgspec.to_builtins(parts, enc_hook=_plain)
    except TypeError as error:
        raise TalosError(f"environment: {error}; use numbers, text, lists and dicts") from None
    if isinstance(sky := changes.get("sky"), dict) and sky.get("kind") is None:
        implied = next((kind for field, kind in _IMPLIED.items() if sky.get(field) is not None), None)
        if implied or ("kind" in sky or sky.get(_field_of(environment.sky), True) is None):
            sky["kind"] = implied or "procedural"
    result = convert(_overlaid(msgspec.to_builtins(environment), changes), Environment)
    check_files(result, assets)
    return result


def check_files(environment: Environment, assets: Assets) -> None:
    """Raise TalosError unless the panorama and shaders named can be used. A panorama's missing file only warns."""
    if environment.sky.kind == "hdr":
        check_panorama(str(environment.sky.asset), assets)
    for effect in environment.effects:
        if isinstance(effect, ShaderEffect):
            shader = assets._load(effect.path, "shader")
            words = set(re.findall(r"\w+", shader.source))
            for name, value in effect.uniforms.items():
                if name not in words:
                    raise TalosError(f'{shader.path} has no uniform "{name}"{suggest(name, words)}')
                if not all(abs(number) < 3e38 for number in (value if isinstance(value, tuple) else [value])):
                    raise TalosError(f'{shader.path}: the uniform "{name}" is not finite; give it an ordinary number')
            if "effect" not in shader.features():
                raise TalosError(f"{shader.path}: an effect's shader defines `vec3 effect(vec2 uv)`, and this does not")


def check_panorama(name: str, assets: Assets) -> None:
    """Read an envmap, or warn that its file is missing."""
    try:
        assets._load(name, "envmap")
    except MissingFileError as error:
        assets._warn(f"{error}; the default sky stands in for it")


def _field_of(sky: Sky) -> str:
    """Return the field without which the sky is no longer of its kind."""
    return next(field for field, kind in _IMPLIED.items() if kind == sky.kind)


def _overlaid(base: object, changes: object) -> object:
    if not isinstance(changes, dict):
        return changes
    whole = dict(base) if isinstance(base, dict) else {}
    for key, value in changes.items():
        if value is None and key in whole:
            del whole[key]
        else:
            whole[key] = _overlaid(whole.get(key), value)
    return whole


def _plain(value: Any) -> object:
    """Return a vector, or a numpy array or number, as JSON would have it."""
    return value.tolist() if hasattr(value, "tolist") else list(value)
