"""On a first start, has another core compile what drawing will need while this one compiles the game."""

from collections.abc import Iterator
from contextlib import contextmanager

from talos.ecs.jit.aside import Aside


@contextmanager
def compiling_ahead(draws: bool) -> Iterator[None]:
    """Nothing waits for these kernels: whoever needs one finds it in the cache by then, or compiles it as ever."""
    aside = _begin() if draws else None
    try:
        yield
    finally:
        if aside:
            aside.cancel()


def _begin() -> Aside | None:
    from talos.render import culling, packing

    if packing.pack.is_cached():
        return None
    from talos.audio import samples
    from talos.physics import watch
    from talos.render import bones, particle_motion

    # In the order in which a start comes to them. The game is not loaded yet, so it may have no use for some.
    physics = watch.find_differences, watch.scatter
    pictures = culling.find_pieces, culling.enclose, culling.cull, packing.pack
    return Aside([*physics, *pictures, bones.pose_figures, particle_motion.place, samples.add_channels])
