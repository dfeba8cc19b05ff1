"""What `GET /environment` shows, and the body and answer of `POST /environment`."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

_Kind = Literal["procedural", "hdr", "color", "atmosphere"]
_Triple = tuple[float, float, float]


class EnvironmentView(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """The sky as it resolved. `findings` says why, if that is not what was asked for."""

    kind: _Kind
    preset: str | None = None
    asset: str | None = None
    asset_path: str | None = None
    color: _Triple | None = None
    intensity: float
    rotation: float
    turbidity: float | None = None
    sun_direction: Annotated[_Triple, Meta(description="The way that sunlight travels.")]
    sun_color: _Triple
    sun_intensity: Annotated[float, Meta(description="0 while the sun is below the horizon.")]
    sun_from_sky: Annotated[bool, Meta(description="Whether a panorama or an atmosphere gave the sun's direction.")]
    fog: dict[str, Any]
    effects: list[dict[str, Any]]
    persisted: bool
    findings: tuple[str, ...] = ()


class SkyChange(Struct, frozen=True, forbid_unknown_fields=True):
    """The fields of the sky to change. With no `kind`, an `asset`, a `color` or a `preset` implies its own."""

    kind: _Kind | UnsetType = UNSET
    preset: str | UnsetType = UNSET
    asset: Annotated[str, Meta(description="The id of an envmap in the scene's assets.")] | UnsetType = UNSET
    color: str | list[float] | UnsetType = UNSET
    intensity: Annotated[float, Meta(ge=0)] | UnsetType = UNSET
    rotation: float | UnsetType = UNSET
    turbidity: Annotated[float, Meta(ge=1.8, le=10)] | UnsetType | None = UNSET
    clouds: Annotated[float, Meta(ge=0, le=1)] | UnsetType | None = UNSET


class EnvironmentRequest(Struct, frozen=True, omit_defaults=True):
    """Parts of a scene's `meta.environment`, to merge into the running one. `effects` replaces the list."""

    sky: SkyChange | None = None
    sun: dict[str, Any] | None = None
    fog: dict[str, Any] | None = None
    effects: list[dict[str, Any]] | None = None


class EnvironmentResponse(EnvironmentView, frozen=True, kw_only=True):
    """The environment now, and which of its parts the request changed."""

    frame: int
    changed: tuple[str, ...]
