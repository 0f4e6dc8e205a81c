"""The burn-in against the stand-in libcuda, whose clock is modelled, so that rates do not depend on the CPU."""

import itertools
import random
import struct
import time

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core.outcome import outcome
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu import kernels, probe, tensor_kernels, workloads
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu.burn_in import burn_in
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.finding_catalog import kinds
from lab.libcuda import injection

OPTIONS = {"seconds": 1, "memory_percent": 90, "peer_percent": 70, "timeout": 120}


def run(rig, **options):
    rig.publish()
    result = outcome(lambda: burn_in(rig.host, **dict(OPTIONS, **options)))
    assert {item["id"] for item in result["findings"]} <= set(kinds())
    return result


def statuses(result):
    return [proof["status"] for proof in result["proofs"]]


def found(result):
    return [(item["id"], item["severity"]) for item in result["findings"]]


def after_the_load(monkeypatch, happen):
    on_each = probe.on_each

    def then_happen(*arguments):
        records = on_each(*arguments)
        happen()
        return records

    monkeypatch.setattr(probe, "on_each", then_happen)


def test_idle_gpus_are_measured_and_a_busy_one_is_left_alone(rig):
    first, second = rig.add(), rig.add()
    rig.add(processes=[("python3", "C", "N/A")])
    result = run(rig)
    assert (statuses(result), found(result), result["unchecked"]) == (["passed", "passed", "busy"], [], {})
    assert rig.contexts() == {first.uuid, second.uuid}
    measured = result["proofs"][0]
    # The stand-in copies a byte in 1 ps, which counts as two, and has 1 MiB free.
    assert measured["memory_gb_s"] == pytest.approx(2000, rel=0.01)
    assert measured["host_to_device_gb_s"] == pytest.approx(20, rel=0.01)
    assert measured["peers_gb_s"] == {second.address: pytest.approx(100, rel=0.01)}
    assert measured["memory_mib"] == 0.9


@pytest.mark.parametrize("stage", injection.STAGES)
def test_an_injected_wrong_value_is_caught(rig, monkeypatch, stage):
    rig.add()
    injection.inject(monkeypatch, stage)
    result = run(rig)
    assert found(result) == [("gpu-wrong-result", "error")]
    detail = result["proofs"][0]["detail"]
    assert detail.startswith(stage) and ": 1 of " in detail and "0x0badf00d" in detail


@pytest.mark.parametrize(("stage", "words"), [("copy within the GPU", 32768), ("memory pattern, chunk 11", 16384)])
def test_the_copy_gets_two_large_chunks_and_small_ones_cover_the_rest(rig, monkeypatch, stage, words):
    """Nine tenths of the stand-in's 1 MiB hold two chunks of 128 KiB and ten of 64."""
    monkeypatch.setattr(workloads, "COPY_BYTES", 128 * 1024)
    monkeypatch.setattr(workloads, "CHUNK_BYTES", 64 * 1024)
    rig.add()
    injection.inject(monkeypatch, stage)
    assert run(rig)["proofs"][0]["detail"].startswith(f"{stage}: 1 of {words} words are wrong")


def test_a_wrong_value_in_a_peer_copy_names_both_ends(rig, monkeypatch):
    sender, receiver = rig.add(), rig.add()
    injection.inject(monkeypatch, f"copy to {receiver.address}")
    result = run(rig)
    assert statuses(result) == ["failed", "passed"]
    assert result["findings"][0]["evidence"][0].startswith(f"{sender.address}: copy to {receiver.address}")


def test_one_slip_in_the_last_place_is_caught(rig, monkeypatch):
    rig.add()
    injection.miscalculate(monkeypatch)
    assert "word 77 is 0x00000000" in run(rig)["proofs"][0]["detail"]


def test_faulty_cores_and_a_stuck_bit_are_told_apart(rig):
    rig.add(fault="wrong"), rig.add(fault="memory")
    details = [proof["detail"] for proof in run(rig)["proofs"]]
    assert details[0].startswith("arithmetic") and details[1].startswith("memory pattern")


def test_a_comparison_that_finds_nothing_is_caught(rig, monkeypatch):
    rig.add()
    monkeypatch.setattr(kernels, "PTX", kernels.PTX.replace("%found, %wanted", "%found, %found"))
    assert run(rig)["proofs"][0]["detail"].startswith("self-test")


def test_a_gpu_is_compared_only_with_its_own_model(rig):
    _fast, slow, _other = rig.add(), rig.add(fault="slow"), rig.add(fault="slow", name="Tesla T4")
    result = run(rig)
    assert (statuses(result), found(result)) == (["passed"] * 3, [("gpu-below-peers", "warning")])
    assert slow.address in result["findings"][0]["message"]
    assert len(result["findings"][0]["evidence"]) == 5


