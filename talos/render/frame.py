"""What a frame cost, and the lines of its HUD."""

from dataclasses import dataclass

HudLine = tuple[str, str, str]  # anchor, label, text


@dataclass
class Stats:
    """What a frame cost. Triangles and draw calls count every pass; `instances` are those in view."""

    draw_calls: int = 0
    instances: int = 0
    triangles: int = 0
    ms: float = 0.0
