"""A repair is promised only by a plan that makes it, and advice says what stands in its way."""

import re

import pytest
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.collection import ROOT
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.finding_catalog import kinds
from lab import advice
from unit.fake_node import FakeNode, node_of
from unit.planning import errors, planned

DRIVER, PROMISE = "580.178.04", "Applying the plan repairs it."
STUCK = {"model": "H100", "xml": "<fabric><state>In Progress</state></fabric>"}


def fix_of(draft, kind):
    return next(item["fix"] for item in draft.findings if item["id"] == kind)


def with_fabric_manager(folder, running):
    node = FakeNode(folder, gpus=[STUCK], driver=DRIVER, nvswitches=4)
    node.command("/usr/bin/nv-fabricmanager", f"Fabric Manager version is : {DRIVER}\n")
    if running:
        node.start_process(40, "nv-fabricmanager")
    return node


def test_a_fabric_that_is_stuck_under_a_running_manager_stops_the_node(tmp_path):
    assert fix_of(planned(with_fabric_manager(tmp_path / "a", False).node()), "fabric-manager") == PROMISE
    node = with_fabric_manager(tmp_path / "b", True)
    assert list(errors(planned(node.node()))) == ["fabric-manager"]
    node.write("/usr/share/nvidia/nvswitch/fabricmanager.cfg", "FABRIC_MODE=1\n")
    assert errors(planned(node.node())) == {}


@pytest.mark.parametrize(
    ("kind", "harm"),
    [
        ("nvidia-smi-failed", lambda node: node.smi("Unknown Error\n", 255)),
        ("uvm-missing", lambda node: [node.remove(path) for path in ("/dev/nvidia-uvm", "/usr/bin/nvidia-modprobe")]),
    ],
)
def test_a_plan_that_keeps_the_driver_promises_nothing(tmp_path, kind, harm):
    node = FakeNode(tmp_path, driver=DRIVER)
    harm(node)
    assert list(errors(planned(node.node()))) == [kind]


def test_a_refused_plan_promises_nothing():
    assert fix_of(planned(node_of()), "driver-missing") == PROMISE
    assert fix_of(planned(node_of(), nvidia_driver_version="595"), "driver-missing") != PROMISE


def test_doctor_says_what_would_stop_site(tmp_path):
    assert "would refuse" not in fix_of(planned(node_of(), "doctor"), "driver-missing")
    assert "nvidia_driver_signing_key" in fix_of(planned(node_of(secure_boot=True), "doctor"), "driver-missing")


def test_a_prebuilt_module_that_lags_its_kernel_is_named(tmp_path):
    prebuilt = {"kmod-nvidia-580.178.04-5.14.0-427": DRIVER + "-1", "nvidia-driver-cuda": DRIVER + "-1"}
    node = FakeNode(tmp_path, os_release=("rhel", "9.4", ""), kernel="5.14.0-503.el9.x86_64", packages=prebuilt)
    node.add_kernel("5.14.0-427.el9.x86_64")
    node.add_module(DRIVER, release="5.14.0-427.el9.x86_64", dkms=False)
    node.add_libraries(DRIVER)
    fix = fix_of(planned(node.node(), "doctor"), "module-missing-for-kernel")
    assert "kmod-nvidia-580.178.04-5.14.0-427" in fix and "previous kernel, 5.14.0-427.el9.x86_64" in fix
    assert errors(planned(node.node(), nvidia_driver_method="package")) == {}


def test_every_fix_that_is_one_of_our_playbooks_is_followed_by_some_test():
    # Not those that name a playbook only as the step after a repair by hand, or as an example.
    playbook = r"^(Run|Set .* and run|Name .* and run) (the )?(playbook )?(gpufleet.stack.)?(site|upgrade|verify)"
    playbook += r"|(or|and) run the site playbook|playbook (upgrade|add_release)|site playbook (does so|does\.|brings)"
    playbook += r"|the upgrade playbook|site.yml does"
    advised = {name for name, kind in kinds().items() if re.search(playbook, kind["fix"])}
    assert advised - set(advice.CASES) - set(advice.ELSEWHERE) == set()
    for place in advice.ELSEWHERE.values():
        path, name = place.split("::")
        assert f"def {name}(" in (ROOT / "tests/scenarios" / path).read_text()
