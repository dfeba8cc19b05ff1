"""The id and depth buffers, which have a pass of their own so that no other picture pays for them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from talos.render.layer import ids_of
from talos.render.poses import placed

if TYPE_CHECKING:
    import moderngl

    from talos.ecs import World


@contextmanager
def id_target(gl: moderngl.Context, size: tuple[int, int]) -> Iterator[moderngl.Framebuffer]:
    """Bind a cleared target of one unsigned number and one depth for each pixel, and free it afterwards."""
    # Clearing writes floats, which is undefined for whole numbers: these start as zeros, and depth is cleared alone.
    ids, depth = gl.texture(size, 1, bytes(4 * size[0] * size[1]), dtype="u4"), gl.depth_renderbuffer(size)
    depth_alone, target = gl.framebuffer(depth_attachment=depth), gl.framebuffer(ids, depth)
    with ExitStack() as stack:
        for each in (ids, depth, depth_alone, target):
            stack.callback(each.release)
        depth_alone.use()
        depth_alone.clear(depth=1.0)
        target.use()
        yield target


def read_ids(target: moderngl.Framebuffer) -> NDArray[np.uint32]:
    pixels = np.frombuffer(target.read(components=1, dtype="u4"), np.uint32)
    return pixels.reshape(target.height, target.width)[::-1].copy()


def read_depth(target: moderngl.Framebuffer) -> NDArray[np.float32]:
    pixels = np.frombuffer(target.read(components=1, attachment=-1, dtype="f4"), np.float32)
    return pixels.reshape(target.height, target.width)[::-1].copy()


def handles_in(world: World, ids: NDArray[np.uint32]) -> dict[int, int]:
    """Return the entity that each value in an id buffer stands for."""
    handles = np.concatenate([np.zeros(0, np.int64), *(pose.handles for pose, *_ in placed(world))])
    shown = handles[np.isin(ids_of(handles), ids)]
    return dict(sorted(zip(ids_of(shown).tolist(), shown.tolist(), strict=True)))
