"""What a frame cost."""

from msgspec import Struct


class Unwired(Struct, frozen=True):
    """Calls from behaviours that named something the scene lacks, and so did nothing."""

    audio_play: int = 0
    particles_emit: int = 0
    hud_set: int = 0
    nav_speed_override: int = 0
    audio_bus: int = 0
    audio_snapshot: int = 0
    audio_music: int = 0
    body_push: int = 0
    joint_ignored: int = 0
    vehicle_ignored: int = 0


class PerfSample(Struct, frozen=True):
    """Every field is always sent; one that cannot be measured here is 0."""

    frame: int = 0
    frame_ms: float = 0.0
    physics_ms: float = 0.0
    script_ms: float = 0.0
    render_ms: float = 0.0
    p95_frame_ms: float = 0.0
    draw_calls: int = 0
    instances: int = 0
    triangles: int = 0
    heap_mb: float = 0.0
    entities: int = 0
    bodies: int = 0
    agents: int = 0
    time_scale: float = 1.0
    paused: bool = False
    nonfinite_scrubbed: int = 0
    unwired: Unwired = Unwired()
