"""JSON-RPC, the revisions and the guards, over HTTP."""

import http.client
import json
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from types import SimpleNamespace

import pytest

from talos import TalosError
from talos.agents.host import Host
from talos.agents.protocol import endpoint as endpoints
from talos.agents.protocol.http import HttpServer
from talos.agents.tool import MARK, tool

LATEST = {"_meta": {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}}
lingering = threading.Semaphore(0)


@tool
def echo(host, count: int = 0):
    """Answer with the count."""
    return {"count": count}


@tool
def linger(host):
    """Wait to be cancelled."""
    lingering.release()
    host.cancelled.wait(60)


def message(method, id=1, **params):
    return {"jsonrpc": "2.0", "method": method, "params": params} | ({} if id is None else {"id": id})


@contextmanager
def serving(folder, token_file, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(endpoints, "tools", lambda: {each.__name__: getattr(each, MARK) for each in (echo, linger)})
        endpoint = endpoints.Endpoint(Host(folder))
    with HttpServer(endpoint, 0, token_file, **options) as server, ThreadPoolExecutor(1) as pool:
        pool.submit(endpoint.desk.work)
        try:
            yield server
        finally:
            endpoint.desk.finish()


def send(server, body, headers=(), method="POST", path="/mcp"):
    connection = http.client.HTTPConnection(server.url.split("/")[2], timeout=30)
    connection.request(method, path, body if isinstance(body, bytes) else json.dumps(body), dict(headers))
    return connection


def answer(connection):
    with closing(connection), connection.getresponse() as response:
        return SimpleNamespace(
            status=response.status, headers=response.headers, body=json.loads(response.read() or "0")
        )


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mcp")
    with serving(folder, folder / "token") as server:
        yield server, {"Authorization": f"Bearer {(folder / 'token').read_text().split()[1]}"}


@pytest.fixture
def post(served):
    server, token = served
    return lambda body, headers=(), **how: answer(send(server, body, token | dict(headers), **how))


@pytest.mark.parametrize("asked", ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "1999-01-01"])
def test_the_handshake_echoes_a_known_revision_and_offers_its_own_for_another(post, asked):
    result = post(message("initialize", protocolVersion=asked)).body["result"]
    assert result["protocolVersion"] == asked.replace("1999-01-01", "2025-11-25") and "tools" in result["capabilities"]
    accepted = post(message("notifications/initialized", None))
    assert (accepted.status, accepted.headers["Content-Length"]) == (202, "0")
    assert post(message("ping", "a")).body == {"jsonrpc": "2.0", "id": "a", "result": {}}


def test_the_2026_revision_needs_no_handshake_and_marks_its_results(post):
    for method in ("server/discover", "tools/list"):
        assert {"ttlMs", "cacheScope", "resultType"} <= post(message(method, **LATEST)).body["result"].keys()
    assert post(message("tools/call", name="echo", **LATEST)).body["result"]["resultType"] == "complete"
    future = post(message("tools/list", _meta=dict.fromkeys(LATEST["_meta"], "2099-01-01")))
    assert future.status == 400 and "2026-07-28" in future.body["error"]["data"]["supported"]


def test_arguments_may_come_as_one_string_and_a_bad_one_is_a_refusal(post):
    result = post(message("tools/call", name="echo", arguments='{"count": "3"}')).body["result"]
    assert json.loads(result["content"][0]["text"]) == result["structuredContent"] == {"count": 3}
    assert post(message("tools/call", name="echo", arguments={"count": "many"})).body["result"]["isError"]


def test_a_batch_is_answered_as_one(post):
    batch = [message("tools/call", 1, name="echo"), message("notifications/initialized", None), message("ping", 2), 7]
    assert [each["id"] for each in post(batch).body] == [1, 2, None]


