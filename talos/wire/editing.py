"""The bodies that write a running game's components, resources and entities, and their answers."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

_Props = dict[str, Any]
_Vector = tuple[float, float, float]
_Scalar = bool | int | float | str


class SetRequest(Struct, frozen=True, omit_defaults=True):
    """Write some fields of one component of an entity, all or none."""

    component: Annotated[str, Meta(description='as scenes name it; or "transform", "material" or "script"')]
    props: Annotated[_Props, Meta(description="the fields to write; for a script, those of its state")]
    module: Annotated[str, Meta(description="which script, by its module or its class; else the first")] | None = None


class SpawnPart(Struct, frozen=True, omit_defaults=True):
    """A component, as a scene file has it."""

    type: str
    props: _Props = {}


class SpawnRequest(Struct, frozen=True, omit_defaults=True):
    """An entity, as a scene file has it. Without an `id` it is numbered: `crate#4`, or `entity#1`."""

    id: str | None = None
    name: str | None = None
    tags: tuple[str, ...] = ()
    parent: str | None = None
    position: _Vector | None = None
    rotation: tuple[float, float, float, float] | None = None
    scale: _Vector | float | None = None
    static: bool | None = None
    prefab: str | None = None
    components: tuple[SpawnPart, ...] = ()
    children: Annotated[tuple[_Props, ...], Meta(description="as a prefab's: entities with no id or parent")] = ()


class EditResponse(Struct, frozen=True):
    """The entity that was spawned, despawned or written to."""

    entity: str
    frame: int


class CvarView(Struct, frozen=True, omit_defaults=True):
    """How a console variable was declared."""

    type: Literal["bool", "int", "float", "str"]
    default: _Scalar
    help: str = ""
    min: float | None = None
    max: float | None = None
    choices: tuple[str, ...] = ()


class ResourcesView(Struct, frozen=True):
    """The game's own resources, its HUD fields and its console variables, each by name."""

    resources: dict[str, _Props]
    hud: dict[str, _Scalar | None]
    cvars: dict[str, _Scalar]
    declared: Annotated[dict[str, CvarView], Meta(description="what each console variable takes")]
    frame: int


class ResourcesRequest(Struct, frozen=True):
    """Write what is named, all or none, and leave the rest. A `ResourcesView` is such a body."""

    resources: dict[str, _Props] | UnsetType = UNSET
    hud: dict[str, _Scalar | None] | UnsetType = UNSET
    cvars: dict[str, _Scalar] | UnsetType = UNSET

    def __post_init__(self) -> None:
        if self.resources is UNSET and self.hud is UNSET and self.cvars is UNSET:
            raise ValueError("there is nothing to write; put names under `resources`, `hud` or `cvars`")
