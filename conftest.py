"""For every test, those in games/ too: their order, and saves and settings apart from those of whoever runs them."""

import gc
import os
import tempfile
from pathlib import Path

import pytest

# Files that take a minute or so. They go first, or one worker would end on such a file while the others stood idle.
LONG = ("tests/export/", "tests/manual/test_examples.py", "tests/game/test_exact_state.py", "games/")

# The workers fill the cores already, and each process that imports numpy would set a thread spinning on every one.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.nodeid.startswith(LONG))


def pytest_collection_finish():
    gc.freeze()  # or every full collection would go through all of the tests and all that they import


@pytest.fixture(scope="session", autouse=True)
def _data_folders(tmp_path_factory):
    """Where each test's data folder is made. Fixtures of a wider scope share one."""
    folders = tmp_path_factory.mktemp("data")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TALOS_DATA_DIR", tempfile.mkdtemp(dir=folders))
        yield folders


@pytest.fixture(autouse=True)
def data_folder(_data_folders):
    """An empty folder, which stands for the user's data folder in this test and in the processes that it starts."""
    folder = Path(tempfile.mkdtemp(dir=_data_folders))  # `mktemp` lists all the earlier folders to number the next
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TALOS_DATA_DIR", str(folder))
        yield folder
