"""Watches a game as a run does, but with the test at the controls."""

import pytest

from talos.playtest.checks import checks_for


@pytest.fixture
def watch():
    """A function that steps a game under the checks, and returns the distinct faults."""

    def watch(game, ticks=30, each=lambda: None, pictures=False):
        checks = checks_for(game, pictures)
        faults = [fault for check in checks for fault in check.start(game)]
        for tick in range(1, ticks + 1):
            each()
            game.step()
            faults += [fault for check in checks if tick % check.every == 0 for fault in check.look(game)]
        return list({(fault.code, fault.key): fault for fault in reversed(faults)}.values())[::-1]

    return watch
