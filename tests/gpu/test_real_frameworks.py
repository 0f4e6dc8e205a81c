"""PyTorch's and JAX's proofs on real GPUs. GPUFLEET_FRAMEWORKS names an environment that has both."""

import concurrent.futures
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.environments import (
    activation,
    all_reduce,
    build_environment,
    installed,
    probing,
)
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.environments import teams

pytestmark = pytest.mark.gpu

PREFIX = Path(os.environ.get("GPUFLEET_FRAMEWORKS", sys.prefix))
BOTH = pytest.mark.parametrize("framework", ["pytorch", "jax"])
# One value of the 4,096 in the product is off by one.
PLANTED = {
    "pytorch": """
import torch
real = torch.matmul
def wrong(left, right):
    product = real(left, right)
    if len(product) == 64:
        product[5, 7] += 1
    return product
torch.matmul = wrong
""",
    "jax": """
import jax.numpy
real = jax.numpy.matmul
jax.numpy.matmul = lambda left, right: real(left, right).at[5, 7].add(1 if len(left) == 64 else 0)
""",
}
IMPORTED = """
import json, sys, jax, torch
print(json.dumps({
    "pytorch": [torch.__version__, torch.version.cuda, torch.cuda.get_arch_list()],
    "jax": [jax.__version__, jax.devices()[0].client.platform_version.split()[-1][:2], None],
    "python": "%d.%d" % sys.version_info[:2],
}))
"""


@pytest.fixture(autouse=True, scope="module")
def has_both():
    if {build["framework"] for build in installed.builds(str(PREFIX))} < {"pytorch", "jax"}:
        pytest.fail("Set GPUFLEET_FRAMEWORKS to an environment with PyTorch and JAX.", pytrace=False)


@pytest.fixture
def wrapped(tmp_path):
    """The real environment, activated with these variables."""

    def make(name="wrapped", **variables):
        (tmp_path / name).mkdir()
        exports = "".join(f"export {key}='{value}'\n" for key, value in variables.items())
        (tmp_path / name / "run").write_text(f'#!/bin/sh\n{exports}shift\nexec {PREFIX}/bin/python "$@"\n')
        (tmp_path / name / "run").chmod(0o755)
        return str(tmp_path / name)

    return make


def outcome(result):
    return {item["status"] for item in result["proofs"]}, [item["id"] for item in result["findings"]]


def checked(framework, prefix):
    result = probing.check(
        framework, {name: o.get("default") for name, o in probing.OPTIONS.items()} | {"prefix": prefix}
    )
    print(json.dumps(result, indent=1))
    return result


@BOTH
def test_it_computes_on_every_gpu(module, uuids, framework):
    result = module(f"{framework}_check", prefix=str(PREFIX))
    assert outcome(result) == ({"passed"}, []) and [item["subject"] for item in result["proofs"]] == uuids


@BOTH
def test_with_the_gpu_hidden_it_fails(wrapped, framework):
    assert outcome(checked(framework, wrapped(CUDA_VISIBLE_DEVICES=""))) == ({"failed"}, ["framework-on-cpu"])


@BOTH
def test_one_wrong_value_fails(wrapped, tmp_path, uuids, framework):
    (tmp_path / "sitecustomize.py").write_text(PLANTED[framework])
    result = checked(framework, wrapped(PYTHONPATH=tmp_path))
    assert outcome(result) == ({"failed"}, ["gpu-wrong-result"] * len(uuids))
    (evidence,) = result["findings"][0]["evidence"]
    assert evidence.startswith("The matrix product is wrong in 1 of 4096 values")


def empty_library(folder, name):
    folder.mkdir(exist_ok=True)
    command = ["gcc", "-shared", "-xc", "/dev/null", f"-Wl,-soname,{name}", "-o", folder / name]
    subprocess.run(command, check=True, timeout=60)
    return folder / name


def own_name(start):
    return min(path.name for path in PREFIX.glob(f"lib/python3*/site-packages/nvidia/*/lib/{start}.so.*"))


@BOTH
def test_a_shadowed_library_is_named_with_its_cure(module, wrapped, tmp_path, framework):
    library = empty_library(tmp_path / "lib", own_name("libcublas"))
    result = module(f"{framework}_check", prefix=wrapped(LD_PRELOAD=library))
    assert outcome(result) == ({"failed"}, ["framework-library-shadowed"])
    assert str(library) in result["findings"][0]["evidence"] and "pip install" in result["findings"][0]["fix"]


