import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

BAD = (400, "bad_request")


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/entities", 200),
        ("HEAD", "/perf", 200),
        ("GET", "/nowhere", 404),
        ("GET", "/entity/ghost", 404),
        ("DELETE", "/entities", 405),
        ("POST", "/input", 400),
        ("GET", "/inspect", 200),
    ],
)
def test_every_reply_is_stamped_and_every_error_has_one_shape(bare, method, path, status):
    stamp = bare.call("POST", "/time", {"step": 3}).stamp
    reply = bare.call(method, path)
    assert (reply.status, reply.stamp) == (status, stamp)
    assert (reply.headers["x-argus-api"], reply.headers["x-argus-frame"]) == ("1.0.0", "3")
    assert status == 200 or set(reply.json) == {"error", "message"}


def test_a_misspelt_route_is_told_the_nearest(bare):
    assert 'did you mean "/entities"' in bare.call("GET", "/entites").json["message"]


def test_the_wrong_method_is_told_the_right_ones(bare):
    assert bare.call("PUT", "/input").headers["Allow"] == "GET, HEAD, POST"


@pytest.mark.parametrize(
    "body",
    [b"{", b"[]", b"null", b'{"scale": NaN}', b'{"scale": 1e999}', b'{"\xff": 1, "step": "\xff"}', b"[" * 99_999],
)
def test_a_body_that_cannot_be_read_is_answered_with_an_example(bare, body):
    reply = bare.call("POST", "/time", body)
    assert reply.error == BAD and '"step":1' in reply.json["message"]


def test_deep_nesting_in_an_ignored_field_is_refused(bare):
    assert bare.call("POST", "/time", b'{"x":' + b"[" * 99_999).error == BAD


def test_a_body_is_json_whatever_it_claims_and_unknown_fields_are_ignored(bare):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    reply = bare.call("POST", "/time?future=1", '{"step": 2, "future": 1}'.encode("utf-8-sig"), form)
    assert reply.json["frame"] == 2


def test_a_fault_in_a_system_is_a_500_and_the_server_goes_on(serve, caplog):
    api = serve(lambda game: game.add_system(lambda game, dt: 1 / (game.frame - 2)))
    reply = api.call("POST", "/time", {"step": 5})
    assert reply.error == (500, "internal") and "ZeroDivisionError" in reply.json["message"]
    assert "test_app.py:" in reply.json["message"] and "test_app.py:" in caplog.text and "Traceback" not in caplog.text
    assert api.get("/frame") == 2
    assert api.post("/time", step=1)["frame"] == 3


WORDS = ["actions", "input", "type", "name", "value", "frames", "held", "entity", "dir", "speed", "delta", "code"]
WORDS += ["down", "step", "scale", "entities", "action", "axis", "steer", "mouse", "key", "move", "rock", "sustain"]
ATOMS = st.sampled_from(WORDS) | st.text(max_size=3) | st.booleans() | st.none() | st.integers(-2, 3) | st.floats()
JSON = st.recursive(ATOMS, lambda item: st.lists(item, max_size=3) | st.dictionaries(st.sampled_from(WORDS), item))
PARAMETERS = ["id", "name", "tag", "component", "near", "inside", "fields", "limit", "cursor", "at", "since", "filter"]
QUERY = st.dictionaries(
    st.sampled_from(PARAMETERS), st.from_regex(r"([-0-9.,*?\[a-e]|%[0-9a-f]{2}){0,9}", fullmatch=True)
)
quick = settings(max_examples=100, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


@quick
@given(st.sampled_from(["/time", "/input", "/step"]), JSON)
def test_no_body_gets_a_500(bare, path, body):
    assert bare.call("POST", path, body).status in (200, 400, 404)


@quick
@given(st.sampled_from(["/entities", "/events", "/perf", "/entity/rock", "/entity/%ff%00"]), QUERY)
def test_no_query_gets_a_500(bare, path, query):
    assert bare.call("GET", f"{path}?" + "&".join(map("=".join, query.items()))).status in (200, 400, 404, 409)
