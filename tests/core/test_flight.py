import json
from pathlib import Path

import pytest

import talos
from talos.core.flight.recorder import FlightRecorder
from talos.host.launch import running


@pytest.fixture
def recorder(tmp_path):
    return FlightRecorder(tmp_path)


def record(recorder, cost=0.001, now=0.0, calls=1):
    recorder._close_frame(["work", "", now - cost, now] * calls, cost, now)
    recorder._finish()


def ids(recorder):
    return [capture.id for capture in recorder._captures.kept()]


def test_a_summary_adds_up_the_calls_of_each_frame(recorder):
    for ms in range(1, 101):
        record(recorder, ms / 1000, calls=2)
    recorder._close_frame(["rare", "", 0.0, 0.5], 0.5, 0.5)
    work, rare = recorder.summary()
    assert (work.name, work.calls, work.mean_ms, work.p95_ms, work.max_ms) == ("work", 200, 100, 190, 200)
    assert (rare.calls, rare.p95_ms, rare.max_ms) == (1, 0, 500)


def test_the_ring_is_bounded_by_frames_and_by_spans(recorder):
    for _ in range(310):
        record(recorder)
    assert [frame.number for frame in recorder._last_frames()] == list(range(11, 311))
    for _ in range(3):
        record(recorder, calls=20_000)
    assert len(recorder._last_frames()) == 2


def test_a_capture_nests_a_behaviour_in_its_phase_and_names_its_entity(yard):
    with talos.load(yard) as game:
        game.step(2)
        capture = game.profiler.recorder.capture()
    assert Path(capture.path) == yard / ".talos" / "profile" / "manual-f2.json"
    events = json.loads(Path(capture.path).read_bytes())["traceEvents"]
    last = {event["name"]: event for event in events}
    nested = [last[name] for name in ("tick", "update", "behaviors", "behaviors/blink.py:update")]
    starts, ends = [event["ts"] for event in nested], [round(event["ts"] + event["dur"], 3) for event in nested]
    assert (starts, ends) == (sorted(starts), sorted(ends, reverse=True))
    assert nested[-1]["args"] == {"frame": 2, "entity": "lamp"} and {event["ph"] for event in events} == {"X"}


def test_the_newest_eight_captures_are_kept_and_no_other_file_is_touched(recorder):
    folder = recorder._captures.folder
    folder.mkdir(parents=True)
    mine = [folder / "notes.json", folder / "manual-f999.json"]
    for file in mine:
        file.write_text("{}")
    for _ in range(10):
        record(recorder)
        recorder.capture()
    assert ids(recorder) == [f"manual-f{frame}" for frame in range(10, 2, -1)]
    assert all(file.exists() for file in mine) and recorder._captures.read("notes") is None


def test_a_later_run_does_not_overwrite_an_earlier_one(tmp_path):
    first, second = FlightRecorder(tmp_path), FlightRecorder(tmp_path)
    record(first), record(second)
    assert [each.capture().id for each in (first, first, second)] == ["manual-f1", "manual-f1", "manual-f1.2"]


def test_a_slow_frame_saves_a_capture_at_most_once_in_ten_seconds(recorder):
    recorder.automatic = True
    for cost, now in [(0.099, 0), (0.101, 1), (0.5, 10.9), (0.5, 11)]:
        record(recorder, cost, now)
    assert ids(recorder) == ["absolute-f4", "absolute-f2"]


def test_a_slow_frame_that_cannot_be_saved_is_one_warning(recorder, tmp_path, caplog):
    (tmp_path / ".talos").write_text("a file")
    recorder.automatic = True
    record(recorder, 0.2, 0), record(recorder, 0.2, 20)
    assert ["TALOS_PROFILE_DIR" in message for message in caplog.messages] == [True]


def test_a_run_captures_its_slow_ticks_and_a_game_in_a_script_writes_nothing(yard, monkeypatch):
    monkeypatch.setattr("talos.core.flight.recorder.SLOW_FRAME", 0)
    with talos.load(yard) as game:
        game.step(2)
    assert not (yard / ".talos").exists()
    with running(yard, None) as runner:
        runner.step(2)
    assert [path.name for path in (yard / ".talos" / "profile").iterdir()] == ["absolute-f1.json"]


def test_a_tick_that_raises_is_recorded(game):
    game.add_system(lambda game, dt: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        game.step()
    assert game.profiler.recorder.summary()[0].name == "tick"


def test_a_picture_shares_a_frame_with_the_next_tick_and_a_paused_game_still_closes_frames(game, opengl):
    for _ in range(3):
        game.capture(8, 8)
    game.step()
    frames = [[name for name, *_ in frame.spans()] for frame in game.profiler.recorder._last_frames()]
    assert [(names.count("render"), names.count("render.paint"), "tick" in names) for names in frames] == [
        (1, 1, False),
        (1, 1, False),
        (1, 1, True),
    ]
