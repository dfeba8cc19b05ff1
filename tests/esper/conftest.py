import esper as real
import pytest

from talos import esper


@pytest.fixture(autouse=True)
def _a_world_of_its_own():
    """Both libraries keep their worlds in a module, so each test gets a new one and leaves none behind."""
    before = {library: library.list_worlds() for library in (esper, real)}
    for library in before:
        library.switch_world("test")
    yield
    for library, names in before.items():
        library.switch_world("default")
        for name in set(library.list_worlds()).difference(names):
            library.delete_world(name)
