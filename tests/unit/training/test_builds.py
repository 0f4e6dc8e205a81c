"""The detached job with real processes, the checks around the builds, and the controller's cache."""

import hashlib
import json
import subprocess
from pathlib import Path

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.builds import job, layout
from ansible_collections.gpufleet.stack.plugins.module_utils.components.environments import activation, build_wheel
from ansible_collections.gpufleet.stack.plugins.module_utils.components.horovod import build as build_horovod
from ansible_collections.gpufleet.stack.plugins.module_utils.components.horovod import ssh_trust
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.barrier import Barrier
from ansible_collections.gpufleet.stack.plugins.plugin_utils.sources import products
from hypothesis import given
from hypothesis import strategies as st

CHECK_BUILD = """Horovod v0.28.1:

Available Frameworks:
    [{}] TensorFlow
    [X] PyTorch

Available Controllers:
    [{}] MPI
    [ ] Gloo

Available Tensor Operations:
    [{}] NCCL
    [X] MPI
"""


def finished(tmp_path, script):
    started = job.Job("x", str(tmp_path))
    started.start(lambda running: {"said": running.step("compile", ["sh", "-c", script], "horovod-build-inputs")})
    started.wait(60)
    return started


def test_a_running_job_can_be_watched_by_another_process_and_is_not_discarded(tmp_path):
    def build(running):
        running.step(
            "compile", ["timeout", "60", "sh", "-c", "until [ -e ../go ]; do sleep 0.05; done; echo 1 >tool"], "x"
        )
        return running.pack(running.cache, {"name": "x"}, [])

    job.Job("x", str(tmp_path)).start(build)
    watcher = job.Job("x", str(tmp_path))
    watcher.discard()
    assert watcher.is_running() and watcher.result() == {}
    (tmp_path / "x/go").touch()
    watcher.wait(60)
    result = watcher.result()
    assert result["manifest"]["sha256"] == hashlib.sha256(Path(result["path"]).read_bytes()).hexdigest()
    assert layout.tree_build(watcher.cache) == "x"


@pytest.mark.parametrize(
    "first",
    [
        "CMake Error at FindPackageHandleStandardArgs.cmake:230 (message):",
        "nccl_operations.h:24:10: fatal error: nccl.h: No such file or directory",
        "ERROR: no such package @cudnn_frontend_archive//",
        "gcc: fatal error: Killed signal terminated program cc1plus",
        "configure: error: C compiler cannot create executables",
    ],
)
def test_a_failure_shows_its_first_real_error(tmp_path, first):
    noise = "echo 'checking for -Werror: yes'; echo 'a.c:1: warning: error: in a comment'"
    failed = finished(tmp_path, f"{noise}; echo '{first}'; seq 500; echo 'ERROR: Failed building wheel'; exit 1")
    assert failed.result()["finding"]["id"] == "horovod-build-inputs"
    assert failed.result()["finding"]["evidence"][0] == first


def test_the_log_holds_no_password_and_survives_any_bytes(tmp_path):
    failed = finished(tmp_path, r"printf 'via http://me:s3cret@proxy/ \377\033[2J\n'; exit 1")
    assert "s3cret" not in Path(failed.log).read_text() + json.dumps(failed.result())
    assert "\033" not in failed.progress()


def test_a_killed_job_is_neither_running_nor_finished(tmp_path):
    killed = finished(tmp_path, "kill -9 $PPID")
    assert not killed.is_running() and killed.result() == {}


def test_a_containers_memory_limit_counts(tmp_path):
    (tmp_path / "sys/fs/cgroup").mkdir(parents=True)
    (tmp_path / "sys/fs/cgroup/memory.max").write_text(f"{64 << 20}\n")
    assert job.memory_mib(str(tmp_path)) == 64
    (tmp_path / "sys/fs/cgroup/memory.max").write_text("max\n")
    assert job.memory_mib(str(tmp_path)) > 64


@pytest.mark.parametrize(
    ("change", "expected"),
    [({"min_disk_mib": 10**9}, "disk-space"), ({"min_memory_mib": 10**9}, "build-memory"),
     ({"engine_planned": False, "engine": "no-such-engine"}, "tensorflow-build-inputs")],
)  # fmt: skip
def test_a_build_host_that_would_fail_late_is_refused(tmp_path, change, expected):
    options = {"min_disk_mib": 1, "min_memory_mib": 1, "engine_planned": True, "engine": None}
    order = {"inputs": {"architecture": "x86_64"}, "options": options}
    build_wheel.check_host(job.Job("x", str(tmp_path)), order)
    with pytest.raises(Problem) as raised:
        build_wheel.check_host(job.Job("x", str(tmp_path)), dict(order, options=options | change))
    assert raised.value.finding["id"] == expected and list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "change", [{}, {"python": "3.10.4"}, {"glibc": "2.35"}, {"setuptools": "71.0.0"}, {"nvcc": "release 11.30, V11"}]
)
def test_an_image_is_checked_before_the_compile(change):
    order = {"inputs": {"python": "3.8", "cuda": "11.3"}, "glibc": "2.31"}
    image = {"python": "3.8.10", "glibc": "2.31", "setuptools": "70.3.0", "nvcc": "tools, release 11.3, V11.3.109"}
    faults = build_wheel.image_faults(order, **image | change)
    assert [fault.split()[1].lower() for fault in faults] == list(change)


