"""Merging runs, the report's folder, and its page."""

import io
import math

import numpy as np
import pytest
from PIL import Image

from talos import TalosError
from talos.playtest import LostRun, Report
from talos.playtest.charts import chart_of
from talos.playtest.findings import Finding
from talos.playtest.folder import check_folder, write_folder
from talos.playtest.page import page_of
from talos.playtest.report import merge
from talos.playtest.spec import RunResult, Stretch
from talos.playtest.workers.messages import Chart

MARKUP = '</title></svg><b id="made">$style & "so"</b>'


def found(key="pit", **more):
    return Finding(**{"code": "stuck", "message": "stuck", "key": key, "frame": 9, "position": (1, 0, 2)} | more)


def run(number, *findings):
    return RunResult(number, list(findings), [], 60, 1.0)


def write(out, *findings, text="game"):
    merged, evidence = merge([run(0, *findings)])
    counts = {"seed": 0, "runs": 2, "seconds": 1, "finished": 1, "played": 1, "ticks": 60}
    report = Report(game=text, goals=[text], lost=[LostRun(1, text)], findings=merged, **counts)
    trail = [Stretch("seeker", None, [(0, 0, 0), (math.nan, 0, 0), (5, 0, 5)])]
    charts = {None: Chart(None, False, b"", {text: (5, 0, 5)})}
    write_folder(out, report, evidence, page_of(report, evidence, trail, charts, text))
    return merged


def test_a_fault_met_in_many_runs_is_one_finding_whichever_run_ends_first():
    runs = [run(0, found()), run(1, found(replay=b"one"), found("well")), run(2, found(replay=b"two"))]
    findings, files = merge(runs)
    assert [(each.run, each.runs) for each in findings] == [(1, [0, 1, 2]), (1, [1])]
    assert files == {findings[0].replay: b"one"} and merge(reversed(runs)) == (findings, files)


@pytest.mark.parametrize(("scene", "left"), [("cave", 0), ("hill", 1)])
def test_a_goal_that_another_run_reached_is_not_unreachable(scene, left):
    lucky = RunResult(1, [], [Stretch("prodder", scene, [(0, 0, 0)])], 60, 1.0, ["exit"])
    assert len(merge([run(0, found("cave:exit", code="goal-unreachable")), lucky])[0]) == left


def test_a_new_report_clears_the_last_ones_evidence_and_no_other_file(tmp_path):
    old, edited, still = write(tmp_path, *(found(key, replay=key.encode()) for key in "abc"))
    mine = [tmp_path / name for name in ("notes.txt", "evidence/mine.replay", edited.replay)]
    for file in mine:
        file.write_text("mine")
    check_folder(tmp_path)
    write(tmp_path, found("c", replay=b"c"))
    assert not (tmp_path / old.replay).exists() and (tmp_path / still.replay).read_bytes() == b"c"
    assert [file.read_text() for file in mine] == ["mine"] * 3


@pytest.mark.parametrize("name", ["report.json", "report.html", "evidence"])
def test_a_folder_is_refused_if_another_file_is_in_the_way(tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(TalosError, match=f"{name} is .*; move it"):
        check_folder(tmp_path)


@pytest.mark.parametrize(("meta", "down"), [({}, (6, 8)), ({"physics": "pymunk"}, (-5, -1))])
def test_a_map_has_the_walls_from_above_and_in_2d_from_the_front(project, meta, down):
    project.scene(
        project.entity("wall", (1, 3, 7), (10, 4, 2), collider={}), project.entity("exit", (2, 1, 0), goal={}), **meta
    )
    chart = chart_of(project.root, None)
    corners = np.frombuffer(chart.triangles, "<f4").reshape(-1, 3)[:, ::2]
    assert (corners.min(0).tolist(), corners.max(0).tolist()) == ([-4, down[0]], [6, down[1]])
    assert chart.goals == {"exit": (2, 1, 0)}


def test_the_page_stands_alone_and_shows_a_games_text_as_text(tmp_path, chromium):
    Image.new("RGB", (8, 4)).save(png := io.BytesIO(), "PNG")
    write(tmp_path, found(message=MARKUP, lacking=MARKUP, replay=b"r", picture=png.getvalue()), found("b"), text=MARKUP)
    page = chromium.new_page()
    page.set_content((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert page.locator("#made").count() == 0 and page.locator("#finding-1 .message").inner_text() == MARKUP
    assert page.locator("img").evaluate("image => image.naturalWidth") == 8
    first, second = (pin.bounding_box() for pin in page.locator(".pin circle").all())
    assert math.dist((first["x"], first["y"]), (second["x"], second["y"])) > first["width"] * 0.8
    assert page.locator(".trail").is_visible()
    page.get_by_label("seeker").uncheck()
    assert not page.locator(".trail").is_visible()
