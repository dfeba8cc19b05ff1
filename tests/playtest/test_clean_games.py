"""The sample games and the templates have no fault that a short playtest can find."""

from pathlib import Path

import pytest

from talos.playtest.run import play_run
from talos.playtest.spec import RunSpec

ROOT = Path(__file__).parents[2]
PROJECTS = sorted(
    each.parent for folder in ("games", "talos/cli/templates") for each in (ROOT / folder).glob("*/talos.toml")
)


@pytest.mark.parametrize("folder", PROJECTS, ids=lambda folder: folder.name)
def test_a_game_comes_out_clean(folder):
    result = play_run(RunSpec(str(folder), run=9, seconds=8, pictures=False))  # one that is played twice
    assert [finding.message for finding in result.findings] == [] and result.seconds == pytest.approx(8, abs=0.1)
