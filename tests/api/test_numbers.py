import json

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from talos.api.live import texts
from talos.api.live.numbers import Scrubber, shortest
from talos.wire import VelocityView


def test_a_float32_is_shown_as_it_was_written():
    written = [0.9, -7.166, 1.9591131, 0, 1e-7, 12345.678, 1]
    assert shortest(np.array(written, np.float32)).tolist() == written


@settings(derandomize=True)
@given(st.lists(st.floats(width=32, allow_nan=False, allow_infinity=False)))
def test_every_float32_reads_back_the_same(values):
    column = np.array(values, np.float32)
    assert (shortest(column).astype(np.float32) == column).all()


def test_what_is_not_finite_becomes_zero_and_is_counted():
    scrubber = Scrubber()
    assert scrubber.rows(np.array([[1, np.nan, -np.inf]], np.float32)) == [[1, 0, 0]]
    nested = {"a": [VelocityView((np.inf, 1.0, 2.0), (0.0, 0.0, 0.0)), "text", None]}
    assert scrubber.value(nested) == {"a": [VelocityView((0, 1, 2), (0, 0, 0)), "text", None]}
    assert scrubber.count == 3


def written(values):
    column = np.array(values, np.float32)
    return texts.array(texts.join([texts.floats(column, Scrubber()), b","], len(column)))


def test_the_kernel_spells_floats_briefly():
    values = [0.9, -7.166, 0, -0.0, 100, 0.00125, 1e-7, 3e20]
    assert written(values) == b"[0.9,-7.166,0.0,-0.0,100.0,0.00125,1.0e-07,3.0e20]"


def test_floats_of_every_size_read_back_from_the_kernel_s_text():
    values = np.random.default_rng(1).integers(0, 2**32, 50_000, np.uint32).view(np.float32)
    tens = np.array([float(f"1e{exponent}") for exponent in range(-45, 39)], np.float32)
    values = np.concatenate([values[np.isfinite(values)], tens, np.nextafter(tens, np.float32(0))])
    assert (np.array(json.loads(written(values)), np.float32) == values).all()
