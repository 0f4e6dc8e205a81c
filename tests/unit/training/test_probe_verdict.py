"""Each way in which PyTorch or JAX can fail has its own finding. The errors' texts are the frameworks' own."""

import json

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.environments import all_reduce, exercises
from ansible_collections.gpufleet.stack.plugins.module_utils.components.environments.probe_frame import MARK
from ansible_collections.gpufleet.stack.plugins.module_utils.components.environments.probe_verdict import Verdict
from ansible_collections.gpufleet.stack.plugins.module_utils.core.commands import Result
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.environments import teams

BUILD = {"version": "2.14.1+cu130", "cuda": "13.0", "cpu_only": None, "targets": ["sm_75", "sm_80", "sm_90"]}
RIGHT = {"results": exercises.answers()}
SHADOW = "/usr/local/cuda/lib64/libnvJitLink.so.13"


def judged(gpus=None, stderr="", timed_out=False, capabilities=("9.0",), **changes):
    record = {"python": "3.12", "has_pip": True, "version": "2.14.1", "build": BUILD, "error": None, "gpus": gpus or []}
    record |= {"driver_cuda": 13, "shadows": [], "may_shadow": [], "finished": True} | changes
    said = Result(["python"], 0, f"noise\n{MARK}{json.dumps(record)}\n{MARK}{{cut", stderr, timed_out)
    result = Verdict("pytorch", "e", said, {f"GPU-{n}": item for n, item in enumerate(capabilities)}).results()
    return [item["status"] for item in result["proofs"]], [item["id"] for item in result["findings"]]


def test_right_values_pass_whatever_lies_unused_on_the_loaders_path():
    assert judged([RIGHT], may_shadow=[SHADOW]) == (["passed"], [])
    assert judged([RIGHT], shadows=[SHADOW]) == (["passed"], ["framework-library-shadowed"])


@pytest.mark.parametrize("name", exercises.answers())
@pytest.mark.parametrize("spoil", [lambda v: [*v[:-1], v[-1] + 1], lambda v: [float("nan"), *v[1:]], lambda v: v[:-1]])
def test_any_wrong_value_fails(name, spoil):
    results = exercises.answers() | {name: spoil(exercises.answers()[name])}
    assert judged([{"results": results}]) == (["failed"], ["gpu-wrong-result"])


@pytest.mark.parametrize(
    ("case", "kind"),
    [
        ({"build": BUILD | {"cpu_only": "no CUDA"}, "error": "Torch not compiled with CUDA enabled"}, "cpu-build"),
        ({"gpus": [{"error": "CUBLAS_STATUS_ARCH_MISMATCH"}], "capabilities": ["7.0"]}, "gpu-not-covered"),
        ({"gpus": [{"error": "no kernel image is available for execution on the device"}]}, "gpu-not-covered"),
        ({"driver_cuda": 12, "error": "Unable to initialize backend 'cuda'"}, "driver-too-old"),
        ({"error": "The NVIDIA driver on your system is too old (found version 12090)"}, "driver-too-old"),
        ({"build": None, "error": "undefined symbol: __nvJitLinkCreate", "may_shadow": [SHADOW]}, "library-shadowed"),
        ({"finished": False, "may_shadow": [SHADOW]}, "library-shadowed"),
        ({"gpus": [{"error": "CUSPARSE_STATUS_INTERNAL_ERROR"}], "shadows": [SHADOW]}, "library-shadowed"),
        ({"gpus": [{"error": "CUDA out of memory"}], "may_shadow": [SHADOW]}, "check-failed"),
        ({"error": "No CUDA GPUs are available", "shadows": [SHADOW]}, "on-cpu"),
        ({"error": "Unknown backend", "stderr": "Unable to load cuSPARSE. Is it installed?"}, "library-missing"),
        ({"build": None, "error": "libcudnn.so.9: cannot open shared object file"}, "library-missing"),
        ({"finished": False, "timed_out": True, "may_shadow": [SHADOW]}, "check-failed"),
    ],
)
def test_each_failure_has_its_own_finding(case, kind):
    assert judged(**case) == (["failed"], [f"framework-{kind}"])


def test_one_gpu_of_two_is_not_enough():
    assert judged([RIGHT], capabilities=["9.0", "9.0"]) == (["passed", "failed"], ["framework-on-cpu"])


def test_a_python_that_says_nothing_fails():
    result = Verdict("jax", "e", Result(["python"], 127, "", "python: No such file or directory"), {}).results()
    assert [item["status"] for item in result["proofs"]] == ["failed"] and result["build"] is None
    assert result["findings"][0]["evidence"] == ["python: No such file or directory"]


@pytest.mark.parametrize(
    ("last", "said"),
    [
        ({"stage": "done", "wrong": 0}, "The sum over 3 GPUs of a, b is right."),
        ({"stage": "done", "wrong": 4}, "gave 4 wrong values on GPU-2."),
        ({"stage": "add"}, "rank 2 could not add."),
        (None, "rank 2 could not start."),
    ],
)
def test_the_all_reduce_needs_the_right_sum_on_every_rank(last, said):
    team = {"a": {"gpus": ["GPU-0"], "address": "127.0.0.1"}, "b": {"gpus": ["GPU-1", "GPU-2"], "address": None}}
    states = [{"stage": "done", "wrong": 0}, last]
    ranks = [Result([], 0, all_reduce.MARK + json.dumps(state) if state else "", "") for state in states]
    result = all_reduce.judge(teams.jobs({"name": "e", "path": "/e"}, team, 5)["b"], ranks)
    assert result["proofs"][0]["detail"].endswith(said) and bool(result["findings"]) != said.endswith("right.")
