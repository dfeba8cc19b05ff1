"""`game.meshes`: the meshes that a game's code makes from arrays. They are part of its state."""

from typing import TYPE_CHECKING, Any

import msgspec
from numpy.typing import ArrayLike

from talos.assets import arrays
from talos.assets.arrays import MeshData
from talos.assets.files import at
from talos.assets.shapes import BUILT_IN_MESHES
from talos.assets.store import is_path
from talos.core.plugin import Plugin
from talos.ecs.symbols import known_symbol
from talos.errors import TalosError, suggest
from talos.physics.components import Collider, Goal, Trigger
from talos.render.components import Mesh

if TYPE_CHECKING:
    from talos.game.game import Game

_VOLUMES = (Collider, Trigger, Goal)


class Meshes:
    """Meshes by name, for a `Mesh` or a `Collider` to use as its `asset`. They last until the scene changes."""

    def __init__(self, game: "Game") -> None:
        self._game = game
        self._data: dict[str, MeshData] = {}
        self._changes = 0

    def __contains__(self, name: object) -> bool:
        return name in self._data

    def add(
        self,
        name: str,
        positions: ArrayLike,
        triangles: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        flat: bool = False,
    ) -> str:
        """Make a mesh from a copy of the arrays, and return its name. It replaces one of that name.

        `positions` and `normals` are (n, 3), `uvs` is (n, 2), and `colors` is (n, 3) or (n, 4), linear. `triangles`
        is (m, 3), each anticlockwise from outside; without it, each three vertices make one. Normals that are not
        given are smooth, or with `flat` each triangle's own.
        """
        self._check_name(name)
        with at(f'mesh "{name}"'):
            data = arrays.pack(positions, triangles, normals, uvs, colors, flat)
            if self._data.get(name) != data:
                self._refuse_if_used(name, _VOLUMES, "add the new shape under another name, and set that as its asset")
                self._become({**self._data, name: data})
        return name

    def remove(self, name: str) -> None:
        """Forget a mesh that no entity uses."""
        if name not in self._data:
            raise TalosError(f'there is no mesh "{name}" to remove{suggest(str(name), self._data)}')
        with at(f'mesh "{name}"'):
            self._refuse_if_used(name, (Mesh, *_VOLUMES), "despawn it or give it another asset first")
        self._become({other: data for other, data in self._data.items() if other != name})

    def _become(self, meshes: dict[str, MeshData]) -> None:
        assets, before = self._game.assets, self._data
        assets._made = {
            name: assets._made[name] if before.get(name) == data else arrays.model_of(name, data)
            for name, data in meshes.items()
        }
        assets._version += 1
        self._data, self._changes = meshes, self._changes + 1

    def _check_name(self, name: object) -> None:
        if not isinstance(name, str) or not name or is_path(name):
            raise TalosError(f'a mesh is named by some text with no dot or slash, such as "hills", not {name!r:.60}')
        if name in BUILT_IN_MESHES or name in self._game.assets._declared:
            whose = "a built-in mesh" if name in BUILT_IN_MESHES else "one of the scene's assets"
            raise TalosError(f'"{name}" is {whose}; give this mesh another name')

    def _refuse_if_used(self, name: str, kinds: tuple[type, ...], remedy: str) -> None:
        world = self._game.world
        if name not in self._data or (symbol := known_symbol(name)) is None:
            return
        met = {schema.cls for schema in world._schemas()}
        for kind in (kind for kind in kinds if kind in met):
            handles = world.query(kind).handles()
            if len(users := handles[world.read(handles, kind, "asset") == symbol]):
                id = self._game._ids.id_of(int(users[0]))
                raise TalosError(f'the {kind.__name__.lower()} of entity "{id}" uses it; {remedy}')


class MeshesPlugin(Plugin):
    """Saves and restores the meshes of its `handle`."""

    name = "meshes"

    def build(self, game: "Game") -> None:
        self.handle = Meshes(game)

    def save(self) -> object:
        return dict(sorted(self.handle._data.items()))

    def exposed(self) -> object:
        return self.handle._changes

    def check(self, data: Any) -> None:
        for name, mesh in msgspec.convert(data, dict[str, MeshData]).items():
            if self.handle._data.get(name) != mesh:
                with at(f'mesh "{name}"'):
                    arrays.check(mesh)

    def load(self, data: Any) -> None:
        if (meshes := msgspec.convert(data, dict[str, MeshData])) != self.handle._data:
            self.handle._become(meshes)