def test_horovod_needs_nccls_header_and_not_only_its_library(tmp_path):
    (tmp_path / "include").mkdir()
    with pytest.raises(Problem) as raised:
        build_horovod.check_inputs({"HOROVOD_NCCL_HOME": str(tmp_path)})
    assert raised.value.finding["id"] == "horovod-build-inputs"
    (tmp_path / "include/nccl.h").touch()
    build_horovod.check_inputs({"HOROVOD_NCCL_HOME": str(tmp_path)})


@pytest.mark.parametrize(("ticks", "missing"), [(" XX", "TensorFlow"), ("X X", "MPI (Controllers)"), ("XX ", "NCCL")])
def test_check_build_is_read_by_heading(ticks, missing):
    build_horovod.require_features(CHECK_BUILD.format(*"XXX"), "NCCL")
    with pytest.raises(Problem) as raised:
        build_horovod.require_features(CHECK_BUILD.format(*ticks), "NCCL")
    assert raised.value.finding["id"] == "horovod-not-loadable" and missing in str(raised.value)


def test_activation_is_undone_exactly(tmp_path):
    horovod = {"mpi": "/opt/my mpi", "interface": "eno1"}
    environment = {"prefix": str(tmp_path), "cuda": {"path": "/c"}, "library_path": ["/a", "/b"], "horovod": horovod}
    for name, text in activation.scripts(environment).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    show = 'echo "$LD_LIBRARY_PATH|$CUDA_HOME|${NCCL_SOCKET_IFNAME-unset}"'
    script = f"set -u; . ./activate; {show}; for f in etc/conda/deactivate.d/*; do . $f; done; {show}"
    env = {"PATH": "/usr/bin:/bin", "LD_LIBRARY_PATH": "/mine", "CUDA_HOME": "/old"}
    said = subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=env, capture_output=True, text=True, check=True)
    assert said.stdout.splitlines() == ["/opt/my mpi/lib:/a:/b:/mine|/c|=eno1", "/mine|/old|unset"]


@given(st.text(alphabet="ab #\r\n"))
def test_the_users_own_keys_survive_trust_and_its_withdrawal(text):
    entries = ["ssh-ed25519 AAAA gpufleet-mpi"]
    trusted = ssh_trust.with_entries(text, entries)
    assert entries[0] in trusted.split("\n") and ssh_trust.with_entries(trusted, entries) == trusted
    assert ssh_trust.with_entries(trusted, []) in (text, text + "\n")


@pytest.fixture
def cache(tmp_path):
    return {"gpufleet_build_cache": str(tmp_path / "cache"), "gpufleet_bundle": None}


def store(cache, content=b"x", **manifest):
    whole = {"name": "p-1", "file": "p.tar", "sha256": hashlib.sha256(b"x").hexdigest(), **manifest}
    products.store(whole, cache, lambda path: Path(path).write_bytes(content))


@pytest.mark.parametrize(
    ("capabilities", "glibc", "served"),
    [(["7.0"], "2.35", True), (["7.0", "8.6"], "2.35", False), (["7.0"], "2.28", False)],
)
def test_a_wheel_serves_fewer_gpus_and_newer_nodes(cache, capabilities, glibc, served):
    store(cache, capabilities=["7.0", "8.0"], glibc="2.31")
    assert (
        bool(products.find({"name": "p-1", "kind": "wheel", "capabilities": capabilities, "glibc": glibc}, cache))
        == served
    )


@pytest.mark.parametrize("spoilt", [{"content": b"cut"}, {"file": "../p.tar"}, {"name": "/p"}])
def test_a_damaged_product_never_enters_the_cache(cache, tmp_path, spoilt):
    with pytest.raises(Problem):
        store(cache, **spoilt)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


@pytest.mark.parametrize("framework", ["tensorflow", "pytorch", "jax"])
def test_a_bundle_carries_the_environment_or_is_refused(cache, tmp_path, framework):
    order = {"name": "p-1", "kind": "environment", "inputs": {}, "lock": "p"}
    environment = {"framework": framework, "build": order, "horovod": None}
    plan = {"openmpi": {"build": {"name": "m", "kind": "openmpi"}}, "environments": [environment]}
    with pytest.raises(Problem) as raised:
        products.export(ALL.builds(plan), cache, tmp_path / "bundle")
    assert raised.value.finding["id"] == "build-not-in-bundle"
    store(cache)
    products.export(ALL.builds(plan), cache, tmp_path / "bundle")
    elsewhere = {"gpufleet_build_cache": str(tmp_path / "none"), "gpufleet_bundle": str(tmp_path / "bundle")}
    assert products.find(order, elsewhere).path.read_bytes() == b"x"


def test_a_roll_keeps_topics_apart_whatever_nodes_are_called(tmp_path):
    Barrier("a", folder=str(tmp_path)).sign("../x", {"n": 1})
    assert Barrier("a", folder=str(tmp_path)).entries() == {"../x": {"n": 1}}
    assert Barrier("b", folder=str(tmp_path)).entries() == {}
