"""The rounds of NCCL name the bad node, and no other."""

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.rdma import nccl
from hypothesis import given
from hypothesis import strategies as st
from unit.acceptance.delivery import all_rounds, delivery, entry, ids, said

FAILED = [("nccl-failed", "error")]


def fabric(bad, rate=None, rail=None):
    def rate_of(trial):
        crosses = len(trial["members"]) > 1 and set(bad) & set(trial["members"])
        return rate if crosses and (rail is None or trial["rail"] in (None, rail)) else 95

    return rate_of


@given(st.integers(3, 40), st.integers(0, 1000), st.sampled_from([None, 47]))
def test_one_bad_node_is_named_in_a_fleet_of_any_size(size, position, rate):
    entries, bad = delivery(size, ports=1), f"n{position % size}"
    done = all_rounds(entries, fabric([bad], rate))
    found = said(entries, done)
    assert ids(found) == {bad: FAILED} and "This node breaks or slows" in found[bad][0]["message"]
    # With an odd number, the node that was left over needs one more.
    assert sum(own[0]["stage"] == "pair" for own in done) <= 2 + size % 2
    for own in done:
        members = [name for trial in own for name in trial["members"]]
        assert len(members) == len(set(members))


@given(st.integers(10, 30), st.sets(st.integers(0, 9), min_size=2, max_size=3))
def test_several_bad_nodes_are_named_too(size, positions):
    entries, bad = delivery(size, ports=1), [f"n{position}" for position in positions]
    assert ids(said(entries, all_rounds(entries, fabric(bad)))) == dict.fromkeys(bad, FAILED)


@pytest.mark.parametrize("rate", [None, 47])
def test_then_its_port_is_named(rate):
    entries = delivery(6, ports=4)
    (item,) = said(entries, all_rounds(entries, fabric(["n3"], rate, rail=2)))["n3"]
    assert item["message"].endswith("through its port mlx5_2:1.")


def test_of_two_nodes_neither_is_blamed_or_passed():
    entries = delivery(2, ports=1)
    found = said(entries, all_rounds(entries, fabric(["n0"])))
    assert ids(found) == {"n0": FAILED, "n1": FAILED} and "too few nodes" in found["n0"][0]["message"]


def test_a_fault_between_the_switches_shows_when_all_run_together():
    entries = delivery(4, ports=1)
    found = said(entries, all_rounds(entries, lambda trial: 10 if trial["stage"] == "all" else 95))
    assert list(found) == list(entries) and "between the switches" in found["n0"][0]["fix"]


def test_sockets_are_a_finding_only_beside_rdma_ports():
    entries = delivery(2, ports=1)
    entries["n1"]["ports"] = []
    found = said(entries, all_rounds(entries, fabric([]), "NET/Socket"))
    assert {name: [item["id"] for item in items] for name, items in found.items()} == {"n0": ["nccl-on-sockets"]}


def test_unlike_nodes_are_never_paired():
    entries = delivery(2, ports=1) | {"other": entry(9, gpus=4, ports=1)}
    done = all_rounds(entries, fabric([]))
    assert [trial["members"] for own in done[1:] for trial in own] == [["n0", "n1"]]
    assert [item["id"] for item in said(entries, done)["other"]] == ["acceptance-incomplete"]


def test_bus_bandwidth_is_that_of_nccl_tests():
    assert [nccl.bus_bandwidth(10**9, 0.01, ranks) for ranks in (1, 2, 8)] == [0, 100, 175]
