"""The bodies of `GET` and `POST /snapshot`, and of `GET /hash`."""

from typing import Annotated, Any

from msgspec import UNSET, Meta, Raw, Struct, UnsetType

from talos.core.goals import GoalState
from talos.core.hud import HudValue
from talos.wire.entities import Props, Rotation, Vector, VelocityView

_Count = Annotated[int, Meta(ge=0, le=2**62)]


class ScriptState(Struct, frozen=True):
    module: str
    state: dict[str, Any] = {}


class AnimState(Struct, frozen=True):
    state: str
    time: Annotated[float, Meta(ge=0, le=1e6)] = 0.0


class EntityState(Struct, gc=False):
    """The transform is local to the entity's parent. A field that is left out is not edited, but for `overrides`."""

    id: str
    name: str | UnsetType = UNSET
    tags: tuple[str, ...] | UnsetType = UNSET
    position: Vector | UnsetType = UNSET
    rotation: Rotation | UnsetType = UNSET
    scale: Vector | UnsetType = UNSET
    velocity: VelocityView | UnsetType = UNSET
    overrides: dict[str, Props] | UnsetType = UNSET
    script: ScriptState | UnsetType = UNSET
    scripts: tuple[ScriptState, ...] | UnsetType = UNSET
    anim: AnimState | UnsetType = UNSET


class EnginePart(Struct, frozen=True):
    """All of the state but the solver, compressed. `digest` is the SHA-256 of `data`."""

    digest: str
    data: bytes


class OpaquePart(Struct, frozen=True):
    """The solver, compressed. `version` is that of this wrapping, and `digest` the SHA-256 of what it unpacks to."""

    backend: str
    version: int | str
    solver: str = ""
    digest: str = ""
    data: bytes = b""


class WorldStateView(Struct, kw_only=True):
    """One moment of a game. Where a readable field differs from what `engine` holds, the readable one wins."""

    format: int | UnsetType = UNSET
    frame: _Count
    time: float | UnsetType = UNSET
    rng_seed: int | UnsetType = UNSET
    session_paused: bool | UnsetType = UNSET
    entities: list[EntityState]
    hud: dict[str, HudValue] | UnsetType = UNSET
    goals: list[GoalState] | UnsetType = UNSET
    engine: EnginePart | UnsetType = UNSET
    opaque: OpaquePart | UnsetType | None = UNSET


class WorldStateBody(WorldStateView, kw_only=True):
    """The same with its entities still as JSON: most of a body's size, and not worth reading if nobody edited them."""

    entities: Raw  # type: ignore[assignment]


class RestoreResponse(Struct, frozen=True, omit_defaults=True):
    """`skipped` counts the entities that could not be made again."""

    restored: bool
    frame: int
    skipped: int = 0


class HashView(Struct, frozen=True):
    hash: str
    frame: int
