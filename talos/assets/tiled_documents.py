"""The parts of Tiled's JSON files that Talos reads. Other keys are passed over, since each Tiled release adds some."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from talos.assets.images import MAX_SIDE

Number = Annotated[float, Meta(ge=-1e7, le=1e7)]
Whole = Annotated[int, Meta(ge=-(2**22), le=2**22)]
Count = Annotated[int, Meta(ge=0, le=2**22)]
Pixels = Annotated[int, Meta(ge=0, le=MAX_SIDE)]
Side = Annotated[int, Meta(ge=1, le=MAX_SIDE)]
Gid = Annotated[int, Meta(ge=0, le=2**32 - 1)]
Hex = Annotated[str, Meta(pattern=r"^(#?[0-9a-fA-F]{6}([0-9a-fA-F]{2})?)?$")]
Alignment = Literal[
    "unspecified", "topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"
]


class PropertyDoc(Struct):
    name: str
    value: Any = None


class Described(Struct, kw_only=True):
    """Anything that has custom properties."""

    properties: list[PropertyDoc] = field(default_factory=list)

    def custom(self) -> dict[str, Any]:
        return {each.name: each.value for each in self.properties}


class PointDoc(Struct):
    x: Number = 0.0
    y: Number = 0.0


class ObjectDoc(Described):
    id: int = 0
    name: str = ""
    type: str = ""
    class_: str = field(default="", name="class")  # what Tiled 1.9 alone calls `type`
    x: Number = 0.0
    y: Number = 0.0
    width: Number = 0.0
    height: Number = 0.0
    rotation: Number = 0.0
    gid: Gid = 0
    visible: bool = True
    ellipse: bool = False
    capsule: bool = False
    polygon: Annotated[list[PointDoc], Meta(max_length=256)] | None = None
    polyline: Annotated[list[PointDoc], Meta(max_length=4096)] | None = None
    text: Any = None


class ChunkDoc(Struct):
    data: list[Gid] | str
    width: Count
    height: Count
    x: Whole = 0
    y: Whole = 0


class LayerDoc(Described):
    type: Literal["tilelayer", "objectgroup", "imagelayer", "group"] = "objectgroup"
    name: str = ""
    visible: bool = True
    opacity: Annotated[float, Meta(ge=0, le=1)] = 1.0
    tintcolor: Hex = ""
    mode: str = "normal"
    offsetx: Number = 0.0
    offsety: Number = 0.0
    parallaxx: Number = 1.0
    parallaxy: Number = 1.0
    width: Count = 0
    height: Count = 0
    data: list[Gid] | str | None = None
    chunks: list[ChunkDoc] = field(default_factory=list)
    compression: str = ""
    objects: list[dict[str, Any]] = field(default_factory=list)  # each is read once its template is under it
    draworder: Literal["topdown", "index"] = "topdown"
    image: str = ""
    transparentcolor: Hex = ""
    repeatx: bool = False
    repeaty: bool = False
    layers: "list[LayerDoc]" = field(default_factory=list)


class FrameDoc(Struct):
    tileid: Count
    duration: Count


class TileDoc(Described):
    id: Count
    type: str = ""
    class_: str = field(default="", name="class")
    image: str = ""
    imagewidth: Pixels = 0
    imageheight: Pixels = 0
    x: Pixels = 0
    y: Pixels = 0
    width: Pixels = 0
    height: Pixels = 0
    animation: list[FrameDoc] = field(default_factory=list)
    objectgroup: LayerDoc | None = None


class TilesetDoc(Struct):
    tilewidth: Side
    tileheight: Side
    name: str = ""
    image: str = ""
    columns: Count = 0
    tilecount: Count = 0
    margin: Pixels = 0
    spacing: Pixels = 0
    transparentcolor: Hex = ""
    tileoffset: PointDoc = field(default_factory=PointDoc)
    objectalignment: Alignment = "unspecified"
    tilerendersize: Literal["tile", "grid"] = "tile"
    fillmode: Literal["stretch", "preserve-aspect-fit"] = "stretch"
    tiles: list[TileDoc] = field(default_factory=list)


class TilesetUse(Struct):
    firstgid: Annotated[int, Meta(ge=1, le=2**28)]
    source: str = ""


class TemplateDoc(Struct):
    object: dict[str, Any]
    tileset: TilesetUse | None = None


class MapDoc(Described):
    tilewidth: Side
    tileheight: Side
    layers: list[LayerDoc]
    orientation: str = "orthogonal"
    renderorder: Literal["right-down", "right-up", "left-down", "left-up"] = "right-down"
    parallaxoriginx: Number = 0.0
    parallaxoriginy: Number = 0.0
    tilesets: list[dict[str, Any]] = field(default_factory=list)
