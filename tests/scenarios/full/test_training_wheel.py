"""The wheel pipeline in real podman and real conda, from sources to an installed wheel. Bazel is a stand-in.

The tests follow one fleet through time, in the order written.
"""

import json

import pytest
from lab import training
from lab.training import engine_images

NODES = {"a": "V100", "b": "A100", "c": "H100"}
STEERING = "/var/cache/gpufleet/bazel-downloads"
PASSWORD = "hunter2-of-the-proxy"
# The stand-in's wheel holds no TensorFlow to prove.
APPLY = ["--skip-tags", "verify"]
RUN = "/opt/gpufleet/envs/tf1/run"


@pytest.fixture(scope="module")
def builder(lab):
    training.publish_python(lab, "3.8", engine_images.BUILD_TOOLS + training.FOR_HOROVOD)
    training.publish_cuda(lab, engine_images.CUDA, "8.2.1.32+cuda11.3", "2.21.5+cuda11")
    engine_images.publish_sources(lab)
    nodes = {name: {"gpus": [gpu], "driver": "580.178.04", "cuda": engine_images.CUDA} for name, gpu in NODES.items()}
    host = engine_images.podman_node(engine_images.build_image(), engine_images.BUILD_IMAGE)
    lab.fleet({**nodes, "builder": dict(host, gpus=[], groups=["builders"])})
    lab.vars.update(
        gpufleet_components=["tensorflow"],
        # Named, so that the H100 shares the others' wheel.
        gpufleet_environments=[{"name": "tf1", "tensorflow": "1.15.5+nv23.03", "cuda": "11.3", "cudnn": "8.2"}],
        gpufleet_build_cache=str(lab.folder / "builds"),
        # Every address is an exception, so this one only has to arrive and stay secret.
        gpufleet_proxy=f"http://builds:{PASSWORD}@127.0.0.1:9",
        gpufleet_proxy_exceptions=[lab.gateway],
        tensorflow_wheel_build_host="builder",
        tensorflow_wheel_system_packages=["git", "unzip", "libcudnn8={cudnn}", "libcudnn8-dev={cudnn}"],
        tensorflow_wheel_min_disk_mib=1000,
        tensorflow_wheel_min_memory_mib=1000,
        tensorflow_wheel_memory_per_job_mib=10**7,
    )
    lab.nodes["builder"].run(f"mkdir -p {STEERING}; touch {STEERING}/compiles /root/private-notes")
    return lab.nodes["builder"]


def compiles(builder):
    return [json.loads(line) for line in builder.read(f"{STEERING}/compiles").splitlines()]


def errors(run):
    return sorted(kind for name in NODES for kind in run.findings(name, "error"))


def test_a_build_host_that_is_too_small_is_refused_before_any_change(lab, builder):
    before = {name: lab.nodes[name].snapshot() for name in NODES}
    run = lab.playbook("site.yml", {"tensorflow_wheel_min_memory_mib": 10**7})
    assert errors(run) == ["build-failed-elsewhere", "build-failed-elsewhere", "build-memory"], run
    assert {name: lab.nodes[name].snapshot() for name in NODES} == before


def test_three_nodes_cause_one_build_which_outlives_its_controller(lab, builder):
    builder.run(f"touch {STEERING}/pause")
    first = lab.start_playbook("site.yml", args=APPLY)
    while first.process.poll() is None and not builder.succeeds(
        f"timeout 5 sh -c 'until [ -s {STEERING}/compiles ]; do sleep 1; done'"
    ):
        continue
    first.kill()
    assert len(compiles(builder)) == 1, first

    second = lab.start_playbook("site.yml", args=APPLY)
    while second.process.poll() is None and "Compiling tensorflow/core" not in second.output:
        builder.run("sleep 1")
    secrets = builder.run(f"grep -rlF {PASSWORD} /var/cache/gpufleet /var/lib/gpufleet; podman inspect -l", check=False)
    builder.run(f"rm {STEERING}/pause")
    assert second.wait().rc == 0, second
    assert "compile: [1,204 / 24,817]" in second.output
    assert "/var/cache/gpufleet/builds" in secrets.stdout and PASSWORD not in secrets.stdout
    assert not secrets.stdout.startswith("/var")

    (build,) = compiles(builder)
    assert build["jobs"] == 1 and build["proxy"] and "private-notes" not in build["home"]
    for name in NODES:
        settings = lab.nodes[name].output(f"{RUN} python -c 'import tensorflow; print(tensorflow.SETTINGS)'")
        assert 'CAPABILITIES="7.0,8.0,8.6"' in settings and "-march=sandybridge" in settings
    assert second.findings("c")["framework-gpu-not-covered"]["severity"] == "warning"
    assert builder.output("podman ps --all --quiet") == ""


