"""`game.photos`: the five kinds of capture as Python calls, for a game in this process or in another."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any, Protocol, TypedDict, Unpack, get_args

import msgspec

from talos.capture.photo import Photo, ViewName
from talos.capture.requests import CaptureRequest, Overlay, PreviewShape
from talos.errors import TalosError, suggest
from talos.scene.look import LARGEST_PICTURE

if TYPE_CHECKING:
    from talos.assets.materials import Material

Overlays = Iterable[str | Mapping[str, object]] | str
_OVERLAYS = [cls.__struct_config__.tag for cls in get_args(Overlay)]


class _Entity(Protocol):
    @property
    def id(self) -> str: ...


class Options(TypedDict, total=False):
    """What every picture of the world takes. An overlay is a name, or `{"type": name, ...}` if it carries points."""

    width: int | None
    height: int | None
    overlays: Overlays
    depth: bool
    ids: bool


class StillOptions(Options, total=False):
    """What a single picture takes besides: the UI's screens alone, and the id of a node to crop to."""

    ui_only: bool
    node: str | None


class Photos(ABC):
    """Only `clip` changes the game."""

    @abstractmethod
    def _take(self, request: CaptureRequest) -> Iterator[Photo]:
        """Yield the pictures that a checked request asks for."""

    def frame(self, *, hud: bool = True, **options: Unpack[StillOptions]) -> Photo:
        """Return what the game's camera sees."""
        return self._ask("frame", options, hud=hud)[0]

    def at(
        self, pos: Sequence[float], look: Sequence[float], *, hud: bool = True, **options: Unpack[StillOptions]
    ) -> Photo:
        """Return the world as seen from `pos`, looking towards the point `look`."""
        return self._ask("at", options, pos=pos, look=look, hud=hud)[0]

    def clip(self, seconds: float, fps: float = 15, *, hud: bool = True, **options: Unpack[Options]) -> list[Photo]:
        """Return a run of pictures, the first of the game as it stands. The game is left where the last was taken."""
        return self._ask("clip", options, seconds=seconds, fps=fps, hud=hud)

    def views(self, entity: _Entity | str, **options: Unpack[Options]) -> dict[ViewName, Photo]:
        """Return an entity and its children, alone, as seen from the "front", "side", "top" and "iso"."""
        photos = self._ask("views", options, entity=getattr(entity, "id", entity))
        return dict(zip(get_args(ViewName), photos, strict=True))

    def material(
        self,
        material: Material | Mapping[str, object] | str,
        shape: PreviewShape = "sphere",
        *,
        width: int | None = None,
        height: int | None = None,
    ) -> Photo:
        """Return a material, or a material asset, on a plain shape under the scene's sky."""
        return self._ask("material", {"width": width, "height": height}, material=material, shape=shape)[0]

    def _ask(self, kind: str, options: Options, **fields: object) -> list[Photo]:
        known = (StillOptions if kind in ("frame", "at") else Options).__annotations__
        for name in options.keys() - known.keys():
            raise TalosError(f'photos.{kind} takes no "{name}"{suggest(name, known)}')
        fields |= {name: value for name, value in options.items() if name not in Options.__annotations__}
        width, height = options.get("width"), options.get("height")
        if not all(side is None or _is_side(side) for side in (width, height)):
            raise TalosError(
                f"a picture is from 1 to {LARGEST_PICTURE} whole pixels each way, not {width!r} by {height!r}"
            )
        buffers = {"depth": options.get("depth", False), "ids": options.get("ids", False)}
        body = {"kind": kind, "width": width, "height": height, "buffers": buffers, **fields}
        try:
            body["overlays"] = _listed(options.get("overlays", ()))
            request = msgspec.convert(msgspec.to_builtins(body, enc_hook=_plain), CaptureRequest)
        except (msgspec.ValidationError, TypeError) as error:
            raise TalosError(f"photos.{kind}: {error}") from None
        return list(self._take(request))


def _is_side(side: object) -> bool:
    return isinstance(side, Integral) and 1 <= int(side) <= LARGEST_PICTURE


def _listed(overlays: Overlays) -> list[object]:
    given = [overlays] if isinstance(overlays, str | Mapping) else list(overlays)
    for name in given:
        if isinstance(name, str) and name not in _OVERLAYS:
            raise TalosError(f'there is no overlay "{name}"{suggest(name, _OVERLAYS)}')
    return [{"type": each} if isinstance(each, str) else each for each in given]


def _plain(value: Any) -> object:
    """Return an array, a vector or one of numpy's numbers as JSON has it."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return dict(value) if isinstance(value, Mapping) else list(value)
