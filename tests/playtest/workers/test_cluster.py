"""Playtests on a Ray cluster of one node on loopback, and the project that it is sent."""

import os
import socket
import subprocess
import sys
from importlib.util import find_spec
from ipaddress import ip_address
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest

from talos import TalosError
from talos.playtest import playtest
from talos.playtest.workers import bundle


@pytest.fixture
def head():
    """The cluster's address, and its first process."""
    if find_spec("ray") is None:
        pytest.skip("Ray is not installed")
    script = Path(__file__).with_name("ray_head.py")
    with (
        TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as folder,  # short, for its sockets' paths
        subprocess.Popen([sys.executable, script, folder], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process,
    ):
        yield process.stdout.readline().decode().strip(), psutil.Process(process.pid)


def test_ray_finds_the_same_as_this_machine_though_an_actor_dies(project, hazard, head, tmp_path):
    address, first = head
    assert address.startswith("127.0.0.1:")
    listening = [each for child in first.children() for each in child.net_connections() if each.status == "LISTEN"]
    hosts = [ip_address(each.laddr.ip.removeprefix("::ffff:")) for each in listening]
    assert hosts and all(host.is_loopback for host in hosts)

    hazard("kill parent")
    options = ["--runs=2", "--seconds=0.5", "--no-pictures", f"--out={tmp_path / 'ray'}"]
    command = [sys.executable, "-m", "talos", "playtest", project.root, f"--ray={address}", *options]
    there = subprocess.run(command, capture_output=True, text=True, check=False)
    assert there.returncode == 1 and "its Ray actor was lost; trying again" in there.stderr
    assert playtest(project.root, tmp_path / "here", runs=2, seconds=0.5, pictures=False, workers=1).findings
    for name in ("report.json", "report.html"):
        assert (tmp_path / "ray" / name).read_bytes() == (tmp_path / "here" / name).read_bytes()


@pytest.mark.skipif(find_spec("ray") is None, reason="Ray is not installed")
def test_a_local_cluster_plays_and_ends_with_the_command(project, tmp_path):
    project.scene()
    options = ["--ray=local", "--runs=1", "--seconds=0.1", "--workers=1", f"--out={tmp_path / 'out'}"]
    with (
        TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as folder,
        subprocess.Popen(
            [sys.executable, "-m", "talos", "playtest", project.root, *options],
            stderr=subprocess.PIPE,
            env=os.environ | {"RAY_TMPDIR": folder},
        ) as command,
    ):
        assert any(line.startswith(b"1 of 1 run") for line in command.stderr)
        started = psutil.Process(command.pid).children()
        command.stderr.read()
    assert command.returncode == 0 and started and not psutil.wait_procs(started, 30)[1]


def test_an_address_where_nothing_listens_is_refused(project):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(TalosError, match=r"no Ray cluster answers at 127\.0\.0\.1"):
            playtest(project.root, ray=f"127.0.0.1:{closed.getsockname()[1]}")


def test_a_cluster_is_sent_the_game_and_nothing_hidden_or_outside_it(project, tmp_path):
    scene = project.scene()
    for name in (".env", ".git/config", "venv/pyvenv.cfg", "out/report.html", "out/evidence/a.png", "out/é.txt"):
        project.write(name, "text")
    (tmp_path / "private").write_text("text")
    (project.root / "link").symlink_to(tmp_path / "private")
    target = bundle.unpack(bundle.pack(scene, project.root / "out"), tmp_path / "node")
    root = tmp_path / "node" / project.root.name
    files = {each.relative_to(root).as_posix() for each in root.rglob("*") if each.is_file()}
    assert files == {"talos.toml", "scenes/main.scene.json", "out/é.txt"} and target == root / "scenes/main.scene.json"


def test_a_project_too_large_to_send_is_refused_with_its_largest_file(project, monkeypatch):
    monkeypatch.setattr(bundle, "MOST_BYTES", 1000)
    project.write("film.mp4", "x" * 1000)
    with pytest.raises(TalosError, match=r"the largest file is film\.mp4"):
        bundle.pack(project.root)


def test_a_node_with_another_version_refuses(project, tmp_path, monkeypatch):
    packed = bundle.pack(project.root)
    monkeypatch.setattr(bundle, "VERSION", "99.0")
    with pytest.raises(TalosError, match=r"has Talos 99\.0; install"):
        bundle.unpack(packed, tmp_path)
