"""`GameEnv`: a game behind Gymnasium's `reset` and `step`."""

import os
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from math import inf, isfinite
from numbers import Integral, Real
from typing import Any, Literal

import gymnasium
import numpy as np
from numpy.typing import NDArray

from talos.core.callbacks import check_callback
from talos.errors import TalosError, suggest
from talos.game import Game, Snapshot
from talos.game.library import Setup
from talos.gym.actions import Hands
from talos.gym.episodes import Episodes
from talos.gym.observations import Observation, as_observation, layout_of, space_of, state_reader

Reader = Callable[[Game], object]
_SEEDS = 1 << 63


class GameEnv(gymnasium.Env[Any, Any]):
    """A game that a policy plays through its input map. `path` is whatever `talos.load` takes.

    `observe`, `reward`, `score` and `done` are functions of the game, and must only read it. A step's reward is
    `reward(game)` plus the rise in `score(game)`; with neither, it is 1 for each goal reached. `start(game)` runs at
    each reset, and may change anything.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 15}  # noqa: RUF012  # Gymnasium declares it so

    def __init__(
        self,
        path: str | os.PathLike[str] | Setup,
        observe: Reader | Literal["state", "pixels"] = "state",
        reward: Reader | None = None,
        done: Reader | None = None,
        *,
        score: Reader | None = None,
        start: Callable[[Game], object] | None = None,
        actions: Sequence[str] | None = None,
        discrete: bool = False,
        frame_skip: int = 4,
        max_seconds: float | None = 60.0,
        pixels: tuple[int, int] = (84, 84),
        render_mode: str | None = None,
        rebuild: bool | None = None,
        strict: bool = True,
    ) -> None:
        _check_functions(observe, reward, done, score, start)
        _check_settings(frame_skip, max_seconds, pixels, render_mode)
        self.render_mode, self._frame_skip, self._start = render_mode, int(frame_skip), start
        self._reward, self._score = reward, _goals_reached if reward is None and score is None else score
        self._done = done or (lambda game: game.goals.complete)
        self._max_seconds, self._scored = inf if max_seconds is None else max_seconds, 0.0
        self._played: float | None = None  # seconds of this episode; None until there is one
        self._episodes = Episodes(path, strict, rebuild)
        try:
            self._prepare()
            game = self.game
            self._observe: Reader = (
                observe if callable(observe) else state_reader(game) if observe == "state" else partial(_see, pixels)
            )
            self._hands = Hands(game.input, actions, discrete)
            seen = as_observation(self._observe(game))
        except BaseException:
            self.close()
            raise
        if game._covered:
            warnings.warn(
                f'the screen "{game.ui.top}" holds the game still; get past it with start=lambda game: '
                'game.ui.activate("its button\'s id")',
                stacklevel=2,
            )
        self.action_space, self.observation_space, self._layout = self._hands.space, space_of(seen), layout_of(seen)
        self.metadata = {**self.metadata, "render_fps": round(1 / (game.dt * frame_skip), 3)}

    @property
    def game(self) -> Game:
        """The game of the episode in hand."""
        return self._episodes.game

    @property
    def action_names(self) -> tuple[str, ...]:
        """What each number of an action moves, such as `("move.x", "move.y", "jump")`."""
        return self._hands.names

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start an episode: from the beginning, or with `options={"snapshot": snapshot}` from that moment."""
        snapshot = _snapshot_in(options or {})
        super().reset(seed=seed)
        self._played = None
        chosen = int(self.np_random.integers(_SEEDS)) if seed is None else seed % _SEEDS
        if snapshot is None:
            self._episodes.begin(chosen)
            self._prepare()
        else:
            self._episodes.resume(snapshot if seed is None else snapshot.reseeded(chosen), chosen)
        self._hands.forget()
        self._scored, self._played = self._number("score", self._score), 0.0
        return self._observation(), self._info()

    def step(self, action: object) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Hold an action for `frame_skip` ticks, or until the tick that ends the episode."""
        if self._played is None:
            raise TalosError("there is no episode to step; call env.reset() first")
        game, terminated, truncated = self.game, False, False
        self._hands.hold(game.input, action)
        for _ in range(self._frame_skip):
            game.step()
            self._played += game.dt  # the game's own clock starts again with each scene
            terminated, truncated = bool(self._done(game)), self._played > self._max_seconds - game.dt / 2
            if terminated or truncated:
                break
        before, self._scored = self._scored, self._number("score", self._score)
        reward = self._number("reward", self._reward) + (self._scored - before)
        return self._observation(), reward, terminated, truncated and not terminated, self._info()

    def render(self) -> NDArray[np.uint8] | None:
        """With `render_mode="rgb_array"`, return what a player would see, at the size of the game's captures."""
        return np.array(self.game.capture().convert("RGB")) if self.render_mode else None

    def close(self) -> None:
        """Close the game. Closing twice is harmless."""
        self._episodes.close()

    def _prepare(self) -> None:
        if self._start is not None:
            with self.game.history._watching():
                self._start(self.game)

    def _observation(self) -> Observation:
        seen = as_observation(self._observe(self.game))
        if (layout := layout_of(seen)) != self._layout:
            raise TalosError(
                f"observe returned {layout} at frame {self.game.frame}, and {self._layout} at first; "
                "keep one shape, with zeros for what is missing"
            )
        return seen

    def _number(self, name: str, read: Reader | None) -> float:
        value = 0.0 if read is None else read(self.game)
        if not isinstance(value, Real | np.bool_) or not isfinite(value):
            raise TalosError(f"{name} returned {value!r:.80} at frame {self.game.frame}; return a finite number")
        return float(value)

    def _info(self) -> dict[str, Any]:
        return {"frame": self.game.frame}


