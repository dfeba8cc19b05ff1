"""The examples in docs/client.md, run against the launched yard."""

import re
import runpy
from contextlib import nullcontext
from pathlib import Path

import pytest

from talos import client

MANUAL = (Path(__file__).parents[2] / "docs" / "client.md").read_text(encoding="utf-8")
EXAMPLES = [block for block in re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL) if "assert" in block]


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_in_the_manual_runs(example, remote, monkeypatch, tmp_path):
    monkeypatch.setattr(client, "launch", lambda path: nullcontext(remote))
    (tmp_path / "example.py").write_text(example, encoding="utf-8")
    runpy.run_path(str(tmp_path / "example.py"))