def test_the_manifest_records_the_inputs_and_no_password(lab, builder):
    (path,) = (lab.folder / "builds").glob("tensorflow-*/manifest.json")
    manifest = json.loads(path.read_text())
    assert manifest["file"] == "tensorflow-1.15.5+nv-cp38-cp38-linux_x86_64.whl"
    assert (manifest["inputs"]["cuda"], manifest["inputs"]["cudnn"]) == ("11.3", "8.2.1.32")
    texts = [*lab.folder.glob("run-*.log"), *lab.folder.glob("builds/*/*.json"), *lab.report_dir.rglob("*.json")]
    assert not [path for path in texts if PASSWORD in path.read_text()]


def test_the_environment_has_its_own_libraries_and_limits(lab, builder):
    node = lab.nodes["a"]
    loaded = node.output(
        f"""{RUN} python -c 'import ctypes; ctypes.CDLL("libcudnn.so.8"); print(open("/proc/self/maps").read())'"""
    )
    assert "/opt/gpufleet/cudnn-8.2.1.32" in loaded
    hooked = 'eval "$(micromamba shell hook -s bash)"; micromamba activate /opt/gpufleet/envs/tf1'
    show = 'echo "[$CUDA_HOME|$LD_LIBRARY_PATH]"'
    active, left = node.output(f"bash -c '{hooked}; {show}; micromamba deactivate; {show}'").splitlines()
    assert active.startswith("[/usr/local/cuda-11.3|/opt/gpufleet/cudnn-") and left == "[|]"
    refusal = node.run(f"{RUN} pip install --no-index protobuf==4.21.0", check=False)
    assert "protobuf<4" in refusal.stdout + refusal.stderr


def test_a_second_run_builds_nothing_and_needs_no_network(lab, builder):
    asked = len(lab.server.requests)
    run = lab.playbook("site.yml", args=APPLY)
    assert run.rc == 0 and [run.recap[name]["changed"] for name in NODES] == [0, 0, 0], run
    assert len(compiles(builder)) == 1 and len(lab.server.requests) == asked


def test_a_failed_build_names_its_first_error_and_leaves_the_old_environment(lab, builder):
    builder.run(f"touch {STEERING}/fail")
    other_processor = {"tensorflow_wheel_cpu_flags": "-march=haswell"}
    run = lab.playbook("site.yml", other_processor, APPLY)
    assert errors(run) == ["build-failed-elsewhere", "build-failed-elsewhere", "tensorflow-build-failed"], run
    (failure,) = [
        run.findings(name)["tensorflow-build-failed"]
        for name in NODES
        if "tensorflow-build-failed" in run.findings(name)
    ]
    assert "'cublasLt' was not declared" in failure["evidence"][0]
    assert "sandybridge" in lab.nodes["a"].output(f"{RUN} python -c 'import tensorflow; print(tensorflow.SETTINGS)'")

    builder.run(f"rm {STEERING}/fail")
    run = lab.playbook("site.yml", other_processor, APPLY, limit="a")
    assert run.rc == 0, run
    assert [build["warm"] for build in compiles(builder)] == [False, False, True]
    assert "haswell" in lab.nodes["a"].output(f"{RUN} python -c 'import tensorflow; print(tensorflow.SETTINGS)'")


def test_a_late_failure_is_found_before_the_compile(lab, builder):
    done = len(compiles(builder))
    training.publish_python(lab, "3.8", ["setuptools==75.3.0"])
    run = lab.playbook("site.yml", {"tensorflow_wheel_python_packages": ["setuptools==75.3.0"]}, APPLY, limit="b")
    assert "packaging needs one below 71" in run.findings("b")["tensorflow-build-inputs"]["evidence"][0], run
    assert len(compiles(builder)) == done
