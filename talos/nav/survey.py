"""Reads off a world all that its navigation mesh is made from. The result is small, and is what a snapshot keeps."""

from typing import Generic, TypeVar

import msgspec
from msgspec import Struct

from talos.core.app import App
from talos.core.hierarchy import MAX_DEPTH, Parent, WorldTransform
from talos.core.identity import Identity
from talos.core.transform import Transform
from talos.ecs import World, schema_of
from talos.errors import TalosError
from talos.nav.components import NavAgent, NavArea, NavLink
from talos.nav.poses import Handles, placed
from talos.physics.backend import Quad, Triple
from talos.physics.components import Collider, Controller, RigidBody
from talos.physics.recipes import checked_pose, checked_value, checked_vector
from talos.physics.survey import blamed

P = TypeVar("P")
MOVERS = (RigidBody, Controller, NavAgent)


class Form(Struct, frozen=True, array_like=True):
    """The props of a `Collider` that give its shape."""

    shape: str
    size: Triple
    radius: float
    height: float
    asset: str


class Zone(Struct, frozen=True, array_like=True):
    """The props of a `NavArea`."""

    size: Triple
    cost: float
    blocked: bool


class Way(Struct, frozen=True, array_like=True):
    """The props of a `NavLink`."""

    start: Triple
    end: Triple
    kind: str
    bidirectional: bool
    action: str
    hold: float


class Item(Struct, Generic[P], frozen=True, array_like=True):
    """A component's props, and where in the world its entity is."""

    props: P
    position: Triple
    rotation: Quad
    scale: Triple
    entity: str


class Survey(Struct, frozen=True, array_like=True):
    """Each part is in entity order."""

    solids: tuple[Item[Form], ...]
    areas: tuple[Item[Zone], ...]
    links: tuple[Item[Way], ...]


def take_survey(app: App) -> Survey:
    """Return the level as it is now. Raises `TalosError`, naming the entity, for a bad value."""
    solids, areas, links = _surveyed(app)
    return Survey(
        _items(app, solids, Collider, Form), _items(app, areas, NavArea, Zone), _items(app, links, NavLink, Way)
    )


def surveyed_cells(app: App) -> list[bytes]:
    """Return the cells that a survey is taken from. Comparing these is far quicker than taking another."""
    world, cells = app.world, []
    for handles, cls in zip(_surveyed(app), (Collider, NavArea, NavLink), strict=True):
        cells.append(handles.tobytes())
        for table, _, rows in world._storage.group(handles) if len(handles) else ():
            cells.append(world._serials(table.handles[rows]).tobytes())
            for each in (cls, Identity, Transform, WorldTransform):
                columns = (table.columns.get(field) for field in schema_of(each).fields)
                cells += [column.cells.take(rows, axis=0).tobytes() for column in columns if column is not None]
    return cells


def open_survey(data: bytes) -> Survey | None:
    """Return a saved survey, or None for no bytes. Raises an error for one that `take_survey` could not have given."""
    if not data:
        return None
    survey = msgspec.msgpack.decode(data, type=Survey)
    for items, cls in ((survey.solids, Collider), (survey.areas, NavArea), (survey.links, NavLink)):
        for props in {item.props for item in items}:
            cls(**msgspec.structs.asdict(props))
        for item in items:
            checked_pose(item.position, item.rotation)
            checked_vector("scale", item.scale)
    return survey


def _surveyed(app: App) -> tuple[Handles, Handles, Handles]:
    """Return the fixed colliders, the areas and the links, with their poses up to date."""
    world = app.world
    app._hierarchy.propagate()
    solids = _fixed(world, world.query(Collider, with_=[Transform], without=list(MOVERS)).handles())
    areas, links = (world.query(cls, with_=[Transform]).handles() for cls in (NavArea, NavLink))
    return solids, areas, links


def _fixed(world: World, handles: Handles) -> Handles:
    """Leave out the entities that ride on something that moves, and those whose parent has gone."""
    kept = world.alive(handles)
    rows = world.has(handles, Parent).nonzero()[0]
    above = handles[rows]
    for _ in range(MAX_DEPTH):
        if not len(rows):
            break
        above = world.read(above, Parent, "handle")
        still = world.alive(above)
        for cls in MOVERS:
            still &= ~world.has(above, cls)
        kept[rows[~still]] = False
        still &= world.has(above, Parent)
        rows, above = rows[still], above[still]
    fixed: Handles = handles[kept]
    return fixed


def _items(app: App, handles: Handles, cls: type, props: type[P]) -> tuple[Item[P], ...]:
    world, items = app.world, []
    if not len(handles):
        return ()
    handles = handles[world._serials(handles).argsort()]
    poses = (placed(world, handles, field).tolist() for field in ("position", "rotation", "scale"))
    for handle, position, rotation, scale in zip(handles.tolist(), *poses, strict=True):
        try:
            value, pose = checked_value(world, handle, cls), checked_pose(position, rotation)
            fields = (getattr(value, name) for name in props.__annotations__)
            given = props(*((*field,) if isinstance(field, tuple) else field for field in fields))
            id = app._ids.id_of(handle)
            items.append(Item(given, pose.position, pose.rotation, checked_vector("scale", scale), id))
        except TalosError as error:
            raise blamed(app, handle, error) from None
    return tuple(items)
