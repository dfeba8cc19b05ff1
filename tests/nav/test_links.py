import pytest
from pytest import approx


def level(project, *blocks, links=(), **nav):
    """Each block is (least x, greatest x, top), and 6 m deep."""
    solids = [
        project.entity(f"b{at}", ((x0 + x1) / 2, (top - 9) / 2, 0), (x1 - x0, top + 9, 6), collider={})
        for at, (x0, x1, top) in enumerate(blocks)
    ]
    project.scene(*solids, *links, nav=nav)
    return project.load()


def kinds(game, start, goal):
    path = game.path(start, goal)
    return [crossing.kind for crossing in path.links] if path.status == "complete" else None


@pytest.mark.parametrize(
    ("props", "press"),
    [
        ({"kind": "jump"}, ("jump", 0.25)),
        ({"kind": "jump", "action": "vault", "hold": 0.4}, ("vault", 0.4)),
        ({"kind": "drop"}, (None, None)),
        ({}, (None, None)),
        ({"action": "use"}, ("use", 0.25)),
    ],
)
def test_a_crossing_says_what_to_press_and_for_how_long(project, props, press):
    link = project.entity("way", (1, 0, 0), navlink={"start": [-1.1, 0, 0], "end": [4, 0.3, 0], **props})
    game = level(project, (-6, 0, 0), (4, 9, 0), links=[link])
    path = game.path((-4, 0, 0), (7, 0, 0))
    assert path.links == [(1, 0, props.get("kind", "generic"), *press, "way")]
    assert path.waypoints[1] == approx(game.nav.links[0].start)
    assert path.waypoints[1] == approx((-0.6, 0, 0), abs=0.25)
    assert path.waypoints[2] == approx((5, 0, 0))


def test_a_link_that_misses_the_mesh_is_left_out_with_a_warning(project, caplog):
    game = level(project, (-6, 0, 0), links=[project.entity("way", navlink={"start": [-3, 0, 0], "end": [9, 0, 0]})])
    assert game.nav.links == [] and 'entity "way": its navlink is left out' in caplog.text


@pytest.mark.parametrize(
    ("beyond", "there", "back"),
    [
        ((0, 6, -1), ["drop"], ["jump"]),
        ((0, 6, -2.5), ["drop"], None),
        ((0, 6, -4), None, None),
        ((0, 6, -0.2), [], []),
        ((1.6, 6, 0), ["jump"], ["jump"]),
        ((1.6, 6, -2), ["jump"], None),
        ((3, 6, 0), None, None),
    ],
)
def test_links_are_generated_for_ledges_and_gaps_within_reach(project, beyond, there, back):
    game = level(project, (-6, 0, 0), beyond, autoLinks=True)
    ends = (-3, 0, 0), (4.5, beyond[2], 0)
    assert (kinds(game, *ends), kinds(game, *ends[::-1])) == (there, back)
    assert all(link.auto and link.entity is None for link in game.nav.links)


def test_a_scene_can_say_how_far_generated_links_reach(project):
    game = level(project, (-6, 0, 0), (3, 9, 0), (9, 15, -1), autoLinks={"gap": 3.5, "drop": 0})
    assert kinds(game, (-3, 0, 0), (6, 0, 0)) == ["jump"] and kinds(game, (6, 0, 0), (12, -1, 0)) is None


@pytest.mark.parametrize("beyond", [(0.1, 6, 0), (0.1, 6, -1), (1.5, 6, 0)])
def test_no_link_is_generated_through_a_wall(project, beyond):
    assert level(project, (-6, 0, 0), (0, 0.1, 3), beyond, autoLinks=True).nav.links == []


@pytest.mark.parametrize("height", [0.5, 0.7, 1.2, 1.45])
def test_no_link_is_generated_through_a_thin_rail(project, height):
    rail = project.entity("rail", (0.8, height, 0), (0.02, 0.02, 6), collider={})
    assert level(project, (-6, 0, 0), (1.6, 6, 0), links=[rail], autoLinks=True).nav.links == []


def test_a_link_is_generated_under_a_high_rail_but_not_through_a_thin_post(project):
    rail = project.entity("rail", (0.8, 2, 0), (0.02, 0.02, 6), collider={})
    links = level(project, (-6, 0, 0), (1.6, 6, 0), links=[rail], autoLinks=True).nav.links
    post = project.entity("post", (0.8, 1, links[0].start[2] + 0.1), (0.02, 4, 0.02), collider={})
    fewer = level(project, (-6, 0, 0), (1.6, 6, 0), links=[post], autoLinks=True).nav.links
    assert fewer and set(fewer) < set(links) and links[0] not in fewer
