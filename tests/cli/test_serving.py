import json
from urllib.request import ProxyHandler, Request, build_opener

import pytest

SESSION = ["--session-id", "ses_" + "ab" * 16]
SERVE = ["--serve", "--headless", "--port", 0, "--ws-port", 0]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--headless", *SESSION], "--session-id does nothing without --serve"),
        ([*SERVE, "--capabilities", "input"], "--capabilities does nothing without --session-id"),
        ([*SERVE, "--session-id", "ses_1"], "32 lower-case hex digits"),
        ([*SERVE, *SESSION], "--session-kind"),
        ([*SERVE, *SESSION, "--session-kind", "test"], "--job-id"),
        ([*SERVE, "--bind", "127.0.0.2"], "add --token-file"),
        ([*SERVE, "--bind", "my box"], "not an IP address"),
    ],
)
def test_wrong_session_flags_are_refused_before_the_game_loads(cli, tmp_path, flags, words):
    result = cli("run", tmp_path / "absent", *flags)
    assert result.exit_code == 2 and words in result.stderr


def test_a_test_session_opens_no_window_prints_one_line_and_stops_when_told(start, tmp_path):
    (tmp_path / "empty.py").write_text("def setup(game): pass\n")
    flags = [*SESSION, "--session-kind", "test", "--job-id", "job_" + "cd" * 16, "--capabilities", "stop, observe"]
    flags += ["--serve", "--port", 0, "--ws-port", 0, "--token-file", tmp_path / "token"]
    process = start("-m", "talos", "run", tmp_path / "empty.py", *flags)
    ready = json.loads(process.stdout.readline().removeprefix("argus-ready "))
    assert ready["capabilities"] == ["observe", "stop"] and not any(ready["devices"].values())
    token = (tmp_path / "token").read_text().split()[1]
    headers = {"x-argus-nonce": ready["nonce"], "Authorization": f"Bearer {token}"}
    with build_opener(ProxyHandler({})).open(Request(ready["endpoints"]["http"] + "/stop", b"", headers)) as reply:
        assert json.load(reply)["stopping"]
    assert process.communicate(timeout=60) == ("", "") and process.returncode == 0
    assert not (tmp_path / "token").exists()
