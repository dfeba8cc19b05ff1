import msgspec
import pytest
from pytest import approx

from talos import Light, Material, Mesh, TalosError
from talos.assets.colors import linear
from talos.assets.materials import material_of
from talos.scene.look import Environment


def test_a_hex_colour_is_srgb_and_numbers_are_linear():
    assert linear("#ff8000") == approx((1, 0.2158, 0), abs=1e-3)
    assert linear("#F80") == linear("#ff8800")
    assert linear([0.5, 0.25, 0, 1]) == (0.5, 0.25, 0)


def test_any_css_name_is_a_colour_however_often_it_is_asked_for():
    assert linear("Tomato") == linear("tomato") == linear("#ff6347")


def test_gold_is_a_metal_and_red_is_paint():
    assert material_of("gold").metallic > 0 == material_of("red").metallic


def test_a_material_given_lists_equals_one_given_tuples():
    assert hash(Material([1, 0, 0])) == hash(Material((1.0, 0.0, 0.0)))


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Mesh("cube", "#12345"), "#rrggbb"),
        (lambda: Material((1, 0)), "not a colour"),
        (lambda: Material((float("nan"), 0, 0)), "not a colour"),
        (lambda: Material((255, 128, 0)), "from 0 to 1"),
        (lambda: Material(roughness=2), "roughness"),
        (lambda: Light(color="blu"), 'did you mean "blue"'),
    ],
)
def test_a_wrong_look_is_refused_with_its_remedy(make, words):
    with pytest.raises(TalosError, match=words):
        make()


@pytest.mark.parametrize("part", [{"fog": {"color": "mist"}}, {"sun": {"direction": [0, 0, 0]}}])
def test_a_mistake_in_an_environment_names_its_place(part):
    with pytest.raises(msgspec.ValidationError, match=rf"\$\.{next(iter(part))}"):
        msgspec.convert(part, Environment)


@pytest.mark.parametrize(("mesh", "meant"), [(Mesh("cube", "gren"), "green"), (Mesh("shpere"), "sphere")])
def test_a_misspelt_name_is_refused_at_spawn_since_it_might_have_been_an_assets(game, mesh, meant):
    with pytest.raises(TalosError, match=f'did you mean "{meant}"'):
        game.spawn(mesh)
