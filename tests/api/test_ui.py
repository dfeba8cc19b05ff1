"""The /ui routes, and the client's verbs for them."""

import json

import pytest
from jsonschema import Draft202012Validator

import talos
from talos import client
from talos.api.live import ui as live_ui

SCREENS = {
    "menu": """<screen dismissible context="menus">
        <button id="go" class="big" data-kind="main" key="menu.go" emit="went"></button>
        <button id="off" disabled>Off</button>
        <button id="gone" hidden>Gone</button>
        <button id="ghost" style="pointer-events: none">Ghost</button>
        <button id="far" style="position: absolute; left: 9000px">Far</button>
        <input id="name"><input id="level" type="range" max="10" value="3">
        <p id="greeting" style="transform: translateX(10px)">Hello, {who}</p>
        <div id="list" style="height: 20px; overflow-y: auto"><div style="height: 100px; width: 9px"></div></div>
    </screen>""",
    "login": '<screen><input id="secret" type="password" emit="entered"></screen>',
    "sure": '<screen modal pauses-world><button id="go">Yes</button><blink>No</blink></screen>',
}
STYLE = '#go { background: #ff0000; box-shadow: 0 1px 2px black; } [data-theme="night"] #go { background: #0000ff; }'


@pytest.fixture
def menu(serve, tmp_path):
    for name, markup in SCREENS.items():
        (tmp_path / f"{name}.html").write_text(markup)
    (tmp_path / "style.css").write_text(STYLE)
    ui = {"screens": {name: f"{name}.html" for name in SCREENS}, "styles": ["style.css"], "open": ["menu"]}
    meta = {"ui": ui, "strings": {"menu.go": "Go", "de.menu.go": "Los"}}
    (tmp_path / "menu.scene.json").write_text(json.dumps({"format": 1, "meta": meta, "entities": []}))
    return serve(tmp_path / "menu.scene.json")


def node(api, id):
    [found] = api.get(f"/ui?id={id}")["nodes"]
    return found


def ids(api, query):
    return [each["id"] for each in api.get(f"/ui?{query}")["nodes"]]


def test_a_node_says_what_it_is_where_it_is_and_how_it_looks(menu):
    menu.post("/ui/scale", scale=1.25)
    go, greeting = node(menu, "go"), node(menu, "menu:greeting")["bounds"]
    assert (go["role"], go["classes"], go["data"], go["source"]) == ("button", ["big"], {"kind": "main"}, "menu.html:2")
    assert (go["text"], go["key"], go["depth"], go["style"]["background_color"]) == ("Go", "menu.go", 1, [1, 0, 0, 1])
    assert go["id"] in node(menu, go["parent"])["children"]
    assert go["bounds"]["device"] == pytest.approx([1.25 * each for each in go["bounds"]["logical"]], abs=0.01)
    assert greeting["logical"][0] - greeting["layout"][0] == pytest.approx(10)
    assert (node(menu, "level")["value"], node(menu, "list")["scroll"]["range"]) == (3, [0, 80])


def test_the_tree_runs_back_to_front_matches_its_schema_and_filters_leave_the_total(menu):
    menu.post("/ui/push", screen="sure")
    tree = menu.get("/ui")
    Draft202012Validator(menu.get("/schema/UiTreeView")).validate(tree)
    assert [each["z"] for each in tree["nodes"]] == list(range(tree["total"]))
    assert ids(menu, "id=go") == ["menu:go", "sure:go"] and ids(menu, "role=button&screen=sure") == ["sure:go"]
    assert ids(menu, "role=button&visible=0") == ["menu:gone"]
    assert menu.get("/ui?id=nothing") == {"nodes": [], "total": tree["total"], "frame": 0}


def test_reading_changes_nothing_and_a_write_passes_the_stamp(menu):
    before = menu.call("GET", "/hash")
    for path in ("/ui", "/ui/screens", "/ui/schema"):
        assert menu.call("GET", f"{path}?at={before.stamp}").stamp == before.stamp
    assert menu.get("/hash") == before.json
    menu.post("/ui/pop")
    assert menu.call("GET", f"/ui?at={before.stamp}").error == (409, "stale_stamp")


def test_the_stack_shows_flags_props_mistakes_and_a_context_that_the_map_lacks(menu):
    assert menu.post("/ui/push", screen="menu", props={"who": "<b>"}, replace=True)["stack"] == ["menu"]
    menu.post("/ui/push", screen="sure")
    view = menu.get("/ui/screens")
    flags = [(each["modal"], each["pauses_world"], each["props"]) for each in view["stack"]]
    assert flags == [(False, False, {"who": "<b>"}), (True, True, {})]
    assert view["wanted_context"] == "menus" != view["active_context"]
    assert "sure.html:1" in view["problems"][0] and node(menu, "greeting")["text"] == "Hello, <b>"


def test_each_refusal_is_a_200_with_a_listed_code_and_a_remedy(menu):
    listed = menu.get("/ui/schema")["refusals"]

    def refusal(verb, **body):
        answer = menu.post(f"/ui/{verb}", **body)
        assert (answer["ok"], answer["op"]) == (False, verb) and answer["refused"]["next"]
        assert answer["refused"]["code"] in listed
        return answer["refused"]["code"].removeprefix("ui.").removeprefix(f"{verb}.")

    whys = [refusal("activate", id=id) for id in ("og", "gone", "off", "far", "ghost")]
    assert whys == ["no-such-node", "hidden", "disabled", "clipped", "not-hittable"]
    assert [refusal("focus", id=id) for id in ("og", "greeting")] == ["no-such-node", "not-focusable"]
    assert refusal("input", events=[{"type": "text", "text": "a"}]) == "no-field"
    assert (refusal("theme", theme="day"), refusal("locale", locale="fr")) == ("unknown", "unknown")
    assert [refusal("push", screen=name) for name in ("mneu", "menu")] == ["screen.unknown", "screen.duplicate"]
    menu.post("/ui/push", screen="sure")
    assert [refusal("activate", id=id) for id in ("go", "menu:go")] == ["ambiguous", "occluded"]
    assert refusal("focus", id="name") == "unreachable"
    assert [menu.call("POST", "/ui/pop").json["stack"] for _ in range(2)] == [["menu"], []]
    assert refusal("pop") == "stack.empty"


