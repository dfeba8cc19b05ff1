"""What `game.feel()` answers with. Lengths are in metres, in the world."""

from typing import Literal, get_args

from msgspec import Struct

from talos.animation.measures.views import AnimatorFeel, AnimatorMiss
from talos.audio.account import AudioAccount
from talos.camera.rigs import Arm
from talos.core.figures import Point

Section = Literal["player", "camera", "animators", "audio", "animator_misses", "clips"]
SECTIONS: tuple[Section, ...] = get_args(Section)


class PlayerFeel(Struct, frozen=True):
    """The entity that the first player drives. `grounded` and `blocked` are false unless it has a `controller`."""

    id: str
    position: Point
    velocity: Point
    grounded: bool
    controller: bool
    blocked: bool


class CameraFeel(Struct, frozen=True, omit_defaults=True):
    """The view that a frame is drawn from. `yaw` is in radians, and `fov_y` in degrees."""

    kind: str
    source: Literal["rig", "entity", "editor"]
    position: Point
    forward: Point
    yaw: float
    fov_y: float
    near: float
    near_radius: float
    near_clear: bool
    clearance: float
    near_hit: str | None = None
    entity: str | None = None
    follow: str | None = None
    to_player: float | None = None
    player_visible: bool | None = None
    occluder: str | None = None
    arm: Arm | None = None
    ortho_height: float | None = None


class FeelView(Struct, frozen=True, omit_defaults=True):
    """A section that was not asked for is left out, as is `player` in a game that has none."""

    frame: int
    player: PlayerFeel | None = None
    camera: CameraFeel | None = None
    animators: list[AnimatorFeel] | None = None
    audio: AudioAccount | None = None
    animator_misses: list[AnimatorMiss] | None = None
    clips: list[AnimatorFeel] | None = None
