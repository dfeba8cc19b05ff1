"""A worker's own process: plays each `RunSpec` that comes on standard input, and replies on standard output."""

import faulthandler
import gc
import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue
from typing import IO

import msgspec

from talos.errors import TalosError
from talos.playtest.findings import Code
from talos.playtest.lifetime import end_with_parent
from talos.playtest.spec import RunSpec
from talos.playtest.workers.messages import Played, Playing, Refused, Reply, encode, receive, send
from talos.scene.project import find_project

_YOUNGEST = 20_000  # new objects between collections; at Python's 700, the collector takes a twentieth of a run


def serve(patience: float) -> None:
    """Play until standard input closes. After `patience` seconds without progress, print where it is and exit."""
    orders, replies = _take_pipes()
    faulthandler.enable()
    gc.set_threshold(_YOUNGEST)
    end_with_parent()  # the thread below cannot run while compiled code holds the GIL
    waiting: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(orders, waiting), daemon=True).start()

    def say(reply: Reply) -> None:
        faulthandler.dump_traceback_later(patience, exit=True)
        send(replies, encode(reply))

    def progress(seconds: float) -> None:
        loaded.set()
        say(Playing(seconds))

    charted: set[str | None] = set()
    proven: dict[tuple[Code, str], int] = {}  # the first run here to give a replay of each fault
    loaded = threading.Event()
    while True:
        spec = msgspec.msgpack.decode(waiting.get(), type=RunSpec)
        say(Playing(0))
        try:
            say(_play(spec, charted, proven, progress))
        except TalosError as error:
            if loaded.is_set():  # so this is a crash, which must not cost the other runs
                raise
            say(Refused(str(error).encode(errors="replace").decode()))
        faulthandler.cancel_dump_traceback_later()
        gc.collect()  # a closed game is a cycle, and may hold much memory in few objects
        if not gc.get_freeze_count():
            gc.freeze()  # what the first run has left is modules and caches


def _play(
    spec: RunSpec, charted: set[str | None], proven: dict[tuple[Code, str], int], progress: Callable[[float], None]
) -> Played:
    from talos.playtest.charts import chart_of
    from talos.playtest.run import play_run

    # The report shows the first run that has a replay, so it is the same whichever worker a later run goes to.
    result = play_run(spec, progress, {fault for fault, run in proven.items() if run < spec.run})
    proven |= {(each.code, each.key): spec.run for each in result.findings if each.replay}
    root = find_project(Path(spec.path).resolve()).root
    here = f"{root}{os.sep}"  # which differs from one node of a cluster to the next
    findings = [
        msgspec.structs.replace(each, message=each.message.replace(here, ""), key=each.key.replace(here, ""))
        for each in result.findings
    ]
    scenes = {each.scene for each in result.trail} | {each.scene for each in findings}
    charts = [chart_of(root / scene if scene else Path(spec.path), scene) for scene in scenes - charted]
    charted |= scenes
    unsaved = result.unsaved.replace(here, "")
    return Played(msgspec.structs.replace(result, findings=findings, unsaved=unsaved), charts)


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move the two pipes out of the way of a game that prints, or reads its input."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return pipes


def _listen(orders: IO[bytes], waiting: "SimpleQueue[bytes]") -> None:
    while (order := receive(orders)) is not None:
        waiting.put(order)
    os._exit(0)  # whoever asked has gone, perhaps in the middle of a run


if __name__ == "__main__":
    try:
        serve(float(sys.argv[1]))
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
        os._exit(1)  # an ordinary exit would wait for any thread that the game has started
