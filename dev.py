#!/usr/bin/env python3
"""Sets up a checkout and runs it: `python dev.py demo`, `test`, `bench` or `docs`. Needs only the standard library."""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "talos-installed.sha256"
METADATA = ("setup.cfg", "pyproject.toml", "talos/version.py")
OLDEST_PYTHON = (3, 11)

DRAWING_PACKAGES = ("libegl1", "libegl-mesa0", "libgl1", "libgl1-mesa-dri")
SOUND_PACKAGES = ("libportaudio2",)  # it brings ALSA, whose file plugin the tests listen through
TEST_PACKAGES = ("xvfb", "xdotool", "curl", "glslang-tools", "chromium")

GAME = "games/courtyard"
RECORDING = "out/demo"


class SetupError(Exception):
    """A step of the set-up failed; the message says what to do."""


def say(message: str) -> None:
    print(f"dev.py: {message}", file=sys.stderr, flush=True)


def run(*command: object) -> int:
    """Run a command in the checkout and return its status."""
    child = subprocess.Popen([str(part) for part in command], cwd=ROOT)
    try:
        return child.wait()
    except KeyboardInterrupt:
        # The terminal sent Ctrl-C to the child too, which may have a recording to finish.
        child.wait()
        raise


def run_aside(*command: object) -> "tuple[int, str]":
    """Run a command in the checkout, and return its status and all that it printed."""
    words = [str(part) for part in command]
    done = subprocess.run(words, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    return done.returncode, done.stdout


def succeeds(*command: object) -> bool:
    try:
        return subprocess.run([str(part) for part in command], capture_output=True, check=False).returncode == 0
    except OSError:
        return False


def is_installed(package: str) -> bool:
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}\n", package]
    return "installed" in subprocess.run(query, capture_output=True, text=True, check=False).stdout.split()


def install_system_packages(*packages: str) -> None:
    """On Debian and Ubuntu, install what is missing, or print the line that does."""
    if not (sys.platform == "linux" and shutil.which("apt-get") and shutil.which("dpkg-query")):
        return
    missing = [package for package in packages if not is_installed(package)]
    if not missing:
        return
    root = os.geteuid() == 0
    if root or succeeds("sudo", "-n", "true"):
        say(f"installing {' '.join(missing)}")
        apt = [*([] if root else ["sudo", "-n"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        run(*apt, "update")  # one unreachable source fails this, and the install may work all the same
        if run(*apt, "install", "-y", "--no-install-recommends", *missing) == 0:
            return
    say(f"system packages are missing; to install them:\n\n    sudo apt-get install {' '.join(missing)}\n")


def make_venv() -> None:
    """Make the virtual environment, or make it again if an interrupted run or a Python upgrade broke it."""
    if succeeds(PYTHON, "-c", "import pip, sys; sys.exit(sys.prefix == sys.base_prefix)"):
        return
    if Path(sys.prefix).resolve() == VENV.resolve():
        raise SetupError(f"{VENV} is broken and in use; run `deactivate`, then this command again")
    if not succeeds(sys.executable, "-c", "import ensurepip"):
        install_system_packages(f"python3.{sys.version_info.minor}-venv")
    say(f"making {VENV}")
    if run(sys.executable, "-m", "venv", "--clear", VENV) != 0:
        raise SetupError(f"could not make {VENV}; see the message above")


def install_talos(*, tools: bool) -> None:
    """Install the checkout, editable, unless this metadata is already installed from this folder."""
    digest = hashlib.sha256(os.fsencode(ROOT) + b"".join((ROOT / name).read_bytes() for name in METADATA)).hexdigest()
    target = ".[dev]" if tools else "."
    if STAMP.is_file() and STAMP.read_text(encoding="ascii") in (f"{digest} {target}", f"{digest} .[dev]"):
        return
    say("installing Talos and its dependencies")
    STAMP.unlink(missing_ok=True)
    if run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", target) != 0:
        raise SetupError("pip could not install the dependencies; mend what it reports above and run this again")
    STAMP.write_text(f"{digest} {target}", encoding="ascii")


def set_up(*packages: str, tools: bool) -> None:
    if sys.version_info < OLDEST_PYTHON:
        raise SetupError(f"Talos needs Python 3.11 or later, and this is {sys.version.split()[0]}")
    install_system_packages(*packages)
    make_venv()
    install_talos(tools=tools)


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def demo(flags: "list[str]") -> int:
    """Play the courtyard in a window or, with no display, record it being played. Flags go to `talos run`."""
    set_up(*DRAWING_PACKAGES, *SOUND_PACKAGES, tools=False)
    if has_display():
        return run(PYTHON, "-m", "talos", "run", GAME, *flags)
    say("there is no display, so the game plays itself and is recorded")
    shutil.rmtree(ROOT / RECORDING, ignore_errors=True)  # the last demo's pictures
    recording = ("--record", ROOT / RECORDING, "--seconds", 22, "--fps", 4, "--size", "960x540")
    return run(PYTHON, "-m", "talos", "run", f"{GAME}/autoplay.py", *recording, *flags)


def test(flags: "list[str]") -> int:
    """Run ruff, mypy, import-linter and pytest. Flags go to pytest."""
    set_up(*DRAWING_PACKAGES, *SOUND_PACKAGES, *TEST_PACKAGES, tools=True)
    checks = {
        "ruff check": ("-m", "ruff", "check"),
        "ruff format": ("-m", "ruff", "format", "--check"),
        "mypy": ("-m", "mypy"),
        # import-linter has no __main__, and its script's first line goes stale when the checkout moves.
        "import-linter": ("-c", "from importlinter.cli import lint_imports_command as lint; lint()"),
    }
    workers = ("--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder")
    # The tests start Talos hundreds of times, and under PYTHONDONTWRITEBYTECODE each start would compile its source.
    run(PYTHON, "-m", "compileall", "-qq", "-j0", "talos")
    aside, failed = ThreadPoolExecutor(1), []  # mypy takes a minute, on one core
    try:
        reports = {name: aside.submit(run_aside, PYTHON, *arguments) for name, arguments in checks.items()}
        say("pytest")
        tested = run(PYTHON, "-m", "pytest", *workers, *flags)
        for name, report in reports.items():
            status, output = report.result()
            say(name)
            print(output, end="", flush=True)
            failed += [name] if status else []
    finally:
        aside.shutdown(cancel_futures=True)
    failed += ["pytest"] if tested else []
    say(f"failed: {', '.join(failed)}" if failed else "all checks passed")
    return 1 if failed else 0


def bench(flags: "list[str]") -> int:
    """Measure the engine against its targets. Flags go to `python -m benchmarks`."""
    set_up(*DRAWING_PACKAGES, tools=True)
    return run(PYTHON, "-m", "benchmarks", *flags)


def docs(flags: "list[str]") -> int:
    """Write docs/components.md again, from the components' declarations."""
    set_up(tools=True)
    return run(PYTHON, "docs/components.py", *flags)


def main() -> int:
    commands = {command.__name__: command for command in (demo, test, bench, docs)}
    parser = argparse.ArgumentParser(
        description="Each command first makes .venv and installs what it needs.",
        epilog="\n".join(f"{name:6} {command.__doc__}" for name, command in commands.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=commands)
    parser.add_argument("flags", nargs=argparse.REMAINDER, help="passed on to what the command runs")
    arguments = parser.parse_args()
    try:
        return commands[arguments.command](arguments.flags)
    except SetupError as error:
        say(str(error))
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
