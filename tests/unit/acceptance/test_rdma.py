"""RDMA ports as sysfs shows them, through the real collector, rules and plan."""

import json
import struct

import pytest
import simulated_fleet as simulated
from ansible_collections.gpufleet.stack.plugins.plugin_utils.report import folder
from unit.fake_node import FakeNode
from unit.planning import accepted, planned

DEVICES = "/sys/bus/pci/devices/"
DOWN = {"state": "1: DOWN", "phys_state": "2: Polling", "rate": "10 Gb/sec (4X SDR)"}
ROCE = {"link_layer": "Ethernet"}
LIMITS = "/etc/security/limits.d/"


class Fabric(FakeNode):
    def __init__(self, folder, gpus=("H100",), **options):
        options = {"driver": "580.178.04", "packages": {"libibverbs1": "44.0-2"}, **options}
        super().__init__(folder, gpus, **options)
        self.ports = 0
        self.write("/proc/uptime", "86400.00 1.00\n")

    def port(self, address=None, under=(), counters=None, **files):
        """Gives the adapter's folder."""
        name, address = f"mlx5_{self.ports}", address or f"0000:{0x80 + self.ports:02x}:00.0"
        device = self.attach(address, under)
        self.write(device + "/vendor", "0x15b3\n")
        self.link(f"/sys/class/infiniband/{name}/device", device)
        self.write(f"/sys/class/infiniband/{name}/board_id", "MT_0000000838\n")
        self.write(f"/sys/class/infiniband_verbs/uverbs{self.ports}/ibdev", name + "\n")
        up = {
            "link_layer": "InfiniBand",
            "state": "4: ACTIVE",
            "phys_state": "5: LinkUp",
            "rate": "400 Gb/sec (4X NDR)",
        }
        counted = {f"counters/{counter}": value for counter, value in (counters or {}).items()}
        for file, value in (up | files | counted).items():
            self.write(f"/sys/class/infiniband/{name}/ports/1/{file}", f"{value}\n")
        self.ports += 1
        return device

    def attach(self, address, under):
        device = "/".join(["/sys/devices/pci0000:00", *under, address])
        self.path(device).mkdir(parents=True, exist_ok=True)
        self.link(DEVICES + address, device)
        return device

    def daemon(self, pid, name, memlock):
        self.start_process(pid, name)
        self.write(f"/proc/{pid}/status", "PPid:\t1\n")
        self.write(
            f"/proc/{pid}/limits", f"Max locked memory         {memlock}            {memlock}            bytes\n"
        )

    def said(self):
        found = planned(self.node(), "doctor").findings
        return {item["id"]: item for item in found if item["id"].startswith(("rdma", "gpudirect"))}


@pytest.fixture
def node(tmp_path):
    return Fabric(tmp_path)


@pytest.mark.parametrize(
    ("port", "expected"),
    [
        ({}, []),
        ({"counters": {"link_downed": 2, "symbol_error": 7}}, []),
        (DOWN, ["rdma-port-down"]),
        ({"state": "2: INIT"}, ["rdma-no-subnet-manager"]),
        ({"rate": "200 Gb/sec (2X NDR)"}, ["rdma-port-slow"]),
        ({"counters": {"link_downed": 3}}, ["rdma-port-flapping"]),
        ({"counters": {"link_downed": 255}}, ["rdma-port-errors"]),
        ({"counters": {"symbol_error": 9000}}, ["rdma-port-errors"]),
        ({"counters": {"local_link_integrity_errors": 1}}, ["rdma-port-errors"]),
        ({"counters": {"symbol_error": "N/A (no PMA)"}}, []),
    ],
)
def test_one_port_among_four(node, port, expected):
    for files in ({}, {}, port, {}):
        node.port(**files)
    said = node.said()
    assert list(said) == expected
    assert all("mlx5_2:1 at 0000:82:00.0" in item["message"] for item in said.values())


def test_the_uncabled_half_of_each_card_is_no_fault_until_it_has_been_used(node):
    for bus in ("81", "82", "83"):
        node.port(f"0000:{bus}:00.0")
        node.port(f"0000:{bus}:00.1", **DOWN)
    assert node.said() == {}
    node.write("/sys/class/infiniband/mlx5_3/ports/1/counters/port_rcv_data", "812\n")
    assert "mlx5_3:1" in node.said()["rdma-port-down"]["message"]


def bonded(node, device):
    node.write("/proc/net/route", "Iface\tDestination\nbond0\t00000000\n")
    node.write("/sys/class/net/bond0/lower_ens1")
    node.write(device + "/net/ens1/address")


def on_the_other_socket(node, device):
    node.write(device + "/numa_node", "1\n")
    node.write(DEVICES + node.gpus[0]["address"] + "/numa_node", "0\n")


