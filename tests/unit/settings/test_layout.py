"""The MIG solver against brute force, for each GPU that has MIG."""

import functools
import itertools
from collections import Counter

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu.settings.layout import solve
from hypothesis import given
from hypothesis import strategies as st
from unit.settings.cards import MODELS, profiles


@functools.cache
def every_layout(model):
    """By counts. Each place is taken or not, with no search and no pruning."""
    places = [(item["id"], start, item["size"], item["name"]) for item in profiles(model) for start in item["starts"]]
    found = {}
    for count in range(8):
        for chosen in itertools.combinations([place for place in places if "+me" not in place[3]], count):
            for layout in [chosen, *((*chosen, place) for place in places if "+me" in place[3])]:
                slices = [start + offset for _id, start, size, _name in layout for offset in range(size)]
                if len(slices) == len(set(slices)):
                    counts = frozenset(Counter(place[3] for place in layout).items())
                    found.setdefault(counts, []).append({place[:2] for place in layout})
    return found


@pytest.mark.parametrize("model", MODELS)
@given(data=st.data())
def test_it_finds_a_layout_exactly_if_there_is_one_and_keeps_all_that_can_stay(model, data):
    layouts, names = every_layout(model), [item["name"] for item in profiles(model)]
    fitting = st.sampled_from(list(layouts)).map(dict)
    counts = data.draw(fitting | st.dictionaries(st.sampled_from(names), st.integers(1, 4), max_size=4))
    present = data.draw(st.sampled_from([layout for own in layouts.values() for layout in own]))
    arguments = profiles(model), counts, [{"profile": number, "start": start} for number, start in present]
    possible = layouts.get(frozenset(counts.items()))
    if not possible:
        with pytest.raises(Problem, match="has no room"):
            solve(*arguments)
        return
    solved = {(item["profile"], item["start"]) for item in solve(*arguments)}
    assert solved in possible and len(solved & present) == max(len(layout & present) for layout in possible)


def test_one_name_is_two_shapes():
    assert len(solve(profiles("A100 80 GB"), {"1g.10gb": 7}, [])) == 7
    with pytest.raises(Problem) as refusal:
        solve(profiles("A100 40 GB"), {"1g.10gb": 7}, [])
    assert "1g.10gb (up to 4)" in refusal.value.finding["evidence"][0]


def test_the_media_engines_are_there_once():
    own = profiles("A30")
    own.append(own[1] | {"id": 6, "name": "2g.12gb+me", "most": 1})
    assert solve(own, {"2g.12gb+me": 1, "1g.6gb": 1}, [])
    with pytest.raises(Problem, match="no room"):
        solve(own, {"2g.12gb+me": 1, "1g.6gb+me": 1}, [])
