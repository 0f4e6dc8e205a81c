"""The driver's role is left out only while all that it keeps is as it should be."""

import json
import os

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.driver.loading import SUSPENDED
from ansible_collections.gpufleet.stack.plugins.module_utils.components.driver.upkeep import BLACKLIST
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.collection import ROOT
from unit.fake_node import KERNEL, FakeNode
from unit.planning import accepted

VERSION = "580.178.04"
UNIT = "/etc/systemd/system/nvidia-persistenced.service"
ENABLED = "/etc/systemd/system/multi-user.target.wants/nvidia-persistenced.service"
RUNNING = "/run/systemd/units/invocation:nvidia-persistenced.service"
IMAGE = f"/boot/initrd.img-{KERNEL}"


def note_ours(node, **entry):
    node.write("/var/lib/gpufleet/ledger.json", json.dumps({"format": 1, "components": {"driver": entry}}))


def roles(node):
    return accepted(node.node(), gpufleet_components=["driver"])["roles"]


@pytest.fixture
def settled(tmp_path):
    node = FakeNode(tmp_path, driver=VERSION)
    note_ours(node, runfiles=[VERSION])
    driver = accepted(node.node())["driver"]
    note_ours(node, runfiles=[VERSION], units=driver["own_units"])
    blacklist = {"path": BLACKLIST, "content": (ROOT / "roles/nvidia_driver/files/nouveau.conf").read_text()}
    for file in [*driver["boot_files"], blacklist]:
        if "link" in file:
            node.path(file["path"]).parent.mkdir(exist_ok=True)
            node.path(file["path"]).symlink_to(file["link"])
        else:
            node.write(file["path"], file["content"])
            node.path(file["path"]).chmod(0o644)
            node.write("/var/lib/gpufleet/written/driver" + file["path"], file["content"])
    node.write(IMAGE)
    node.write(RUNNING)
    assert "nvidia_driver" not in roles(node)
    return node


CHANGES = {
    "a unit is gone": lambda node: node.remove(UNIT),
    "a unit is disabled": lambda node: node.remove(ENABLED),
    "a unit has stopped": lambda node: node.remove(RUNNING),
    "a unit's mode differs": lambda node: node.path(UNIT).chmod(0o666),
    "the ledger lacks the units": lambda node: note_ours(node, runfiles=[VERSION]),
    "the blacklist is gone": lambda node: node.remove(BLACKLIST),
    "the initramfs is older": lambda node: os.utime(node.path(IMAGE), (0, 0)),
    "an unload was cut short": lambda node: node.write(SUSPENDED, "{}"),
    "a device node is gone": lambda node: node.remove("/dev/nvidia-uvm"),
    "the driver is unloaded": lambda node: node.unload_driver(),
    "a new kernel lacks the module": lambda node: node.add_kernel("6.1.0-99-amd64"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_any_difference_brings_the_role_back(settled, change):
    CHANGES[change](settled)
    assert "nvidia_driver" in roles(settled)
