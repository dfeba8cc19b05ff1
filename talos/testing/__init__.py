"""The pytest plugin. Every pytest run beside Talos imports it, so the engine loads only when a test asks for a game."""

from talos.testing.fixtures import assert_picture, game, load_game
from talos.testing.hooks import pytest_addoption as pytest_addoption
from talos.testing.hooks import pytest_collect_file as pytest_collect_file
from talos.testing.hooks import pytest_configure as pytest_configure
from talos.testing.hooks import pytest_runtest_makereport as pytest_runtest_makereport
from talos.testing.replays import assert_replay

__all__ = ["assert_picture", "assert_replay", "game", "load_game"]
