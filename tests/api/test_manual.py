"""The examples on the API's pages, run as a reader would run them."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
PAGES = [
    page for page in sorted(DOCS.glob("*.md")) if re.search(r"(?m)^curl .*localhost:7700", page.read_text("utf-8"))
]
# A refusal is noted in a file, since the exit status of a pipe or a substitution would hide it.
STRICT = 'curl() { command curl -q -sS --noproxy "*" --fail-with-body "$@" || echo "$*" >> refused; }\n'


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_curl_example_is_answered(api, page, tmp_path):
    if not (shutil.which("curl") and shutil.which("bash")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the examples need curl and bash")
    blocks = [block for block in re.findall(r"(?s)```sh\n(.*?)```", page.read_text("utf-8")) if "curl " in block]
    script = re.sub(r"(?m)^talos .*\n", "", "".join(blocks))  # the yard is being served already
    script = script.replace("localhost:7700", f"127.0.0.1:{api.server.port}")
    shell = ["bash", "-ec", STRICT + script]
    result = subprocess.run(shell, cwd=tmp_path, capture_output=True, timeout=120, check=False)
    refused = tmp_path / "refused"
    assert not refused.exists(), refused.read_text() + result.stdout.decode()[-2000:]
    assert blocks and result.returncode == 0, result.stderr.decode()
