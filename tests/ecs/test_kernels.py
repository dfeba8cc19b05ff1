import numpy as np
import pytest

from talos import Vec3
from talos.ecs import kernel


@kernel("f8(const f4[:, ::1], i4[:], f4, b1)")
def lengths(points, rounded, scale, negate):
    total = 0.0
    for row in range(len(points)):
        length = (Vec3(points[row, 0], points[row, 1], points[row, 2]) * scale).length()
        rounded[row] = round(length)
        total += length
    return -total if negate else total


@kernel("i8(i8)")
def count_in_a_new_array(count):
    return np.arange(count).sum()


POINTS = np.array([[3, 4, 0], [0, 0, 1]], np.float32)


def test_a_kernel_takes_arrays_and_numbers():
    rounded = np.zeros(4, np.int32)
    assert lengths(POINTS, rounded[::2], 2, True) == -12
    assert rounded.tolist() == [10, 0, 2, 0]


def test_a_kernel_may_make_arrays():
    assert count_in_a_new_array(5) == 10


@pytest.mark.parametrize(
    "arguments",
    [
        (POINTS.astype(np.float64), np.zeros(2, np.int32), 1, False),
        (POINTS.view(np.int32), np.zeros(2, np.int32), 1, False),
        (POINTS.ravel(), np.zeros(2, np.int32), 1, False),
        (POINTS[:, ::2], np.zeros(2, np.int32), 1, False),
        (POINTS, np.frombuffer(bytes(8), np.int32), 1, False),
        (POINTS, np.zeros(2, np.int32), "1", False),
        (POINTS, [0, 0], 1, False),
        (POINTS,),
    ],
)
def test_a_kernel_refuses_arguments_that_it_would_misread(arguments):
    with pytest.raises((TypeError, ValueError)):
        lengths(*arguments)
