"""`talos mcp` as a process: with the official client, and with bare pipes."""

import asyncio
import io
import json
import os
import subprocess
import sys
from base64 import b64decode
from contextlib import ExitStack, asynccontextmanager

import httpx2
import psutil
import pytest
from click.testing import CliRunner
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from PIL import Image

from talos.cli import main

PRIZE = """
import talos

class Prize(talos.Behavior):
    def on_trigger(self, ctx, other, entering):
        if entering and other.id == "player":
            ctx.hud["message"] = "You win!"
            ctx.events.emit("won")
"""
NOISY = """
import os, sys
import talos

print("from print")
os.write(1, b"from the descriptor")
sys.stdin.read()

class Noisy(talos.Behavior): ...
"""


@pytest.fixture
def start():
    """A function that starts a host, which is ended with the test."""
    with ExitStack() as hosts:

        def started(*arguments, **env):
            command = [sys.executable, "-m", "talos", "mcp", *map(str, arguments)]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            host = hosts.enter_context(subprocess.Popen(command, env=os.environ | env, **pipes))
            hosts.callback(host.kill)
            return host

        yield started


def request(tool, id=1, /, **arguments):
    return {"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}


def ask(host, tool, /, **arguments):
    host.stdin.write(json.dumps(request(tool, **arguments)).encode() + b"\n")
    host.stdin.flush()
    result = json.loads(host.stdout.readline())["result"]
    assert not result["isError"], result
    return result["structuredContent"]


@asynccontextmanager
async def connected(url, token, mode):
    headers = {"Authorization": f"Bearer {token}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=300, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode) as client,
    ):
        yield client


async def make_a_game_and_win_it(client, folder):
    async def call(tool, /, **arguments):
        result = await client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        return result

    assert {"new_project", "play"} <= {tool.name for tool in (await client.list_tools()).tools}
    await call("new_project", path=str(folder))
    await call("write_project_file", path="behaviors/prize.py", content=PRIZE)
    await call("create_object", id="floor", mesh="cube", position="0 -0.5 0")
    await call("set_component", id="floor", component="transform", properties={"scale": [12, 1, 12]})
    await call("create_object", id="player", mesh="capsule", position=[0, 0, 2])
    await call("create_object", id="prize", mesh="sphere", position=[2, 1, -3])
    await call("set_component", id="prize", component="mesh", properties={"material": "red"})
    await call("create_object", id="view", position=[0, 4, 8])
    for id, component, properties in [
        ("floor", "collider", {}),
        ("player", "controller", {}),
        ("prize", "trigger", {}),
        ("prize", "script", {"module": "behaviors/prize.py"}),
        ("view", "camera", {"follow": "player"}),
    ]:
        await call("add_component", id=id, component=component, properties=properties)
    await call("save_scene")
    await call("play")
    towards = [{"type": "axis", "name": "move", "value": [0.37, 0.93], "frames": 300}]
    stepped = (await call("step", ticks=300, input=towards, until={"event": "won"})).structured_content
    assert stepped["frame"] < 300 and "won" in [event.get("name") for event in stepped["events"]]
    [picture] = [
        part for part in (await call("screenshot_game", width=320, height=180)).content if part.type == "image"
    ]
    await call("stop")
    await call("create_object", id="afterthought")
    return Image.open(io.BytesIO(b64decode(picture.data))).convert("RGB")


@pytest.mark.parametrize(("mode", "revision"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
def test_the_official_client_makes_a_game_in_an_empty_folder_wins_it_and_takes_its_picture(
    start, tmp_path, opengl, mode, revision
):
    (folder := tmp_path / "mon jeu").mkdir()
    host = start(folder, "--mcp-port", 0, TALOS_MCP_TOKEN_FILE=str(tmp_path / "token"))
    url = host.stdout.readline().decode().split()[-1]

    async def converse():
        async with connected(url, "wrong", mode) as stranger:
            with pytest.raises(Exception, match="Authorization: Bearer"):
                await stranger.call_tool("get_state")
        async with connected(url, (tmp_path / "token").read_text().split()[1], mode) as client:
            assert client.protocol_version == revision
            return await make_a_game_and_win_it(client, folder)

    picture = asyncio.run(converse())
    assert sum(count for count, (red, green, blue) in picture.getcolors(1 << 16) if red > 1.5 * max(green, blue)) > 50
    host.terminate()
    assert host.wait(60) == 0 and not (tmp_path / "token").exists()
    [rescued] = (folder / ".talos" / "unsaved").iterdir()
    assert "afterthought" in rescued.read_text()


def test_only_answers_reach_stdout_and_all_that_was_asked_is_answered_before_the_end(start, yard):
    (yard / "behaviors" / "noisy.py").write_text(NOISY)
    script = {"id": "wall", "component": "script", "properties": {"module": "behaviors/noisy.py"}}
    batch = [request("save_scene", 2), {"jsonrpc": "2.0", "id": 3, "method": "ping"}]
    lines = [b"{", b"", b"x" * (33 << 20), json.dumps(request("add_component", **script)).encode()]
    host = start(yard)
    output, _ = host.communicate(b"\r\n".join([*lines, json.dumps(batch).encode()]), timeout=120)
    unparsed, too_large, added, both = map(json.loads, output.splitlines())
    assert (unparsed["error"]["code"], too_large["error"]["code"]) == (-32700, -32600)
    assert not list((yard / ".talos" / "unsaved").iterdir())  # the spare copy went with the save
    assert not added["result"]["isError"] and [each["id"] for each in both] == [2, 3] and host.returncode == 0


def test_a_host_that_is_killed_leaves_its_unsaved_work_and_no_game_and_no_job(start, project):
    project.scene(project.entity("thing"))
    project.write("tests/test_game.py", "import threading\ndef test_forever(): threading.Event().wait()")
    host = start(project.root, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    ask(host, "run_tests")
    ask(host, "create_object", id="pillar")
    ask(host, "play")
    children = psutil.Process(host.pid).children(recursive=True)
    assert len(children) >= 4  # a game, pytest, and the keeper of each
    host.kill()
    for _ in range(300):
        children = [each for each in psutil.wait_procs(children, timeout=0.1)[1] if not is_dead(each)]
    assert not children
    [rescued] = (project.root / ".talos" / "unsaved").iterdir()
    assert "pillar" in rescued.read_text() and "pillar" not in (project.root / "scenes/main.scene.json").read_text()


def is_dead(process):
    """In a container there may be nobody to collect an orphan that has ended."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_token_file_with_no_port_is_a_mistake(tmp_path):
    result = CliRunner().invoke(main, ["mcp", str(tmp_path), "--mcp-token-file", str(tmp_path / "token")])
    assert result.exit_code == 2 and "without --mcp-port" in result.output
