"""Users' own playbooks: the examples that ansible-doc shows, and tags.

The roles for Kubernetes and training run their examples in their own scenarios, where a cluster and builds exist.
"""

import json

from lab import containers, examples
from lab.upgrading import NEW, OLD, loaded

# Half an hour of burn-in shows no more than its check mode does.
ONLY_CHECKED = {"gpu_burn_in"}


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
    assert run.rc == 0 and [proof["status"] for proof in run.node("a")["proofs"]] == ["passed"], run

    containers.publish(own_lab)
    run = own_lab.playbook("site.yml", {"cuda_version": "11.3"}, ["--skip-tags", "cuda"])
    assert run.rc == 0 and node.succeeds("command -v nvidia-ctk && ! test -e /usr/local/cuda-11.3"), run


def test_each_plugins_example_works_or_says_what_it_lacks(own_lab):
    """Most need files, a cluster or a build that this node has not got. None may be rejected by Ansible, or crash."""
    lab = own_lab
    containers.publish(lab)
    lab.cuda("10.0.130")
    groups = ["gpu_nodes", "kubernetes_control_plane"]
    lab.node("a", driver=OLD, isolated=True, groups=groups, **containers.node_options("containerd"))
    lab.vars["gpufleet_components"] = ["driver", "cuda", "kubernetes", "device_plugin", "horovod", "jupyter"]
    lab.vars.update(kubernetes_version="1.34", horovod_gpu_operations="none")
    # Preflight wants room for the real files, and this is the smallest stack.
    lab.vars.update(cuda_version="10.0", gpufleet_environments=[{"name": "tf1", "tensorflow": "1.15.5"}])
    shown = examples.of_plugins()
    plays = shown.pop("fleet_hosts")
    tasks = [{"ansible.builtin.set_fact": {"_failures": {}}}]
    for name, block in shown.items():
        noted = {"_failures": f"{{{{ _failures | combine({{'{name}': ansible_failed_result}}) }}}}"}
        rescue = [{"ansible.builtin.set_fact": noted}]
        tasks.append({"block": block, "rescue": rescue, "check_mode": name in ONLY_CHECKED})
    save = {"content": "{{ _failures | to_json }}", "dest": str(lab.folder / "failures.json")}
    tasks.append({"ansible.builtin.copy": save, "delegate_to": "localhost"})

    run = lab.playbook([*plays, {"hosts": "a", "gather_facts": False, "tasks": tasks}])

    assert run.rc == 0, run
    failures = json.loads((lab.folder / "failures.json").read_text())
    unexplained = {
        name: result.get("findings") or result["msg"]
        for name, failure in failures.items()
        for result in failure.get("results", [failure])
        if result.get("failed") and result.get("findings", [{"id": "internal-error"}])[0]["id"] == "internal-error"
    }
    assert unexplained == {}
    assert not failures.keys() & {"fits", "gpu_facts", "node_facts", "gpu_check", "managed_files", "download"}
    assert lab.nodes["a"].succeeds("ls /var/cache/gpufleet/downloads/cuda_*.run")
