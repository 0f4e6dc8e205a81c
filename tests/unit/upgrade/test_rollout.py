"""Canaries, the batch, and who goes first."""

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.rollout import order, preview
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.rollout.order import Verdict
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.rollout.turn import Outcome


def arranged(nodes, batch=2, max_failures=0, named=""):
    """A node is its kind's letter and a number. One in capitals is busy."""
    places = {
        name: order.place_for(name[0].lower(), name.islower(), name in named, None, True) for name in nodes.split()
    }
    return order.arrange(places, batch, max_failures)


def waves(rollout, failing=""):
    """The nodes that go together, when all are equally quick."""
    went = []
    while wave := [
        name
        for name, place in rollout.places.items()
        if place.status == order.WAITING and rollout.may_drain(name) is Verdict.GO
    ]:
        went.append(" ".join(wave))
        for name in wave:
            assert rollout.may_swap(name) is not Verdict.WAIT
            rollout.finish(name, Outcome.FAILED if name in failing else Outcome.UPGRADED, True)
    return went


@pytest.mark.parametrize(("typed", "size"), [(3, 3), ("3", 3), ("25%", 2), (" 25 %", 2), ("1%", 1)])
def test_a_batch_is_a_number_or_a_share(typed, size):
    assert order.batch_size(typed, 10) == size


@pytest.mark.parametrize("typed", [0, "-1", "half", "150%", 0.5, True])
def test_any_other_batch_is_refused(typed):
    with pytest.raises(Problem, match="gpufleet_upgrade_batch"):
        order.batch_size(typed, 10)


def test_idle_nodes_go_first_and_each_kind_has_its_canary():
    assert waves(arranged("A0 a1 a2 a3 b4 b5")) == ["a1", "a2 b4", "a3 b5", "A0"]


def test_named_canaries_go_before_all_and_one_at_a_time_unless_they_are_busy():
    assert waves(arranged("a0 a1 a2 a3 A4", named="a2 a3 A4")) == ["a2", "a3", "a0 a1", "A4"]


@pytest.mark.parametrize(("failing", "count"), [("a0", 1), ("a1", 4), ("a1 a3", 3), ("a1 a2", 2)])
def test_a_failed_canary_or_too_many_failures_halt(failing, count):
    assert len(waves(arranged("a0 a1 a2 a3 a4 a5 a6", max_failures=1), failing)) == count


def test_of_busy_nodes_the_first_to_be_empty_is_the_canary():
    rollout = arranged("A0 A1 A2")
    assert rollout.may_drain("A2") is Verdict.WAIT
    assert [rollout.may_drain(name) for name in rollout.places] == [Verdict.GO, Verdict.GO, Verdict.WAIT]
    assert [rollout.may_swap(name) for name in ("A1", "A0")] == [Verdict.GO, Verdict.WAIT]


def test_a_busy_node_gives_its_place_to_one_that_has_stayed_idle():
    rollout = arranged("A0 A1", batch=1)
    assert [rollout.may_drain(name) for name in rollout.places] == [Verdict.GO, Verdict.WAIT]
    rollout.saw("A1", True, 100)
    assert [rollout.must_give_way("A0", now) for now in (110, 130)] == [False, True]
    assert rollout.finish("A0", Outcome.GAVE_WAY, True)
    assert waves(rollout) == ["A1", "A0"]


def test_nodes_that_keep_draining_fill_the_batch_and_halt_nothing():
    rollout = arranged("A0 A1", batch=1)
    rollout.may_drain("A0")
    rollout.finish("A0", Outcome.DRAINING, False)
    assert (rollout.may_drain("A1"), rollout.halted) == (Verdict.NO_ROOM, False)


def test_the_preview_calls_a_downgrade_one_and_prints_no_control_character():
    work = {"old": {"version": "580.1"}, "new": {"version": "570.2"}, "kernel": None, "swaps": True}
    run = {"plan": {"upgrade": {"work": work, "phase": None, "undoes": False}}, "jobs": ["7 \x1b[2J, to end 12:00"]}
    _title, line = preview.lines(arranged("A0"), {"A0": run})
    assert line == "   1. A0: 580.1 -> 570.2 (a downgrade), canary, busy with 7 ?[2J, to end 12:00"