@BOTH
def test_our_activation_keeps_a_toolkit_from_shadowing_the_wheels(tmp_path, monkeypatch, framework):
    tree = tmp_path / "tree"
    (tree / "bin").mkdir(parents=True)
    (tree / "lib").symlink_to(PREFIX / "lib")
    (tree / "bin/python").write_text(f'#!/bin/sh\nexec {PREFIX}/bin/python "$@"\n')
    (tree / "bin/python").chmod(0o755)
    for start in ("libnvJitLink", "libcublasLt", "libcudnn_graph", "libcusparse"):
        empty_library(tmp_path / "toolkit", own_name(start))
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{tmp_path / 'toolkit'}:{os.environ.get('LD_LIBRARY_PATH', '')}")
    assert outcome(checked(framework, str(tree)))[1] == ["framework-library-shadowed"]

    build_environment.link_own_libraries(str(tree))
    environment = {"prefix": str(tree), "library_path": [f"{tree}/cuda-libraries"], "variables": {}, "horovod": None}
    for name, text in activation.scripts(environment).items():
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_text(text)
    (tree / "run").chmod(0o755)
    assert outcome(checked(framework, str(tree))) == ({"passed"}, [])


def test_reading_the_environment_agrees_with_importing_it(module):
    variables = dict(os.environ, XLA_PYTHON_CLIENT_PREALLOCATE="false")
    said = subprocess.check_output([PREFIX / "bin/python", "-c", IMPORTED], env=variables, timeout=300)
    result = module("python_paths", patterns=[str(PREFIX)])
    (environment,) = result["environments"]
    read = {build["framework"]: [build["version"], build["cuda"], build["targets"]] for build in environment["builds"]}
    assert dict(read, python=environment["builds"][0]["python"]) == json.loads(said)
    assert result["unchecked"] == {} and not any(build["cpu_only"] for build in environment["builds"])


def test_doctor_finds_nothing_wrong_with_it(playbook, tmp_path):
    playbook("playbooks/doctor.yml", gpufleet_python_paths=[str(PREFIX)])
    record = json.loads((tmp_path / "reports/nodes/localhost.json").read_text())
    assert len(record["facts"]["gpu_node"]["python_paths"][0]["builds"]) >= 2
    assert not [item for item in record["findings"] if item["id"].startswith("framework-")]


def all_reduced(wrapped, uuids, present, timeout=60, **variables):
    """NCCL takes ranks with different host ids for nodes, so two can share a GPU and talk over sockets."""
    team = {name: {"gpus": uuids[:1], "address": "127.0.0.1"} for name in ("one", "two")}
    jobs, port = teams.jobs({"name": "torch", "path": ""}, team, timeout), all_reduce._free_port()
    for name, job in jobs.items():
        job.update(port=port, prefix=wrapped(name, NCCL_HOSTID=name, NCCL_SOCKET_IFNAME="lo", **variables))
    with concurrent.futures.ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda name: all_reduce.judge(jobs[name], all_reduce.run_ranks(jobs[name])), present))
    print(json.dumps(results, indent=1))
    return results


def test_two_ranks_add_up_over_nccl(wrapped, uuids):
    assert [outcome(result) for result in all_reduced(wrapped, uuids, ["one", "two"])] == [({"passed"}, [])] * 2


def test_a_wrong_sum_fails(wrapped, uuids, tmp_path):
    planted = "import torch.distributed as d\nreal = d.all_reduce\nd.all_reduce = lambda t: (real(t), t[9].add_(1))\n"
    (tmp_path / "sitecustomize.py").write_text(planted)
    for result in all_reduced(wrapped, uuids, ["one", "two"], PYTHONPATH=tmp_path):
        assert "gave 1 wrong values" in result["findings"][0]["message"]


def test_a_rank_whose_partner_never_comes_says_so(wrapped, uuids):
    (result,) = all_reduced(wrapped, uuids, ["one"], timeout=5)
    assert "rank 0 could not meet the others at 127.0.0.1:" in result["findings"][0]["message"]
