"""Cards and drivers that are someone else's, and findings that the site knows of."""

import json

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu.survey import survey
from unit.fake_node import FakeHost, FakeNode, node_of
from unit.planning import accepted, errors, planned, refused

DRIVER = "580.178.04"
GT710 = {"model": "K80", "device": "128b", "address": "0000:03:00.0", "bound": None}
GTX1050 = {**GT710, "device": "1c81"}
CONSOLE = {"/sys/bus/pci/devices/0000:03:00.0/boot_vga": "1\n"}
EVERYDAY = {"gpufleet_components": ["driver", "cuda", "containers"]}


def said(draft):
    return {item["id"]: item["severity"] for item in draft.findings}


@pytest.mark.parametrize(
    ("other", "files", "branch"), [(GT710, {}, "620"), (GTX1050, CONSOLE, "620"), (GTX1050, {}, "580")]
)
def test_a_consoles_card_does_not_decide_the_driver(other, files, branch):
    assert accepted(node_of(gpus=["A100", other], files=files))["driver"]["version"].startswith(branch)


def test_a_workstations_older_card_still_counts():
    assert accepted(node_of(gpus=["RTX3080", GTX1050], files=CONSOLE))["driver"]["version"].startswith("580")


@pytest.mark.parametrize("typed", ["10de:1db6", "[10DE:1DB6]", "0000:3e:00.0", "3E:00.0", "00000000:3E:00.0", "3e:00"])
def test_an_ignored_card_is_not_planned_for_diagnosed_or_proved(tmp_path, typed):
    assert accepted(node_of(gpus=["B200", "V100"]), gpufleet_ignore_gpus=[typed])["driver"]["flavor"] == "open"
    node = FakeNode(tmp_path, gpus=["H100", "V100"], driver=DRIVER)
    node.log("NVRM: Xid (PCI:0000:3e:00): 79, GPU has fallen off the bus.")
    assert "gpu-off-bus" in errors(planned(node.node(), "doctor"))
    assert said(planned(node.node(), "doctor", gpufleet_ignore_gpus=[typed])) == {"gpu-left-out": "info"}
    assert [gpu["pci_address"] for gpu in survey(FakeHost(node), [typed]).gpus] == ["0000:3d:00.0"]


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"gpufleet_ignore_gpus": ["GT 710"]}, "GT 710"),
        ({"gpufleet_ignore_gpus": [180.0]}, "180.0"),
        ({"gpufleet_known_findings": ["pcie-link-narow"]}, "nearest is pcie-link-narrow"),
        ({"gpufleet_known_findings": [{"id": "gpu-xid", "card": "3d:00.0"}]}, "id, reason and gpu"),
    ],
)
def test_a_slip_in_either_list_is_named(variables, named):
    with pytest.raises(Problem, match=named):
        planned(node_of(), **variables)


def test_a_known_finding_is_info_for_that_card_alone():
    node = node_of(gpus=[{"model": "T4", "width": 8}] * 2, driver=DRIVER)
    known = [{"id": "pcie-link-narrow", "gpu": "3d:00.0", "reason": "a short riser"}]
    found = planned(node, "doctor", gpufleet_known_findings=known).findings
    assert [(item["severity"], item["evidence"][1:]) for item in found] == [
        ("warning", []),
        ("info", ["Known: a short riser"]),
    ]
    assert "0000:3e:00.0" in found[0]["message"]
    assert said(planned(node, "doctor", gpufleet_known_findings="pcie-link-narrow")) == {"pcie-link-narrow": "info"}


def test_a_refusal_cannot_be_waved_through():
    known = {"gpufleet_known_findings": ["driver-unsupported-gpu"]}
    refused(node_of(), "driver-unsupported-gpu", nvidia_driver_version="595", **known)


def under_the_operator(folder):
    node = FakeNode(folder, gpus=["T4"], files={"/etc/kubernetes/kubelet.conf": ""})
    node.write("/var/log/pods/gpu-operator_nvidia-driver-daemonset-x_1/nvidia-driver-ctr/0.log")
    node.write("/run/nvidia/driver/usr/bin/nvidia-smi")
    node.command("/usr/sbin/chroot", node._report)
    node.load_driver(DRIVER, "open")
    return node


def as_vgpu(folder, mode):
    xml = f"<gpu_virtualization_mode><virtualization_mode>{mode}</virtualization_mode></gpu_virtualization_mode>"
    return FakeNode(folder, gpus=[{"model": "T4", "xml": xml}], driver=DRIVER)


@pytest.mark.parametrize(
    ("make", "components"),
    [
        (under_the_operator, ["driver"]),
        (lambda folder: as_vgpu(folder, "Host VGPU"), ["driver"]),
        (lambda folder: as_vgpu(folder, "VGPU"), EVERYDAY["gpufleet_components"]),
    ],
)
def test_nothing_is_planned_against_someone_elses_driver(tmp_path, make, components):
    node = make(tmp_path).node()
    plan = accepted(node, **EVERYDAY)
    assert plan["components"] == components and "nvidia_driver" not in plan["roles"]
    assert not [change for change in plan["changes"] if "driver" in change]
    assert said(planned(node, "doctor", **EVERYDAY)) == {"driver-not-ours": "info"}
    assert accepted(node, purpose="upgrade", nvidia_driver_version="580")["upgrade"] is None
    for purpose in ("site", "upgrade"):
        assert "595" in refused(node, "driver-not-ours", purpose=purpose, nvidia_driver_version="595")


def test_the_operators_node_gets_no_driver_of_ours_while_its_container_restarts(tmp_path):
    node = under_the_operator(tmp_path)
    node.unload_driver()
    node.remove("/run/nvidia/driver")
    draft = planned(node.node())
    assert list(errors(draft)) == ["driver-not-loaded"] and draft.plan["changes"] == []
    assert "site playbook" not in json.dumps(draft.findings)


def test_an_operator_that_uses_the_hosts_driver_leaves_it_ours():
    files = {"/var/log/pods/gpu-operator_nvidia-driver-daemonset-x_1/nvidia-driver-ctr/0.log": ""}
    assert node_of(driver=DRIVER, files=files).driver["owner"] is None
