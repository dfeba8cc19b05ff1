import numpy as np
import pytest
from pytest import approx

from talos import Collider
from talos.nav.components import NavLink


def islands(game):
    for x in (0, 12, 24):
        game.spawn(Collider(), position=(x, -0.5, 0), scale=(8, 1, 8))
    game.spawn(NavLink((3, 0, 0), (9, 0, 0), "jump", bidirectional=False), id="leap")


@pytest.fixture
def api(serve):
    return serve(islands)


def route(api, start, goal, query="?detail=1"):
    return api.post(f"/path{query}", **{"from": start, "to": goal})


def test_a_path_is_its_waypoints_or_null(api):
    assert route(api, [0, 0, 0], [0.1, 0, 2], "") == [[0, 0, 0], [0.1, 0, 2]]
    assert route(api, [0, 0, 0], [24, 0, 0], "") is route(api, [0, 0, 0], [99, 0, 0], "?detail=0") is None


def test_a_detailed_path_has_its_status_and_only_the_links_that_it_crosses(api):
    api.post("/time", step=3)
    assert route(api, [99, 0, 0], [0, 0, 0]) == {"status": "start_off_mesh", "waypoints": [], "length": 0, "frame": 3}
    assert route(api, [12, 0, 0], [0, 0, 0])["status"] == "partial"
    assert route(api, [0, 0, 0], [12, 0, 0])["links"] == [
        {"waypoint": 1, "link": 0, "kind": "jump", "action": "jump", "hold": 0.25, "entity": "leap"}
    ]


def test_the_mesh_is_counter_clockwise_polygons_that_add_up(api):
    before, mesh = api.get("/hash"), api.get("/navmesh")
    for poly in mesh["polys"]:
        corners = np.array(poly["vertices"])
        assert np.cross(corners, np.roll(corners, -1, 0)).sum(0)[1] / 2 == approx(poly["areaM2"], rel=1e-4)
        assert (poly["area"], poly["flags"]) == (63, 1)
    assert mesh["area"] == approx(sum(poly["areaM2"] for poly in mesh["polys"])) == approx(3 * 6.8**2, rel=0.1)
    assert np.array(mesh["bounds"]) == approx(np.array([[-3.4, 0, -3.4], [27.4, 0, 3.4]]), abs=0.25)
    ends = {"start": [3, 0, 0], "end": [9, 0, 0], "bidirectional": False, "auto": False}
    assert mesh["links"] == [{**ends, "kind": "jump", "action": "jump", "hold": 0.25, "entity": "leap"}]
    assert api.get("/hash") == before


def test_bounds_choose_polygons_and_nothing_else(api):
    whole, part = api.get("/navmesh"), api.get("/navmesh?bounds=20,-1,-9,30,1,9")
    assert part == whole | {"polys": [poly for poly in whole["polys"] if poly["vertices"][0][0] > 20]} != whole
    assert api.get("/navmesh?bounds=0,5,0,1,6,1&limit=0")["polys"] == []


def test_a_mesh_over_the_limit_is_refused_with_its_size(api):
    count = len(api.get("/navmesh?limit=999999")["polys"])
    for query, code in [("", "nav-bounds-required:"), ("&bounds=-99,-9,-99,99,9,99", "nav-bounds-too-large:")]:
        reply = api.call("GET", f"/navmesh?limit={count - 1}{query}")
        assert reply.error == (400, "bad_request") and reply.json["message"].startswith(code)
        assert f" {count} polygons" in reply.json["message"]


@pytest.mark.parametrize(
    ("method", "path", "body", "message"),
    [
        ("POST", "/path", {"from": [0, 0, 0]}, "`to`"),
        ("POST", "/path", {"from": [0, 0], "to": [1e99, 0, 0]}, "from"),
        ("POST", "/path?detail=please", {"from": [0, 0, 0], "to": [0, 0, 0]}, "`detail` takes 1 or 0"),
        ("GET", "/navmesh?bounds=1,0,0,0,0,0", None, "no min above its max"),
        ("GET", "/navmesh?limit=-1", None, "whole number"),
    ],
)
def test_a_bad_request_is_told_why(bare, method, path, body, message):
    reply = bare.call(method, path, body)
    assert reply.error == (400, "bad_request") and message in reply.json["message"]


def test_a_scene_with_nowhere_to_stand_has_an_empty_mesh_and_failed_paths(bare):
    assert bare.get("/navmesh") == {"polys": [], "area": 0, "bounds": [[0, 0, 0], [0, 0, 0]]}
    assert route(bare, [0, 0, 0], [1, 0, 1])["status"] == "failed"
