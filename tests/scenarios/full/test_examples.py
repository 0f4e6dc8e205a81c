"""Users' own playbooks: the roles' examples, and tags.

The roles for Kubernetes and training run their examples in their own scenarios, where a cluster and builds exist.
"""

import json

from lab import containers, examples
from lab.upgrading import OLD, loaded

# What the examples' branch 580 means.
NEW = "580.196.11"


def alone(lab, node, role, **variables):
    """Under a host name of its own, a role inherits no facts and no plan from those before it."""
    lab.alias(f"for-{role}", node, {})
    return examples.of_role(role, f"for-{role}", **variables)


def test_each_role_alone_brings_what_it_builds_on(own_lab):
    lab = own_lab
    containers.publish(lab)
    wanted = {name: {"headers": "available"} for name in ("kernel_headers", "nvidia_driver")}
    wanted["engine"] = {"driver": OLD, **containers.node_options("docker")}
    nodes = lab.fleet(wanted)
    nodes["engine"].run("systemctl stop docker.socket docker")
    steps = {
        "kernel_headers": ["preflight", "epel", "kernel_headers", "dkms"],
        "nvidia_driver": ["nvidia_driver", "cuda", "verify", "report"],
        "engine": ["container_engine", "nvidia_container_toolkit", "upgrade"],
    }

    run = lab.playbook([play for name in steps for role in steps[name] for play in alone(lab, nodes[name], role)])

    assert run.rc == 0, run
    assert nodes["kernel_headers"].succeeds("test -e /lib/modules/$(uname -r)/build/Makefile && ! modinfo nvidia")
    assert loaded(nodes["nvidia_driver"]) == NEW
    assert nodes["nvidia_driver"].output("readlink -f /usr/local/cuda") == "/usr/local/cuda-12.9"
    assert [proof["status"] for proof in run.node("for-report")["proofs"]] == ["passed"]
    assert "nvidia" in json.loads(nodes["engine"].output("docker info --format '{{json .Runtimes}}'"))
    assert loaded(nodes["engine"]) == OLD and nodes["engine"].output(f"find /var -path '*/stage/{NEW}-*/nvidia.ko'")

    run = lab.playbook(alone(lab, nodes["nvidia_driver"], "uninstall"))
    assert run.rc == 0, run
    assert loaded(nodes["nvidia_driver"]) == NEW and not nodes["nvidia_driver"].succeeds("ls -d /usr/local/cuda*")

    made = {"gpufleet_bundle": str(lab.folder / "bundle"), "bundle_controller": False}
    run = lab.playbook(examples.of_role("bundle", "localhost", **made))
    assert run.rc == 0 and list((lab.folder / "bundle").glob(f"files/*/NVIDIA-*{NEW}.run")), run


def test_tags_select_components(own_lab):
    node = own_lab.node("a", driver=OLD, **containers.node_options("docker"))
    run = own_lab.playbook("site.yml", args=["--tags", "cuda"])
    assert node.succeeds("test -x /usr/local/cuda/bin/nvcc && ! command -v nvidia-ctk"), run
    assert run.rc == 0 and [proof["status"] for proof in run.node("a")["proofs"]] == ["passed"] * 2, run

    containers.publish(own_lab)
    run = own_lab.playbook("site.yml", {"cuda_version": "11.3"}, ["--skip-tags", "cuda"])
    assert run.rc == 0 and node.succeeds("command -v nvidia-ctk && ! test -e /usr/local/cuda-11.3"), run
