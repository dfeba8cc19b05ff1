import os
import sys

import pytest

from talos.ecs import kernel
from talos.ecs.jit import aside, loader
from talos.ecs.jit.kernel import Kernel


@kernel("i8(i8)")
def doubled(number):
    return 2 * number


@pytest.fixture
def cold(tmp_path, monkeypatch):
    """The kernel, in a process that has never met it."""
    monkeypatch.setenv("TALOS_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    monkeypatch.setattr(loader, "_loaded", {})
    monkeypatch.setattr(aside, "_worth_it", lambda: True)
    _kept.append(loader._loaded)
    return Kernel(doubled.py_func, "i8(i8)", False)


_kept = []  # machine code must outlive the functions that are made from it


def test_a_second_process_does_the_compiling(cold, monkeypatch):
    monkeypatch.setattr(cold, "_build", lambda program: pytest.fail("it was compiled here"))
    assert not cold.is_cached()
    aside.Aside([cold]).finish()
    assert cold(21) == 42


def test_without_a_second_process_it_is_compiled_here(cold, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no python"))
    aside.Aside([cold]).finish()
    assert cold.is_cached() and cold(21) == 42
