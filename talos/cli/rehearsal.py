"""What an exported program does for `talos export`: plays a moment of each scene, and so fills its cache."""

from pathlib import Path
from tempfile import TemporaryDirectory

from talos.core.events import ScriptErrorRecord
from talos.errors import TalosError
from talos.game.loading import SCENE_SUFFIX
from talos.host.launch import running
from talos.host.recorder import record
from talos.render import bones, packing
from talos.render.context import describe_opengl
from talos.scene.project import Project, project_files


def rehearse(project: Project) -> list[str]:
    """Return warnings. Only the start must play cleanly, since a later scene may count on what an earlier one did."""
    warnings, draws = [], True
    try:
        describe_opengl()
    except TalosError:
        warnings.append("there is no OpenGL here, so drawing was not tried, and its code is compiled at a first start")
        draws = False
    _play(project.root, draws)
    first = project.scene and project.file(project.scene)
    for name in project_files(project.root):
        if name.endswith(SCENE_SUFFIX) and project.file(name) != first:
            try:
                _play(project.root / name, draws)
            except TalosError as error:
                warnings.append(f"{name} does not play when the game starts in it: {str(error).splitlines()[0]}")
    for kernel in (packing.remember, packing.blend, bones.between_ticks):  # only a window draws between two ticks
        kernel.prepare()
    return warnings


def _play(path: Path, draws: bool) -> None:
    with running(path, seed=None) as runner, TemporaryDirectory() as pictures:
        if draws:
            record(runner, Path(pictures, "out"), seconds=0.3, fps=10, size=(160, 90))
        else:
            runner.step(12)
        failed = [each for each in runner.game.events.since(0) if isinstance(each, ScriptErrorRecord)]
    if failed:  # a run goes on without the behaviour, and nobody would be told
        raise TalosError(failed[0].message)
