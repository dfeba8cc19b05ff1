"""Dragging one node of the UI onto another."""

import pytest

from talos import client

SCREEN = """<screen>
    <div id="sword" draggable="weapon" style="width: 40px; height: 40px"></div>
    <div id="hand" droppable="weapon" style="width: 40px; height: 40px"></div>
    <div id="head" droppable="hat" style="width: 40px; height: 40px"></div>
    <button id="gone" hidden>Gone</button><button id="go" emit="went">Go</button>
</screen>"""
SWORD = {"operationId": "arm", "from": "sword", "to": "hand"}


@pytest.fixture
def bag(serve, project):
    project.write("bag.html", SCREEN)
    project.scene(ui={"screens": {"bag": "bag.html"}, "open": ["bag"]})
    return serve(project.root, patience=60)


def raised(api):
    """Return the names of the UI's events, once the button is seen to be up."""
    api.post("/time", step=1)
    pointer = api.game.ui._live.pointer
    assert (pointer.holder, pointer.pressed, pointer.at) == (None, None, None)
    return [event["name"] for event in api.get("/events") if event["type"] == "custom"]


def test_a_drag_drops_only_on_what_takes_it_and_can_be_rewound(bag):
    bag.post("/time", step=1)
    with client.attach(bag.server.port) as game, game.lease("ada", "arming") as lease:
        assert [lease.drag("sword", "head"), lease.drag("sword", "bag:hand")] == [False, True]
    assert raised(bag) == ["ui.dragged", "ui.drag-cancelled", "ui.dragged", "ui.dropped"]
    hash = bag.get("/hash")
    bag.post("/time", step=2)
    bag.post("/rewind", frame=2)
    assert bag.get("/hash") == hash


def test_a_drag_goes_by_ids_alone_and_only_where_a_player_could(bag, control):
    channel = control(bag.server)
    assert channel.error("workspace.drag", leaseId="none", **SWORD).startswith("not_found: ")
    channel.begin()
    faults = {"x": ("3", "unknown field `x`"), "to": ("gone", "is hidden"), "from": ("swrd", 'did you mean "sword"')}
    for name, (value, why) in faults.items():
        assert why in channel.error("workspace.drag", leaseId=channel.lease, **SWORD | {name: value})
    assert "itself" in channel.error("workspace.drag", leaseId=channel.lease, **SWORD | {"from": "go", "to": "go"})
    channel.result("drive.release", leaseId=channel.lease)
    assert raised(bag) == []


@pytest.mark.parametrize("ending", ["cancel", "release", "hang up"])
def test_however_a_drag_ends_the_button_is_up_and_nothing_is_dropped(bag, control, ending, monkeypatch):
    monkeypatch.setattr("talos.api.control.drag._STEPS", 6000)  # so that it is still going
    monkeypatch.setattr("talos.api.control.drag._PAUSE", 0.001)
    monkeypatch.setattr("talos.ui.widgets.dragging._THRESHOLD", 0)
    channel = control(bag.server)
    channel.begin()
    lease, drag = {"leaseId": channel.lease}, channel.send("workspace.drag", leaseId=channel.lease, **SWORD)
    while not bag.runner.submit(lambda: bag.game.ui._live.find("sword")[0].dragging).result():
        channel.result("ping")
    assert "busy" in channel.error("workspace.drag", **lease, **SWORD)
    assert channel.error("workspace.cancelOperation", **lease, operationId="other").startswith("not_found: ")
    if ending == "cancel":
        channel.result("workspace.cancelOperation", **lease, operationId="arm")
        assert "cancelled" in channel.answer(drag)["error"]
    if ending == "hang up":
        channel.socket.close()
    else:
        channel.result("drive.release", **lease)
    assert raised(bag) == ["ui.dragged", "ui.drag-cancelled"]


def test_a_cancel_overtakes_a_drag_that_has_not_begun(bag, control):
    channel = control(bag.server)
    channel.begin()
    release, drag = bag.busy(), channel.send("workspace.drag", leaseId=channel.lease, **SWORD)
    channel.result("workspace.cancelOperation", leaseId=channel.lease, operationId="arm")
    release.set()
    assert not channel.answer(drag)["ok"]
    channel.result("drive.release", leaseId=channel.lease)
    assert raised(bag) == []


def test_a_press_made_under_a_lease_ends_with_it_and_is_no_click(bag, control):
    channel, (x, y, _, _) = control(bag.server), bag.get("/ui?id=go")["nodes"][0]["bounds"]["logical"]
    bag.call("POST", "/ui/input", {"events": [{"type": "down", "x": x + 5, "y": y + 5}]}, channel.begin())
    assert bag.get("/ui?id=go")["nodes"][0]["pressed"]
    channel.result("drive.release", leaseId=channel.lease)
    assert raised(bag) == []
