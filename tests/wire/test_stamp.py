import pytest

from talos.wire import StateStamp


def test_a_stamp_reads_back_from_its_text():
    assert StateStamp._parse(str(StateStamp(1, 130, 457, 3))) == StateStamp(1, 130, 457, 3)


@pytest.mark.parametrize("text", ["", "soon", "1.2.3", "1.2.3.4.5", "1.2.3.-4", "1.2.3.4\n", "1.2.3." + "9" * 5000])
def test_anything_else_is_not_a_stamp(text):
    assert StateStamp._parse(text) is None
