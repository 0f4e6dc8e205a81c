"""Every path into the plan that a role or a playbook names is one that the planner writes."""

import re

from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.collection import ROOT
from unit.fake_node import node_of
from unit.planning import accepted

OLD, NEW = "580.95.05", "580.178.04"
EVERYTHING = ["driver", "cuda", "containers", "kubernetes", "device_plugin", "horovod", "jupyter"]


def plans():
    training = {"gpufleet_environments": [{"name": "tf", "tensorflow": "2.9"}], "horovod_compiler": "/usr/bin/gcc-10"}
    yield accepted(
        node_of(groups=("gpu_nodes", "kubernetes_control_plane")),
        gpufleet_components=EVERYTHING,
        kubernetes_version="1.34",
        **training,
    )
    yield accepted(node_of(kernel_gcc="11.3.0"), gpufleet_components=["driver", "openmpi"], openmpi_interface="eth0")
    switched = node_of(gpus=["H100"], driver=OLD, nvswitches=4)
    upgrade = accepted(switched, purpose="upgrade", nvidia_driver_version=NEW, nvidia_driver_method="package")
    yield from (upgrade | side for side in upgrade["upgrade"]["sides"].values())
    kernel = {"kernel_headers_release": "6.1.0-30-amd64", "gpufleet_allow_reboot": True}
    yield accepted(node_of(driver=OLD), purpose="upgrade", **kernel)
    yield accepted(node_of(), purpose="uninstall", gpufleet_allow_uninstall=True)


def paths_in(value, above="gpufleet_plan"):
    for key, item in value.items() if isinstance(value, dict) else ():
        yield f"{above}.{key}"
        yield from paths_in(item, f"{above}.{key}")


def test_no_role_reads_a_key_that_no_plan_has():
    written = {path for plan in plans() for path in paths_in(plan)}
    files = [*ROOT.glob("roles/*/*/*"), *ROOT.glob("playbooks/*.yml"), *ROOT.glob("playbooks/tasks/*.yml")]
    read = {(file.name, path) for file in files for path in re.findall(r"gpufleet_plan(?:\.\w+)+", file.read_text())}
    assert len(read) > 200 and sorted(item for item in read if item[1] not in written) == []
