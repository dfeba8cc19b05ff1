"""Names that mean something in a field's annotation."""

from types import GenericAlias
from typing import Annotated, Any, Generic, TypeAlias, TypeVar

import numpy as np

T = TypeVar("T")


class Shared:
    """`Annotated[str, Shared]`: an immutable value kept once, with a number in the column, so kernels can use it."""


class Runtime:
    """`Annotated[bool, Runtime]`: a field that the game sets while it runs, and that a scene cannot."""


class IsHandle:
    """Tells a handle from any other int."""


Handle: TypeAlias = Annotated[int, IsHandle]
"""A field that refers to an entity. 0 refers to none."""


class Array(np.ndarray[Any, Any], Generic[T]):
    """`Array[Vec3]`: a resource's field that holds a numpy array, which kernels index with bounds checks."""

    def __class_getitem__(cls, element: Any) -> Any:
        return GenericAlias(cls, element)
