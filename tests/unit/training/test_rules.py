"""What doctor says of environments and MPI that someone else set up: each state, and a near miss that stays silent."""

import json
import struct

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.system.interconnect import acs_control
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from hypothesis import given
from hypothesis import strategies as st
from unit.fake_node import FakeNode
from unit.planning import draft_of

ENVIRONMENT = "/opt/conda/envs/old"
SITE = "/lib/python3.8/site-packages"


@pytest.fixture
def node(tmp_path):
    return FakeNode(tmp_path, gpus=["V100", "V100"], driver="580.178.04", cuda="11.2.2")


def found(node, **variables):
    draft = draft_of(node.node(), ALL.read_settings(variables))
    return [
        item["id"] for component in ALL.among(["tensorflow", "openmpi", "horovod"]) for item in component.rules(draft)
    ]


def install(node, tree=ENVIRONMENT, **packages):
    for name, version in packages.items():
        node.write(f"{tree}{SITE}/{name}-{version}.dist-info/METADATA")


@pytest.mark.parametrize(
    ("packages", "expected"),
    [
        ({"tensorflow": "2.9.3"}, []),
        ({"tensorflow": "2.15.1"}, ["framework-on-cpu"]),
        ({"tensorflow_gpu": "1.15.5"}, ["framework-on-cpu"]),
        ({"tensorflow_cpu": "2.15.1"}, []),
        ({"tensorflow": "1.15.5+nv23.3", "numpy": "1.23.5", "protobuf": "3.20.3"}, []),
        ({"tensorflow": "1.15.5+nv23.3", "numpy": "1.24.0"}, ["python-dependency-drift"]),
        ({"tensorflow": "1.15.5+nv", "protobuf": "4.21.1"}, ["python-dependency-drift"]),
        ({"tensorflow": "2.12.1", "protobuf": "4.21.1", "numpy": "1.24.0"}, []),
        ({"numpy": "2.1.0", "protobuf": "5.0"}, []),
    ],
)
def test_an_environments_packages(node, packages, expected):
    install(node, **packages)
    assert found(node) == expected


def test_an_environment_that_brings_its_own_cuda_is_not_on_the_cpu(node):
    install(node, tensorflow="2.15.1")
    node.write(f"{ENVIRONMENT}{SITE}/nvidia/cuda_runtime/lib/libcudart.so.12")
    assert found(node) == []


def test_our_environment_is_on_the_cpu_when_its_cudnn_is_deleted(node):
    tree = "/opt/gpufleet/environments/tf2-0123"
    install(node, tree, tensorflow="2.9.3")
    node.link("/opt/gpufleet/envs/tf2", tree)
    node.write(
        f"{tree}/etc/conda/activate.d/gpufleet-cuda.sh", 'export LD_LIBRARY_PATH=/opt/cudnn/lib"${LD_LIBRARY_PATH}"\n'
    )
    assert found(node) == ["framework-on-cpu"]
    node.write("/opt/cudnn/lib/libcudnn.so.8")
    assert found(node) == []


@pytest.mark.parametrize(
    ("built_for", "extension", "expected"),
    [
        ("2.9.3", True, []),
        ("2.8.0", True, ["horovod-not-loadable"]),
        ("2.9.3", False, ["horovod-not-loadable"]),
        (None, False, []),
    ],
)
def test_horovod_against_its_tensorflow(node, built_for, extension, expected):
    install(node, tensorflow="2.9.3", horovod="0.28.1")
    node.write(f"{ENVIRONMENT}{SITE}/horovod/metadata.json", json.dumps({"tensorflow": built_for} if built_for else {}))
    if extension:
        node.write(f"{ENVIRONMENT}{SITE}/horovod/tensorflow/mpi_lib.cpython-38-x86_64-linux-gnu.so")
    assert found(node) == expected


def install_mpi(node, by_default="no", daemon=False):
    """As the usual recipe leaves it: only mpirun is linked onto PATH."""
    node.command("/opt/mpi/bin/ompi_info", f"mpirun:prefix_by_default:{by_default}\n")
    node.command("/usr/bin/mpirun", "mpirun (Open MPI) 4.1.6\n")
    node.write("/opt/mpi/bin/mpirun")
    node.link("/usr/bin/mpirun", "/opt/mpi/bin/mpirun")
    if daemon:
        node.write("/usr/bin/orted")


@pytest.mark.parametrize(
    ("options", "expected"), [({}, ["mpi-remote-launch"]), ({"by_default": "yes"}, []), ({"daemon": True}, [])]
)
def test_remote_ranks_need_the_daemon(node, options, expected):
    install_mpi(node, **options)
    assert found(node) == expected and node.facts()["gpu_node"]["mpi"]["version"] == "4.1.6"


@pytest.mark.parametrize(
    ("interface", "parameters", "expected"),
    [
        ("docker0", "# btl_tcp_if_include = eno1\n", ["mpi-wrong-interface"]),
        ("docker0", "btl_tcp_if_exclude = lo,docker0\n", []),
        ("ib0", "", []),
    ],
)
def test_an_interface_that_leads_nowhere(node, interface, parameters, expected):
    install_mpi(node, daemon=True)
    node.command("/usr/sbin/ip", f"2: eno1    inet 10.0.0.5/24\n3: {interface}    inet 172.17.0.1/16\n")
    node.write("/opt/mpi/etc/openmpi-mca-params.conf", parameters)
    assert found(node) == expected


def behind_a_switch(node, root_port, switch_port, size=4096):
    """Each bridge has error reporting first, then ACS with these control bits."""
    bridges = {"0000:3a:00.0": root_port, "0000:3c:08.0": switch_port}
    for address, control in bridges.items():
        config = bytearray(4096)
        struct.pack_into("<I", config, 0x100, 0x0001 | 0x148 << 20)
        struct.pack_into("<IHH", config, 0x148, 0x000D, 0x1F, control)
        node.write(f"/sys/bus/pci/devices/{address}/config", bytes(config[:size]))
    for gpu in node.gpus:
        real = "/sys/devices/pci0000:3a/" + "/".join([*bridges, gpu["address"]])
        node.write(real + "/vendor")
        node.link(f"/sys/bus/pci/devices/{gpu['address']}", real)


@pytest.mark.parametrize(
    ("root_port", "switch_port", "components", "expected"),
    [(0x1D, 0x1D, ["horovod"], ["nccl-acs"]), (0x1D, 0, ["horovod"], []), (0x1D, 0x1D, ["driver"], [])],
)
def test_access_control_between_gpus(node, root_port, switch_port, components, expected):
    behind_a_switch(node, root_port, switch_port)
    assert found(node, gpufleet_components=components) == expected


def test_access_control_that_cannot_be_read_is_not_called_healthy(node):
    behind_a_switch(node, 0x1D, 0x1D, size=64)
    assert "PCIe access control" in node.facts()["gpu_node"]["unchecked"]


@given(st.binary(max_size=64), st.integers(0, 4096))
def test_any_configuration_space_is_read_to_an_end(pattern, size):
    assert 0 <= acs_control((pattern * 4096)[:size]) <= 0xFFFF
