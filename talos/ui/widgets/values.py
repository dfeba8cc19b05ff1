"""Checks the values that code, bindings and saves give to widgets."""

from __future__ import annotations

import math
import reprlib
from decimal import Decimal
from numbers import Real
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from talos.errors import TalosError

if TYPE_CHECKING:
    from talos.ui.node import Node

LARGEST = 1e15  # whole numbers are exact up to here, and no difference of two overflows


def refusal(node: Node, name: str, value: object, wanted: str) -> TalosError:
    return TalosError(f'{node.qualified}: "{name}" cannot be {reprlib.repr(value)}; give it {wanted}')


def number_in(text: str) -> float | None:
    """Return the number that a text spells, if it does."""
    try:
        number = float(text)
    except ValueError:
        return None
    return number if abs(number) <= LARGEST else None


def attribute(node: Node, name: str, otherwise: float) -> float:
    """Return a numeric attribute. The reader of the markup has reported one that is no number."""
    number = number_in(node.attributes.get(name, ""))
    return otherwise if number is None else number


def as_number(node: Node, name: str, value: object) -> float:
    number = number_in(str(value)) if isinstance(value, Real | str) else None
    if number is None:
        raise refusal(node, name, value, "a number between -1e15 and 1e15")
    return number


def as_flag(node: Node, name: str, value: object) -> bool:
    if not isinstance(value, Real | np.bool_) or value not in (0, 1):
        raise refusal(node, name, value, "True or False")
    return bool(value)


def as_text(node: Node, name: str, value: object) -> str:
    if not isinstance(value, str | Real):
        raise refusal(node, name, value, "a string or a number")
    return spelled(value) if isinstance(value, float) else str(value)


def spelled(number: float) -> str:
    """Return a number as a player writes it: 3 for 3.0, and never with an exponent."""
    return np.format_float_positional(number + 0.0, trim="-")


class Range(NamedTuple):
    """The numbers from `least` to `most`, a `step` apart unless that is 0."""

    least: float
    most: float
    step: float = 0.0

    @classmethod
    def of(cls, node: Node, least: float, most: float, step: float) -> Self:
        """Read `min`, `max` and `step`, for which these are the defaults."""
        least = attribute(node, "min", least)
        step = 0.0 if node.attributes.get("step") == "any" else max(0.0, attribute(node, "step", step))
        return cls(least, max(least, attribute(node, "max", most)), step)

    def having(self, node: Node, name: str, value: object) -> Range:
        """Return it with another "min", "max" or "step". A limit that passes the other takes it along."""
        number = as_number(node, name, value)
        if name == "min":
            return Range(number, max(number, self.most), self.step)
        if name == "max":
            return Range(min(number, self.least), number, self.step)
        if number < 0:
            raise refusal(node, name, value, "a number above 0, or 0 for no steps")
        return self._replace(step=number)

    def fit(self, number: float) -> float:
        """Return the nearest number of the range."""
        number = min(max(number, self.least), self.most)
        if not self.step:
            return number
        # In decimals, three steps of 0.1 are 0.3.
        base, step = Decimal(repr(self.least if self.least > -LARGEST else 0.0)), Decimal(repr(self.step))
        fitted = base + step * math.floor((Decimal(repr(number)) - base) / step + Decimal("0.5"))
        return float(fitted - step if float(fitted) > self.most else fitted)

    def fraction(self, number: float) -> float:
        return (self.fit(number) - self.least) / (self.most - self.least) if self.most > self.least else 0.0

    def plain(self, number: float) -> float:
        """Return an int where the range holds only whole numbers, so that a label bound to it shows no ".0"."""
        return int(number) if self.step and self.step % 1 == self.least % 1 == 0 else number
