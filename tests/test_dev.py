"""dev.py, with the commands that it would run written down instead."""

import importlib.util
import os
import shutil
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]


@pytest.fixture
def dev(tmp_path):
    """dev.py, imported from a checkout that has no virtual environment."""
    (tmp_path / "talos").mkdir()
    for name in ("dev.py", "setup.cfg", "pyproject.toml", "talos/version.py"):
        shutil.copyfile(CHECKOUT / name, tmp_path / name)
    spec = importlib.util.spec_from_file_location("dev", tmp_path / "dev.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.ran, module.status = [], 0

    def run(*command):
        module.ran.append(" ".join(map(str, command)))
        return module.status

    module.run, module.run_aside = run, lambda *command: (run(*command), f"{command[2]} has spoken\n")
    module.VENV.mkdir()
    return module


def test_it_installs_again_only_for_the_tools_or_for_new_metadata(dev):
    for tools in (False, False, True, False, True):
        dev.install_talos(tools=tools)
    assert [command.split()[-1] for command in dev.ran] == [".", ".[dev]"]
    (dev.ROOT / "setup.cfg").write_text("[metadata]\n")
    dev.install_talos(tools=True)
    assert len(dev.ran) == 3


def test_an_install_that_failed_is_tried_again(dev):
    dev.status = 1
    with pytest.raises(dev.SetupError, match="pip"):
        dev.install_talos(tools=False)
    dev.status = 0
    dev.install_talos(tools=False)
    assert len(dev.ran) == 2


def test_a_half_made_environment_is_made_again(dev):
    dev.make_venv()
    assert dev.ran[-1].endswith(f"-m venv --clear {dev.VENV}")


@pytest.mark.skipif(not shutil.which("apt-get"), reason="only on Debian and Ubuntu")
@pytest.mark.parametrize("user", [0, 1000])
def test_missing_libraries_are_installed_with_the_right_and_named_without_it(dev, user, monkeypatch, capsys):
    monkeypatch.setattr(os, "geteuid", lambda: user)
    dev.succeeds = lambda *command: False
    dev.is_installed = lambda package: package == "libgl1"
    dev.install_system_packages("libgl1", "xvfb")
    assert any(command.endswith("--no-install-recommends xvfb") for command in dev.ran) == (user == 0)
    assert ("sudo apt-get install xvfb\n" in capsys.readouterr().err) == (user != 0)


def test_every_check_runs_though_one_fails(dev, capsys):
    dev.set_up, dev.status = lambda *packages, tools: None, 1
    assert dev.test([]) == 1
    out, err = capsys.readouterr()
    assert "failed: ruff check, ruff format, mypy, import-linter, pytest" in err and "mypy has spoken" in out