@pytest.mark.parametrize(
    "set_apart",
    [
        bonded,
        on_the_other_socket,
        lambda node, device: node.link(device + "/physfn", DEVICES + "0000:00:00.0"),
        lambda node, device: node.remove(device + "/vendor"),
        lambda node, _device: node.write("/sys/class/infiniband/mlx5_0/ports/1/rate", "25 Gb/sec (1X EDR)\n"),
    ],
    ids=["default route", "far from the GPUs", "virtual function", "soft RoCE", "office speed"],
)
def test_a_port_that_carries_no_jobs_is_nobodys_fault(node, set_apart):
    device = node.port(counters={"link_downed": 9}, **ROCE)
    assert list(node.said()) == ["rdma-port-flapping"]
    set_apart(node, device)
    assert node.said() == {}


def test_the_bridge_that_manages_blackwells_switches_has_no_subnet_manager_to_miss(tmp_path):
    node = Fabric(tmp_path, ["B200"])
    first = node.port("0000:05:00.0", state="2: INIT")
    node.port("0000:05:00.1", state="2: INIT")
    assert list(node.said()) == ["rdma-no-subnet-manager"]
    node.write(first + "/vpd", b"\x82\x00SMDL=SW_MNG\x78")
    assert node.said() == {}


def test_efa_is_a_fabric_too(node):
    node.port(link_layer="Unknown", rate="100 Gb/sec (4X EDR)")
    assert [(port["kind"], port["ignored"]) for port in node.facts()["gpu_node"]["rdma"]["ports"]] == [("EFA", None)]
    assert node.said() == {}


def test_memlock_is_judged_as_jobs_get_it(node):
    node.port()
    node.write(LIMITS + "10-old.conf", "* soft memlock 64\n")
    node.write(LIMITS + "20-new.conf", "#* soft memlock 64\n*\t-\tmemlock\tunlimited\n")
    node.daemon(700, "containerd", 8388608)
    assert node.said() == {}
    node.daemon(701, "slurmd", 65536)
    assert node.said()["rdma-memlock"]["evidence"] == ["slurmd: 64 KiB"]


def test_gpudirect_needs_dma_buf_or_peermem(tmp_path):
    node = Fabric(tmp_path, flavor="proprietary")
    node.port()
    assert node.said()["gpudirect-missing"]["evidence"][0] == "dma-buf needs the open kernel modules."
    node.write("/sys/module/nvidia_peermem/refcnt", "0\n")
    assert node.said() == {}


def test_acs_and_distance_are_read_from_the_pcie_tree(tmp_path):
    node, switch = Fabric(tmp_path, ["H100"] * 2), ["0000:00:01.0", "0000:01:00.0"]
    node.attach(node.gpus[0]["address"], [*switch, "0000:02:00.0"])
    node.port(under=[*switch, "0000:02:01.0"])
    for bridge, control in (("0000:02:00.0", 0x1D), ("0000:02:01.0", 0)):
        node.write(f"{DEVICES}{bridge}/config", bytes(256) + struct.pack("<IHH", 0x1000D, 0x1F, control))
    said = {name: item["evidence"] for name, item in node.said().items()}
    assert said == {"rdma-acs": ["0000:02:00.0"], "rdma-gpu-far": [node.gpus[1]["address"]]}


def test_a_sites_ofed_stays_and_gets_peermem_only_without_dma_buf(tmp_path):
    plans = {}
    for flavor in ("open", "proprietary"):
        node = Fabric(tmp_path / flavor, flavor=flavor)
        node.port()
        assert "rdma-core" in accepted(node.node(), gpufleet_components=["rdma"])["rdma"]["packages"]
        node.command("/usr/bin/ofed_info", "MLNX_OFED_LINUX-24.10-1.1.4.0:\n")
        plan = accepted(node.node(), gpufleet_components=["rdma"])["rdma"]
        plans[flavor] = plan["packages"], plan["modules"]
    assert plans == {"open": ([], []), "proprietary": ([], ["nvidia-peermem"])}


def test_a_node_with_a_port_fewer_than_its_like_is_named(tmp_path):
    records = []
    for name, count in (("a", 2), ("b", 2), ("c", 1), ("d", 2)):
        node = Fabric(tmp_path / name)
        for _port in range(count):
            node.port()
        records.append(simulated.record(name, node.facts()))
    folder.publish(tmp_path / "reports", records)
    nodes = json.loads((tmp_path / "reports/fleet.json").read_text())["nodes"]
    assert [name for name in nodes if "peer-rdma-ports" in [item["id"] for item in nodes[name]["findings"]]] == ["c"]
