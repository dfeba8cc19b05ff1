import signal
import subprocess
import sys

import pytest

from talos.core.files import Container, write_atomically
from talos.errors import TalosError

NOTES = Container("note", b"TALOSNOT", 1)
SAVE = "import sys, talos.core.files as f\n{}\nf.Container('note', b'TALOSNOT', 1).save(sys.argv[1], 'x' * 10**6)"
# The system lets half of the bytes through. Then it refuses the rest, as a full disk does, or kills the process.
LIMIT = "import resource, signal\nresource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))\n"
KILL = "signal.signal(signal.SIGXFSZ, signal.SIG_DFL)\nresource.setrlimit(resource.RLIMIT_CORE, (0, 0))"
posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs a limit on the size of files")


def save_over(path, prelude):
    NOTES.save(path, "old")
    command = [sys.executable, "-c", SAVE.format(prelude), path]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@posix
def test_a_full_disk_in_mid_save_leaves_the_old_file_whole_and_no_other(tmp_path):
    run = save_over(tmp_path / "save", LIMIT)
    assert "TalosError" in run.stderr and "free some space" in run.stderr
    assert NOTES.load(tmp_path / "save", str) == "old" and list(tmp_path.iterdir()) == [tmp_path / "save"]


@posix
def test_a_kill_in_mid_save_leaves_the_old_file_whole(tmp_path):
    assert save_over(tmp_path / "save", LIMIT + KILL).returncode == -signal.SIGXFSZ
    assert [draft.stat().st_size for draft in tmp_path.glob(".save.*.part")] == [500_000]
    assert NOTES.load(tmp_path / "save", str) == "old"
    NOTES.save(tmp_path / "save", "new")
    assert NOTES.load(tmp_path / "save", str) == "new"


def test_a_folder_in_the_way_is_refused(tmp_path):
    (tmp_path / "mon café").mkdir()
    with pytest.raises(TalosError, match="mon café: cannot save"):
        write_atomically(tmp_path / "mon café", b"x")


def test_what_could_not_be_read_back_is_not_written(tmp_path):
    with pytest.raises(TalosError, match="over 1 MiB"):
        Container("note", b"TALOSNOT", 1, limit=2**20).save(tmp_path / "save", "x" * 2**20)
    assert not list(tmp_path.iterdir())
