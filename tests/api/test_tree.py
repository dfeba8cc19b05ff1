"""The two routes that the inspector's tree and slider rest on, and its files."""

import re

import pytest

from talos.api import Access, inspector


@pytest.fixture
def family(serve, project):
    lines = {"leaf": "twig", "oak": None, "twig": "oak", "rock": None, "nest": "oak"}
    entities = [{"id": id} | ({"parent": parent} if parent else {}) for id, parent in lines.items()]
    entities[0] |= {"name": "Grüne Straße", "tags": ["green"], "components": [{"type": "light"}]}
    project.scene(*entities)
    return serve(project.root)


def outline(api, query=""):
    return [(row["id"], row["depth"], row["children"]) for row in api.get(f"/tree?{query}")["rows"]]


def test_children_are_listed_under_what_is_open(family):
    assert outline(family) == outline(family, "open=twig&open=ghost") == [("oak", 0, 2), ("rock", 0, 0)]
    whole = [("oak", 0, 2), ("twig", 1, 1), ("leaf", 2, 0), ("nest", 1, 0), ("rock", 0, 0)]
    assert outline(family, "open=twig&open=oak&open=rock") == whole
    assert outline(family, "open=twig&open=oak&cursor=2&limit=2") == whole[2:4]
    assert family.get("/tree?cursor=99999999999999999999") == {"rows": [], "cursor": 2, "total": 2}


def test_revealing_an_entity_opens_the_way_and_says_where_it_is(family):
    tree = family.get("/tree?reveal=leaf&limit=0")
    assert (tree["revealed"], tree["ancestors"], tree["total"]) == (2, ["oak", "twig"], 5)
    assert "revealed" not in family.get("/tree?reveal=ghost")


@pytest.mark.parametrize("query", ["search=EAF", "search=strasse", "tag=green", "component=light&search=l"])
def test_a_search_finds_what_is_folded_away(family, query):
    assert outline(family, query) == [("leaf", 0, 0)]


def test_the_tree_follows_the_game_down_to_nothing(family):
    for id in ("oak", "rock"):
        family.post(f"/entity/{id}/despawn")
    assert outline(family) == outline(family, "search=o") == []
    assert family.call("GET", "/tree?limit=1001").error == (400, "bad_request")


def test_the_reach_of_a_rewind_ends_at_a_change_of_scene(family):
    family.post("/time", step=90)
    assert family.get("/rewind") == {"earliest": 0, "frame": 90, "latest": 90}
    family.post("/scene", scene="scenes/main.scene.json")
    assert family.get("/rewind") == {"earliest": 0, "frame": 0, "latest": 0}


def test_the_page_and_its_files_come_with_a_policy_and_name_no_other_host(bare):
    for name in ("", *(f"/{name}" for name in inspector.file_names() - {"icon.svg"})):
        reply = bare.call("GET", f"/inspect{name}")
        assert reply.status == 200 and "default-src 'none'" in reply.headers["content-security-policy"]
        assert not re.search(rb"https?://", reply.body)
    for name in ("__init__.py", "..%2Froutes.py", "nothing.js"):
        assert bare.call("GET", f"/inspect/{name}").error == (404, "not_found")


def test_without_the_token_only_the_inspector_s_code_is_served(serve, tmp_path):
    api = serve(lambda game: game.spawn(id="rock"), Access(token_file=tmp_path / "token"))
    assert api.call("GET", "/inspect/main.js").status == 200
    for path in ("/inspect", "/tree", "/rewind", "/inspect/../tree", "/inspect/..%2Ftree"):
        assert api.call("GET", path).error == (401, "unauthorized")