def test_a_malformed_request_is_a_400_and_none_of_it_is_done(menu):
    escape = {"type": "key", "key": "escape"}
    for verb, body in [
        ("activate", {"id": ""}),
        ("focus", {}),
        ("focus", {"id": "go", "direction": "up"}),
        ("focus", {"direction": "north"}),
        ("scale", {"scale": 0.4}),
        ("push", {"screen": "sure", "props": [1]}),
        ("input", {"events": [escape] * 65}),
        ("input", {"events": [escape, {"type": "key", "key": "hyper+q"}]}),
        ("input", b'{"events": [{"type": "click", "x": 1e999, "y": 0}]}'),
    ]:
        assert menu.call("POST", f"/ui/{verb}", body).error == (400, "bad_request"), body
    assert 'did you mean "button"' in menu.call("GET", "/ui?role=buton").json["message"]
    assert [each["name"] for each in menu.get("/ui/screens")["stack"]] == ["menu"]


def test_a_click_at_a_nodes_middle_raises_its_event_once_and_unknown_fields_are_ignored(menu):
    x, y, width, height = node(menu, "go")["bounds"]["logical"]
    answer = menu.post("/ui/input", events=[{"type": "click", "x": x + width / 2, "y": y + height / 2, "new": 1}])
    assert (answer["activated"], answer["handled"]) == (["menu:go"], 1)
    assert [event["data"] for event in menu.get("/events?filter=went")] == [{"id": "menu:go", "screen": "menu"}]
    assert {"activated", "emitted"} <= {event["what"] for event in menu.get("/events?filter=ui")}


def test_a_rewind_takes_back_what_was_driven(menu):
    menu.post("/step", step=5)
    menu.post("/ui/focus", id="name")
    menu.post("/ui/input", events=[{"type": "text", "text": "Zoë"}])
    menu.post("/step", step=5)
    menu.post("/ui/pop")
    menu.post("/step", step=5)
    menu.post("/rewind", frame=8)
    assert node(menu, "name")["field"]["value"] == "Zoë"


def test_a_game_without_screens_has_an_empty_tree_and_a_whole_schema(bare, monkeypatch):
    assert bare.get("/ui")["total"] == 0 and bare.get("/ui/screens")["registered"] == []
    assert all(bare.get("/ui/schema")[table] for table in ("properties", "tokens", "bindings", "hitModes"))
    monkeypatch.setattr(live_ui, "schema", lambda game: {"format": 1})
    assert bare.call("GET", "/ui/schema").error == (500, "internal")


def test_the_client_drives_screens_with_the_verbs_of_a_game_in_process(menu):
    with client.attach(menu.server.port) as game:
        ui = game.ui
        assert ui.activate("go").activated == ["menu:go"] and not ui.activate("off")
        assert ui.focus("name") and ui.input([{"type": "text", "text": "Zoë"}]).handled == 1
        assert ui.node("name").field.value == "Zoë" and ui.navigate("down").focus == ui.focused == "menu:level"
        assert ui.set_theme("night") and ui.set_locale("de") and ui.set_scale(2)
        assert (ui.theme, ui.locale, ui.scale, ui.node("go").text) == ("night", "de", 2, "Los")
        assert (ui.themes, ui.locales) == (["default", "night"], ["", "de"])
        assert ui.push("sure") and ui.top == "sure" and len(ui.nodes("go", visible=True)) == 2
        for mistake in (lambda: ui.node("go"), lambda: ui.node("og"), lambda: ui.push("sur"), lambda: ui.focus("go")):
            with pytest.raises(talos.TalosError):
                mistake()
        assert ui.pop() and ui.replace("sure").stack == ui.stack == ["sure"]
        assert "pushed" in [event.what for event in game.events if event.type == "ui"]


def test_with_no_screen_that_asks_the_wanted_context_is_the_active_one(menu):
    while menu.post("/ui/pop")["ok"]:
        pass
    view = menu.get("/ui/screens")
    assert view["wanted_context"] == view["active_context"]


def test_the_clip_is_in_a_pictures_pixels_at_any_scale(menu):
    menu.post("/ui/scale", scale=2)
    bounds, screens = menu.get("/ui")["nodes"][0]["bounds"], menu.get("/ui/screens")
    assert bounds["clip"] == bounds["device"] == [0, 0, *screens["viewport"]] != bounds["logical"]


def test_a_password_is_bullets_in_the_tree_and_among_the_events(menu):
    menu.post("/ui/push", screen="login")
    menu.post("/ui/focus", id="secret")
    menu.post("/ui/input", events=[{"type": "text", "text": "hunter2"}, {"type": "key", "key": "enter"}])
    menu.post("/step", frames=1)
    events = json.dumps(menu.get("/events"))
    assert node(menu, "secret")["field"]["value"] == "•" * 7
    assert "entered" in events and "hunter2" not in events + json.dumps(menu.get("/ui"))
