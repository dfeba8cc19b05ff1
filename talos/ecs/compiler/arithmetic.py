"""Gives a result to the integer arithmetic that LLVM leaves undefined.

Otherwise LLVM may drop the check of an index or a divisor that comes from an overflow, `int(nan)` or `1 << 64`.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils


class DefinedBuilder(ir.IRBuilder):  # type: ignore[misc]
    """Writes the instructions of a user's function. The guards fold away wherever an operand is a constant."""

    def add(self, left: Any, right: Any, name: str = "", flags: Any = ()) -> Any:
        """Wrap: numba's flags promise LLVM that there is no overflow."""
        return super().add(left, right)

    def sub(self, left: Any, right: Any, name: str = "", flags: Any = ()) -> Any:
        """Wrap: numba's flags promise LLVM that there is no overflow."""
        return super().sub(left, right)

    def mul(self, left: Any, right: Any, name: str = "", flags: Any = ()) -> Any:
        """Wrap: numba's flags promise LLVM that there is no overflow."""
        return super().mul(left, right)

    def fptosi(self, value: Any, kind: Any, name: str = "") -> Any:
        """Saturate, and take NaN as 0."""
        return self._saturated("fptosi", value, kind)

    def fptoui(self, value: Any, kind: Any, name: str = "") -> Any:
        """Saturate, and take NaN as 0."""
        return self._saturated("fptoui", value, kind)

    def shl(self, value: Any, count: Any, name: str = "", flags: Any = ()) -> Any:
        """Give 0 once every bit is shifted out."""
        return self.select(self._within(count), super().shl(value, count), value.type(0))

    def lshr(self, value: Any, count: Any, name: str = "", flags: Any = ()) -> Any:
        """Give 0 once every bit is shifted out."""
        return self.select(self._within(count), super().lshr(value, count), value.type(0))

    def ashr(self, value: Any, count: Any, name: str = "", flags: Any = ()) -> Any:
        """Give the sign once every bit is shifted out."""
        return super().ashr(value, self.select(self._within(count), count, count.type(count.type.width - 1)))

    def _saturated(self, conversion: str, value: Any, kind: Any) -> Any:
        name = f"llvm.{conversion}.sat.{kind.intrinsic_name}.{value.type.intrinsic_name}"
        function = cgutils.get_or_insert_function(self.module, ir.FunctionType(kind, [value.type]), name)
        return self.call(function, [value])

    def _within(self, count: Any) -> Any:
        return self.icmp_unsigned("<", count, count.type(count.type.width))
