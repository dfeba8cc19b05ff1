"""The inspector, used in Chromium as a person would use it."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from talos import Transform, client
from talos.api import Access, ManagedSession

MARKUP = "<img src=x onerror=alert(1)>"
FAULTY = f"""
    import talos

    class Faulty(talos.Behavior):
        ticks: int = 0

        def update(self, ctx, dt):
            self.ticks += 1
            if self.ticks == 1:
                ctx.log({MARKUP!r})
            if self.ticks == 30:
                raise ValueError({MARKUP!r})
"""
PIXELS = "id => document.getElementById(id).toDataURL()"
expect.set_options(timeout=60_000)


@pytest.fixture
def inspect(chromium):
    """Open a server's inspector. A script that raises, a breach of the policy or a call elsewhere fails the test."""
    faults = []
    with ExitStack() as stack:

        def inspect(api, fragment="", pictures=False):
            address = api.server.handshake.endpoints.http
            tab = stack.enter_context(chromium.new_context(viewport={"width": 1000, "height": 600})).new_page()
            tab.set_default_timeout(60_000)
            tab.on("pageerror", faults.append)
            tab.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
            tab.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
            if not pictures:
                refusal = {"error": "unsupported", "message": "there is no OpenGL"}
                tab.route("**/capture?*", lambda route: route.fulfill(status=501, json=refusal))
            tab.goto(f"{address}/inspect{fragment}")
            return tab

        yield inspect
    assert faults == []


@pytest.fixture
def stage(serve, project):
    """A box with a faulty behaviour and a hostile name in the middle of the picture, and a lamp that is its child."""
    project.write("talos.toml", 'name = "t"\nscene = "scenes/main.scene.json"\n[window]\nwidth = 160\nheight = 90\n')
    project.write("behaviors/faulty.py", FAULTY)
    box = project.entity("box", mesh={"asset": "cube"}, collider={}, script={"module": "behaviors/faulty.py"})
    lamp = project.entity("lamp", (0, 2, 0), light={}) | {"parent": "box"}
    project.scene(project.entity("eye", (0, 0, 4), camera={}), box | {"name": MARKUP, "tags": [MARKUP]}, lamp)
    return serve(project.root)


def field(tab, name):
    return tab.locator(f'#state dt:text-is("{name}") + dd')


def test_a_click_in_the_picture_selects_and_overlays_and_the_free_camera_leave_the_game_alone(opengl, stage, inspect):
    tab, before = inspect(stage, pictures=True), stage.get("/hash")
    tab.click("#picture")
    expect(field(tab, "id")).to_have_text('"box"')
    expect(tab.get_by_role("treeitem", selected=True)).to_have_attribute("title", "box")
    with tab.expect_request(lambda request: '"colliders"' in (request.post_data or "")):
        tab.get_by_role("button", name="colliders").click()
    plain = tab.evaluate(PIXELS, "picture")
    tab.drag_and_drop("#picture", "#picture", target_position={"x": 150, "y": 150})
    expect(tab.locator("#caption")).to_contain_text("free camera")
    assert tab.evaluate(PIXELS, "picture") != plain and field(tab, "id").inner_text() == '"box"'
    tab.click("#own-camera")
    expect(tab.locator("#caption")).not_to_contain_text("free camera")
    tab.click("#picture", position={"x": 5, "y": 150})
    expect(tab.locator("#subject")).to_have_text("Game")
    assert stage.get("/hash") == before


