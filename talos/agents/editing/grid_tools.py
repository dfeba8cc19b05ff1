"""The tools that fill and clear the cells of a grid. A cell holds an ordinary object, which has the tag `painted`."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from talos.agents.companions import kind_of
from talos.agents.editing.buffer import Json
from talos.agents.editing.draft import Draft
from talos.agents.editing.object_tools import MOST_LISTED
from talos.agents.host import Host
from talos.agents.paging import Limit, Offset, page
from talos.agents.tool import tool
from talos.assets.shapes import BUILT_IN_MESHES
from talos.assets.store import Assets
from talos.errors import TalosError, suggest
from talos.scene.project import project_files
from talos.scene.scene import prefab_in

PAINTED = "painted"
_MOST_CELLS = 10_000
_KINDS = ("texture", "model")
Index = Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]
Extent = Annotated[int, Meta(ge=1, le=_MOST_CELLS)]
CellSize = Annotated[float, Meta(ge=0.01, le=1000, description="A cell's side, in metres.")]
Plane = Annotated[
    Literal["auto", "xz", "xy"], Meta(description="The axes of columns and rows. auto is xy in a 2D scene, else xz.")
]
Cell = tuple[int, int, int]  # column, row and layer


class _Paintable(NamedTuple):
    asset: str
    kind: str


@dataclass(frozen=True)
class _Grid:
    plane: str
    size: float

    @staticmethod
    def of(document: Json, plane: str, size: float) -> "_Grid":
        flat = document.get("meta", {}).get("physics", "rapier") != "rapier"
        return _Grid(plane if plane != "auto" else "xy" if flat else "xz", size)

    def centre(self, cell: Cell) -> list[float]:
        column, row, layer = (round(index * self.size, 6) for index in cell)
        return [column, row, layer] if self.plane == "xy" else [column, layer, row]

    def occupants(self, draft: Draft, cells: list[Cell]) -> list[str]:
        """A painted object is in the cell where it now stands, whatever it has been renamed to."""
        found, wanted = [], set(cells)
        for id, entity in draft.entities.items():
            if PAINTED in entity.get("tags", ()) and entity.get("parent") == draft.root:
                x, y, z = (round(number / self.size) for number in entity.get("position") or (0, 0, 0))
                found += [id] if ((x, y, z) if self.plane == "xy" else (x, z, y)) in wanted else []
        return found


@tool(read_only=True)
def list_paintable_assets(
    host: Host,
    search: str = "",
    offset: Offset = 0,
    limit: Limit = 100,
) -> Json:
    """List what paint_asset takes (prefabs, textures, models and built-in meshes), and the scene's default grid.

    Args:
        search: Only those whose name contains this.
    """
    with host.editor.reading() as draft:
        found = [each._asdict() for each in _paintable(draft) if search.casefold() in each.asset.casefold()]
    grid = {"plane": _Grid.of(host.editor.document, "auto", 1).plane, "cell_size": 1}
    shown, rest = page(found, offset, limit)
    answer = {"assets": shown, "total": len(found), "grid": grid}
    return answer | ({"next_offset": rest} if rest else {})


@tool(camel=True)
def paint_asset(
    host: Host,
    asset: str,
    col: Index,
    row: Index,
    width: Extent = 1,
    height: Extent = 1,
    layer: Index = 0,
    solid: bool = False,
    cell_size: CellSize = 1.0,
    plane: Plane = "auto",
) -> Json:
    """Fill a cell, or a rectangle of them, in place of what was painted there, as one undo step. Cell (0, 0) is
    centred on the origin.

    Args:
        asset: One from list_paintable_assets. A texture becomes a sprite in the xy plane, and a textured cube in xz.
        col: The first column, along +X.
        row: The first row, along +Z or +Y.
        width: How many columns.
        height: How many rows.
        layer: The cell along the third axis.
        solid: Give each a box collider, unless it has a collider already.
    """
    cells, grid = _rectangle(col, row, width, height, layer), _Grid.of(host.editor.document, plane, cell_size)
    with host.editor.editing(f"paint_asset {asset}") as draft:
        kinds = dict(_paintable(draft))
        if asset not in kinds:
            raise TalosError(
                f'"{asset}" cannot be painted{suggest(asset, kinds)} (list_paintable_assets has all that can)'
            )
        draft.delete(*(replaced := grid.occupants(draft, cells)))
        ids: list[str] = []
        for cell in cells:
            ids.append(id := draft.free_id("cell_" + "_".join(map(str, cell if layer else cell[:2]))))
            if id == ids[0]:
                _make_tile(draft, id, _Paintable(asset, kinds[asset]), grid, solid)
            draft.put(draft.entity(ids[0]) | {"id": id})
            draft.change(id, "transform", {"position": grid.centre(cell)})
    return {"id": ids[0], "ids": ids[:MOST_LISTED], "count": len(ids), "replaced": len(replaced)}


@tool(camel=True)
def erase_cell(
    host: Host,
    col: Index,
    row: Index,
    width: Extent = 1,
    height: Extent = 1,
    layer: Index = 0,
    cell_size: CellSize = 1.0,
    plane: Plane = "auto",
) -> Json:
    """Remove what was painted in a cell, or a rectangle of them, as one undo step. Other objects there stay.

    Args:
        width: How many columns.
        height: How many rows.
    """
    cells, grid = _rectangle(col, row, width, height, layer), _Grid.of(host.editor.document, plane, cell_size)
    with host.editor.editing("erase_cell") as draft:
        gone = draft.delete(*grid.occupants(draft, cells))
    return {"erased": gone[:MOST_LISTED], "count": len(gone)}


def _rectangle(col: int, row: int, width: int, height: int, layer: int) -> list[Cell]:
    if width * height > _MOST_CELLS:
        raise TalosError(f"{width} by {height} is over {_MOST_CELLS:,} cells; do it in parts, or use a tile map")
    return [(col + across, row + along, layer) for along in range(height) for across in range(width)]


def _paintable(draft: Draft) -> Iterator[_Paintable]:
    """Yield the lowest in rank first, since a later one of the same name takes its place."""
    yield from (_Paintable(name, "mesh") for name in BUILT_IN_MESHES)
    for path in project_files(draft.project.root):
        if (kind := kind_of(Path(path))) and kind in _KINDS:
            yield _Paintable(path, kind)
        elif path.endswith(".json") and kind != "scene":
            with suppress(TalosError):  # most JSON files are something else
                prefab = prefab_in(draft.project.file(path))
                if prefab.components or prefab.children or prefab.prefab:
                    yield _Paintable(path, "prefab")
    for name, asset in draft.document().get("assets", {}).items():
        if isinstance(asset, dict) and asset.get("kind") in _KINDS:
            yield _Paintable(name, asset["kind"])
    yield from (_Paintable(name, "prefab") for name in draft.prefabs if name != draft.root)


def _make_tile(draft: Draft, id: str, paint: _Paintable, grid: _Grid, solid: bool) -> None:
    if paint.kind == "prefab":
        draft.create(id, prefab=paint.asset, tags=[PAINTED])
    else:
        fitted = grid.size if paint.kind != "model" and grid.size != 1 else None
        draft.create(id, tags=[PAINTED], static=True, scale=fitted)
    if paint.kind in ("mesh", "model"):
        draft.add(id, "mesh", {"asset": paint.asset})
    elif paint.kind == "texture" and grid.plane == "xz":
        draft.add(id, "mesh", {"material": {"baseColorTexture": paint.asset}})
    elif paint.kind == "texture":
        path = draft.document().get("assets", {}).get(paint.asset, {}).get("path", paint.asset)
        if (image := Assets(draft.project.root)._load(f"./{path}", "texture")) is None:
            raise TalosError(f"{path} is not an image; import a sound copy with import_asset")
        draft.add(id, "sprite", {"asset": paint.asset, "pixelsPerMeter": image.width})
    if solid and "collider" not in map(str, draft.slots(id)):
        draft.add(id, "collider", {})
