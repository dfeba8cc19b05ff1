"""A first start compiles the kernels for drawing on another core."""

from unittest.mock import Mock

import pytest

from talos.host import headstart
from talos.render import packing


@pytest.fixture
def aside(monkeypatch):
    monkeypatch.setattr(headstart, "Aside", mock := Mock())
    return mock


def test_a_first_start_compiles_ahead_and_leaves_no_process_even_if_it_fails(aside, monkeypatch):
    monkeypatch.setattr(packing.pack, "is_cached", lambda: False)
    with pytest.raises(ZeroDivisionError), headstart.compiling_ahead(draws=True):
        raise ZeroDivisionError
    assert packing.pack in aside.call_args.args[0]
    aside.return_value.cancel.assert_called_once()


@pytest.mark.parametrize(("cached", "draws"), [(True, True), (False, False)])
def test_a_warm_or_a_headless_start_launches_nothing(aside, monkeypatch, cached, draws):
    monkeypatch.setattr(packing.pack, "is_cached", lambda: cached)
    with headstart.compiling_ahead(draws):
        aside.assert_not_called()
