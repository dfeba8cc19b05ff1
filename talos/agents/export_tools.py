"""Tools that export the project, as a job."""

import sys
from typing import Annotated, Literal

from msgspec import Meta, Struct

from talos.agents.host import Host
from talos.agents.testing_tools import Accepted
from talos.agents.tool import tool
from talos.errors import TalosError
from talos.export.recipe import SYSTEM, require_pyinstaller

_KIND = "export"
_LONGEST = 3600  # seconds


class Exported(Struct, omit_defaults=True, kw_only=True, rename="camel"):
    job_id: str
    status: Literal["running", "done"]
    ok: bool | None = None
    seconds: float
    artifact_path: str | None = None
    program_path: str | None = None
    error: str | None = None
    output_tail: str


@tool
def export_project(host: Host, platform: str | None = None, api: bool = False) -> Accepted:
    """Start packing the game into dist/, for players who have no Python. Answers a `jobId` for get_export_results.

    It takes a minute or two, and packs the files on disk, so call save_scene first.

    Args:
        platform: linux, macos or windows. Only the host's own can be made, and that is the default.
        api: Let the exported game serve the query API, when it is started with --serve.
    """
    root = host.editor.require_project().root
    if platform not in (None, SYSTEM):
        raise TalosError(f'this host exports only for "{SYSTEM}", not "{platform}"; leave platform out')
    require_pyinstaller()
    # -B: cached code is judged by whole seconds, and an agent edits faster than that.
    command = [sys.executable, "-B", "-P", "-m", "talos", "export", str(root), *(["--api"] if api else [])]
    return Accepted(True, host.jobs.start(_KIND, lambda folder: command, root, _LONGEST).id)


@tool(camel=True)
def get_export_results(
    host: Host, job_id: str | None = None, wait: Annotated[float, Meta(ge=0, le=600)] = 0, cancel: bool = False
) -> Exported:
    """Say how an export is going, or how it went: the archive's and the program's paths, or the error.

    Args:
        job_id: From export_project; the latest export, if left out.
        wait: Seconds to wait for it to end, in place of polling.
        cancel: End the export now. An earlier one is left as it was.
    """
    job = host.jobs.find(_KIND, job_id, "export_project")
    if cancel:
        job.stop()
    job.wait(None if cancel else wait, host.cancelled)
    status = job.status  # before the output, which is then sure to be whole
    answer = Exported(job_id=job.id, status="running", seconds=job.seconds, output_tail=job.output)
    if status is None:
        return answer
    answer.status, answer.ok = "done", status == 0
    if answer.ok:
        said = dict(line.strip().partition(":  ")[::2] for line in job.output.splitlines())
        answer.artifact_path, answer.program_path = said.get("send it"), said.get("play it")
    else:
        answer.error = f"it did not finish: {job.cut_short}" if job.cut_short else job.output.split("Error: ", 1)[-1]
    return answer
