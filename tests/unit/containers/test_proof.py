import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.containers import proof
from ansible_collections.gpufleet.stack.plugins.module_utils.components.containers.wants import gpu_arguments
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ('could not select device driver "" with capabilities: [[gpu]].', "runtime-not-registered"),
        ("Error: setting up CDI devices: unresolvable CDI devices nvidia.com/gpu=all", "cdi-too-new"),
        ("crun: cannot stat `/lib64/libEGL_nvidia.so.550.54.14`: No such file or directory", "cdi-stale"),
        ("Failed to initialize NVML: Insufficient Permissions", "container-no-cgroups"),
        (
            "nvidia-container-cli: initialization error: nvml error: driver/library version mismatch",
            "driver-library-mismatch",
        ),
        ('exec: "python3": executable file not found in $PATH', "gpu-probe-failed"),
        ("", "gpu-probe-failed"),
    ],
)
def test_a_container_that_does_not_start_is_a_failed_proof_with_its_cause(said, kind):
    outcome = proof.judge("docker", said, 1)
    assert [item["status"] for item in outcome["proofs"]] == ["failed"]
    assert [(item["id"], item["evidence"]) for item in outcome["findings"]] == [(kind, [said] if said else [])]


def test_a_docker_with_cdi_is_tried_both_ways(node):
    node.toolkit().docker(version="28.5.2", info={"CDISpecDirs": ["/etc/cdi"]}).spec()
    runs = proof.runs_for("docker", node.facts()["gpu_node"]["containers"])
    commands = [" ".join(proof.command(run, "name", "image", [], ["python3", "-c"])) for run in runs]
    assert [command.split("python3 ")[1] for command in commands] == [
        "--gpus all image -c",
        "--device nvidia.com/gpu=all image -c",
    ]


def test_a_stopped_engine_is_not_started_by_the_proof(node):
    with pytest.raises(Problem, match="not running"):
        proof.runs_for("docker", node.docker(active=False).facts()["gpu_node"]["containers"])


def test_chosen_gpus():
    assert gpu_arguments("docker", ["0", "MIG-1"]) == ["--gpus", '"device=0,MIG-1"']
    assert gpu_arguments("podman", ["0", "1"])[:4] == ["--device", "nvidia.com/gpu=0", "--device", "nvidia.com/gpu=1"]
