"""`run_editor_script`, and the scene as such a script sees it."""

from collections.abc import Mapping
from copy import deepcopy
from functools import partial
from inspect import signature
from pathlib import PurePosixPath
from typing import Any

from talos.agents.editing.buffer import Json
from talos.agents.editing.checker import fresh_library
from talos.agents.editing.draft import Draft, plain
from talos.agents.editing.object_tools import MOST_LISTED
from talos.agents.editing.sources import EDITOR_SUFFIX
from talos.agents.host import Host
from talos.agents.tool import tool
from talos.core.callbacks import check_callback
from talos.errors import TalosError, suggest
from talos.game.blame import blaming
from talos.scene.project import Project, project_files


class EditedScene:
    """What an editor script's `edit(scene)` is given. Each method does as the tool that it is named after."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    @property
    def ids(self) -> list[str]:
        """Every object's id, in order."""
        return list(self._draft.entities)

    def get_object(self, id: str) -> Json:
        """Return a copy of an object's document, laid over its prefab."""
        return self._draft.effective(id)

    def create_object(
        self,
        id: str,
        mesh: str | None = None,
        *,
        material: Any = None,
        parent: str | None = None,
        components: Mapping[str, Mapping[str, Any]] | None = None,
        **keys: Any,
    ) -> str:
        """Add an object, and return its id. `keys` are its position, rotation, scale, name, tags and static."""
        self._draft.create(id, parent, **keys)
        self._draft.furnish(id, mesh, material, components or {})
        return id

    def instantiate_prefab(self, path: str, id: str | None = None, *, parent: str | None = None, **keys: Any) -> str:
        """Add an instance of a prefab, given by name or path, and return its id."""
        name = self._draft.prefab_name(path)
        return self._draft.create(id or self._draft.free_id(name), parent, name, **keys)

    def delete_object(self, *ids: str) -> None:
        """Remove objects, and all below them."""
        self._draft.delete(*ids)

    def duplicate_object(self, id: str, new_id: str | None = None) -> str:
        """Copy an object and all below it, and return the copy's id."""
        return self._draft.duplicate(id, new_id)[0]

    def rename_object(self, id: str, new_id: str) -> None:
        """Change an id, and the references to it."""
        self._draft.rename(id, new_id)

    def reparent_object(self, id: str, parent: str | None, keep_world: bool = True) -> None:
        """Put an object under another, or at the top."""
        self._draft.reparent(id, parent, keep_world)

    def get_component(self, id: str, component: str, /) -> Json:
        """Return a copy of all of a component's properties."""
        return deepcopy(self._draft.values(id, self._draft.find(id, component)))

    def set_component(self, id: str, component: str, /, **properties: Any) -> None:
        """Set some of a component's properties."""
        self._draft.change(id, component, properties)

    def add_component(self, id: str, component: str, /, **properties: Any) -> None:
        """Give an object a component or a behaviour."""
        self._draft.add(id, component, properties)

    def remove_component(self, id: str, component: str) -> None:
        """Take a component or a behaviour off an object."""
        self._draft.remove(id, component)


@tool
def run_editor_script(host: Host, name: str, arguments: dict[str, Any] | None = None) -> Json:
    """Run a project's script that edits the open scene, as one undo step. If it fails, nothing is changed.

    The script is a file such as scripts/fence.editor.py with a function `edit(scene)`. `scene` has `ids`, and
    get_object, create_object, instantiate_prefab, delete_object, duplicate_object, rename_object, reparent_object,
    get_component, set_component, add_component and remove_component, as in
    `scene.create_object("post", "cube", position=(0, 1, 0))` and `scene.set_component("post", "mesh", material="red")`.

    Args:
        name: The script's path, or its name: "fence".
        arguments: Keyword arguments for `edit`. What it returns is answered as `result`.
    """
    project, keywords = host.editor.require_project(), arguments or {}
    path = _script_path(project, name)
    with host.editor.editing(f"run_editor_script {name}") as draft, fresh_library(project) as library:
        before = dict(draft.entities)
        edit = getattr(library.modules.load(path), "edit", None)
        if not callable(edit):
            raise TalosError(f"{path} has no function edit(scene); add one")
        with blaming(project.root):
            scene = EditedScene(draft)
            try:
                signature(edit).bind(scene, **keywords)
            except TypeError as error:
                raise TalosError(f"{path}: edit{signature(edit)} cannot be called so: {error}") from None
            check_callback(partial(edit, **keywords), ("scene",))
            answer = plain({"script": path, "result": edit(scene, **keywords)})
    after = draft.entities
    created = [id for id in after if id not in before]
    changed = sum(id in before and entity != before[id] for id, entity in after.items())
    counts = {"created": len(created), "changed": changed, "deleted": len(before.keys() - after.keys())}
    return answer | counts | {"ids": created[:MOST_LISTED]}


def _script_path(project: Project, name: str) -> str:
    if name.endswith(".py") and "/" in name:
        return project.relative(project.file(name))
    paths = [path for path in project_files(project.root) if path.endswith(EDITOR_SUFFIX)]
    names = {path: PurePosixPath(path).name.removesuffix(EDITOR_SUFFIX) for path in paths}
    found = [path for path in paths if names[path] == name.removesuffix(EDITOR_SUFFIX)]
    if len(found) > 1:
        raise TalosError(f'"{name}" could be {" or ".join(found)}; give its path')
    if not found:
        hint = suggest(name, names.values()) or f"; write scripts/NAME{EDITOR_SUFFIX} with a function edit(scene)"
        raise TalosError(f'the project has no editor script "{name}"{hint}')
    return found[0]
