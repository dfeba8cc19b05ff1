"""What a frame cost."""

from typing import Annotated

from msgspec import Meta, Struct

from talos.core.unwired import Unwired

__all__ = ["PerfSample", "Unwired"]


class PerfSample(Struct, frozen=True):
    """Every field is always sent; one that cannot be measured here is 0."""

    frame: int = 0
    frame_ms: Annotated[float, Meta(description="The last tick and the last picture together.")] = 0.0
    physics_ms: Annotated[float, Meta(description="The physics phase, without the hooks that run in it.")] = 0.0
    script_ms: Annotated[float, Meta(description="Behaviours' hooks.")] = 0.0
    render_ms: float = 0.0
    p95_frame_ms: Annotated[float, Meta(description="What 95% of the last 120 frames stayed within.")] = 0.0
    draw_calls: int = 0
    instances: int = 0
    triangles: int = 0
    heap_mb: Annotated[float, Meta(description="The whole process's resident memory, in MiB.")] = 0.0
    entities: int = 0
    bodies: Annotated[int, Meta(description="The bodies and characters that the solver holds.")] = 0
    agents: int = 0
    time_scale: float = 1.0
    paused: bool = False
    nonfinite_scrubbed: Annotated[int, Meta(description="NaNs and infinities that have been sent as 0.")] = 0
    unwired: Unwired = Unwired()
