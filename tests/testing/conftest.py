import sys
from textwrap import dedent

import pytest


class Suite:
    """The yard with tests of its own, which pytest runs in this process."""

    def __init__(self, root, capsys):
        self.root, self._capsys = root, capsys
        (root / "tests").mkdir()
        settings = root / "talos.toml"
        settings.write_text(settings.read_text().replace("640", "64").replace("360", "36"))
        (root / "pytest.ini").write_text("[pytest]\naddopts = --import-mode=importlib --strict-markers")

    def write(self, source):
        (self.root / "tests/test_it.py").write_text("import pytest, talos\n" + dedent(source), encoding="utf-8")

    def run(self, *flags):
        """Return the exit status and the output."""
        self._capsys.readouterr()
        off = ("cacheprovider", "faulthandler", "unraisableexception")
        plugins = ["--disable-plugin-autoload", "-ptalos.testing", *(f"-pno:{name}" for name in off)]
        try:
            status = pytest.main(
                [*plugins, "--capture=sys", f"--basetemp={self.root.parent / 'temp'}", *map(str, flags)]
            )
        finally:
            for name in [name for name in sys.modules if name.endswith("tests.test_it")]:
                del sys.modules[name]
        return status, self._capsys.readouterr().out


@pytest.fixture
def suite(yard, capsys, monkeypatch):
    monkeypatch.chdir(yard)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    return Suite(yard, capsys)
