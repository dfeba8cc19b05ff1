"""Feeds spoilt input to each parser, under caps on memory and time: `python -m tests.fuzz --cases 5000 scene obj`.

A fault is any end but an answer or a `TalosError`: another exception, a numeric warning, a crash, or a cap being met.
Each is printed once, with the number by which `--first N --cases 1` makes it again.
"""

import argparse
import faulthandler
import logging
import multiprocessing
import os
import resource
import signal
import sys
import tempfile
import time
import traceback
import warnings
from contextlib import ExitStack, suppress
from pathlib import Path

from talos import TalosError
from tests.fuzz import files, messages, saves, screens
from tests.fuzz.mutations import Mutator

# Each takes an empty folder and an `ExitStack`, and returns a function that tries one case with a `Mutator`.
TARGETS = {target.__name__: target for module in (files, screens, saves, messages) for target in module.TARGETS}
MOST_MEMORY = 6 << 30  # of address space, of which the libraries and the threads' stacks take a good part


class OvertimeError(BaseException):
    """Not an `Exception`, so that no handler of the engine's takes it for a refusal."""


class Tracebacks(logging.Handler):
    """Servers answer whatever happens, and only log what they did not expect."""

    def __init__(self):
        super().__init__()
        self.errors = []

    def emit(self, record):
        if record.exc_info and record.name.startswith(("talos.api", "talos.agents", "falcon", "waitress")):
            self.errors.append(record.exc_info[1])


def overtime(*_):
    raise OvertimeError


def try_cases(name, folder, last, seconds, reached, faults):
    """Run in a process of its own. `reached` is the case in hand, from which the parent goes on after a crash."""
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGPROF, overtime)
    faulthandler.enable()
    logging.getLogger().addHandler(logged := Tracebacks())
    os.environ["TALOS_DATA_DIR"] = str(folder / "data")
    (home := folder / "a" / "b" / "c").mkdir(parents=True)
    os.chdir(home)
    seen, refused = set(), 0
    with ExitStack() as stack:
        case = TARGETS[name](home, stack)
        warnings.simplefilter("error", RuntimeWarning)
        for number in range(reached.value, last):
            reached.value = number
            mutator = Mutator(f"{name} {number}")
            faulthandler.dump_traceback_later(seconds * 10, exit=True)  # for native code, and for waiting
            try:
                signal.setitimer(signal.ITIMER_PROF, seconds)
                case(mutator)
            except TalosError:
                refused += 1
            except BaseException as error:  # which a panic in the solver is
                logged.errors.append(error)
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
            while logged.errors:
                faults.value += 1
                show(f"{name} {number}", logged.errors.pop(0), mutator, seen)
        faulthandler.cancel_dump_traceback_later()
    print(f"{name}: ran to case {last}, and refused {refused}, in {time.process_time():.0f} s", flush=True)


def show(case, error, mutator, seen):
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if f"{os.sep}talos{os.sep}" in frame.filename] or frames
    places = " < ".join(f"{Path(*Path(frame.filename).parts[-2:])}:{frame.lineno}" for frame in own[:-5:-1])
    if (kind := (type(error), places.partition(" ")[0])) not in seen:
        seen.add(kind)
        print(f"FAULT {case}: {error!r:.200}\n  at {places}\n  after {' '.join(mutator.done):.700}", flush=True)


def fuzz(name, first, cases, seconds):
    """Return the number of faults."""
    forking = multiprocessing.get_context("fork")
    reached, faults = forking.RawValue("q", first), forking.RawValue("q", 0)
    while reached.value < first + cases:
        with tempfile.TemporaryDirectory() as folder:
            arguments = name, Path(folder).resolve(), first + cases, seconds, reached, faults
            process = forking.Process(target=try_cases, args=arguments)
            began = reached.value
            process.start()
            process.join()
        if not process.exitcode:
            break
        print(f"FAULT {name} {reached.value}: the process ended with {process.exitcode}", flush=True)
        faults.value += 1
        reached.value = reached.value + 1 if reached.value > began else first + cases  # or it cannot even start
    return faults.value


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"any of: {', '.join(TARGETS)}")
    parser.add_argument("--cases", type=int, default=1000, help="for each target")
    parser.add_argument("--first", type=int, default=0, help="the number of the first case")
    parser.add_argument("--seconds", type=float, default=5, help="of processor time for one case")
    given = parser.parse_args()
    if unknown := set(given.targets) - set(TARGETS):
        parser.error(f"there is no target {min(unknown)!r}; choose from {', '.join(TARGETS)}")
    with suppress(KeyboardInterrupt):
        faults = sum(fuzz(name, given.first, given.cases, given.seconds) for name in given.targets or TARGETS)
        sys.exit(f"{faults} faults" if faults else 0)
    sys.exit("interrupted")


main()
