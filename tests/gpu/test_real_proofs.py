"""gpu_check, the probe and the burn-in on real GPUs."""

import os
import subprocess
import sys

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu import bench as tools
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu import probe, workloads
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu.burn_in import burn_in
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu.check import check
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu.results import probe_command, read_probe
from ansible_collections.gpufleet.stack.plugins.module_utils.system.host import Host
from lab.libcuda import injection

pytestmark = pytest.mark.gpu

HOLDER = """
import ctypes, sys
cuda, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
print(cuda.cuInit(0), cuda.cuCtxCreate_v2(ctypes.byref(context), 0, 0), flush=True)
sys.stdin.read()
"""


def statuses(result):
    return {proof["subject"]: proof["status"] for proof in result["proofs"]}


def ids(result):
    return [item["id"] for item in result["findings"]]


def test_every_gpu_computes_whatever_the_session_hides(module, uuids):
    result = module("gpu_check", environment={"CUDA_VISIBLE_DEVICES": ""})
    assert (statuses(result), ids(result), result["failed"]) == (dict.fromkeys(uuids, "passed"), [], False)


def test_a_wrong_kernel_fails(module, uuids):
    result = module("gpu_check", ptx=probe.VECTOR_ADD.replace("add.f32", "sub.f32"))
    assert (statuses(result), ids(result), result["failed"]) == (
        dict.fromkeys(uuids, "failed"),
        ["gpu-wrong-result"],
        True,
    )


def test_a_kernel_that_does_not_compile_shows_the_compilers_words():
    result = check(Host(), 60, probe.VECTOR_ADD.replace("add.f32", "plus.f32"))
    assert ids(result) == ["gpu-kernel-failed"]
    assert "plus" in " ".join(result["findings"][0]["evidence"])


def test_the_probe_runs_alone(uuids):
    done = subprocess.run(probe_command(python=sys.executable), capture_output=True, text=True, timeout=300)
    assert (done.returncode, statuses(read_probe(done.stdout, "container"))) == (0, dict.fromkeys(uuids, "passed"))


def test_a_held_gpu_is_busy(uuids):
    environment = dict(os.environ, CUDA_VISIBLE_DEVICES=uuids[0])
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", HOLDER], env=environment, **pipes) as holder:
        assert holder.stdout.readline() == "0 0\n"
        results = check(Host(), 60), burn_in(Host, 1, 5, 70, 120)
    for result in results:
        assert (statuses(result), ids(result)) == ({**dict.fromkeys(uuids, "passed"), uuids[0]: "busy"}, [])


def test_the_burn_in_passes(module, smi, uuids):
    result = module("gpu_burn_in", seconds=10)
    assert (statuses(result), result["failed"]) == (dict.fromkeys(uuids, "passed"), False)
    memory = {row["uuid"]: int(row["memory.total"]) for row in smi("uuid", "memory.total")}
    for proof in result["proofs"]:
        assert proof["memory_mib"] > 0.7 * memory[proof["subject"]]
        assert proof["memory_gb_s"] > proof["host_to_device_gb_s"] > 0
    assert "nvidia-smi" not in result["unchecked"]


def test_a_peer_copy_between_two_contexts_of_one_gpu(uuids):
    """With one GPU this is as near as a test comes to a peer copy."""

    def copy(cuda):
        bench, pattern = tools.Bench(cuda), tools.Pattern(tools.STRIDE, 5)
        source = bench.allocate(workloads.LINK_BYTES)
        bench.fill(source, pattern)
        cuda.note(rate=workloads._peer_copy(bench, cuda.device(0), source, pattern, "peer"))
        bench.require(source, pattern, "back in the first context")

    (record,) = probe.on_each(copy, uuids[:1], {}, 120)
    assert record["status"] == "passed" and record["rate"] > 0, record


@pytest.mark.parametrize("stage", injection.STAGES)
def test_the_burn_in_catches_an_injected_wrong_value(monkeypatch, stage):
    injection.inject(monkeypatch, stage)
    result = burn_in(Host, 1, 10, 70, 120)
    assert ids(result) == ["gpu-wrong-result"]
    for proof in result["proofs"]:
        print(proof["detail"])
        assert proof["detail"].startswith(stage) and ": 1 of " in proof["detail"] and "0x0badf00d" in proof["detail"]


def test_the_burn_in_catches_one_slip_in_the_last_place(monkeypatch):
    injection.miscalculate(monkeypatch)
    result = burn_in(Host, 1, 10, 70, 120)
    assert ids(result) == ["gpu-wrong-result"]
    assert all("word 77 is 0x00000000" in proof["detail"] for proof in result["proofs"])


def test_the_toolkit_builds_a_kernel_that_runs(module, smi):
    toolkit = {"path": "/usr/local/cuda", "targets": [smi("compute_cap")[0]["compute_cap"]]}
    proofs = module("gpu_check", toolkits=[toolkit])["proofs"]
    assert (proofs[-1]["name"], proofs[-1]["status"]) == ("nvcc cuda", "passed")
    # Machine code for a newer GPU, with PTX that is newer too.
    failed = module("gpu_check", toolkits=[dict(toolkit, targets=["12.0"])])
    assert [item["id"] for item in failed["findings"]] == ["cuda-program-failed"]
