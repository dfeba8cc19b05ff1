import json
from urllib.request import ProxyHandler, build_opener


def test_the_mock_serves_until_it_is_told_to_stop(start):
    process = start("-m", "talos", "serve-mock", "--entities", 25, "--port", 0, "--ws-port", 0)
    address = json.loads(process.stdout.readline().removeprefix("argus-ready "))["endpoints"]["http"]
    opener = build_opener(ProxyHandler({}))
    with opener.open(f"{address}/entities") as reply:
        assert len(json.load(reply)) == 25
    with opener.open(f"{address}/stop", b"") as reply:
        assert json.load(reply)["stopping"]
    assert process.communicate(timeout=60) == ("", f"Inspector: {address}/inspect\n") and process.returncode == 0


def test_too_many_entities_are_refused(cli):
    result = cli("serve-mock", "--entities", 10**9)
    assert result.exit_code == 1 and "from 0 to 100,000" in result.stderr