def test_stepping_and_rewinding_show_in_the_state_and_errors_and_names_are_text(stage, inspect):
    tab = inspect(stage)
    expect(tab.locator("#no-picture")).to_have_text("there is no OpenGL")
    tab.get_by_role("treeitem", name=MARKUP).click()
    empty = tab.evaluate(PIXELS, "chart")
    tab.click("#step")
    expect(field(tab, "ticks")).to_have_text("1")
    expect(tab.locator("#records")).to_contain_text(MARKUP)
    tab.click("#leap")
    tab.click("#show-errors")
    expect(tab.locator("#records li")).to_contain_text([f"behaviors/faulty.py:12: ValueError: {MARKUP}"])
    expect(tab.locator("#state")).to_contain_text("switched off")
    expect(tab.locator("#frame")).to_have_text("61")
    assert tab.inner_text("#subject") == MARKUP and tab.locator(".panel img").count() == 0
    assert tab.evaluate(PIXELS, "chart") != empty
    for frame in ("10", "20"):
        tab.fill("#rewind", frame)
        expect(field(tab, "ticks")).to_have_text(frame)
    assert stage.get("/frame") == 20
    tab.click("#show-events")
    expect(tab.locator("#records li").last).to_contain_text("went back")
    for state in ("Running", "Paused"):
        tab.click("#play")
        expect(tab.locator("#link")).to_have_text(state)
    tab.locator(".row[title=box] .twist").click()
    tab.get_by_role("treeitem", name="lamp").click()
    expect(field(tab, "parent")).to_have_text("box")
    stage.post("/entity/lamp/despawn")
    expect(tab.locator("#about")).to_contain_text("not in the game")
    expect(tab.get_by_role("treeitem")).to_have_count(2)
    stage.close()
    expect(tab.locator("#link")).to_have_text("Disconnected")


def test_a_hundred_thousand_entities_can_be_searched_and_walked_with_a_screenful_of_rows(serve, inspect):
    def crowd(game):
        game.world.spawn_batch(99_999, Transform())
        game.spawn(id="needle", tags=["sharp"])

    tab = inspect(serve(crowd))
    expect(tab.locator("#count")).to_have_text("100,000 rows")
    tab.press("#tree", "End")
    expect(tab.locator("#subject")).to_have_text("needle")
    assert tab.get_by_role("treeitem").count() < 30
    tab.press("#tree", "Home")
    expect(tab.locator("#subject")).not_to_have_text("needle")
    tab.fill("#search", "tag:sharp NEED")
    expect(tab.locator("#count")).to_have_text("1 found")
    tab.press("#search", "Enter")
    expect(tab.locator("#subject")).to_have_text("needle")
    tab.fill("#search", "")
    expect(tab.locator("#row-99999")).to_be_in_viewport()


def test_the_page_asks_for_the_token_and_offers_what_the_session_grants(serve, inspect, tmp_path):
    session = ManagedSession("ses_" + "ab" * 16, "test", job_id="job_" + "cd" * 16)
    api = serve(lambda game: game.spawn(id="rock"), Access(session, tmp_path / "token"))
    tab = inspect(api, "#token=wrong")
    expect(tab.locator("#refusal")).to_contain_text("not this game's")
    assert "#" not in tab.url
    tab.fill("#token", (tmp_path / "token").read_text().split()[1])
    tab.press("#token", "Enter")
    expect(tab.get_by_role("treeitem")).to_have_text("rock")
    expect(tab.locator("#step")).to_be_disabled()
    tab.click("#unlock")
    tab.fill("#nonce", api.server.handshake.nonce)
    tab.press("#nonce", "Enter")
    tab.click("#step")
    expect(tab.locator("#frame")).to_have_text("1")
    tab.reload()
    expect(tab.locator("#step")).to_be_enabled()


def test_the_slider_returns_to_what_was_played_and_a_lease_leaves_the_page_watching(api, inspect):
    api.walk([0, 1], 30)
    played, tab = api.get("/hash"), inspect(api)
    for frame in ("5", "30"):
        tab.fill("#rewind", frame)
        expect(tab.locator("#rewind")).to_have_value(frame)
        tab.wait_for_event("response", lambda reply, at=frame: reply.headers.get("x-argus-frame") == at)
    assert api.get("/hash") == played
    with client.attach(api.server.handshake) as agent, agent.lease("tester", "a walk"):
        tab.fill("#rewind", "10")
        expect(tab.locator("#toast")).to_contain_text('for "a walk". You can watch')
        agent.step(3)
        expect(tab.locator("#frame")).to_have_text("33")
        expect(tab.locator("#rewind")).to_have_value("33")
