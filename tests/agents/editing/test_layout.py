import json

from hypothesis import given, settings
from hypothesis import strategies as st

from talos.agents.editing.layout import rewrite, same

words = st.sampled_from(["id", "type", "components", "a", 'é", [', ""])
values = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | st.just(1.0) | words,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(words, inner, max_size=4),
    max_leaves=14,
)
documents = st.dictionaries(words, values, max_size=4)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(documents, documents, st.sampled_from([None, 0, 2, "\t"]))
def test_whatever_is_written_over_whatever_reads_back(old, new, indent):
    for value in (new, old | new):
        assert same(json.loads(rewrite(json.dumps(old, indent=indent), value)), value)


def test_numbers_and_spacing_that_still_hold_are_kept():
    assert rewrite('{"a" :  1.50, "b": [1e3,2]}\n', {"a": 1.5, "b": [1e3, 3]}) == '{"a" :  1.50, "b": [1e3,3]}\n'


def test_true_in_place_of_one_is_a_change():
    assert rewrite('{"a": 1}', {"a": True}) == '{"a": true}'


def test_a_new_key_is_laid_out_like_its_neighbours():
    assert rewrite(json.dumps({"a": 1}, indent=4), {"a": 1, "b": 2}) == json.dumps({"a": 1, "b": 2}, indent=4)
