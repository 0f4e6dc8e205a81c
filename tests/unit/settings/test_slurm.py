"""What doctor says of Slurm's view of the GPUs, and the lines for gres.conf."""

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.slurm import facts, gres
from unit.fake_node import FakeHost, FakeNode
from unit.planning import planned

CONFINED = "TaskPlugin              = task/cgroup,task/affinity\nConstrainDevices        = yes\n"


def member(folder, has="gpu:2", config=CONFINED, files=None):
    """scontrol answers in the form of Slurm 22.05."""
    node = FakeNode(folder, ["A100"] * 2, "580.178.04", files={"/etc/slurm/slurm.conf": "", **(files or {})})
    answers = {
        "config": "GresTypes               = gpu\n" + config,
        "aliases": "n1\n",
        "node": f"NodeName=n1 CoresPerSocket=32\n   Gres={has}\n   RealMemory=1 Sockets=2 Boards=1\n",
        "hostnames": "n1\nn2\n",
    }
    node.command("/usr/sbin/slurmd")
    node.command("/usr/bin/scontrol", lambda arguments: answers[arguments[1]])
    return node


@pytest.mark.parametrize(
    ("has", "config", "expected"),
    [
        ("gpu:a100:2(S:0,1),nvme:no_consume:1", CONFINED, {}),
        ("gpu:8", CONFINED, {"slurm-gres-differs": "warning"}),
        (
            "gpu:2",
            "TaskPlugin              = task/affinity\nConstrainDevices = yes\n",
            {"slurm-devices-unconfined": "warning"},
        ),
        ("(null)", "", {"slurm-gres-differs": "info"}),
    ],
)
def test_doctor_holds_slurm_against_the_hardware(tmp_path, has, config, expected):
    found = planned(member(tmp_path, has, config).node(), "doctor").findings
    assert {item["id"]: item["severity"] for item in found if item["id"].startswith("slurm")} == expected


@pytest.mark.parametrize(
    ("files", "sites", "elsewhere"),
    [
        (
            {"/etc/slurm/gres.conf": "AutoDetect=off\n#Name=gpu\nNodeName=n7 Name=gpu File=/dev/nvidia0\nName=nvme\n"},
            0,
            None,
        ),
        ({"/etc/slurm/gres.conf": "AutoDetect=nvml\n"}, 1, None),
        ({"/etc/slurm/gres.conf": "Include g.conf\n", "/etc/slurm/g.conf": "nodename=n[1-2] \\\n name=gpu\n"}, 1, None),
        ({"/proc/mounts": "/dev/sda / ext4 rw\nhead:/etc/slurm /etc/slurm nfs4 ro\n"}, 0, "shared"),
        ({"/proc/mounts": "head:/ / nfs rw\n/dev/sda /etc ext4 rw\n"}, 0, None),
    ],
)
def test_the_sites_lines_and_a_shared_file_are_recognised(tmp_path, files, sites, elsewhere):
    slurm = member(tmp_path, files=files).facts()["gpu_node"]["slurm"]
    assert (len(slurm["sites_lines"]), slurm["elsewhere"]) == (sites, elsewhere)


def test_a_configless_node_is_recognised(tmp_path):
    node = member(tmp_path, files={"/run/slurm/conf/slurm.conf": ""})
    node.remove("/etc/slurm/slurm.conf")
    node.start_process(9, "slurmd")
    assert node.facts()["gpu_node"]["slurm"]["elsewhere"] == "configless"


def test_the_lines_keep_the_sites_type_and_name_each_gpus_socket(tmp_path):
    node = member(tmp_path, "gpu:tesla:2")
    for numa in range(4):
        node.write(f"/sys/devices/system/node/node{numa}/cpulist", f"{numa * 16}-{numa * 16 + 15}\n")
        node.write(f"/sys/devices/system/cpu/cpu{numa * 16}/topology/physical_package_id", f"{numa // 2}\n")
    for gpu, numa in zip(node.gpus, (1, 3), strict=True):
        node.write(f"/sys/bus/pci/devices/{gpu['address']}/numa_node", f"{numa}\n")
    gpus, host = node.facts()["nvidia_gpus"], FakeHost(node)
    slurm = facts.collect(host)["slurm"]
    assert gres.lines(host, gres.units(gpus, slurm), slurm) == [
        "NodeName=n1 Name=gpu Type=tesla File=/dev/nvidia0 Cores=0-31",
        "NodeName=n1 Name=gpu Type=tesla File=/dev/nvidia1 Cores=32-63",
    ]
