"""tensorflow_check against real TensorFlow 1.15 and 2.9. Neither can compute on a simulated GPU."""

import json

import pytest
from lab import training
from lab.host import REPO, run

RELEASES = {"tf1": training.TENSORFLOW_1, "tf2": training.TENSORFLOW_2}
# The probe's own graphs, placed on the one device that there is.
ON_THE_CPU = """
import json, runpy, sys, tensorflow
probe, tf = runpy.run_path(sys.argv[1]), tensorflow.compat.v1
options = {"mixed_precision": True, "load_seconds": 0}
results = [probe["prove"](tf, device, "x", options) for device in ("/CPU:0", "/GPU:0")]
print(json.dumps(results + [probe["load"](tf, "/CPU:0", 1.2, lambda: 42, size=64)]))
"""


@pytest.fixture(scope="module")
def results(lab):
    mounts = [f"--volume={training.environment(*release)}:/opt/{name}:ro" for name, release in RELEASES.items()]
    lab.node("cpu", gpus=[], podman_args=mounts)
    saved = lab.folder / "results.json"
    tasks = [
        {"gpufleet.stack.tensorflow_check": {"prefix": "/opt/{{ item }}"}, "loop": list(RELEASES)}
        | {"register": "checks", "ignore_errors": True},
        {"ansible.builtin.copy": {"content": "{{ checks.results | to_json }}", "dest": str(saved)}}
        | {"delegate_to": "localhost", "vars": {"ansible_connection": "local"}},
    ]
    played = lab.playbook([{"hosts": "all", "gather_facts": False, "tasks": tasks}])
    assert played.rc == 0, played
    return {result["item"]: result for result in json.loads(saved.read_text())}


@pytest.mark.parametrize(("name", "version"), [("tf1", "1.15.5"), ("tf2", "2.9.3")])
def test_without_a_gpu_the_check_fails_with_framework_on_cpu(results, name, version):
    result = results[name]
    assert result["failed"] and result["findings"][0]["id"] == "framework-on-cpu"
    assert version in result["findings"][0]["message"]
    assert [proof["status"] for proof in result["proofs"]] == ["failed"]


def test_the_cause_is_named(results):
    assert results["tf1"]["findings"][0]["evidence"] == ["This build of TensorFlow has no CUDA support."]
    assert "cannot load libcudart.so.11.0" in results["tf2"]["findings"][1]["message"]


@pytest.mark.parametrize("name", RELEASES)
def test_the_graphs_compute_the_expected_values_and_never_move_to_another_device(name):
    probe = REPO / "plugins/module_utils/components/environments/tensorflow_probe.py"
    said = run(training.environment(*RELEASES[name]) / "bin/python", "-c", ON_THE_CPU, probe)
    on_cpu, on_gpu, load = json.loads(said.stdout.splitlines()[-1])
    assert (on_cpu["faults"], on_cpu["error"]) == ([], None)
    assert "Cannot assign a device for operation" in on_gpu["error"]
    assert load["tflops"] > 0 and load["utilisation"] == 42
