import math
from typing import ClassVar, NamedTuple

import numpy as np
import pytest

import talos
from talos import Vec3

HIGHEST = 2**63 - 1


@talos.component
class Gauge:
    x: float = 2.5
    n: int = 3
    axes: Vec3 = Vec3(1, 2, 0)
    LIMIT: ClassVar[float] = 7.0

    @property
    def percent(self):
        return self.x * 100

    @percent.setter
    def percent(self, value):
        self.x = min(value / 100, self.LIMIT)

    @staticmethod
    def twice(value):
        return value * 2


class Wave(NamedTuple):
    speed: float
    size: int


WAVES = (Wave(1, 2), Wave(1.5, 4))


def after(world, function):
    handle = world.spawn(Gauge())
    world.run(talos.system(function))
    return world.copy(handle, Gauge)


def test_everyday_functions_give_what_python_gives(either):
    def use(g: Gauge):
        g.axes = Vec3(
            math.log(g.n + 61, 4) + math.log(1), math.hypot(g.n, 4, 12) + math.hypot(3, 4), math.fmod(-g.x, 2)
        )
        g.n = np.clip(g.n, 0, 2) + 10 * any((False, g.x > 2)) + 100 * all(Vec3(1, 2, 0))
        g.x = np.clip(g.x, 0, 1) + math.cbrt(8) + math.isclose(g.x, 2.6, abs_tol=0.2) + 10 * math.isclose(g.x, 2.6)

    assert after(either, use) == Gauge(4, 12, Vec3(3, 18, -0.5))


def test_a_table_of_named_tuples_keeps_its_ints(either):
    def use(g: Gauge):
        wave = WAVES[g.n - 2]
        g.x, g.n = wave.speed, wave.size

    assert after(either, use) == Gauge(1.5, 4)


def fill(g: Gauge):
    g.percent = g.twice(g.percent) * 10


def test_setters_static_methods_and_class_variables_work(either):
    assert after(either, fill).x == 7


@pytest.mark.parametrize(
    ("name", "value", "result"),
    [
        ("LIMIT", 9.0, 9),
        ("twice", staticmethod(lambda _: 10.0), 1),
        ("percent", Gauge.percent.setter(lambda _, __: None), 2.5),
    ],
)
def test_a_change_to_a_member_of_a_class_is_noticed(monkeypatch, name, value, result):
    after(talos.World(), fill)
    monkeypatch.setattr(Gauge, name, value)
    assert after(talos.World(), fill).x == result


def remainder(g: Gauge):
    g.n = (g.n - 3 + -(2**63)) % (g.n - 4)


def overflow(g: Gauge):
    g.n = g.n + HIGHEST > g.n


def infinity(g: Gauge):
    g.n = int(g.x * math.inf)


def not_a_number(g: Gauge):
    g.n = int(g.x * math.nan) + round(g.x * math.nan) + math.floor(g.x * math.nan)


def shifts(g: Gauge):
    g.n = (1 << g.n * 30) + (-5 >> g.n * 30)


@pytest.mark.parametrize(
    ("function", "result"), [(remainder, 0), (overflow, 0), (infinity, HIGHEST), (not_a_number, 0), (shifts, -1)]
)
def test_arithmetic_at_the_ends_of_an_int_has_one_result(monkeypatch, function, result):
    monkeypatch.setenv("TALOS_JIT", "1")
    assert after(talos.World(), function).n == result
