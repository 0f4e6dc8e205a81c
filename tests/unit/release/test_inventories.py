"""The example inventories, and one inventory in every form that people type, through the real plan playbook."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.purpose import Purpose
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.run_state import new_run
from ansible_collections.gpufleet.stack.plugins.plugin_utils.report.node_files import new_record
from unit.fake_node import facts_of

ROOT = Path(__file__).resolve().parents[3]
CENTOS7 = {"os_release": ("centos", "7", ""), "kernel": "3.10.0-1160.el7.x86_64", "gcc": "4.8.5", "kernel_gcc": "4.8.5"}
HARDWARE = {"workstation": {"gpus": ["RTX3080"]}, "v100": {}, "h100": {"gpus": ["H100"] * 8}, "centos7": CENTOS7}
HARDWARE.update(control={"gpus": []}, train={"os_release": ("ubuntu", "24.04", "noble")})


def play(playbook, inventory, folder):
    command = [Path(sys.executable).with_name("ansible-playbook"), ROOT / playbook, "-i", inventory]
    environment = {**os.environ, "ANSIBLE_NOCOLOR": "1"}
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.run(command, cwd=folder, env=environment, timeout=600, **options)


def planned(inventory, hosts, folder):
    """Each host's entry in the report of planning saved bare nodes with the inventory."""
    (folder / "reports/nodes").mkdir(parents=True)
    for host in hosts:
        groups = ["kubernetes_control_plane" if host == "control" else "gpu_nodes"]
        facts = facts_of(**HARDWARE[host.split("-")[0]], files={"/sys/fs/cgroup/cgroup.controllers": "cpu"})
        facts["gpu_node"]["hostname"] = host
        record = new_record(host, new_run(Purpose.DOCTOR), facts, groups, check_mode=False)
        (folder / f"reports/nodes/{host}.json").write_text(json.dumps(record))
    run = play("playbooks/plan.yml", inventory, folder)
    assert (folder / "reports/plan/fleet.json").exists(), run.stdout
    return json.loads((folder / "reports/plan/fleet.json").read_text())["nodes"]


def outcome(node):
    errors = [item["id"] for item in node["findings"] if item["severity"] == "error"]
    versions = [(node["plan"][part] or {}).get("version") for part in ("driver", "cuda")]
    return errors or versions + re.findall(r"PyTorch [^)]+\)", " ".join(node["plan"]["changes"]))


EXAMPLES = {
    "workstation.ini": {"workstation": ["620.70.10", "13.4.1"]},
    "mixed_fleet": {"v100-01": ["580.196.11", "12.9.1"], "h100-01": ["580.196.11", "12.9.1"]},
    "kubernetes.yml": {"control": [None, None], "h100-01": ["620.70.10", None]},
    "tensorflow1_horovod.yml": {"train-01": ["580.196.11", "12.9.1"]},
    "centos7_v100.yml": {"centos7": ["440.64.00", "10.2.89"]},
    "pytorch.yml": {
        "v100-01": ["580.196.11", None, "PyTorch 2.14 (cu126)"],
        "h100-01": ["620.70.10", None, "PyTorch 2.16 (cu132)"],
    },
    # No bundle stands at the example's path, and that is all that stops the node.
    "air_gap.ini": {"v100-01": ["bundle-unusable"]},
}


def test_every_example_is_run():
    assert sorted(path.name for path in (ROOT / "inventories").glob("[!.]*")) == sorted(EXAMPLES)


@pytest.mark.parametrize("example", EXAMPLES)
def test_an_example_gives_its_plan(example, tmp_path):
    nodes = planned(ROOT / "inventories" / example, EXAMPLES[example], tmp_path)
    assert {name: outcome(node) for name, node in nodes.items()} == EXAMPLES[example], nodes


INI = "[gpu_nodes]\nv100-01\n[gpu_nodes:vars]\n"
INI += "gpufleet_components=driver,cuda\ngpufleet_allow_reboot=yes\nnvidia_driver_version=570\ncuda_version=11.3\n"
VARIABLES = 'gpufleet_components: [driver, cuda]\ngpufleet_allow_reboot: "true"\n'
VARIABLES += "nvidia_driver_version: 570\ncuda_version: 11.3\n"
YAML = "gpu_nodes:\n  hosts:\n    v100-01:\n  vars:\n" + "".join(f"    {line}\n" for line in VARIABLES.splitlines())
FORMS = {
    "ini with CRLF": {"gpu_nodes": INI.replace("\n", "\r\n")},
    "yaml with a BOM and CRLF": {"gpu_nodes.yml": "\ufeff" + YAML.replace("\n", "\r\n")},
    "a folder": {"gpu_nodes/hosts": "[gpu_nodes]\nv100-01\n", "gpu_nodes/group_vars/all.yml": VARIABLES},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_an_inventory_gives_the_same_plan(form, tmp_path):
    for name, text in FORMS[form].items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    node = planned(next(tmp_path.glob("gpu_nodes*")), ["v100-01"], tmp_path)["v100-01"]
    assert (outcome(node), node["plan"]["components"]) == (["570.211.01", "11.3.1"], ["driver", "cuda"])
    assert (
        json.loads((tmp_path / "reports/plan/nodes/v100-01.json").read_text())["settings"]["gpufleet_allow_reboot"]
        is True
    )
