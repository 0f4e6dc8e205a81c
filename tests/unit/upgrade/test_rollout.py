"""Canaries, batches and the point at which a rollout stops."""

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows import rollout
from hypothesis import given
from hypothesis import strategies as st


def arranged(kinds, size=2, max_failures=0, unfinished=()):
    nodes = {f"n{at}": {"kind": kind, "phase": "swapping" * (at in unfinished)} for at, kind in enumerate(kinds)}
    return rollout.arrange(nodes, size, max_failures)


def worked_on(state, failing):
    batches = []
    while state["position"] < len(state["hosts"]):
        batch = rollout.current_batch(state)
        batches += [] if state["halted"] else [batch]
        state = rollout.after_batch(state, set() if state["halted"] else set(batch) - set(failing))
    return batches


@pytest.mark.parametrize(("typed", "size"), [(3, 3), ("3", 3), ("25%", 2), (" 25 %", 2), ("1%", 1)])
def test_a_batch_is_a_number_or_a_share(typed, size):
    assert rollout.batch_size(typed, 10) == size


@pytest.mark.parametrize("typed", [0, "-1", "half", "150%", 0.5, True])
def test_any_other_batch_is_refused(typed):
    with pytest.raises(Problem, match="gpufleet_upgrade_batch"):
        rollout.batch_size(typed, 10)


def test_unfinished_nodes_and_one_canary_of_each_kind_go_first_and_alone():
    assert worked_on(arranged("aaabbb", unfinished=[2]), []) == [["n2"], ["n3"], ["n0", "n1"], ["n4", "n5"]]


@pytest.mark.parametrize(("failing", "batches"), [(["n0"], 1), (["n1"], 4), (["n1", "n3"], 3), (["n1", "n2"], 2)])
def test_a_failed_canary_or_too_many_failures_halt(failing, batches):
    assert len(worked_on(arranged("aaaaaaa", max_failures=1), failing)) == batches


@given(st.text("abc", max_size=20), st.integers(1, 5))
def test_every_node_has_one_turn_in_a_batch_within_the_limit(kinds, size):
    batches = worked_on(arranged(kinds, size), [])
    assert sorted(name for batch in batches for name in batch) == sorted(f"n{at}" for at in range(len(kinds)))
    assert all(1 <= len(batch) <= size for batch in batches)
