import pytest

import talos


@pytest.fixture
def world():
    return talos.World()


@pytest.fixture(params=["compiled", "python"])
def either(request, monkeypatch):
    """A world whose systems are compiled, and then one whose systems run as Python: both must do the same."""
    monkeypatch.setenv("TALOS_JIT", "1" if request.param == "compiled" else "0")
    return talos.World(seed=3)
