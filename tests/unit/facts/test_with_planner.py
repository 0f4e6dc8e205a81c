"""The same rules serve `doctor` and `site`: a fault stops `site` unless the plan mends it."""

import pytest
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.planning import make_plan
from unit.fake_node import KERNEL
from unit.planning import draft_of

DRIVER, OLDER = "580.196.07", "580.178.04"


def plan(node, purpose="site", **variables):
    wanted = ALL.read_settings({"gpufleet_components": ["driver"], **variables})
    return make_plan(draft_of(node.node(), wanted, purpose, node.today))


def errors(draft):
    return [item["id"] for item in draft.findings if item["severity"] == "error"]


def test_a_missing_module_is_rebuilt_at_its_own_version(make):
    node = make(driver=OLDER)
    node.unload_driver()
    node.remove(f"/lib/modules/{KERNEL}/updates")
    assert errors(plan(node, "doctor")) == ["module-missing-for-kernel"]
    draft = plan(node)
    assert (errors(draft), draft.plan["driver"]["action"], draft.plan["driver"]["version"]) == ([], "rebuild", OLDER)


def test_a_gpu_that_does_not_start_stops_site(make):
    assert errors(plan(make(gpus=[{"model": "V100", "listed": False}]))) == ["gpu-init-failed"]


def test_mixed_installations_that_do_not_work_stop_site(make):
    node = make(method="mixed")
    node.add_libraries(OLDER)
    assert errors(plan(node)) == ["driver-installs-mixed"]


def test_a_module_that_secure_boot_refuses_is_not_merely_loaded_again(make):
    node = make(secure_boot=True)
    node.unload_driver()
    assert errors(plan(node)) == ["secure-boot-untrusted"]


@pytest.mark.parametrize(("wanted", "expected"), [(DRIVER, ["gpu-in-use"]), ("auto", [])])
def test_a_job_matters_only_if_the_driver_is_to_be_replaced(make, wanted, expected):
    node = make(driver=OLDER)
    node.start_process(4242, "python", opens="/dev/nvidia0")
    assert errors(plan(node, nvidia_driver_version=wanted)) == expected


def test_a_gpu_reserved_for_a_guest_is_left_alone(make):
    draft = plan(make(gpus=[{"model": "V100", "bound": "vfio-pci"}, "V100"]))
    assert [(item["id"], item["severity"]) for item in draft.findings] == [("other-driver-bound", "warning")]
    assert draft.plan["driver"]["action"] == "keep"
