import subprocess
import sys

import pytest

import talos


def test_every_public_name_exists_and_says_what_it_is():
    assert sorted(talos.__all__) == sorted(" ".join(talos._HOMES.values()).split())
    assert [name for name in talos.__all__ if not getattr(talos, name).__doc__] == []


def test_a_misspelt_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="Wrold"):
        talos.Wrold  # noqa: B018


def test_importing_talos_loads_nothing_heavy():
    probe = "import sys, talos; print(*{'numpy', 'numba', 'falcon', 'moderngl', 'glfw'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == ""
