"""Stamps: asks of any number of columns at once whether one has been written, as every plugin does in each tick."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from talos.ecs.fields import NDArray
from talos.ecs.jit.kernel import kernel
from talos.ecs.memory import words


@kernel("b1(const i8[::1], i8)")
def _any_since(addresses: NDArray, mark: int) -> bool:
    for index in range(len(addresses)):  # noqa: SIM110 - a kernel has no generators
        if words(addresses[index])[0] >= mark:
            return True
    return False


def stamped_since(addresses: Sequence[int]) -> Callable[[int], bool]:
    """Return `Table.written_since(mark)` for the `Table.stamp_addresses` of some tables, which must outlive it."""
    return partial(_any_since.prepare(), np.array(addresses, np.int64))