def _goals_reached(game: Game) -> int:
    return sum(goal.reached for goal in game.goals)


def _see(size: tuple[int, int], game: Game) -> object:
    return game.capture(*size).convert("RGB")


def _snapshot_in(options: dict[str, Any]) -> Snapshot | None:
    for name in options:
        if name != "snapshot":
            raise TalosError(f'reset has no option "{name}"{suggest(str(name), ["snapshot"])}')
    snapshot = options.get("snapshot")
    if snapshot is not None and not isinstance(snapshot, Snapshot):
        raise TalosError(f"reset's snapshot comes from env.game.snapshot() or Snapshot.load, not {snapshot!r:.80}")
    return snapshot


def _check_functions(observe: object, reward: object, done: object, score: object, start: object) -> None:
    if isinstance(observe, str) and observe not in (kinds := ("state", "pixels")):
        raise TalosError(f'observe takes a function or a name, and "{observe}" is none{suggest(observe, kinds)}')
    optional = {"reward": reward, "done": done, "score": score, "start": start}
    given = {name: each for name, each in optional.items() if each is not None}
    for name, function in (given if isinstance(observe, str) else {"observe": observe, **given}).items():
        if not callable(function):
            raise TalosError(f"{name} takes a function, such as lambda game: ..., not {function!r:.80}")
        check_callback(function, ("game",))


def _check_settings(frame_skip: object, max_seconds: object, pixels: object, render_mode: object) -> None:
    if not _is_count(frame_skip):
        raise TalosError(f"frame_skip is the ticks in a step, 1 or more, not {frame_skip!r}")
    if max_seconds is not None and not (isinstance(max_seconds, Real) and float(max_seconds) > 0):
        raise TalosError(f"max_seconds is above 0, or None for no limit, not {max_seconds!r}")
    if not (isinstance(pixels, Sequence) and len(pixels) == 2 and all(map(_is_count, pixels))):
        raise TalosError(f"pixels is a width and a height, such as (84, 84), not {pixels!r}")
    if render_mode not in (None, "rgb_array"):
        raise TalosError(
            f'render_mode is "rgb_array" or None, not {render_mode!r}; for a window, wrap it in HumanRendering'
        )


def _is_count(value: object) -> bool:
    return isinstance(value, Integral) and int(value) >= 1
