"""The shapes of scene and prefab files."""

from typing import Any

from msgspec import Struct, field

from talos.scene.meta import Finite, Triple


class _Document(Struct, frozen=True, forbid_unknown_fields=True):
    """An unknown key is refused."""


class ComponentDoc(_Document, frozen=True):
    """A component by name. Its class checks its props."""

    type: str
    props: dict[str, Any] = field(default_factory=dict)


class ScriptProps(_Document, frozen=True):
    """The props of a `script` component."""

    module: str
    state: dict[str, Any] = field(default_factory=dict)


class PrefabDoc(_Document, frozen=True):
    """An entity without an id. What it leaves out comes from its own `prefab`, if it names one."""

    name: str | None = None
    tags: tuple[str, ...] = ()
    position: Triple | None = None
    rotation: tuple[Finite, Finite, Finite, Finite] | None = None
    # Not `Finite`: msgspec 0.23 crashes the collector on a union of a fixed tuple and a bounded number.
    scale: Triple | float | None = None
    static: bool | None = None
    prefab: str | None = None
    components: tuple[ComponentDoc, ...] = ()
    children: "tuple[PrefabDoc, ...]" = ()


class EntityDoc(PrefabDoc, frozen=True, kw_only=True):
    """An entity of a scene."""

    id: str
    parent: str | None = None


class AssetDoc(_Document, frozen=True):
    """A file of the project, under the name by which components refer to it."""

    kind: str
    path: str


class SceneDoc(_Document, frozen=True):
    """A scene's outline. Each part is read by itself, so that one mistake hides no other."""

    format: int
    meta: dict[str, Any] = field(default_factory=dict)
    assets: dict[str, Any] = field(default_factory=dict)
    prefabs: dict[str, Any] = field(default_factory=dict)
    entities: list[Any] = field(default_factory=list)