def test_only_new_errors_on_loaded_gpus_count(rig, monkeypatch):
    old, xid, ecc = rig.add(), rig.add(), rig.add()
    used = rig.add(processes=[("python3", "C", "N/A")])
    old.ecc_errors = 3
    rig.kernel_log = "".join(f"NVRM: Xid (PCI:{gpu.address[:-2]}): 48, DBE\n" for gpu in (old, xid))

    def happen():
        rig.kernel_log += "".join(f"NVRM: Xid (PCI:{gpu.address[:-2]}): 48, DBE\n" for gpu in (xid, used))
        ecc.ecc_errors = 2

    after_the_load(monkeypatch, happen)
    result = run(rig)
    assert statuses(result) == ["passed", "failed", "failed", "busy"]
    assert found(result) == [("burn-in-xid", "error"), ("burn-in-ecc", "warning"), ("burn-in-ecc", "error")]


def test_heat_under_load_is_a_finding_and_the_power_limit_is_not(rig, monkeypatch):
    rig.add(slowdowns=("sw_power_cap",))
    hot = rig.add(slowdowns=("sw_power_cap", "sw_thermal_slowdown"))
    after_the_load(monkeypatch, lambda: setattr(hot, "slowdowns", ()))
    result = run(rig)
    assert found(result) == [("burn-in-throttled", "warning")]
    assert hot.address in result["findings"][0]["message"]


def test_what_cannot_be_watched_is_said(rig):
    gpu = rig.add()
    rig.smi_error = "NVIDIA-SMI couldn't find libnvidia-ml.so library in your system."
    assert {"nvidia-smi", f"ECC errors of {gpu.address}"} <= set(run(rig)["unchecked"])


def test_a_job_that_starts_meanwhile_is_left_alone(rig, monkeypatch):
    _idle, taken = rig.add(), rig.add()
    after_the_load(monkeypatch, lambda: taken.processes.append(("python3", "C", "N/A")))
    result = run(rig)
    assert statuses(result) == ["passed", "busy"]
    assert "peers_gb_s" not in result["proofs"][0]


def test_it_does_not_wait_when_all_are_busy(rig):
    rig.add(processes=[("python3", "C", "N/A")])
    started = time.monotonic()
    assert statuses(run(rig, seconds=300)) == ["busy"]
    assert time.monotonic() - started < 300


def test_one_job_keeps_it_off_all_instances_of_a_gpu(rig):
    rig.add(mig=2, processes=[("python3", "C", 1)])
    idle = rig.add(mig=2)
    assert statuses(run(rig)) == ["busy", "busy", "passed", "passed"]
    assert rig.contexts() == set(idle.units)


def test_a_driver_that_does_not_start_is_a_finding(rig):
    rig.add(bound=None)
    assert found(run(rig)) == [("gpu-not-in-cuda", "error")]


@pytest.mark.parametrize("option", [{"seconds": 0}, {"memory_percent": 100}, {"peer_percent": -1}, {"timeout": 0}])
def test_unusable_options_are_refused(rig, option):
    rig.add()
    assert found(run(rig, **option)) == [("setting-invalid", "error")]
    assert not rig.contexts()


def test_tensor_cores_that_the_driver_is_too_old_to_load_count_as_not_checked(rig):
    rig.add(capability="9 0")
    result = run(rig)
    assert statuses(result) == ["passed"] and "tensor_tflops" not in result["proofs"][0]
    assert list(result["unchecked"].values()) == ["The driver is too old for PTX 7.0."]


@pytest.mark.parametrize("name", ["HOPPER", "AMPERE", "TURING", "VOLTA"])
def test_tensor_operands_fill_their_matrices_and_keep_every_sum_exact(name):
    shape = getattr(tensor_kernels, name)
    for place, size in (
        (shape.left, (shape.m, shape.k)),
        (shape.right, (shape.k, shape.n)),
        (shape.result, (shape.m, shape.n)),
    ):
        held = [place(thread, value) for thread in range(shape.threads) for value in range(shape.values(*size))]
        assert sorted(held) == sorted(list(itertools.product(*map(range, size))) * shape.copies)
    first, second = (tensor_kernels.operands(shape, random.Random(seed)) for seed in (1, 2))
    count, own = shape.chains * shape.values(shape.m, shape.n), len(first) // shape.threads
    sums = [
        value
        for end in range(own, len(first) + 1, own)
        for value in struct.unpack_from(f"{count}f", first, end - 4 * count)
    ]
    assert first != second and 0 < max(map(abs, sums)) < 2**23 and len(set(sums)) > 50