@pytest.mark.parametrize(
    ("body", "headers", "status", "code"),
    [
        (b"{", {}, 400, -32700),
        (b"\xff", {}, 400, -32700),
        (b"[" * 100_000, {}, 400, -32700),
        ([], {}, 400, -32600),
        ({"id": 1, "method": ["ping"]}, {}, 400, -32600),
        (message("resources/list"), {}, 200, -32601),
        (message("resources/list", **LATEST), {"MCP-Protocol-Version": "2026-07-28"}, 404, -32601),
        (message("tools/call", name="ecko"), {}, 200, -32602),
        (message("tools/call", name="echo", arguments=[1]), {}, 200, -32602),
        (message("tools/call", name="echo"), {"Mcp-Name": "linger"}, 400, -32020),
        (message("ping"), {"MCP-Protocol-Version": "soon"}, 400, -32022),
    ],
    ids=range(11),
)
def test_a_bad_message_gets_its_json_rpc_error(post, body, headers, status, code):
    refused = post(body, headers)
    assert (refused.status, refused.body["error"]["code"]) == (status, code)


def test_there_is_only_post_to_mcp(post):
    assert [post(b"", method=method).status for method in ("GET", "DELETE")] == [405, 405]
    assert post(message("ping"), path="/").status == 404


@pytest.mark.parametrize("authorization", ["", "Bearer wrong"])
def test_discovery_is_open_and_every_call_needs_the_token(post, authorization):
    stranger, call = {"Authorization": authorization}, message("tools/call", name="echo")
    for method in ("initialize", "server/discover", "ping", "tools/list"):
        assert "result" in post(message(method), stranger).body
    for body in (call, [message("ping"), call], message("notifications/cancelled", None, requestId=1)):
        refused = post(body, stranger)
        assert (refused.status, refused.headers["WWW-Authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize(
    "header", [{"Host": "example.invalid"}, {"Origin": "https://example.invalid"}, {"Origin": "null"}]
)
def test_a_web_page_is_kept_out_even_with_the_token(post, header):
    assert post(message("tools/list"), header).status == 403


def test_a_ping_and_a_cancellation_overtake_a_long_call(served, post):
    waiting = send(served[0], message("tools/call", 5, name="linger"), served[1])
    assert lingering.acquire(timeout=30)
    queued = send(served[0], message("tools/call", 5, name="echo"), served[1] | {"Mcp-Session-Id": "another"})
    assert post(message("ping")).status == 200
    post(message("notifications/cancelled", None, requestId=5))
    assert (answer(waiting).status, answer(queued).status) == (202, 200)


def test_hanging_up_cancels_in_the_2026_revision(served, post):
    headers = served[1] | {"MCP-Protocol-Version": "2026-07-28"}
    with closing(send(served[0], message("tools/call", name="linger", **LATEST), headers)):
        assert lingering.acquire(timeout=30)
    assert post(message("tools/call", name="echo")).status == 200


def test_the_token_file_is_its_owners_alone_and_goes_with_the_server(tmp_path):
    with serving(tmp_path, tmp_path / "token") as server:
        port, token, end = (tmp_path / "token").read_text().split("\n")
        assert (server.url, end) == (f"http://127.0.0.1:{port}/mcp", "") and len(token) > 40
        assert stat.S_IMODE((tmp_path / "token").stat().st_mode) == 0o600
        with pytest.raises(TalosError, match="in use; choose another with --mcp-port"):
            HttpServer(None, int(port), tmp_path / "token")
    assert not (tmp_path / "token").exists()


def test_a_misspelt_bind_stays_on_loopback_where_no_token_is_needed(tmp_path, caplog):
    with serving(tmp_path, None, bind="al") as server:
        assert server.url.startswith("http://127.0.0.1:") and "not an IP address" in caplog.text
        assert answer(send(server, message("tools/call", name="echo"))).status == 200


@pytest.mark.parametrize("bind", ["0.0.0.0", "any", "all", "*", "::"])
def test_listening_to_the_network_needs_a_token(bind, monkeypatch):
    monkeypatch.setattr("talos.agents.protocol.http.listen", lambda *where: pytest.fail("it opened a port"))
    with pytest.raises(TalosError, match="add --mcp-token-file"):
        HttpServer(None, 0, None, bind)
