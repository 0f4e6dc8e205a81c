"""Judging TensorFlow's and Horovod's proofs from what their processes said."""

import json

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.environments import (
    tensorflow_probe,
    tensorflow_verdict,
)
from ansible_collections.gpufleet.stack.plugins.module_utils.components.horovod import allreduce, allreduce_rank
from ansible_collections.gpufleet.stack.plugins.module_utils.core.commands import Result

NO_LIBRARY = "W dso_loader.cc:64] Could not load dynamic library '{}'; dlerror: cannot open shared object file"
TOO_OLD = "Ignoring visible gpu device (device: 1, name: K20) with Cuda compute capability 3.0."
TIME_LIMIT = "The user-provided time limit for job execution has been reached:"


def judged(gpus, stderr="", devices=("GPU-a",)):
    records = [{"subject": "GPU-a", "faults": [], "error": None, **gpu} for gpu in gpus or ()]
    line = tensorflow_probe.MARK + json.dumps({"version": "2.9.3", "cuda_build": True, "gpus": records})
    said = Result(["python"], 1, "", stderr) if gpus is None else Result(["python"], 0, f"noise\n{line}\n", stderr)
    result = tensorflow_verdict.judge("tf2", said, devices)
    return [item["id"] for item in result["findings"]], [item["status"] for item in result["proofs"]]


@pytest.mark.parametrize("gpu", [{}, {"tflops": 12.0, "utilisation": 71}, {"tflops": 12.0, "utilisation": None}])
def test_a_gpu_that_computes_passes_although_tensorrt_is_missing(gpu):
    assert judged([gpu], NO_LIBRARY.format("libnvinfer.so.7")) == ([], ["passed"])


@pytest.mark.parametrize(
    ("gpus", "stderr", "expected"),
    [
        ([], "", ["framework-on-cpu"]),
        ([], NO_LIBRARY.format("libcuda.so.1"), ["framework-on-cpu"]),
        ([], NO_LIBRARY.format("libcudnn.so.8"), ["framework-on-cpu", "framework-library-missing"]),
        ([], TOO_OLD, ["framework-gpu-not-covered"]),
        ([{"error": "InternalError: no kernel image is available for execution"}], "", ["framework-gpu-not-covered"]),
        ([{"error": "InvalidArgumentError: Cannot assign a device for operation solve"}], "", ["framework-on-cpu"]),
        (
            [{"error": "x"}],
            "Loaded runtime CuDNN library: 7.5.1 but source was compiled",
            ["framework-library-missing"],
        ),
        ([{"error": "ResourceExhaustedError: OOM"}], "", ["framework-check-failed"]),
        ([{"faults": ["matmul gave [[2, 3], [3, 7]]"]}], "", ["gpu-wrong-result"]),
        ([{"tflops": 1.0, "utilisation": 70}], "", ["framework-gpu-idle"]),
        (None, "TypeError: Descriptors cannot not be created directly.", ["python-dependency-drift"]),
        (None, "AttributeError: module 'numpy' has no attribute 'object'", ["python-dependency-drift"]),
        (None, "Illegal instruction", ["framework-check-failed"]),
    ],
)
def test_each_failure_has_its_own_finding(gpus, stderr, expected):
    assert judged(gpus, stderr) == (expected, ["failed"])


def test_one_gpu_of_two_is_not_enough():
    assert judged([{}], devices=["GPU-a", "GPU-b"]) == (["framework-on-cpu"], ["passed", "failed"])


def peer(name, address, gpus=1):
    return {"name": name, "hostname": name, "interface": f"{name}-nic", "address": address, "gpus": ["GPU"] * gpus}


PEERS = [peer("a", "10.0.0.1/24"), peer("b", "10.0.0.2/24"), peer("c", "10.0.0.3/24")]
STAGES = ["started", "imported", "joined", "reduced"]


def all_reduce(peers, stages, rc=1, stderr="", total=None, hosts=None):
    ranks = [item["hostname"] for item in peers for _gpu in item["gpus"]]
    total = total or len(ranks) * (len(ranks) + 1) / 2
    lines = [
        allreduce_rank.MARK
        + json.dumps({"stage": stage, "host": host, "rank": str(rank), "least": total, "most": total})
        for rank, host in enumerate(ranks)
        for stage in STAGES[:stages]
        if not hosts or host in hosts
    ]
    job = {"peers": peers, "timeout": 60, "on_gpus": True}
    return allreduce.judge(job, Result(["mpirun"], rc, "\n".join(lines), stderr))


def test_the_right_sum_on_every_rank_passes_whatever_nccl_logs():
    assert all_reduce(PEERS, 4, rc=0, stderr="a:1:1 [0] NCCL INFO NET/Socket : Using [0]eno1") is None


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"stages": 4, "rc": 0, "total": 5}, "horovod-check-failed"),
        ({"stages": 4, "rc": 0, "hosts": "ab"}, "horovod-check-failed"),
        ({"stages": 0, "stderr": "bash: orted: command not found"}, "mpi-remote-launch"),
        ({"stages": 1, "stderr": "undefined symbol: _ZN10tensorflow12OpDefBuilder4AttrESs"}, "horovod-not-loadable"),
        ({"stages": 2, "stderr": "connect() to 172.17.0.1:1024 failed"}, "mpi-wrong-interface"),
        ({"stages": 1, "stderr": TIME_LIMIT}, "horovod-check-failed"),
    ],
)
def test_each_failure_of_the_all_reduce_has_its_own_finding(options, expected):
    assert all_reduce(PEERS, **options)["id"] == expected


def test_a_hang_names_the_silent_node_or_else_the_one_on_another_network():
    assert "at b (b-nic)." in all_reduce(PEERS, 2, stderr=TIME_LIMIT, hosts="ac")["message"]
    fault = all_reduce([*PEERS[:2], peer("c", "192.168.0.3/24")], 3, stderr=TIME_LIMIT)
    assert fault["id"] == "mpi-wrong-interface" and "at c (c-nic)." in fault["message"]


def test_a_hang_also_names_the_launching_node_whose_own_firewall_may_be_the_cause():
    assert all_reduce(PEERS[:2], 0, stderr=TIME_LIMIT)["message"].endswith("b (b-nic). It was started from a (a-nic).")


def test_a_hang_between_the_gpus_of_one_node_points_to_access_control():
    assert all_reduce([peer("a", None, gpus=2)], 3, stderr=TIME_LIMIT)["id"] == "nccl-acs"
    assert all_reduce([peer("a", None)], 3, stderr=TIME_LIMIT)["id"] == "horovod-check-failed"


def test_nodes_with_one_host_name_are_refused():
    assert allreduce.shared_host_names(PEERS) is None
    assert allreduce.shared_host_names([PEERS[0], dict(PEERS[1], hostname="a")])["id"] == "mpi-wrong-interface"
