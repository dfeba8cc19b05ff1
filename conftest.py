"""Keeps every test, those in games/ too, away from the saves and settings of whoever runs it."""

import pytest


@pytest.fixture(scope="session", autouse=True)
def _data_folder_for_wider_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TALOS_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory):
    """An empty folder, which stands for the user's data folder in this test and in the processes that it starts."""
    folder = tmp_path_factory.mktemp("data")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TALOS_DATA_DIR", str(folder))
        yield folder
