"""An entity's `sprite` field."""

import pytest
from PIL import Image


@pytest.fixture
def scene(project):
    Image.new("RGB", (32, 16)).save(project.root / "hero.png")
    walk = {"walk": {"frames": [3, 1], "fps": 10}}
    project.write("hero.json", {"image": "hero.png", "frameSize": [8, 16], "pivot": [0.5, 0], "animations": walk})
    project.scene(
        project.entity("hero", (1, 2, 3), sprite={"asset": "hero.json", "animation": "walk", "opacity": 0.5}),
        project.entity("tree", scale=(2, 2, 2), sprite={"asset": "hero.json", "frame": 2, "billboard": "upright"}),
        project.entity("orb", sprite={"asset": "hero.png", "billboard": "full"}),
        project.entity("rock"),
    )
    return project.root


def test_the_sprite_field_says_what_shows_and_where(serve, scene):
    api = serve(scene)
    hero, tree, orb, rock = api.get("/entities?fields=sprite")
    assert hero["sprite"] == {
        "animation": "walk",
        "frame": 3,
        "frameIndex": 0,
        "playing": True,
        "speed": 1,
        "view": 0,
        "views": 1,
        "visible": True,
        "opacity": 0.5,
        "bounds": [[0.75, 2, 3], [1.25, 3, 3]],
    }
    assert ("animation" in tree["sprite"], tree["sprite"]["frame"], tree["sprite"]["playing"]) == (False, 2, False)
    assert tree["sprite"]["bounds"] == [[-0.5, 0, -0.5], [0.5, 2, 0.5]]
    assert orb["sprite"]["bounds"][1] == pytest.approx([1.25**0.5] * 3)
    assert rock == {"id": "rock"}
    api.post("/step", step=6)
    assert api.get("/entities?fields=sprite")[0]["sprite"].items() >= {"frame": 1, "frameIndex": 1}.items()
