"""The tensor cores' burn-in and NCCL on real GPUs."""

import pytest
import real_nccl
from ansible_collections.gpufleet.stack.plugins.module_utils.components.rdma import nccl_rank
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu import tensor_kernels
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu.burn_in import burn_in
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu.survey import survey
from ansible_collections.gpufleet.stack.plugins.module_utils.system.host import Host
from lab.libcuda import injection

pytestmark = pytest.mark.gpu


@pytest.fixture(params=["HOPPER", "AMPERE", "TURING", "VOLTA"])
def shape(request, monkeypatch, smi):
    """A newer GPU also runs the older ones' instructions."""
    shape, own = getattr(tensor_kernels, request.param), int(smi("compute_cap")[0]["compute_cap"].replace(".", ""))
    if own < int(shape.target[3:5]) or (shape is tensor_kernels.HOPPER and own != 90):
        pytest.skip(f"this GPU cannot run {shape.target}: that kernel was NOT tested")
    monkeypatch.setattr(tensor_kernels, "shapes_for", lambda *_capability: [shape])


def short_burn_in():
    result = burn_in(Host, 1, 5, 70, 120)
    print(
        [(proof["detail"], proof.get("tensor_memory_gb_s"), proof.get("seconds_to_load")) for proof in result["proofs"]]
    )
    return result


def test_each_kernel_agrees_with_the_cpu(shape):
    result = short_burn_in()
    assert result["findings"] == [] and all(proof["tensor_tflops"] > 0 for proof in result["proofs"])


def test_each_kernel_catches_one_wrong_sum(shape, monkeypatch):
    injection.miscalculate_on_tensor_cores(monkeypatch)
    for proof in short_burn_in()["proofs"]:
        assert proof["status"] == "failed" and proof["detail"].startswith("tensor cores")
        assert ": 1 of " in proof["detail"] and "word 77 is 0x00000000" in proof["detail"]


def test_a_wrong_bit_in_memory_is_caught_under_that_load(monkeypatch):
    injection.flip_a_bit_under_the_tensor_cores(monkeypatch)
    assert all(proof["detail"].startswith("memory under") for proof in short_burn_in()["proofs"])


@pytest.mark.parametrize("ranks", [2, 4])
def test_nccl_ranks_sum_rightly_and_name_their_transport(tmp_path, ranks):
    outcomes = real_nccl.all_reduce(ranks, 16 << 20, tmp_path)
    print(outcomes[0])
    assert [(outcome["passed"], outcome["transports"]) for outcome in outcomes] == [(True, ["NET/Socket"])] * ranks


def test_a_wrong_sum_of_nccl_is_caught(tmp_path, monkeypatch):
    monkeypatch.setattr(nccl_rank.Nccl.all_reduce, "__defaults__", (nccl_rank.MINIMUM,))
    assert all("words are wrong" in outcome["detail"] for outcome in real_nccl.all_reduce(2, 1 << 20, tmp_path))


def test_a_rank_whose_partner_never_comes_ends_at_its_deadline(tmp_path):
    (outcome,) = real_nccl.all_reduce(2, 1 << 20, tmp_path, absent=[1], timeout=6)
    assert outcome["detail"] == "rank 0: ncclCommInitRank had not returned after 6 s"
    assert survey(Host()).busy == {}


def test_a_rank_of_the_module_meets_another(module, uuids, tmp_path):
    opened = module("acceptance_test", nccl=real_nccl.job(uuids[0], 0, 2, 16 << 20))
    outcomes = real_nccl.all_reduce(2, 16 << 20, tmp_path, absent=[0], identity=opened["unique_id"])
    outcomes.append(module("acceptance_test", collect="nccl")["result"]["outcome"])
    assert [(outcome["passed"], outcome["transports"]) for outcome in outcomes] == [(True, ["NET/Socket"])] * 2


def test_ten_acceptances_in_a_row_pass(playbook, tmp_path):
    """From the second on, the card is also held against its own past."""
    for _run in range(10):
        done = playbook("playbooks/acceptance.yml", acceptance_seconds=5, acceptance_nccl_library=real_nccl.library())
        assert done.returncode == 0 and "Acceptance: 1 of 1 passed" in done.stdout, done.stdout[-5000:] + done.stderr
    assert len(list((tmp_path / "reports/acceptance").glob("*.html"))) == 10
