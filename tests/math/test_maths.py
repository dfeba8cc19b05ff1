import copy
import math

import numpy as np
import pytest
from pytest import approx

import talos
from talos import Quat, Vec2, Vec3

X, Y, Z = Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)
QUARTER = math.pi / 2


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        (Vec3(1, 2, 3) + (1, 1, 1), (2, 3, 4)),  # noqa: RUF005
        ((1, 1, 1) - Vec3(1, 2, 3), (0, -1, -2)),
        (2 * Vec3(1, 2, 3) * Vec3(1, 0, 1) / 4, (0.5, 0, 1.5)),
        (X / 0, (math.inf, math.nan, math.nan)),
        (X.cross(Y), Z),
        (Vec3().normalized(), (0, 0, 0)),
        (Vec3(3, 4, 0).clamp_length(1), (0.6, 0.8, 0)),
        (Vec3(1, -1, 0).reflect(Y), (1, 1, 0)),
        (Vec3(1, 2, 3).project(Y * 5), (0, 2, 0)),
        (X.move_toward(X * 5, 1), (2, 0, 0)),
        (X.move_toward(X * 5, 9), (5, 0, 0)),
        (X.angle_to(Y), QUARTER),
        (Vec2(1, 0).rotated(QUARTER), Vec2(1, 0).perpendicular()),
        (Vec2.from_angle(1).angle(), 1),
        (Quat.from_yaw(QUARTER).forward(), -X),
        (Quat.from_axis_angle((0, 0, 5), QUARTER) * X, Y),
        ((Quat.from_yaw(QUARTER) * Quat.from_axis_angle(Z, QUARTER)) * Y, Z),
        (Quat.from_euler(0.3, -2, 0.5).yaw(), -2),
        (Quat.from_euler(0.3, 0, 0).forward().y, math.sin(0.3)),
        (Quat.look_at((1, 2, 2)).forward(), (1 / 3, 2 / 3, 2 / 3)),
        (Quat.look_at(X, up=Z).up(), Z),
        (Quat.look_at(Y).forward(), Y),
        (Quat.between(X, -X) * X, -X),
        (Quat.between(X * 2, Vec3(0, 3, 4)) * X, (0, 0.6, 0.8)),
        (Quat.from_yaw(3).slerp(Quat.from_yaw(-3), 0.25).yaw(), 3 + (math.tau - 6) / 4),
        (Quat.from_yaw(1).angle_to(Quat.from_yaw(-0.5)), 1.5),
    ],
)
def test_the_maths_is_right(found, expected):
    assert found == approx(expected, abs=1e-6, nan_ok=True)


def test_a_vector_is_an_immutable_tuple_that_prints_as_it_was_typed():
    vector = Vec3(0.1, 2, 3)
    assert (repr(vector), copy.deepcopy(vector), vector.x) == ("Vec3(0.1, 2.0, 3.0)", vector, float(np.float32(0.1)))
    with pytest.raises(AttributeError, match="with_x"):
        vector.x = 1


@pytest.mark.parametrize("other", [1, (1, 2), Vec2(1, 2), "abc", Quat()])
def test_adding_unlike_things_is_an_error_and_not_a_longer_tuple(other):
    with pytest.raises(TypeError):
        X + other


@talos.component
class Given:
    a: Vec3 = X
    b: Vec3 = X
    q: Quat = Quat()
    s: float = 0.0


def every_vector_method(a, b, s):
    sums = (a + b - a * 0.9) * s / 3 + -b * a + 0.1 * a / b
    moved = a.lerp(b, s) + a.move_toward(b, s) + a.project(b) + a.reflect(b.normalized()) + a.clamp_length(s)
    size = a.dot(b) + a.length() + a.length_squared() + a.distance(b) + a.distance_squared(b) + a.angle_to(b)
    return sums.with_x(size) + moved.with_y(a[0] * a[-1] + len(a) + (a == b) + (a != b))


@talos.system
def compute(given: Given):
    a, b, q, s = given.a, given.b, given.q.normalized(), given.s
    x, y, z = a
    flat = every_vector_method(Vec2(x, y), Vec2(y=b.x, x=z), s)
    flat = flat.rotated(s) + flat.perpendicular() * flat.cross((1, 2)) + Vec2.from_angle(flat.angle())
    turn = Quat.from_euler(x, y, z) * Quat.from_axis_angle(b, s) * Quat.between(a, b) * Quat.from_yaw(q.yaw())
    given.a = every_vector_method(a, b, s).cross(b).with_z(flat.x) + (flat.y, 1, 0.1)  # noqa: RUF005
    given.b = q * a + q.forward() + q.right() + q.up() + q.inverse().rotate((1, 2, 3))
    given.q = turn.slerp(Quat.look_at(a), s / 7).slerp(Quat.look_at(b, up=a), 0.5)
    given.s = q.angle_to(turn) + q.dot(turn) * 0.9 + math.sin(s) + math.exp(-abs(s)) + s**2 + s % 0.3 + s // 0.7


def test_python_and_kernels_agree_to_the_bit(monkeypatch):
    def outcome(jit):
        monkeypatch.setenv("TALOS_JIT", jit)
        world, random = talos.World(), np.random.default_rng(5)
        batch = world.spawn_batch(400, Given())
        for name in "abqs":
            cells = getattr(batch[Given], name)
            cells[:] = random.normal(0, 3, cells.shape)
        batch[Given].b[:5] = batch[Given].a[:5] * [[1], [-1], [2], [1e-20], [1e3]]
        world.run(compute)
        return [getattr(batch[Given], name).tolist() for name in "abqs"]

    assert outcome("1") == outcome("0")
