"""`Editor`: the open project and scene, and the rule that no work is lost by leaving either."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct

from talos.agents.editing.buffer import Buffer, Json, JsonFile
from talos.agents.editing.checker import UNTITLED, Checker, fresh_library
from talos.agents.editing.containment import contained
from talos.agents.editing.draft import Draft
from talos.agents.editing.excerpt import excerpt
from talos.agents.editing.kinds import Kinds
from talos.agents.editing.outline import check_shape
from talos.agents.editing.spare import RESCUED, Spare
from talos.agents.editing.stage import Stage
from talos.assets.reading import FORMAT
from talos.errors import TalosError
from talos.scene.project import PROJECT_FILE, Project, find_project

_MOST_PROBLEMS = 10


class Status(Struct):
    """Where the editor stands. `rescued` lists the unsaved scenes that earlier hosts left."""

    project: str | None = None
    scene: str | None = None
    dirty: bool = False
    edit_context: Literal["scene", "prefab"] = "scene"
    prefab: str | None = None
    objects: int = 0
    can_undo: bool = False
    can_redo: bool = False
    changed_on_disk: bool = False
    problems: tuple[str, ...] = ()
    rescued: tuple[str, ...] = ()


class _Scene(Buffer):
    """An open scene. One that has never been saved may have no file."""

    def __init__(self, document: Json, file: JsonFile | None) -> None:
        super().__init__(document)
        self.file = file

    @staticmethod
    def read(file: JsonFile) -> "_Scene":
        document, content = file.read()
        try:
            check_shape(file.name, document)
        except TalosError as error:
            raise TalosError(f"{error}\nMend it with write_project_file, or open another scene.") from None
        file.known = content
        return _Scene(document, file)

    @property
    def dirty(self) -> bool:
        deleted = self.file is not None and self.file.known is not None and not self.file.path.exists()
        return deleted or super().dirty


class Editor:
    """Starts in a folder or at a scene, which may be missing or broken. Call it from one thread at a time."""

    def __init__(self, path: Path) -> None:
        self.start = path.resolve()
        self._place: Path | None = self.start
        self._scene: _Scene | None = None
        self._stage: Stage | None = None
        self._checker = Checker()
        self._spare = Spare()

    @property
    def project(self) -> Project | None:
        """The open project, as its `talos.toml` now has it. A broken one leaves it open, so that it can be mended."""
        return None if self._place is None else _project_at(self._place)[0]

    def require_project(self) -> Project:
        """Return the open project, or raise `TalosError`."""
        if (project := self.project) is None:
            where = f"{self._place} has no {PROJECT_FILE}" if self._place else "no project is open"
            raise TalosError(f"{where}; call new_project to make one, or open_project")
        return project

    @property
    def scene(self) -> str | None:
        """The open scene's path in the project; None if there is none, or it has no name yet."""
        with suppress(TalosError):
            self._open()
        return self._scene.file.name if self._scene and self._scene.file else None

    @property
    def prefab(self) -> str | None:
        """The name of the prefab that is open in the scene's place."""
        return self._stage.name if self._stage else None

    @property
    def dirty(self) -> bool:
        """Whether the scene or the open prefab has changes that are in no file."""
        return any(each is not None and each.dirty for each in (self._scene, self._stage))

    @property
    def buffer(self) -> Buffer:
        """What the tools act on: the open prefab, or else the scene."""
        return self._stage or self._open()

    @property
    def document(self) -> Json:
        """What is being edited, as a scene's JSON. Do not change it."""
        return self.buffer.document

    @property
    def on_disk(self) -> bool:
        """Whether the file at `scene` holds `document`."""
        file = self._open().file
        return not (self._stage or self.dirty or file is None or file.known is None or file.changed)

    def status(self) -> Status:
        """Say where things stand. It never fails: what is wrong is in `problems`."""
        project, trouble = (None, None) if self._place is None else _project_at(self._place)
        if project is None:
            return Status()
        left = sorted((project.root / RESCUED).glob("*.json"))
        rescued = tuple(project.relative(path) for path in left if path != self._spare.path)
        status = Status(str(project.root), self.scene, self.dirty, prefab=self.prefab, rescued=rescued)
        problems = [trouble] if trouble else []
        try:
            buffer = self.buffer
            status.edit_context = "prefab" if self._stage else "scene"
            status.objects = len(buffer.document.get("entities", ()))
            status.can_undo, status.can_redo = bool(buffer.past), bool(buffer.future)
            status.changed_on_disk = any(each.file.changed for each in (self._scene, self._stage) if each and each.file)
            problems += self._problems(buffer.document)
        except TalosError as error:
            problems.append(str(error))
        status.problems = tuple(_few(problems))
        return status

    @contextmanager
    def reading(self) -> Iterator[Draft]:
        """Give a draft of the document, whose changes go nowhere."""
        document = self.document
        with self.kinds() as kinds:
            yield Draft(self.require_project(), document, kinds, self.prefab)

    @contextmanager
    def kinds(self) -> Iterator[Kinds]:
        """Give the components and behaviours of the project, as its files now are."""
        project = self.require_project()
        with fresh_library(project) as library, contained(project.root):
            yield Kinds(library)

    @contextmanager
    def editing(self, label: str) -> Iterator[Draft]:
        """Give a draft, and make it one undo step unless the block raises or the loader would refuse the result."""
        buffer = self.buffer
        with self.kinds() as kinds:
            yield (draft := Draft(self.require_project(), buffer.document, kinds, self.prefab))
        document = draft.document()
        self.approve(buffer.document, document)
        buffer.commit(label, document)

    def approve(self, before: Json, after: Json) -> None:
        """Refuse an edit that adds a mistake. Those that were there already must not stand in the way of mending."""
        if not self._problems(excerpt(self.require_project(), before, after)):
            self._checker.vouch(before, after)
        elif found := self._problems(after):
            known = set(self._problems(before))
            new = [problem for problem in found if problem not in known]
            # Mending one mistake may uncover the next, so it is their number that must not grow.
            if len(found) > len(known):
                raise TalosError("\n".join([*_few(new), "The scene would not load so, and was left as it was."]))

    def open_project(self, path: Path, force: bool = False) -> None:
        """Open the project that holds a folder or a scene file."""
        if not path.exists() or _project_at(path)[0] is None:
            lacks = f"has no {PROJECT_FILE}" if path.exists() else "does not exist"
            raise TalosError(f"{path} {lacks}; give a project's folder, or make one with new_project")
        self.close_project(force)
        self._place = path

    def close_project(self, force: bool = False) -> None:
        """Leave the project."""
        self.guard(force)
        self._place = self._scene = self._stage = None
        self._spare.drop()

    def guard(self, force: bool) -> None:
        """Refuse to go on if that would drop unsaved work."""
        if self.dirty and not force:
            what, tool = self.scene or "the new scene", "save_scene"
            if self._stage and self._stage.dirty:
                what, tool = f'the prefab "{self.prefab}"', "save_prefab"
            raise TalosError(f"{what} has unsaved changes; call {tool} first, or pass force=true to drop them")

    def new_scene(self, scene: str | None = None, force: bool = False) -> None:
        """Start an empty scene, whose file is made when it is saved."""
        root = self.require_project().root
        file = JsonFile(root, scene) if scene else None
        if file and file.path.exists():
            raise TalosError(f"{file.name} exists already; open it with open_scene, or choose another path")
        self.guard(force)
        self._scene, self._stage = _Scene(empty_scene(), file), None

    def open_scene(self, scene: str, force: bool = False) -> None:
        """Open a scene file. If it cannot be read, the open scene stays."""
        file = JsonFile(self.require_project().root, scene)
        self.guard(force)
        self._scene, self._stage = _Scene.read(file), None

    def save_scene(self, scene: str | None = None, force: bool = False) -> None:
        """Write the scene to its file, or to another, which becomes its file."""
        self.leave_prefab_first("save_prefab saves it")
        opened = self._open()
        file = JsonFile(self.require_project().root, scene) if scene else opened.file
        if file is None:
            raise TalosError(f'this scene has no file yet; give one, as in scene="{UNTITLED}"')
        if opened.file and opened.file.path == file.path:
            file = opened.file
        file.save(opened.document, force, like=opened.file)
        if opened.file and opened.file is not file and _is_rescued(opened.file) and not opened.file.changed:
            opened.file.path.unlink(missing_ok=True)  # its work is safe now, so it is offered no more
        opened.file, opened.saved = file, opened.document

    def leave_prefab_first(self, instead: str) -> None:
        """Refuse what only makes sense for the scene."""
        if self._stage:
            raise TalosError(f'the prefab "{self.prefab}" is open; {instead}, and close_prefab returns to the scene')

    def open_prefab(self, reference: str) -> None:
        """Put a prefab, given by name or path, in the scene's place."""
        self.leave_prefab_first("one is edited at a time")
        with self.reading() as draft:
            name = draft.prefab_name(reference, declare=False)
            listed = draft.prefabs.get(name, reference)
        file = JsonFile(draft.project.root, listed) if isinstance(listed, str) else None
        self._stage = Stage(draft.project, self.document, name, file)

    def save_prefab(self, force: bool = False) -> None:
        """Write the open prefab to its file, or into its scene as one undo step there."""
        stage, scene = self._staged()
        scene.commit(f"save_prefab {stage.name}", stage.save(scene.document, force))

    def close_prefab(self) -> None:
        """Return to the scene, dropping what was not saved."""
        self._staged()
        self._stage = None

    def rescue(self, last: bool = True) -> list[Path]:
        """Keep unsaved work under `RESCUED`, as a scene with any open prefab inline, and return its file."""
        if not self.dirty or self._scene is None or self._place is None:
            self._spare.drop()
            return []
        scene, stage = self._scene, self._stage
        root = scene.file.root if scene.file else self.require_project().root
        document = stage.within(scene.document, stage.document) if stage and stage.dirty else scene.document
        return [self._spare.keep(root, scene.file, document, last)]

    def _staged(self) -> tuple[Stage, _Scene]:
        if self._stage is None or self._scene is None:
            raise TalosError("no prefab is open; call open_prefab first")
        return self._stage, self._scene

    def _open(self) -> _Scene:
        """Return the scene: at first the project's own, and while it has no edits whatever its file now holds."""
        if self._scene is None:
            project, place = self.require_project(), self._place
            name = project.relative(place) if place and place.suffix == ".json" and place.is_file() else project.scene
            if name is None:
                raise TalosError("no scene is open; call open_scene or new_scene")
            self._scene = _Scene.read(JsonFile(project.root, name))
        elif self._scene.file and not self._stage and not self.dirty and self._scene.file.changed:
            self._scene = _Scene.read(self._scene.file)
        return self._scene

    def _problems(self, document: Json) -> list[str]:
        if self._stage and self._scene:
            document = self._stage.within(self._scene.document, document)
        name = self._scene.file.name if self._scene and self._scene.file else None
        return self._checker.problems(self.require_project(), name, document)


def empty_scene() -> Json:
    """Return a scene with nothing in it."""
    return {"format": FORMAT, "entities": []}


def _is_rescued(file: JsonFile) -> bool:
    return file.name.startswith(f"{RESCUED}/")


def _project_at(place: Path) -> tuple[Project | None, str | None]:
    """Return the project that holds a path, and what is wrong with its `talos.toml`."""
    folders = (place, *place.parents) if place.exists() or place.suffix == ".json" else ()
    root = next((folder for folder in folders if (folder / PROJECT_FILE).is_file()), None)
    try:
        return find_project(place) if root or place.is_file() else None, None
    except TalosError as error:
        return Project(root, root.name) if root else None, str(error)


def _few(problems: list[str]) -> list[str]:
    more = len(problems) - _MOST_PROBLEMS
    return [*problems[:_MOST_PROBLEMS], f"and {more} more, which `talos check` lists"] if more > 0 else problems
